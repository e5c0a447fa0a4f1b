"""Where a price begins and ends: an amount, its currency, and cents that markup split off."""

from __future__ import annotations

import re
from typing import NamedTuple

from deepweave.values.currencies import SIGNS, Sign, Trust
from deepweave.values.lexicon import Lexicon, Word, digit_follows, ends_text, is_letter, word_follows
from deepweave.values.locales import CLDR, Meanings
from deepweave.values.money_signs import (
    NO_CENTS,
    OTHER_UNIT,
    confirms,
    has_cents,
    has_fraction,
    is_convincing,
    opens_next,
)
from deepweave.values.numerals import MEASURES, Number, Term, has_minus, is_sure_scale, match_number

_SPLIT_CENTS = re.compile(
    r"(?: [.,]? ?|[.,] |·|:(?=\d\d ?(?:kr|SEK)\b))(\d\d)(?![\w%]|[.,:/-]\d| %| \d{3}\b)"
)
_CENTS_AFTER_SIGN = re.compile(r"(\d\d)(?![.,]?\d)| (\d\d)$")
_NAMED_CENTS = re.compile(rf"\.? ?(\d\d){OTHER_UNIT.pattern}|(\d)[角毛]", re.IGNORECASE)
_SPOKEN_SIGNS = ("€", "euro", "euros", "kr", "zł")  # their cents may follow after a space
_ANY_SCALE: Lexicon[Meanings] = Lexicon(CLDR["scales"])
_NO_SCALE = {"": 0}  # as a rival meaning, it leaves a price untyped unless the page's language decides


class Price(NamedTuple):
    start: int
    end: int
    number: Number
    sign: Sign | None


def match_single(text: str, position: int, floor: int, expected: bool) -> Price | None:
    """The one price whose first digit is at a position."""
    price = _match_leading(text, position, floor, expected)
    if price or (position > floor and is_letter(text, position - 1)):
        return price
    price = _match_trailing(text, position, expected)
    if price and has_minus(text, position, floor):
        return price._replace(start=position - 1, number=price.number._replace(negative=True))
    return price


def _match_leading(text: str, position: int, floor: int, expected: bool) -> Price | None:
    """A price with its sign first."""
    negative = text[position - 1 : position] == "-"
    word = _sign_before(text, position - negative, floor)
    if not word:
        return None
    number = match_number(text, position, _is_price_scale if word.spelling in "$£€" else _is_local_scale)
    if not number:
        return None
    if negative and word.spelling.isalpha() and not (expected or has_fraction(number.digits)):
        return None  # a hyphen in a code: "RM-16"
    number = _with_brief_scale(text, _without_next_number(text, number, word), is_opened=True)
    if not expected and not is_convincing(text, word, number):
        return None
    spaced = word.end < position and not word.spelling.isalpha()
    number = _with_cents(text, number, before_words=spaced or expected)
    start = word.start - has_minus(text, word.start, floor)
    number = number._replace(negative=negative or start < word.start)
    closing = SIGNS.after(text, number.end)
    if closing and confirms(word, closing) and not opens_next(text, number, closing):
        return Price(start, closing.end, number, closing.meaning if closing.meaning.default else word.meaning)
    return Price(start, number.end, number, word.meaning)


def _sign_before(text: str, position: int, floor: int) -> Word[Sign] | None:
    word = SIGNS.before(text, position, floor)
    if not word and (dot := text.rfind(".", max(floor, position - 2), position)) > 0:
        word = SIGNS.before(text, dot, floor) if text[dot + 1 : position] in ("", " ") else None
        return word if word and word.end == dot and word.spelling[-1].isalpha() else None
    if word and word.meaning.trust == Trust.OPENING and word.start > 0:
        return SIGNS.before(text, position, word.end - 1)
    return word


def _match_trailing(text: str, position: int, expected: bool) -> Price | None:
    """A price with its sign last, or with none if one is expected."""
    number = match_number(text, position, _is_price_scale)
    if not number:
        return None
    number = _with_brief_scale(text, number, is_opened=False)
    if position == 0 or expected or NO_CENTS.match(text, number.end):
        number = _with_cents(text, number, before_words=expected)
    word = SIGNS.after(text, number.end + (bool(number.terms[-1].scale) and text.startswith(".", number.end)))
    if word and (cents := _cents_after_sign(text, number, word)):
        return Price(position, cents.end(), _add_cents(number, cents[1] or cents[2]), word.meaning)
    if word and not opens_next(text, number, word) and (expected or is_convincing(text, word, number)):
        abbreviated = (
            text.startswith(".", word.end) and not word.spelling.isupper() and word.spelling.isalpha()
        )
        is_name = word.meaning.trust == Trust.NAME
        return Price(position, word.end + (abbreviated and not is_name), number, word.meaning)
    return Price(position, number.end, number, None) if expected else None


def _is_price_scale(text: str, position: int, word: Word[Meanings]) -> bool:
    if word.spelling == "l":
        return False
    if len(word.spelling) > 2:
        return is_sure_scale(text, position, word) or _closes_price(text, word.end)
    return word.start == position or is_sure_scale(text, position, word) or _closes_price(text, word.end)


def _with_brief_scale(text: str, number: Number, *, is_opened: bool) -> Number:
    """A letter or two that scale a price in some language: "800 E Ft", "RM540J". "$25 M" may be a size."""
    word = _ANY_SCALE.after(text, number.end)
    if not word or word.spelling == "l" or number.terms[0].scale or has_cents(number.digits):
        return number
    is_closed = _closes_price(text, word.end)
    if SIGNS.after(text, number.end) or not (is_closed or (is_opened and ends_text(text, word.end))):
        return number
    is_bound = is_closed or word.start == number.end or has_fraction(number.digits)
    meanings = word.meaning if is_bound else {"other": max(word.meaning.values())}
    return number._replace(end=word.end, terms=(Term(number.digits, {**meanings, **_NO_SCALE}),))


def _closes_price(text: str, position: int) -> bool:
    word = SIGNS.after(text, position + text.startswith(".", position))
    return word is not None and not digit_follows(text, word.end)


def _is_local_scale(text: str, position: int, word: Word[Meanings]) -> bool:
    """After a rupee, rupiah or real sign, brief scale words are usual: "Rs 1.2 Cr", "₹ 5.5 L"."""
    return len(word.spelling) > 1 or word.start == position or text[position - 2] in ".,"


def _without_next_number(text: str, number: Number, sign: Word[Sign]) -> Number:
    """A space may end the price instead of grouping its digits: "$10 100 km"."""
    groups = number.digits.split(" ")
    if len(groups) == 1 or number.terms[0].scale or SIGNS.after(text, number.end):
        return number
    rarely_spaced = sign.spelling in "$£" and sign.end == number.start
    if not (MEASURES.after(text, number.end) or (rarely_spaced and word_follows(text, number.end))):
        return number
    middle = (len(groups) + 1) // 2
    cut = next(
        (i for i in (middle, middle - 1, middle + 1) if 0 < i < len(groups) and groups[i] >= "1"), None
    )
    digits = " ".join(groups[:cut])
    return Number(number.start, number.start + len(digits), (Term(digits),))


def _with_cents(text: str, number: Number, *, before_words: bool) -> Number:
    """Take in ",-" and cents that markup split off: "32 72", "32 .72"."""
    if number.terms[0].scale or has_fraction(number.digits):
        return number
    if dash := NO_CENTS.match(text, number.end):
        return number._replace(end=dash.end())
    cents = _SPLIT_CENTS.match(text, number.end)
    if not cents or MEASURES.after(text, cents.end()):
        return number
    if word_follows(text, cents.end()) and not (before_words or SIGNS.after(text, cents.end())):
        return number
    return _add_cents(number, cents[1])._replace(end=cents.end())


def _add_cents(number: Number, cents: str) -> Number:
    mark = "," if "." in number.digits else "."
    return number._replace(terms=(Term(number.digits + mark + cents),))


def _cents_after_sign(text: str, number: Number, word: Word[Sign]) -> re.Match[str] | None:
    """As in "12€99" and "19 zł 99 gr"."""
    if number.terms[0].scale or has_fraction(number.digits):
        return None
    if named := _NAMED_CENTS.match(text, word.end):
        return named
    cents = _CENTS_AFTER_SIGN.match(text, word.end)
    is_glued = word.start == number.end and word.spelling in ("€", "$")
    is_spoken = number.start == 0 and word.spelling in _SPOKEN_SIGNS
    return cents if cents and (is_glued or (cents[2] and is_spoken)) else None
