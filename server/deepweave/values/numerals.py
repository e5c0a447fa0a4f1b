"""Where a number begins and ends: its groups of digits, its sign and words such as "million"."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from deepweave.values.lexicon import Lexicon, Word, is_letter, is_unspaced
from deepweave.values.locales import CLDR, Meanings

_DIGITS = re.compile(
    r"""(?: [1-9]\d{0,2} (?:,\d{3}){1,5} (?:\.\d{1,9})?
          | [1-9]\d? (?:,\d\d){1,5} ,\d{3} (?:\.\d{1,9})?  # lakhs and crores
          | [1-9]\d{0,2} (?:\.\d{3}){1,5} (?:,\d{1,9})?
          | [1-9]\d{0,2} (?:[ ']\d{3}){1,5} (?:[.,]\d{1,9})?
          | \d{1,30} (?:[.,]\d{1,18})?
          | \.\d{1,9}
        ) (?![.,]?\d)""",
    re.VERBOSE,
)
_LAST_DIGITS = re.compile(r"\d{1,9}(?:[.,]\d\d?)?(?=$|[)%/:-]|[.,](?: |$))")  # no scale or group can follow
MEASURES = Lexicon(dict.fromkeys([*CLDR["measures"], "kms", "cc", "ccm"], True))

# Abbreviations this short are mostly something else: "5 km", "2 t", "3 mm".
_BRIEF_SCALES = frozenset(["k", "m", "b", "l", "bn", "mn", "md", "mi", "bi", "cr", "jt", "rb", "tr", "tỷ"])
_INFORMAL_SCALES = {"lakhs": {"en": 5}, "lac": {"en": 5}, "lacs": {"en": 5}, "crores": {"en": 7}}
_INFORMAL_SCALES |= {"trillion": {"en": 12}, "ہزار": {"ur": 3}, "لاکھ": {"ur": 5}, "کروڑ": {"ur": 7}}
_SCALES: Lexicon[Meanings] = Lexicon(
    {
        word: meanings
        for word, meanings in (CLDR["scales"] | _INFORMAL_SCALES | {"千": {"ja": 3, "zh": 3}}).items()
        if len(word) > 2 or word in _BRIEF_SCALES or is_unspaced(word[0])
    }
)
_ORDINARY_WORDS = frozenset(["bin", "lac", "mia", "mie", "mii", "mill", "mille", "mila", "milj"])
_MONEY_SCALES = (_BRIEF_SCALES | _ORDINARY_WORDS) - {"jt", "rb", "tỷ"}

ScaleTest = Callable[[str, int, Word[Meanings]], bool]


class Term(NamedTuple):
    digits: str  # with their separators
    scale: Meanings | None = None  # powers of ten


class Number(NamedTuple):
    """A number as it is spelled. Its value depends on the column: see amounts.py."""

    start: int
    end: int
    terms: tuple[Term, ...]  # several in "1億2800万"
    negative: bool = False

    @property
    def digits(self) -> str:
        return self.terms[0].digits


def is_sure_scale(text: str, position: int, word: Word[Meanings]) -> bool:
    """Whether a word scales the number that ends at a position, with no currency to back it."""
    if word.spelling in _MONEY_SCALES:
        letter = text[word.start : word.end]
        if word.start == position:
            return letter in ("k", "K", "M")
        # A spaced "M" is also a size or a model: "$9.99 M", "2.0 M Sport".
        return letter == "k" or (letter == "M" and word.end == len(text) and text[position - 2] in ".,")
    return True


def match_number(text: str, position: int, is_scale: ScaleTest = is_sure_scale) -> Number | None:
    """The unsigned number that begins at a position."""
    if last := _LAST_DIGITS.match(text, position):
        return Number(position, last.end(), (Term(last[0]),))
    terms: list[Term] = []
    end = position
    while found := _DIGITS.match(text, end + (bool(terms) and text.startswith(" ", end))):
        digits = _without_neighbour(text, found)
        digits_end = found.start() + len(digits)
        word = _SCALES.after(text, digits_end)
        if word and not (is_scale(text, digits_end, word) and _can_scale(text, digits, word)):
            word = None
        if terms and not _continues(text, found.start(), terms[-1], digits, word):
            break
        scale = word.meaning if word else None
        if terms and not word and len(digits) == 1 and (power := (terms[-1].scale or {}).get("zh")):
            scale = {"zh": power - 1, "": 0}  # "3万5" is 35,000 in Chinese alone
        terms.append(Term(digits, scale))
        end = word.end if word else digits_end
        if not word:
            break
    return Number(position, end, tuple(terms)) if terms else None


def _without_neighbour(text: str, found: re.Match[str]) -> str:
    """Nine digits before a unit are two numbers: "308 120 000 km"."""
    digits = found[0]
    if len(digits) == 11 and digits[3] == " " and digits[4] != "0" and MEASURES.after(text, found.end()):
        return digits[:3]
    return digits


def _can_scale(text: str, digits: str, word: Word[Meanings]) -> bool:
    if is_unspaced(word.spelling[0]):
        unit = MEASURES.after(text, word.start)
        return not unit or unit.end <= word.end  # 千克 is a kilogram
    is_code = text[word.end : word.end + 1].isdecimal()
    return not is_code and (" " not in digits or word.spelling != "mil")  # Swedish miles


def _continues(text: str, start: int, last: Term, digits: str, word: Word[Meanings] | None) -> bool:
    """Whether more digits are the lesser part of one number, as in "1万2000" and "1 tỷ 200 triệu"."""
    power = min(last.scale.values()) if last.scale else 0
    if word:
        return max(word.meaning.values()) < power and len(word.spelling.encode()) > 1
    return text[start - 1] != " " and len(digits.replace(",", "")) <= power


def has_minus(text: str, position: int, floor: int) -> bool:
    """Whether a minus sign, rather than a hyphen or a dash, stands right before a position."""
    if position <= floor or text[position - 1] != "-":
        return False
    return position == 1 or text[position - 2] in " ([:"


@lru_cache(maxsize=16)  # percentages, ratings and plain numbers ask in turn
def match_signed(text: str, position: int, floor: int) -> Number | None:
    """The number at a position with its minus sign, unless it is part of a word such as "A4" or "F-150"."""
    hyphened = text[position - 1 : position] == "-" and is_letter(text, position - 2)
    if position > floor and (hyphened or is_letter(text, position - 1)):
        return None
    number = match_number(text, position)
    if not number or _runs_into_code(text, number.end):
        return None
    return number._replace(start=position - 1, negative=True) if has_minus(text, position, floor) else number


_runs_into_code = re.compile(r"(?!c?m[23]\b)[A-Za-z]{1,20}\d").match  # "4x4", but not "85m2"


def is_recent_year(digits: str) -> bool:
    return len(digits) == 4 and digits.isdecimal() and "1900" <= digits < "2100"
