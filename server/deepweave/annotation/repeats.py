"""Columns that repeat each other: the people of a list, the legs of a journey, a value shown twice."""

from __future__ import annotations

import re

from deepweave.annotation.columns import Column
from deepweave.annotation.history import Option
from deepweave.annotation.pieces import Piece
from deepweave.ontology import Attribute, words_of
from deepweave.values import Kind, Reading

_LINK_STEM = re.compile(r"(?<![\w.-])[A-Za-z_]+[=/]")
_OWN_SIGNS = ("instance", "holds instance", "marker", "pattern")
_MARGIN = 6.0  # in log odds
_CLOSE = 1.5
_ANOTHERS_LABEL = (
    "other: alias before",
    "other: alias after",
    "other: label",
    "other: opens with an alias",
    "other: class",
    "other: instance",
)


def may_repeat(attribute: Attribute, leaders: set[str]) -> bool:
    return attribute.many or attribute.pick != "first" or attribute.name in leaders


def with_repeats(chosen: Option, log_odds: dict[Option, float]) -> list[Option]:
    """Of the chosen column and those like it: all, the first, the last or none, as the attribute asks."""
    attribute = chosen.attribute
    least = min(log_odds[chosen] - _MARGIN, -0.5) if attribute.many else log_odds[chosen] - _MARGIN
    repeats = [o for o, odds in log_odds.items() if o is chosen or (odds > least and _repeats(chosen, o))]
    repeats.sort(key=lambda repeat: repeat.column.place)
    if attribute.many:
        return repeats
    if attribute.pick == "only":
        # Table cells look alike whatever they hold, so a total is told from its parts by being likelier.
        slots = {repeat.column.slot for repeat in repeats if log_odds[repeat] > log_odds[chosen] - _CLOSE}
        return [chosen] if len(slots) == 1 else []
    return repeats[-1:] if attribute.pick == "last" else repeats[:1]


def _repeats(chosen: Option, other: Option) -> bool:
    if "on the way" in other.traits or not _are_alike(chosen.column, other.column):
        return False
    is_a_reviewer = other.traits.get("among reviews", 0) > chosen.traits.get("among reviews", 0)
    if chosen.attribute.kind is Kind.PERSON and is_a_reviewer:
        return False
    if any(other.clues.get(clue, 0) > chosen.clues.get(clue, 0) + 0.5 for clue in _ANOTHERS_LABEL):
        return False
    is_spelled = any(chosen.clues.get(clue, 0) > 0.5 for clue in ("instance", "pattern"))
    return (
        not is_spelled
        or chosen.attribute.kind is Kind.PERSON
        or not other.clues.keys().isdisjoint(_OWN_SIGNS)
    )


def _are_alike(column: Column, other: Column) -> bool:
    """Whether two columns repeat one piece of the template."""
    first, second = column.fragments[0], other.fragments[0]
    a, b = first.cell.node.parent, second.cell.node.parent
    if a is None or b is None or (a.tag, a.get("class"), a.depth) != (b.tag, b.get("class"), b.depth):
        return False
    if _LINK_STEM.findall(a.get("href"))[:2] != _LINK_STEM.findall(b.get("href"))[:2]:
        return False
    if first.cell is second.cell:
        return column.form == other.form and not column.overlaps(other)
    said = [(f.piece.position, f.cell.header, f.cell.carrier, f.cell.node.hidden) for f in (first, second)]
    return said[0] == said[1] and (
        first.label == second.label or not max(first, second, key=lambda f: f.place).label
    )


def agree(option: Option, rival: Option) -> bool:
    """Whether choosing the rival would have given the same answer."""
    attribute = option.attribute
    if (attribute.many or attribute.pick == "last") and _are_alike(option.column, rival.column):
        return True
    if attribute.many and not rival.clues.keys().isdisjoint(_OWN_SIGNS):
        return True  # it may be a further value, and so is no reason to doubt this one
    if (
        attribute.kind is Kind.PLACE
        and option.column.slot == rival.column.slot
        and option.column.sample[0].label == rival.column.sample[0].label != ""
    ):
        return True  # a name and its code under one label
    if _is_converted(option, rival):
        return True
    theirs = rival.column.by_record
    pairs = [(f, theirs[f.record]) for f in option.column.sample if f.record in theirs]
    if (
        isinstance(option.column.form, Kind)
        and isinstance(rival.column.form, Kind)
        and attribute.kind is not Kind.CODE
    ):
        ours, others = option.column.read(attribute.kind), rival.column.read(attribute.kind)
        same = [_same_reading(ours[own], others[other]) for own, other in pairs]
    else:
        same = [_same_value(own.piece, other.piece) for own, other in pairs]
    return 2 * sum(same) > len(pairs)


def as_first_stated(chosen: Option, rivals: list[Option]) -> Option:
    """So that all of a site's pages give a quantity in one unit."""
    converted = [rival for rival in rivals if _is_converted(chosen, rival)]
    return min([chosen, *converted], key=lambda option: option.column.place)


def _is_converted(option: Option, rival: Option) -> bool:
    """Whether one cell states a quantity in two units: "110 kW (150 PS)"."""
    if option.column.slot != rival.column.slot or "unit" not in option.clues.keys() & rival.clues.keys():
        return False
    return option.column.sample[0].units != rival.column.sample[0].units


def _same_reading(first: Reading | None, second: Reading | None) -> bool:
    if not first or not second:
        return False
    if isinstance(first.value, str) and isinstance(second.value, str):  # dates, to different precisions
        return first.value.startswith(second.value) or second.value.startswith(first.value)
    return first.value == second.value


def _same_value(a: Piece, b: Piece) -> bool:
    if (a.spells or b.spells) and a.known and b.known:
        return a.known[0] == b.known[0]
    own, other = "".join(words_of(a.text)), "".join(words_of(b.text))
    return own in other or other in own
