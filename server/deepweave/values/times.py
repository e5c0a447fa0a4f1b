"""Times of day."""

from __future__ import annotations

import re
from typing import NamedTuple

from deepweave.values.lexicon import Lexicon, Word, digit_follows, is_letter, is_unspaced, word_follows
from deepweave.values.locales import CLDR

_HALVES = CLDR["day_periods"] | {"凌晨": 0}
_HALVES_AFTER = Lexicon(_HALVES | {"a": 0, "p": 12, "sáng": 0, "chiều": 12, "tối": 12})
_HALVES_BEFORE = Lexicon({word: hours for word, hours in _HALVES.items() if is_unspaced(word[0])})
_CLOCK_AFTER = Lexicon(dict.fromkeys(["uhr", "uur", "h", "hs", "hrs", "o'clock", "น"], True))
_CLOCK_BEFORE = Lexicon(dict.fromkeys(["kl", "kl.", "klo", "pukul", "ore"], True))

_CLOCK = re.compile(
    r"""(?P<hour>\d\d?)
        (?: (?P<mark>[:.]|[hH]|[ ]h[ ]|u) (?P<minute>[0-5]\d) (?:[:.](?P<second>[0-5]\d)(?:\.\d{1,6})?)?
          | [ ]?(?P<word>[時时点點시]) (?![間间간]) (?:[ ]?(?P<minutes>[0-5]?\d)[ ]?[分분]|(?P<half>半))?
        )? (?![.,:]?\d)""",
    re.VERBOSE,
)


class Time(NamedTuple):
    start: int
    end: int
    iso: str
    says_half: bool  # of the day, as "pm" does


def match_time(text: str, position: int, floor: int, *, expected: bool = False) -> Time | None:
    """The time whose first digit is at a position. Where one is `expected`, "08.45" and "14h" will do."""
    found = _CLOCK.match(text, position)
    follows_date = position > 1 and text[position - 1] == "T" and text[position - 2].isdecimal()
    if not found or (position > floor and is_letter(text, position - 1) and not follows_date):
        return None
    if text[position - 1 : position] == ":" and text[position - 2 : position - 1].isdecimal():
        return None
    hour, start, end = int(found["hour"]), position, found.end()
    has_minutes = bool(found["minute"] or found["minutes"] or found["half"])
    is_sure = has_minutes and (found["mark"] != "." or expected)
    half = _half_after(text, found) or (
        _HALVES_BEFORE.before(text, position, floor) if has_minutes or found["word"] else None
    )
    if half and hour <= 12:
        hour = hour % 12 + half.meaning
        start, end = min(start, half.start), max(end, half.end)
        end += "." in half.spelling and text.startswith(".", end)
    elif half and half.meaning and has_minutes:  # "15:30 PM"
        start, end = min(start, half.start), max(end, half.end)
    elif (word := _CLOCK_AFTER.after(text, end)) and (is_sure or expected or _says_clock(word)):
        end = word.end
    elif has_minutes and (word := _CLOCK_BEFORE.before(text, position, floor)):
        start = word.start
    elif not (is_sure or (expected and found["word"])) or (is_letter(text, end) and text[end] != "Z"):
        return None
    minute = 30 if found["half"] else int(found["minute"] or found["minutes"] or 0)
    if hour > 24 or (hour == 24 and minute):
        return None
    return Time(start, end, f"{hour % 24:02}:{minute:02}:{found['second'] or '00'}", half is not None)


def _says_clock(word: Word[bool]) -> bool:
    """The others also count hours: "24 hrs"."""
    return word.spelling in ("uhr", "o'clock", "น")


def _half_after(text: str, found: re.Match[str]) -> Word[int] | None:
    half = _HALVES_AFTER.after(text, found.end())
    if not half or is_unspaced(half.spelling[0]):
        return None
    glued = half.start == found.end()
    if half.spelling in ("a", "p"):
        return half if glued and found["mark"] == ":" else None
    is_english = (half.spelling[0] + half.spelling[-1]).lower() in ("am", "pm")
    if not is_english and half.spelling.isupper() and digit_follows(text, half.end):
        return None  # an airline's code: "8:45 SA 203"
    if found["minute"]:
        return half
    is_german = text[half.start : half.end] == "am" and not glued and word_follows(text, half.end)
    return half if is_english and not is_german else None
