"""Stretches of ordered values: what a condition asks for, an option offers, or a record's value may be."""

from __future__ import annotations

import re
from calendar import monthrange
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from deepweave.forms.cues import phrases_of
from deepweave.ontology import Attribute, words_of
from deepweave.values import Hints, Kind, Scalar, find_mentions, read_column

NUMBERS = frozenset({Kind.MONEY, Kind.QUANTITY, Kind.INTEGER, Kind.DECIMAL, Kind.PERCENT, Kind.RATING})
ORDERED = NUMBERS | {Kind.YEAR, Kind.DATE, Kind.TIME, Kind.DURATION}

_WHOLE = frozenset({Kind.INTEGER, Kind.YEAR, Kind.DATE})
_ENDLESS = Decimal("Infinity")
_HAIR = Decimal("1e-9")  # finer than any page's values, so that "under 20" can end just short of 20
_SECONDS = {"H": 3600, "M": 60, "S": 1}
_NUMERAL = re.compile(r"(\d+(?:[.,'’]\d+|\s\d{3}(?!\d))*)(k\b)?", re.IGNORECASE)
_SHORT = re.compile(r"[a-z]{1,2}")
_SIGNS = {"low": r"≥|>=|\+|\d\D{0,4}[~〜～]$", "high": r"≤|<=|^[~〜～]", "above": r">", "below": r"<"}


class Span(NamedTuple):
    """Both ends belong to it. Dates count days, and times and durations seconds."""

    low: Decimal = -_ENDLESS
    high: Decimal = _ENDLESS

    @property
    def is_empty(self) -> bool:
        return self.low > self.high

    def holds(self, other: Span) -> bool:
        return self.low <= other.low and other.high <= self.high

    def shared(self, other: Span) -> Span:
        return Span(max(self.low, other.low), min(self.high, other.high))

    def toward(self, direction: str | None, kind: Kind) -> Span:
        """All values from this span on ("low"), up to it ("high"), "above" it or "below" it."""
        step = 1 if kind in _WHOLE else _HAIR
        return {
            "low": Span(low=self.low),
            "high": Span(high=self.high),
            "above": Span(low=self.high + step),
            "below": Span(high=self.low - step),
        }.get(direction or "", self)


def span_of(kind: Kind, value: Scalar) -> Span:
    """A typed value. A date that lacks its day or month is all the days that it may be."""
    text = str(value)
    if kind is Kind.DATE:
        year, month, day = (*map(int, text.split("-")), 0, 0)[:3]
        first = date(year, month or 1, day or 1)
        last = date(year, month or 12, day or monthrange(year, month or 12)[1])
        return Span(Decimal(first.toordinal()), Decimal(last.toordinal()))
    if kind is Kind.TIME:
        text = str(
            sum(int(part) * size for part, size in zip(text.split(":"), _SECONDS.values(), strict=False))
        )
    elif kind is Kind.DURATION:
        text = str(
            sum(int(count) * _SECONDS[unit] for count, unit in re.findall(r"(?<!\d)(\d+)([HMS])", text))
        )
    return Span(Decimal(text), Decimal(text))


def direction_of(text: str) -> str | None:
    """Which end of a range a label or an option is, if it names just one."""
    signed = next((name for name, sign in _SIGNS.items() if re.search(sign, text)), None)
    words = words_of(text)
    found = {
        cue
        for hit in phrases_of("ranges").among(words)
        for cue in hit.meanings
        # Between other words, as in "date de sortie", the shortest prepositions are no ends.
        if hit.start == 0
        or hit.end == len(words)
        or not _SHORT.fullmatch("".join(words[hit.start : hit.end]))
    }
    found = found & {"above", "below"} or found
    return signed or (found.pop() if len(found) == 1 else None)


def offered_span(text: str, attribute: Attribute, hints: Hints, end: str | None = None) -> Span | None:
    """An option such as "2010", "$10 - $20" or "under 5 hours", in a field that may be one end of a range."""
    kind = attribute.kind
    values = _values_in(text, kind, hints)
    if not 0 < len(values) <= 2 or None in values:
        return None
    spans = sorted(span_of(kind, value) for value in values if value is not None)
    span = Span(spans[0].low, spans[-1].high)
    own = direction_of(text) if len(spans) == 1 else None
    span = span.toward(own, kind).toward(end, kind)
    return span._replace(low=-_ENDLESS) if span.low == 0 and (attribute.minimum or 0) >= 0 else span


def _values_in(text: str, kind: Kind, hints: Hints) -> list[Scalar | None]:
    mentioned = [text[each.start : each.end] for each in find_mentions(text) if each.kind is kind]
    if kind in (Kind.TIME, Kind.DURATION) or (kind is Kind.DATE and mentioned):
        rest = re.sub("|".join(map(re.escape, mentioned)), "", text)
        readings = [] if any(map(str.isdigit, rest)) else read_column(kind, mentioned, hints)
        return [reading and reading.value for reading in readings]
    numerals = _NUMERAL.findall(text)
    # Nobody offers thousandths, so three digits after a mark are a group.
    plain = [re.sub(r"\D(?=\d{3}(?!\d))", "", digits).replace(",", ".") for digits, _ in numerals]
    if kind in (Kind.YEAR, Kind.DATE):
        return [year if re.fullmatch(r"[12]\d{3}", year) else None for year in plain]
    scale = 1000 if numerals and numerals[-1][1] else 1  # "10-20k"
    numbers = (Decimal(each) if re.fullmatch(r"\d{1,15}(\.\d+)?", each) else None for each in plain)
    return [number and number * (scale if number < 1000 else 1) for number in numbers]
