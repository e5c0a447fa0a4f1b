"""Lengths of time."""

# ruff: noqa: SIM905
from __future__ import annotations

import re
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from deepweave.values.lexicon import Lexicon, Word, is_letter, is_unspaced
from deepweave.values.locales import CLDR, Locale, Meanings
from deepweave.values.times import match_time

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_INFORMAL = {
    "giờ": {"vi": _HOUR},
    "gio": {"vi": _HOUR},
    "hs": {"es": _HOUR},
    "mn": {"fr": _MINUTE},
    "tagen": {"de": _DAY},
    "g": {"it": _DAY, "tr": _DAY, "pl": _HOUR, "vi": _HOUR},
    "p": {"hu": _MINUTE, "et": _DAY, "vi": _MINUTE},
    "ph": {"vi": _MINUTE},
    "时": {"zh": _HOUR},
    "個小時": {"zh": _HOUR},
    "个小时": {"zh": _HOUR},
    "分間": {"ja": _MINUTE},
}
_UNITS: Lexicon[Meanings] = Lexicon(CLDR["durations"] | _INFORMAL)
# On their own after a number, these are mostly something else.
_ORDINARY_WORDS = frozenset("dan den dia dies nap sat sata second tim time val год 日 일 时".split())
_BRIEF_UNITS = frozenset(["h", "hr", "dk", "ч", "хв"])

_COUNT = re.compile(r"\d{1,5}(?:[.,]\d\d?)?(?![.,:]?\d)")
_BETWEEN = re.compile(rf"\.?[,:]? ?(?:(?:{'|'.join(CLDR['conjunctions'])}) )?(?=\d)")
_BARE_MINUTES = re.compile(r" ?([0-5]\d)(?![.,:]?\d|\w)")
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?(?![.,:]?\d)")
_ISO = re.compile(r"P(?:(\d{1,5})D)?(?:T(?:(\d{1,5})H)?(?:(\d{1,5})M)?(?:(\d{1,7})S)?)?")


class Duration(NamedTuple):
    start: int
    end: int
    parts: tuple[tuple[Decimal, Meanings], ...]  # counts, and the seconds that each one's unit may mean


def match_duration(text: str, position: int, floor: int, *, expected: bool = False) -> Duration | None:
    """The duration whose first digit is at a position. Where one is `expected`, "45m" and "2:05" will do."""
    if position > floor and is_letter(text, position - 1):
        return None
    if clock := _CLOCK.match(text, position):
        return _from_clock(text, clock, expected)
    counts: list[Decimal] = []
    units: list[Word[Meanings]] = []
    start = position
    while (count := _COUNT.match(text, start)) and (unit := _UNITS.after(text, count.end())):
        if units and not _may_follow(units[-1], unit):
            break
        counts.append(Decimal(count[0].replace(",", ".")))
        units.append(unit)
        if not (between := _BETWEEN.match(text, unit.end)):
            break
        start = between.end()
    if not units:
        return None
    parts = [(count, unit.meaning) for count, unit in zip(counts, units, strict=True)]
    end = units[-1].end
    if len(units) == 1 and units[0].spelling == "h" and (minutes := _BARE_MINUTES.match(text, end)):
        if not expected and counts[0] < 24 and (text[units[0].start - 1] == " ") == (minutes[0][0] == " "):
            return None  # "14h30" is first of all a time
        parts.append((Decimal(minutes[1]), {"": _MINUTE}))
        end = minutes.end()
    elif not expected and not _is_convincing(text, counts, units):
        return None
    is_abbreviation = len(units) > 1 and text.startswith(".", units[0].end) and text.startswith(".", end)
    return Duration(position, end + is_abbreviation, tuple(parts))


def _from_clock(text: str, clock: re.Match[str], expected: bool) -> Duration | None:
    unit = _UNITS.after(text, clock.end())
    if unit and len(unit.spelling) < 3 and unit.spelling != "h":
        unit = None
    sizes = set(unit.meaning.values()) if unit else set()
    in_minutes = sizes == {_MINUTE} and not clock[3]
    if not (in_minutes or _HOUR in sizes):
        unit = None
    also_time = not unit or unit.spelling in ("h", "hrs", "uur", "ore")
    if not expected and also_time and int(clock[1]) <= 24:
        return None
    if not unit and (time := match_time(text, clock.start(), 0)) and time.says_half:
        return None
    seconds = (_MINUTE, 1, 0) if in_minutes else (_HOUR, _MINUTE, 1)
    parts = tuple((Decimal(n), {"": size}) for n, size in zip(clock.groups(), seconds, strict=True) if n)
    return Duration(clock.start(), unit.end if unit else clock.end(), parts)


def _may_follow(larger: Word[Meanings], smaller: Word[Meanings]) -> bool:
    differ = larger.spelling != smaller.spelling
    return differ and max(larger.meaning.values()) > min(smaller.meaning.values())


def _is_convincing(text: str, counts: list[Decimal], units: list[Word[Meanings]]) -> bool:
    first = units[0]
    if len(units) > 1:  # "2 t 5 m" is Danish, "5 g 2 s" is nothing
        common = set.intersection(*(set(unit.meaning) for unit in units))
        return first.spelling != "时" and (bool(common) or any(_is_plain(unit) for unit in units))
    if first.spelling == "分" and counts[0] % 1:
        return False  # a score
    is_code = first.spelling == "h" and (counts[0] > 99 or text[first.end : first.end + 1].isdecimal())
    return _is_plain(first) and not is_code


def _is_plain(unit: Word[Meanings]) -> bool:
    word = unit.spelling
    return word not in _ORDINARY_WORDS and (len(word) > 2 or word in _BRIEF_UNITS or is_unspaced(word[0]))


def parse_iso(text: str) -> Duration | None:
    found = _ISO.fullmatch(text)
    if not found or not any(found.groups()):
        return None
    sized = zip(found.groups(), (_DAY, _HOUR, _MINUTE, 1), strict=True)
    return Duration(0, len(text), tuple((Decimal(count), {"": size}) for count, size in sized if count))


def spell_duration(duration: Duration, locale: Locale) -> str | None:
    """ISO 8601 in hours, minutes and seconds, so that equal lengths are spelled alike."""
    counts, meanings = zip(*duration.parts, strict=True)
    sizes = tuple(locale.choose(meaning) or 0 for meaning in meanings)
    if not _descend(sizes):  # "2j 5h" makes sense in French, and in no other language that has both words
        languages = set.intersection(*map(set, meanings))
        readings = {tuple(meaning[language] for meaning in meanings) for language in languages}
        sensible = list(filter(_descend, readings))
        if len(sensible) != 1:
            return None
        sizes = sensible[0]
    total = round(sum(count * size for count, size in zip(counts, sizes, strict=True)))
    parts = zip((total // _HOUR, total % _HOUR // _MINUTE, total % _MINUTE), "HMS", strict=True)
    return "PT" + ("".join(f"{count}{unit}" for count, unit in parts if count) or "0S")


def _descend(sizes: tuple[int, ...]) -> bool:
    return all(larger > smaller for larger, smaller in pairwise((*sizes, 0)))
