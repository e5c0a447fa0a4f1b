"""What the weights of the attribute model are drawn towards, by role, so that what the corpus seldom shows counts."""

from deepweave.annotation.model import ANY_ROLE

_LATER_END = {
    "last of its kind": 3.0,
    "first of its kind": -3.0,
    "middle of its kind": -2.0,
    "on the way": -5.0,
}
_EARLIER_END = {
    "first of its kind": 3.0,
    "last of its kind": -3.0,
    "middle of its kind": -2.0,
    "on the way": -5.0,
}
_COUNT = {"year": -3.0, "cents": -2.0, "constant": -1.0}

PRIORS: dict[str, dict[str, float]] = {
    ANY_ROLE: {
        **dict.fromkeys(("label", "header", "embedded as it", "instance with its broader"), 4.0),
        **dict.fromkeys(("unit", "instance", "pattern", "after a broader instance", "shows its kind"), 3.0),
        **dict.fromkeys(("label holds alias", "header holds alias", "alias before", "alias after"), 2.0),
        **dict.fromkeys(("class", "equals the embedded", "after its leader", "just after its leader"), 2.0),
        **dict.fromkeys(("marker", "holds instance"), 1.5),
        **dict.fromkeys(("earlier label", "shared header", "outer class", "link target", "coverage"), 1.0),
        **dict.fromkeys(("fills its cell", "labelled whole", "log probability"), 0.5),
        **dict.fromkeys(("other: label", "other: header", "other: unit", "other: embedded as it"), -3.0),
        **dict.fromkeys(("other: instance", "other: instance with its broader", "other: pattern"), -1.5),
        **dict.fromkeys(("other: label holds alias", "other: alias before", "other: alias after"), -1.0),
        **dict.fromkeys(("other: class", "other: holds instance", "rare", "before its leader"), -0.5),
        **dict.fromkeys(("a stock phrase", "other: is an alias", "holds a typed value", "in prose"), -2.0),
        "differs from the embedded": -2.5,
        **dict.fromkeys(("hidden", "control", "an attribute's text", "far from the lead in detail"), -1.0),
        **dict.fromkeys(("unreadable or out of range", "same as its leader", "counts the records"), -4.0),
    },
    "name": {
        "at the lead": 5.0,
        "bias": 1.5,
        "is whole": 1.0,
        "at the lead in detail": 2.0,
        "25+ words": -1.0,
        "ends a sentence": -1.0,
    },
    "person": {"like a person": 1.5, "much like a person": 1.5, "unlike a person": -1.5},
    "organization": {"followed by a date": 2.0, "has a separator": -2.0, "inside a name": -3.0},
    "choice": {"first of its list": 1.0},
    "usual choice": {"first of its list": 1.0, "bias": 1.5, "at the lead": 1.5},
    "money": {
        "zero": -8.0,
        "struck": -5.0,
        "above a like amount": -1.5,
        "above the amount beside it": -1.5,
        "a difference": -2.0,
        "first amount": 1.0,
        "beside a struck amount": 1.5,
        "cents": 1.0,
        "short number": -2.0,
        "year": -3.0,
        "first amount in detail": 1.0,
    },
    "higher money": {
        "struck": 6.0,
        "above the lower amount": 3.0,
        "labelled as the lower": 2.0,
        "next to the lower amount": 1.5,
        "far above the lower amount": -2.0,
    },
    "year": {"year": 2.0, "bias": 1.0, "at the lead": 1.0},
    "date": {"beside a date": -2.0, "inside a name": -3.0},
    "quantity": {"long number": 2.0, "grouped": 2.0, "short number": -1.5, **_COUNT},
    "integer": {"in brackets": 1.5, **_COUNT},
    "rating": {"no digit": -4.0, "after a star": 4.0, "constant": -2.0, "tenths": 1.5},
    "code": {
        "variety": 3.0,
        "short number": -2.0,
        "in the address": 3.0,
        "no clue": -2.0,
        "fills its cell": 1.0,
    },
    "time": _EARLIER_END,
    "place": _EARLIER_END,
    "last time": _LATER_END,
    "last place": _LATER_END,
}
