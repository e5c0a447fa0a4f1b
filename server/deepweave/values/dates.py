"""Where a date begins and ends, and the parts that it spells."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from deepweave.values.lexicon import Lexicon, Word, ends_text, is_letter, word_follows
from deepweave.values.locales import CLDR, Meanings

_MONTHS: Lexicon[Meanings] = Lexicon(
    CLDR["months"] | {"maerz": {"de": 3}, "mrz": {"de": 3}, "setiembre": {"es": 9}}
)
# Month names that are everyday words or names elsewhere. They need a day and a year around them.
_ORDINARY_WORDS = frozenset(
    re.findall(
        r"\w+",
        """ag ago ara avg bal des dis dub elo gen led lip lis mac mag marc marca marco mart nisan out pro set
        sie tem tra vas""",
    )
)
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925}

YEAR = r"(?:1[4-9]|20)\d\d"
_ANY_YEAR = rf"(?:{YEAR}|25\d\d)"  # Thailand counts from 543 BC
_END = r"(?![.,:/]?\d)"
_JOINER_WORDS = [*CLDR["date_joiners"], "of", "ค.ศ", "พ.ศ"]
_JOINER = "|".join(map(re.escape, _JOINER_WORDS))
_JOINERS = Lexicon(dict.fromkeys(_JOINER_WORDS, True))
_GAP = rf"[ .,/-]{{0,3}}(?:(?:{_JOINER})\b[ .]{{1,2}}|d')?"
_ORDINAL = r"(?:st|nd|rd|th|er|º|°|e)?"

_THREE_NUMBERS = re.compile(r"(\d{4}|\d\d?) ?([./-]) {0,2}(\d\d?) ?\2 {0,2}(\d{4}|\d\d?)(?!\d|\2\d|:\d)")
_TWO_NUMBERS = re.compile(r"(\d{4}|\d\d?)([./-])(\d{4}|\d\d?)(?![.,:/-]?\d|%)")
_MARKED = re.compile(r"(?:(\d{4}|\d\d?) ?[年년] ?)?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일号])?")
_DAY_BEFORE = re.compile(rf"(\d\d?){_ORDINAL}{_GAP}", re.IGNORECASE)
_DAY_AFTER = re.compile(rf"[ ./-]{{0,2}}(\d\d?){_ORDINAL}(?![a-z%]|[.:/]?\d|,\d\d?\b)", re.IGNORECASE)
_LAST_DAY = re.compile(r" ?[-–] ?\d\d?(?![\d:])")
_follows_first_day = re.compile(r"(?<![\d.:/-])\d\d?\.? ?[-–] ?$").search
_YEAR_BEFORE = re.compile(rf"({YEAR}){_GAP}")
_YEAR_AFTER = re.compile(rf"{_GAP}({_ANY_YEAR}){_END}", re.IGNORECASE)
_SHORT_YEAR_AFTER = re.compile(rf"(\.?,? ?'|[/-]|\.?,? |)(\d\d){_END}(?![%h])")
_is_year = re.compile(_ANY_YEAR).fullmatch


class Date(NamedTuple):
    """Either the parts that are certain, or numbers whose order the column must settle."""

    start: int
    end: int
    year: int | None = None
    month: Meanings | None = None
    day: int | None = None
    numbers: tuple[str, ...] = ()
    separator: str = ""


def match_date(text: str, position: int, floor: int) -> Date | None:
    """The date whose first digit is at a position."""
    stands_apart = position == floor or not is_letter(text, position - 1)
    if stands_apart and (date := _match_numeric(text, position) or _match_marked(text, position, floor)):
        return date
    if not _MONTHS.may_be_in(text):
        return None
    date = _match_day_first(text, position) if stands_apart else None
    return date or _match_month_first(text, position, floor) or _match_year_first(text, position)


def full_year(digits: str) -> int:
    year = int(digits)
    if len(digits) == 2:
        return year + (2000 if year < 40 else 1900)
    return year - 543 if year >= 2500 else year


def _is_month(digits: str) -> bool:
    return len(digits) <= 2 and 1 <= int(digits) <= 12


def _is_day(digits: str) -> bool:
    return len(digits) <= 2 and 1 <= int(digits) <= 31


@lru_cache(maxsize=1024)  # asked when a date is found, and twice when it is read
def orders_of(numbers: tuple[str, ...]) -> frozenset[str]:
    """The orders in which three numbers are a date."""
    orders = set()
    for order in ("dmy", "mdy", "ymd"):
        year, month, day = (numbers[order.index(part)] for part in "ymd")
        if (len(year) == 2 or _is_year(year)) and _is_month(month) and _is_day(day):
            orders.add(order)
    return frozenset(orders)


def _match_numeric(text: str, position: int) -> Date | None:
    if found := _THREE_NUMBERS.match(text, position):
        numbers = (found[1], found[3], found[4])
        has_year = len(found[1]) == 4 or len(found[4]) == 4
        is_loose = " " in found[0] or (found[2] == "." and len(found[3]) == 1)  # as is "version 1.2.10"
        if orders_of(numbers) and (has_year or not is_loose or text.startswith(found[2], found.end())):
            separator = ". " if ". " in found[0] else found[2]
            return Date(position, found.end(), numbers=numbers, separator=separator)
    found = _TWO_NUMBERS.match(text, position)
    if not found or text[position - 1 : position] == found[2]:
        return None
    first, separator, second = found.groups()
    year, month = (first, second) if len(first) == 4 else (second, first)
    if re.fullmatch(YEAR, year) and _is_month(month):
        # "1999.10" is a price as often as a month, and "2004-5" is a span of years.
        is_date = separator == "/" or (len(month) == 2 and (separator == "-" or year is second))
        return Date(position, found.end(), int(year), {"": int(month)}) if is_date else None
    if len(found[0]) != 5 or len(first) != 2:
        return None
    is_day_and_month = _is_day(first) and _is_month(second)
    if separator == "/" and (_is_month(first) or is_day_and_month):
        is_score = found[0] == "10/10"
        return None if is_score else Date(position, found.end(), numbers=(first, second), separator="/")
    if separator == "." and is_day_and_month and text.startswith(".", found.end()):
        return Date(position, found.end() + 1, None, {"": int(second)}, int(first))
    return None


def _match_marked(text: str, position: int, floor: int) -> Date | None:
    """Chinese, Japanese and Korean: "2004年6月30日"."""
    found = _MARKED.match(text, position)
    if not found or not _is_month(found[2]) or not (found[1] or found[3]):
        return None
    month, day = {"": int(found[2])}, int(found[3]) if found[3] else None
    era = _ERAS.get(text[max(floor, position - 2) : position])
    if era and found[1]:
        return Date(position - 2, found.end(), era + int(found[1]), month, day)
    year = int(found[1]) if found[1] and _is_year(found[1]) else None  # two digits may count from an era
    return Date(position, found.end(), year, month, day)


def _match_day_first(text: str, position: int) -> Date | None:
    """As in "5 de junio de 2001", "30-Jun-04" and "15 March"."""
    found = _DAY_BEFORE.match(text, position)
    month = found and _is_day(found[1]) and _month_after(text, found.end())
    if not found or not month:
        return None
    day = int(found[1])
    if (other_day := _DAY_AFTER.match(text, month.end)) and _YEAR_AFTER.match(text, other_day.end()):
        return None  # "Part 2 June 5, 2001"
    if year := _match_year(text, month, month.end):
        is_span = _follows_first_day(text, max(0, position - 6), position)  # "12-15 March 2020"
        return Date(position, year[1], year[0], month.meaning, None if is_span else day)
    return Date(position, month.end, None, month.meaning, day) if _is_plain(text, month) else None


def _match_month_first(text: str, position: int, floor: int) -> Date | None:
    """As in "June 5th, 2001", "Jul-01-1984", "mars 2004" and "Jun '04"."""
    month = _month_before(text, position, floor)
    if not month:
        return None
    day = _DAY_AFTER.match(text, month.end)
    if day and _is_day(day[1]):
        last = _LAST_DAY.match(text, day.end()) if " " in day[0] else None  # "March 12-15, 2020"
        if year := _match_year(text, month, (last or day).end()):
            return Date(month.start, year[1], year[0], month.meaning, int(day[1]))
        separator = "-" if len(day[0]) == 3 and day[0][0] == "-" else ""  # "Jun-04" may hold a year
        date = Date(month.start, day.end(), None, month.meaning, int(day[1]), separator=separator)
        return date if _is_plain(text, month) else None
    year = _match_year(text, month, month.end)
    if not year or year[1] <= position:
        return None
    alone = month.start == 0 and ends_text(text, year[1])
    if _is_plain(text, month) or alone or text.startswith(".", month.end):
        return Date(month.start, year[1], year[0], month.meaning, separator=text[month.end])
    return None


def _match_year_first(text: str, position: int) -> Date | None:
    """As in "2004. június 30." and "2004 Jun 30"."""
    found = _YEAR_BEFORE.match(text, position)
    if found and found[0].endswith("gada ") and (rest := _match_day_first(text, found.end())):
        return rest._replace(start=position, year=int(found[1]))  # Latvian puts the day next
    month = found and _month_after(text, found.end())
    if not found or not month or _YEAR_AFTER.match(text, month.end) or is_letter(text, position - 1):
        return None
    day = _DAY_AFTER.match(text, month.end)
    if day and _YEAR_AFTER.match(text, day.end()):
        return None
    alone = position == 0 and ends_text(text, day.end() if day else month.end)
    is_punctuated = found[0][4:] not in (" ", " - ", ", ")
    if day and _is_day(day[1]) and (alone or is_punctuated or _is_plain(text, month)):
        return Date(position, day.end(), int(found[1]), month.meaning, int(day[1]))
    is_date = alone or (is_punctuated and _is_plain(text, month))
    return Date(position, month.end, int(found[1]), month.meaning) if is_date else None


def _match_year(text: str, month: Word[Meanings], position: int) -> tuple[int, int] | None:
    """The year that follows a position, and where it ends."""
    if (found := _YEAR_AFTER.match(text, position)) and (found[1] < "25" or "th" in month.meaning):
        return full_year(found[1]), found.end()
    found = _SHORT_YEAR_AFTER.match(text, position)
    if not found or "th" in month.meaning or is_letter(text, found.end()):
        return None
    if found[1].endswith(" ") and (word_follows(text, found.end()) or not _is_plain(text, month)):
        return None
    return full_year(found[2]), found.end()


def _month_after(text: str, position: int) -> Word[Meanings] | None:
    month = _MONTHS.after(text, position)
    return None if month and _cuts_number(text, month) else month


def _month_before(text: str, position: int, floor: int) -> Word[Meanings] | None:
    # Vietnamese months end in their number: "tháng 6".
    for end in (
        (min(position + 2, len(text)), position + 1) if text[position - 2 : position].lower() == "g " else ()
    ):
        month = _MONTHS.before(text, end, floor)
        if month and month.end > position and not _cuts_number(text, month):
            return month
    end = position
    for _ in range(2):  # across the punctuation, then across one joining word
        while end > max(floor, position - 8) and text[end - 1] in " .,/-'":
            end -= 1
        if month := _MONTHS.before(text, end, floor):
            return month
        if not (joiner := _JOINERS.before(text, end, floor)):
            break
        end = joiner.start
    return None


def _cuts_number(text: str, month: Word[Meanings]) -> bool:
    return text[month.end - 1 : month.end + 1].isdecimal() and month.end < len(text)


def _is_plain(text: str, month: Word[Meanings]) -> bool:
    """Whether a word can hardly be anything but a month."""
    is_verb = text[month.start : month.end] == "may" and word_follows(text, month.end)
    return month.spelling not in _ORDINARY_WORDS and not is_verb


def is_year(text: str) -> bool:
    """Whether a bare number could be a year of the printed age."""
    return len(text) == 4 and text.isdecimal() and "1500" <= text < "2100"
