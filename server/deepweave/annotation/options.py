"""The attributes that a column could be, each with the features that the model weighs."""

from __future__ import annotations

from decimal import Decimal
from functools import lru_cache
from math import log
from typing import NamedTuple

from deepweave.annotation.admission import USUAL, could_be, could_be_unaided, has_clue, suits
from deepweave.annotation.clues import Clues, Found, by_attribute
from deepweave.annotation.columns import Column
from deepweave.annotation.history import MINOR, Option
from deepweave.annotation.pieces import WHOLE
from deepweave.annotation.prospects import Prospects
from deepweave.annotation.traits import Features, Traits
from deepweave.ontology import Attribute, Lexicon, words_of
from deepweave.values import NAMED_KINDS, Kind, Reading

_SHARED_ROLES = {Kind.GTIN: Kind.ISBN, Kind.VIN: Kind.ISBN, Kind.DECIMAL: Kind.INTEGER}
_LABELS = frozenset(("label", "header", "label holds alias", "alias before"))
_FROM_MARKUP = frozenset(("embedded as it", "equals the embedded"))
_SAY_THE_KIND = _FROM_MARKUP | {"label", "header", "unit"}
_KNOWN_NAMES = frozenset(("instance", "holds instance", "marker"))
_COMMON = 0.3
_ALWAYS = 0.9


class _Candidate(NamedTuple):
    """What a column's form and clues say of an attribute. Many columns share it."""

    attribute: Attribute
    role: str
    clues: Features
    features: Features


def options_for(
    column: Column, clues: Clues, traits: Traits, prospects: Prospects, lexicon: Lexicon
) -> list[Option]:
    options: list[Option] = []
    in_markup = clues.in_markup[column.sample[0].record]
    for attribute, role, own, features in _candidates(column.form, clues.of(column), in_markup, lexicon):
        is_urged = (own and has_clue(own)) or (attribute.required and attribute.kind is not Kind.NAME)
        kinds = prospects.with_a_clue if is_urged else prospects.unaided
        if attribute.kind in kinds and could_be(column, attribute, own):
            if "other: alias after" in features and _is_another_amount(column, attribute, lexicon):
                continue
            if further := _column_features(column, attribute, features, lexicon):
                features = features | further
            if further.get("unreadable or out of range") != 1:
                looks = options[0].traits if options else traits.of(column)
                options.append(Option(column, attribute, role, looks, features))
    return options


def is_labelled(option: Option) -> bool:
    return not _LABELS.isdisjoint(option.clues)


@lru_cache(maxsize=1024)
def _candidates(form: str, found: Found, in_markup: frozenset[str], lexicon: Lexicon) -> list[_Candidate]:
    clues = by_attribute(found)
    return [
        _Candidate(attribute, role, own, _features(form, attribute, role, clues, attribute.name in in_markup))
        for attribute, role, needs_clue in _roles(form, lexicon)
        if ((own := clues.get(attribute.name, {})) or not needs_clue) and suits(form, attribute, role, own)
    ]


@lru_cache(maxsize=256)
def _roles(form: str, lexicon: Lexicon) -> list[tuple[Attribute, str, bool]]:
    """Each attribute with its role, and whether a column of this form needs a clue to be it."""
    attributes = lexicon.ontology.attributes
    roles = [(attribute, _role(attribute, attributes)) for attribute in attributes]
    return [(each, role, not could_be_unaided(form, each, role, attributes)) for each, role in roles]


def _role(attribute: Attribute, attributes: tuple[Attribute, ...]) -> str:
    kind = attribute.kind
    if attribute.exceeds:
        return f"higher {kind}"
    if kind is Kind.CHOICE:
        return f"usual {kind}" if attribute.probability >= USUAL else kind
    if attribute.pick == "last":
        return f"last {kind}"
    # The likeliest attribute of a kind that shows by itself needs no clue, however rare it is.
    likeliest = 1.0 if kind in NAMED_KINDS else max(a.probability for a in attributes if a.kind is kind)
    if kind is Kind.TEXT or attribute.probability < min(_COMMON, likeliest):
        return MINOR
    return _SHARED_ROLES.get(kind, kind)


def _features(
    form: str, attribute: Attribute, role: str, clues: dict[str, Features], in_markup: bool
) -> Features:
    own = clues.get(attribute.name, {})
    of_lower = clues.get(attribute.exceeds, {}) if attribute.exceeds else {}
    prior = log(max(attribute.probability, 0.01)) / 2
    features = own | {"log probability": prior}
    is_introduced = attribute.kind in NAMED_KINDS and not _LABELS.isdisjoint(own)
    for name, share in clues.get("", {}).items():
        if is_introduced and name in _KNOWN_NAMES:  # someone known in one role can have another
            continue
        # The label "Price" speaks no more against a list price than for it.
        if (surplus := share - max(own.get(name, 0.0), of_lower.get(name, 0.0))) > 0:
            features[f"other: {name}"] = surplus
    if not own and (form != attribute.kind or role == MINOR or attribute.exceeds):
        features |= {"no clue": 1.0, "log probability, no clue": prior}
    with_unit = [name for name, found in clues.items() if name and "unit" in found]
    flags = {
        "labelled whole": not _LABELS.isdisjoint(own) and (form == WHOLE or isinstance(form, Kind)),
        "required": attribute.required or (attribute.kind is Kind.NAME and attribute.probability >= _ALWAYS),
        "known and usual": "instance" in own and attribute.probability >= USUAL,
        "a unit of its own": role == MINOR and with_unit == [attribute.name],
        "labelled as the lower": not _LABELS.isdisjoint(of_lower),
        "differs from the embedded": in_markup
        and _FROM_MARKUP.isdisjoint(own)
        and not (attribute.kind is Kind.CODE and "label" in own),  # markup often has an internal number
    }
    features |= {name: 1.0 for name, holds in flags.items() if holds}
    if isinstance(form, Kind):
        features[_kind_feature(form, attribute, own)] = 1.0
    return features


def _column_features(column: Column, attribute: Attribute, shared: Features, lexicon: Lexicon) -> Features:
    features = {}
    kind = attribute.kind
    if kind in NAMED_KINDS and _LABELS.isdisjoint(shared) and _has_another_role(column, attribute, lexicon):
        features["introduced in another role"] = 1.0
    if "other: unknown label" in shared and "after a plain amount" in column.sample[0].rank:
        features["a side amount"] = 1.0
    if isinstance(column.form, Kind) and kind is not Kind.CODE and (misfits := _misfits(column, attribute)):
        features["unreadable or out of range"] = misfits
    return features


def _is_another_amount(column: Column, attribute: Attribute, lexicon: Lexicon) -> bool:
    """Whether it ends its cell with another amount's name, as "$299 a month" does where a price should be."""
    fragment, attributes = column.sample[0], lexicon.ontology.by_name
    others = [attributes[name] for name in lexicon.aliases.exact(fragment.cell.text[fragment.span[1] :])]
    are_plain_amounts = all(each.kind is Kind.MONEY and not each.exceeds for each in (attribute, *others))
    return bool(others) and are_plain_amounts and attribute not in others


def _has_another_role(column: Column, attribute: Attribute, lexicon: Lexicon) -> bool:
    """Whether the alias before a name, or at its start, is that of another attribute of the same kind."""
    fragment = column.sample[0]
    names = fragment.before or _opening_alias(fragment.piece.text[:60], lexicon)
    if not names or attribute.name in names:
        return False
    return any(lexicon.ontology.by_name[name].kind is attribute.kind for name in names)


@lru_cache(maxsize=16)  # each attribute asks in turn
def _opening_alias(text: str, lexicon: Lexicon) -> tuple[str, ...]:
    words = words_of(text)
    hits = lexicon.aliases.among(words)
    return hits[0].meanings if hits and not hits[0].start and 1 < hits[0].end < len(words) else ()


def _kind_feature(form: Kind, attribute: Attribute, clues: Features) -> str:
    if form is attribute.kind or not _SAY_THE_KIND.isdisjoint(clues):
        return "shows its kind"
    if form is Kind.DECIMAL:
        return "bare number"
    return "shows its kind" if "alias before" in clues else "shows another kind"


def _misfits(column: Column, attribute: Attribute) -> float:
    readings = column.read(attribute.kind)
    return sum(not _fits(readings[fragment], attribute) for fragment in column.sample) / len(column.sample)


def _fits(reading: Reading | None, attribute: Attribute) -> bool:
    if reading is None or not isinstance(reading.value, int | Decimal):
        return reading is not None
    low, high = attribute.minimum, attribute.maximum
    return (low is None or reading.value >= low) and (high is None or reading.value <= high)
