"""Typing a column of texts."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial

from deepweave.values.date_columns import read_dates
from deepweave.values.durations import match_duration, parse_iso, spell_duration
from deepweave.values.folding import level
from deepweave.values.identifiers import VIN, match_gtin, match_isbn
from deepweave.values.kinds import Hints, Kind, Reading, Scalar
from deepweave.values.locales import Locale, locale_of
from deepweave.values.number_columns import read_numbers, read_prices
from deepweave.values.scanning import principal, scan
from deepweave.values.times import match_time

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u061c]")
_NUMBERS = (Kind.QUANTITY, Kind.INTEGER, Kind.DECIMAL, Kind.PERCENT, Kind.RATING)


def read_column(kind: Kind, texts: Sequence[str], hints: Hints) -> list[Reading | None]:
    """One reading for each text, or None where it holds no value of that kind or leaves it in doubt."""
    if kind not in _TYPED:
        return [Reading(text.strip()) if text.strip() else None for text in texts]
    plain = [" ".join((t if t.isascii() else level(_DIRECTION_MARKS.sub("", t))).split()) for t in texts]
    if kind == Kind.MONEY or kind in _NUMBERS:
        read = read_prices(plain, hints) if kind == Kind.MONEY else read_numbers(kind, plain, hints)
        return [each if each and _is_storable(each.value) else None for each in read]
    locale = locale_of(hints)
    values: Sequence[Scalar | None]
    if kind == Kind.DATE:
        values = read_dates(plain, locale)
    elif kind == Kind.YEAR:
        values = [date and int(date[:4]) for date in read_dates(plain, locale, years_expected=True)]
    elif kind == Kind.DURATION:
        values = [_read_duration(text, locale) for text in plain]
    else:
        values = list(map(_CELL_READERS[kind], plain))
    return [None if value is None else Reading(value) for value in values]


def _is_storable(number: Scalar) -> bool:
    """The store, and Parquet, hold no integer past 64 bits."""
    return isinstance(number, str) or -(10**18) < number < 10**18


def _read_time(text: str) -> str | None:
    if re.fullmatch(r"\d{4}", text):  # timetables write "0845"
        text = f"{text[:2]}:{text[2:]}"
    times = scan(text, match_time)
    if not times and all(len(duration.parts) == 1 for duration in scan(text, match_duration)):
        times = scan(text, partial(match_time, expected=True))
    time = principal(text, times)
    if not time or (times[-1].says_half and not time.says_half):  # "3:30 - 5:45 pm"
        return None
    return time.iso


def _read_duration(text: str, locale: Locale) -> str | None:
    duration = parse_iso(text) or principal(text, scan(text, partial(match_duration, expected=True)))
    return duration and spell_duration(duration, locale)


def _read_isbn(text: str) -> str | None:
    if text[:1].isdecimal() and (opening := match_isbn(text, 0, 0, expected=True)):
        return opening.digits
    return next((isbn.digits for isbn in scan(text, partial(match_isbn, expected=True))), None)


def _read_gtin(text: str) -> str | None:
    return next((gtin.digits for gtin in scan(text, partial(match_gtin, expected=True))), None)


def _read_vin(text: str) -> str | None:
    found = re.search(VIN, text.upper())
    return found and found[0]


# Kinds whose values depend neither on their column nor on the locale.
_CELL_READERS: dict[Kind, Callable[[str], str | None]] = {
    Kind.TIME: _read_time,
    Kind.ISBN: _read_isbn,
    Kind.GTIN: _read_gtin,
    Kind.VIN: _read_vin,
}
_TYPED = frozenset((Kind.MONEY, Kind.DATE, Kind.YEAR, Kind.DURATION, *_NUMBERS, *_CELL_READERS))
