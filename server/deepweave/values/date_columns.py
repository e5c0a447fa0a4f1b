"""The values of dates. The order of day, month and year is decided once, for a whole column."""

from __future__ import annotations

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from deepweave.values.dates import YEAR, Date, full_year, match_date, orders_of
from deepweave.values.locales import Locale
from deepweave.values.scanning import principal, scan

# Spellings that are dates only where a date is expected.
_DIGITS_ONLY = re.compile(rf"({YEAR})(?:\.(\d\d)|(\d\d)(\d\d))")
_SHORT_YEAR = re.compile(r"('?)(\d\d)")
_BARE_YEAR = re.compile(rf"(?<![\d$£€])(?<!\d[.,])(?<![A-Zabd-oq-z])({YEAR})(?![.,]?\d|[A-Za-z])")


def read_dates(texts: Sequence[str], locale: Locale, *, years_expected: bool = False) -> list[str | None]:
    """ISO 8601 dates, each to the precision that is certain."""
    dates = [_find_date(text, years_expected) for text in texts]
    numeric = [date for date in dates if date and len(date.numbers) == 3]
    orders = _choose_orders(numeric, locale) if numeric else set()
    has_years = years_expected or any(_proves_years(date) for date in dates if date)
    spelled = (date and _spell(date, orders, has_years, locale) for date in dates)
    return [
        None if date and _may_be_in_another_era(date, text, locale) else date
        for date, text in zip(spelled, texts, strict=True)
    ]


def _may_be_in_another_era(date: str, text: str, locale: Locale) -> bool:
    """The Persian and Islamic calendars are in their 1400s, and a Thai "66" is mostly 2566."""
    if locale.language == "th" and date.startswith("19"):
        return date[:4] not in text and str(int(date[:4]) + 543) not in text
    return date < "1500" and (sum(map(str.isdecimal, text)) > 4 or locale.language in ("ar", "fa"))


def _proves_years(date: Date) -> bool:
    """Whether, like "02/00" and "Jun-98", a date shows that "03/12" and "Jun-04" beside it end in years."""
    if len(date.numbers) == 2:
        return not 1 <= int(date.numbers[1]) <= 31
    return not date.numbers and date.separator == "-" and date.day is None


@lru_cache(maxsize=1024)
def _find_date(text: str, years_expected: bool) -> Date | None:
    if (found := _SHORT_YEAR.fullmatch(text)) and (found[1] or years_expected):
        return Date(0, len(text), full_year(found[2]))
    if found := _DIGITS_ONLY.fullmatch(text):
        day = int(found[4]) if found[4] else None
        return Date(0, len(text), int(found[1]), {"": int(found[2] or found[3])}, day)
    dates = scan(text, match_date)
    years = (Date(found.start(), found.end(), int(found[1])) for found in _BARE_YEAR.finditer(text))
    return principal(text, dates or list(years))


def _choose_orders(dates: list[Date], locale: Locale) -> set[str]:
    """The orders that the values allow and, where that leaves a choice, the page's habits."""
    votes = Counter(order for date in dates for order in orders_of(date.numbers) if len(date.numbers[0]) < 4)
    orders = {order for order, count in votes.items() if count == max(votes.values())}
    dotted = all(date.separator[0] == "." for date in dates)
    if not locale.date_order and all(date.separator == ". " for date in dates):
        return orders - {"mdy"} or orders  # "12. 4. 23." is Korean as well as Croatian
    if dotted and "dmy" in orders and locale.date_order != "ymd":
        return {"dmy"}  # no locale puts the month first with dots
    if locale.date_order in orders and (locale.date_order != "ymd" or locale.language != "en"):
        return {str(locale.date_order)}
    if not locale.language and len(dates) == 1:
        return orders  # a lone "26/6/21" may well start with its year
    return orders - {"ymd"} or orders


def _spell(date: Date, orders: set[str], has_years: bool, locale: Locale) -> str | None:
    numbers = date.numbers
    if len(numbers) == 2:
        return _iso(full_year(numbers[1]), int(numbers[0]), None) if has_years else None
    if numbers:
        possible = orders_of(numbers)
        readings = [
            _iso(full_year(numbers[order.index("y")]), *(int(numbers[order.index(part)]) for part in "md"))
            for order in possible & orders or possible
        ]
        return _agreed([reading for reading in readings if reading])
    month = locale.choose(date.month) if date.month else None
    if date.year:
        return _iso(date.year, month, date.day)
    return _iso(full_year(f"{date.day:02}"), month, None) if has_years and date.separator else None


def _agreed(readings: list[str]) -> str | None:
    """The most precise date that all the readings share."""
    shared = ({reading[:length] for reading in readings} for length in (10, 7, 4))
    return next((dates.pop() for dates in shared if len(dates) == 1), None)


def _iso(year: int, month: int | None, day: int | None) -> str | None:
    if month is None:
        return str(year)
    try:
        spelled = datetime.date(year, month, 1 if day is None else day).isoformat()
    except ValueError:
        return None
    return spelled[:7] if day is None else spelled
