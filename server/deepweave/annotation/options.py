"""The attributes that a column could be, each with the features that the model weighs."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import lru_cache
from math import log

from deepweave.annotation.clues import EMBEDDED
from deepweave.annotation.columns import Column
from deepweave.annotation.cutting import KNOWN, MATCH, RUN, SEQUEL, WHOLE
from deepweave.annotation.fragments import Fragment
from deepweave.annotation.history import MINOR, Option
from deepweave.annotation.traits import Features, Traits
from deepweave.ontology import Attribute, Lexicon
from deepweave.records import Carrier
from deepweave.values import Kind, is_year

# The kinds of attribute that each form of fragment can be a value of, without a clue that says so.
_WORDS = (Kind.NAME, Kind.PERSON, Kind.ORGANIZATION, Kind.PLACE, Kind.CHOICE, Kind.TEXT, Kind.CODE)
_FITS: dict[str, tuple[Kind, ...]] = {
    WHOLE: _WORDS,
    RUN: _WORDS,
    SEQUEL: (Kind.CHOICE,),
    KNOWN: (),
    MATCH: (),
    Kind.DECIMAL: (
        *(Kind.MONEY, Kind.QUANTITY, Kind.INTEGER, Kind.DECIMAL, Kind.RATING),
        *(Kind.YEAR, Kind.DATE, Kind.CODE),
    ),
    Kind.DATE: (Kind.DATE, Kind.YEAR),
    Kind.TIME: (Kind.TIME, Kind.DURATION),
    Kind.DURATION: (Kind.DURATION, Kind.TIME),
    Kind.ISBN: (Kind.ISBN, Kind.GTIN),
    Kind.GTIN: (Kind.GTIN,),
}
_OWN_SPELLING = ("instance", "instance with its broader", "instance without its broader", "pattern")
_SHARED_ROLES = {Kind.GTIN: Kind.ISBN, Kind.VIN: Kind.ISBN, Kind.DECIMAL: Kind.INTEGER}
_LABELS = ("label", "header", "label holds alias", "alias before")
_FROM_MARKUP = ("embedded as it", "equals the embedded")
_SAY_THE_KIND = ("label", "header", "unit", *_FROM_MARKUP)
_NAMED = (Kind.PERSON, Kind.ORGANIZATION, Kind.PLACE)
_NEVER_IN_A_NAME = (Kind.MONEY, Kind.DATE, Kind.TIME, Kind.ISBN)
_JOINED = re.compile(r"[A-Za-z0-9][-_+/.]?\||\|[-_/.]?[A-Za-z0-9]|\+\|")
_COMMON = 0.3
_USUAL = 0.8
_WEAK_CLUES = frozenset(("outer class", "link target", "mentions instance", "earlier label holds alias"))


@lru_cache(maxsize=16)
def _roles(lexicon: Lexicon) -> dict[str, str]:
    attributes = lexicon.ontology.attributes
    roles = {}
    for attribute in attributes:
        kind = attribute.kind
        likeliest = max(other.probability for other in attributes if other.kind is kind)
        role: str = _SHARED_ROLES.get(kind, kind)
        if attribute.exceeds:
            role = f"higher {kind}"
        elif kind is Kind.CHOICE and attribute.probability >= _USUAL:
            role = f"usual {kind}"
        elif attribute.pick == "last":
            role = f"last {kind}"
        elif kind is Kind.TEXT or (
            kind is not Kind.CHOICE
            and attribute.probability < (_COMMON if kind in _NAMED else min(_COMMON, likeliest))
        ):
            role = MINOR
        roles[attribute.name] = role
    return roles


def options_for(column: Column, clues: dict[str, Features], traits: Traits, lexicon: Lexicon) -> list[Option]:
    form, roles = column.form, _roles(lexicon)
    fitting = _FITS.get(form, (form,))
    options: list[Option] = []
    for attribute in lexicon.ontology.attributes:
        own, role = clues.get(attribute.name, {}), roles[attribute.name]
        spelled = not isinstance(form, Kind) and _is_spelled(own)
        if not (spelled or attribute.kind in fitting) or not _could_be(column, attribute, role, own):
            continue
        features = own | {"log probability": log(max(attribute.probability, 0.01)) / 2}
        for name, share in clues.get("", {}).items():
            # The label "Price" speaks no more against a list price than for it.
            allowed = max(own.get(name, 0.0), clues.get(attribute.exceeds or "?", {}).get(name, 0.0))
            if share > allowed:
                features[f"other: {name}"] = share - allowed
        if not own.keys().isdisjoint(_LABELS):
            features["labelled whole"] = float(form == WHOLE or isinstance(form, Kind))
        if not own and (form != attribute.kind or role == MINOR or attribute.exceeds):
            features["no clue"] = 1.0
            features["log probability, no clue"] = features["log probability"]
        if attribute.required:
            features["required"] = 1.0
        if attribute.exceeds and not clues.get(attribute.exceeds, {}).keys().isdisjoint(_LABELS):
            features["labelled as the lower"] = 1.0
        if attribute.name in clues.get(EMBEDDED, ()) and own.keys().isdisjoint(_FROM_MARKUP):
            features["differs from the embedded"] = 1.0
        said_so = isinstance(form, Kind) and not own.keys().isdisjoint(_SAY_THE_KIND)
        if form == attribute.kind or said_so:
            features["shows its kind"] = 1.0
        elif isinstance(form, Kind):
            kind_of_miss = "bare number" if form is Kind.DECIMAL else "shows another kind"
            features[
                "shows its kind" if "alias before" in own and form is not Kind.DECIMAL else kind_of_miss
            ] = 1.0
        if isinstance(form, Kind) and (misfits := _misfits(column, attribute)):
            if misfits == 1:
                continue
            features["unreadable or out of range"] = misfits
        options.append(
            Option(column, attribute, role, options[0].traits if options else traits.of(column), features)
        )
    return options


def _is_spelled(clues: Features) -> bool:
    return any(name in clues for name in _OWN_SPELLING)


def _could_be(column: Column, attribute: Attribute, role: str, clues: Features) -> bool:
    """Rules out what needs a clue and has none, and what cannot be of the kind."""
    kind, texts = attribute.kind, [fragment.piece.text for fragment in column.sample]
    if kind in (Kind.YEAR, Kind.DATE) and column.form is Kind.DECIMAL:
        return any(map(is_year, texts))
    if (
        kind is Kind.CODE
        and column.form != Kind.DECIMAL
        and all(Kind.MONEY in f.piece.holds for f in column.sample)
    ):
        return False
    if kind is Kind.MONEY and all(
        f.cell.carrier is Carrier.EMBEDDED and "zero" in f.rank for f in column.sample
    ):
        return False  # markup has no other way to say "price on request"
    if kind is Kind.CODE and not any(map(_is_a_whole_word, column.sample)):
        return False
    if kind is Kind.CODE and not any(
        len(t) <= 40 and t.count(" ") < 3 and any(map(str.isdigit, t)) for t in texts
    ):
        return False
    if kind is Kind.CHOICE and column.form == RUN and all(f.piece.spells for f in column.sample):
        return False  # the same values are a column of known values too
    if kind in (*_NAMED, Kind.CHOICE) and all(
        not f.piece.holds.isdisjoint(_NEVER_IN_A_NAME) for f in column.sample
    ):
        return False
    if kind in (Kind.CHOICE, Kind.PLACE) and all(len(text) > 80 for text in texts):
        return False
    wordless = all(f.piece.is_typed for f in column.sample)
    if (
        wordless
        and kind not in (Kind.NAME, Kind.CODE)
        and not isinstance(column.form, Kind)
        and not _is_spelled(clues)
    ):
        return False
    if role == MINOR or (kind is Kind.CHOICE and attribute.probability < _USUAL):
        return not _WEAK_CLUES.issuperset(clues) or (kind is Kind.INTEGER and bool(attribute.follows))
    return True


def _is_a_whole_word(fragment: Fragment) -> bool:
    start, end = fragment.span
    return not _JOINED.search(
        f"{fragment.cell.text[max(0, start - 2) : start]}|{fragment.cell.text[end : end + 2]}"
    )


def _misfits(column: Column, attribute: Attribute) -> float:
    if attribute.kind is Kind.CODE:
        return 0.0
    readings = column.read(attribute.kind)
    fits = [
        (reading := readings[f]) is not None and in_range(reading.value, attribute) for f in column.sample
    ]
    return 1 - sum(fits) / len(fits)


def in_range(value: object, attribute: Attribute) -> bool:
    if not isinstance(value, int | Decimal):
        return True
    low, high = attribute.minimum, attribute.maximum
    return (low is None or value >= low) and (high is None or value <= high)
