"""The kind of value that a column's texts have."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from deepweave.annotation.stock import measure_of, stock, stock_called
from deepweave.ontology import Attribute, lexicon_of, split_humps, words_of
from deepweave.values import Kind, find_mentions, is_year, person_likeness

NUMBERS = frozenset({Kind.INTEGER, Kind.DECIMAL, Kind.QUANTITY})
WORDS = frozenset({Kind.NAME, Kind.TEXT, Kind.PERSON, Kind.ORGANIZATION, Kind.PLACE, Kind.CHOICE, Kind.CODE})

_MOST_JUDGED = 200
_MOST = 0.7
_MOST_NAME_WORDS = 10
_LONGEST_TYPED = 60
_FRACTION = re.compile(r"[.,]\d{1,2}$")
_CODE = re.compile(r"(?=.*\d)(?!.*[a-z]{4})#?\w[\w./-]*(?: [\w./-]+)?")
_POSTAL = re.compile(
    r"\b\d{5} [A-ZÀ-Þ][a-zß-ÿ]|[a-z], [A-Z]{2}\b|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b"
    r"|[a-z](?:stra(?:ß|ss)e\b|str\.)"
)


class TypedText(NamedTuple):
    """A text that is one typed value, but for a few words around it."""

    kind: Kind
    value: str
    after: str


def are_akin(first: Kind, second: Kind) -> bool:
    """Whether a few values of the one kind could be taken for the other."""
    return first is second or any({first, second} <= family for family in (WORDS, NUMBERS))


def measure_of_values(values: Sequence[str], label: str = "") -> Attribute | None:
    """The stock attribute with the units that most values have, or else the one that the label names."""
    measures = (measure_of(typed.after) for value in values[:_MOST_JUDGED] if (typed := typed_text(value)))
    counts = Counter(measure.name for measure in measures if measure)
    named = (attribute for attribute in stock_called(label) if attribute.units)
    return stock().by_name[counts.most_common(1)[0][0]] if counts else next(named, None)


def typed_text(text: str) -> TypedText | None:
    mentions = find_mentions(text) if len(text) <= _LONGEST_TYPED else ()
    if not mentions:
        return None
    kind, start, end = mentions[0]
    before, after = text[:start], text[end:].strip()
    is_measured = kind is Kind.DECIMAL and measure_of(after) is not None
    if len(words_of(before)) > 1 or len(words_of(after)) > 3 or (len(mentions) > 1 and not is_measured):
        return TypedText(kind, text[start:end], "") if kind is Kind.MONEY and not before else None
    if is_measured:
        return TypedText(Kind.QUANTITY, text[start:end], after)
    is_in_a_name = before.strip(" (~") not in ("", "ca.") or text[end : end + 1].isalnum()
    if kind is Kind.DECIMAL and (is_in_a_name or _POSTAL.match(text) or (after and is_year(text[start:end]))):
        return None
    if kind is Kind.DECIMAL and is_year(text[start:end]):
        kind = Kind.YEAR
    return TypedText(kind, text[start:end], after)


def kind_of(values: Sequence[str], label: str = "") -> Kind:
    """What most of the values are, with the label's word for it where they leave that open."""
    values = values[:: 1 + len(values) // _MOST_JUDGED]
    called = {attribute.kind for attribute in stock_called(label) or stock_called(_last_word(label))}
    typed = [found for value in values if (found := typed_text(value))]
    if not values:
        return Kind.TEXT
    if len(typed) >= _MOST * len(values):
        return _typed_kind(typed, called)
    if Kind.MONEY in called and fmean(any(map(str.isdigit, value)) for value in values) > 0.5:
        return Kind.MONEY
    return _worded_kind(values, called)


def _last_word(label: str) -> str:
    """What a label of several words is about: a "release date" is a date."""
    return "".join(words_of(split_humps(label))[-1:])


def _typed_kind(typed: list[TypedText], called: set[Kind]) -> Kind:
    counts = Counter(found.kind for found in typed)
    kind = counts.most_common(1)[0][0]
    if kind is Kind.YEAR and (counts[Kind.DATE] or Kind.DATE in called):
        return Kind.DATE
    if kind is Kind.YEAR and counts[Kind.YEAR] > _MOST * len(typed):
        return kind
    if kind not in (Kind.DECIMAL, Kind.YEAR):
        return kind
    # A bare number may be an amount, a rating or a measure that other values spell out.
    for spelled in (Kind.QUANTITY, Kind.MONEY, Kind.RATING, Kind.ISBN):
        if 10 * counts[spelled] >= len(typed) or spelled in called:
            return spelled
    numbers = [found.value for found in typed]
    has_zeros = any(re.match(r"0\d", number) for number in numbers)
    if has_zeros or all(re.fullmatch(r"\d{6,}", number) for number in numbers):
        return Kind.CODE
    return Kind.DECIMAL if any(map(_FRACTION.search, numbers)) else Kind.INTEGER


def named_kind(values: Sequence[str]) -> Kind | None:
    """Person, place or organization, where the values themselves show it."""
    distinct = list(dict.fromkeys(values))[:_MOST_JUDGED]
    lexicon = lexicon_of(stock())
    marked = [
        {
            stock().by_name[name].kind
            for hit in lexicon.markers.among(words_of(value))
            for name in hit.meanings
        }
        for value in distinct
    ]
    if median(len(value.split()) for value in distinct) > _MOST_NAME_WORDS:
        return Kind.PERSON if fmean(map(person_likeness, distinct)) > 0.5 else None
    pairs = zip(distinct, marked, strict=True)
    if fmean(bool(_POSTAL.search(value)) or Kind.PLACE in kinds for value, kinds in pairs) > 0.5:
        return Kind.PLACE
    if fmean(map(person_likeness, distinct)) > 0.5:
        return Kind.PERSON
    return Kind.ORGANIZATION if fmean(Kind.ORGANIZATION in kinds for kinds in marked) > 0.25 else None


def _worded_kind(values: Sequence[str], called: set[Kind]) -> Kind:
    distinct = list(dict.fromkeys(values))
    words = median(len(value.split()) for value in values)
    repeats = len(distinct) <= 0.5 * len(values)
    for kind in (Kind.PLACE, Kind.ORGANIZATION, Kind.PERSON, Kind.CHOICE):
        if kind in called and words <= _MOST_NAME_WORDS:
            return kind
    if named := named_kind(distinct):
        return named
    if fmean(bool(_CODE.fullmatch(value)) for value in distinct) > _MOST and not repeats:
        return Kind.CODE
    # The members of a list come again and again; names keep being new.
    singles = sum(count == 1 for count in Counter(values).values())
    if (words <= 1 and (len(values) < 20 or repeats)) or (words <= 3 and singles <= 0.1 * len(values)):
        return Kind.CHOICE
    is_proper = fmean(value[0].isupper() and not value[-1].isdigit() for value in distinct) > _MOST
    return Kind.ORGANIZATION if is_proper and words <= 4 else Kind.TEXT
