"""Where a price begins and ends: an amount, its currency, cents that markup split off, a range."""

from __future__ import annotations

import re
from typing import NamedTuple

from deepweave.values.currencies import SIGNS, Sign, Trust
from deepweave.values.lexicon import Word, digit_follows, ends_text, is_letter, word_follows
from deepweave.values.locales import Meanings
from deepweave.values.numerals import MEASURES, Number, Term, has_minus, is_sure_scale, is_year, match_number

_SPLIT_CENTS = re.compile(r"(?: [.,]? ?|[.,] )(\d\d)(?![\w%]|[.,:/-]\d| %| \d{3}\b)")
_NO_CENTS = re.compile(r" ?[.,:] ?[-–—]{1,2}(?!\d)|/-")
_CENTS_AFTER_SIGN = re.compile(r"(\d\d)(?![.,]?\d)| (\d\d)$")
_RANGE = re.compile(r" ?[-–—~〜] ?| (?:to|bis|à|a|tot|até|do|до|till?) ")
_NEXT_DIGITS = re.compile(r"\D{0,6}?(?=\d)")
_has_fraction = re.compile(r"[.,]\d\d?$").search
_looks_like_price = re.compile(r"\d[.,]\d\d$|\d[ ,.']\d{3}").search


class Price(NamedTuple):
    start: int
    end: int
    number: Number
    sign: Sign | None


def match_price(text: str, position: int, floor: int, *, expected: bool = False) -> Price | None:
    """The price, or range of prices, whose first digit is at a position.

    Where a price is `expected`, doubtful signs count and a bare amount will do.
    """
    low = _match_single(text, position, floor, expected)
    return _match_range(text, low, position, floor, expected) or low


def _match_single(text: str, position: int, floor: int, expected: bool) -> Price | None:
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
    if not word or (negative and word.end < position - 1 and word.spelling.isalpha() and not expected):
        return None
    number = match_number(text, position, _is_price_scale if word.spelling in "$£€" else _is_local_scale)
    if not number:
        return None
    number = _without_next_number(text, number, word)
    if not expected and not _is_convincing(text, word, number):
        return None
    spaced = word.end < position and not word.spelling.isalpha()
    number = _with_cents(text, number, before_words=spaced or expected)
    start = word.start - has_minus(text, word.start, floor)
    number = number._replace(negative=negative or start < word.start)
    closing = SIGNS.after(text, number.end)
    if closing and _confirms(word, closing) and not _opens_next(text, number, closing):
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
    if position == 0 or expected or _NO_CENTS.match(text, number.end):
        number = _with_cents(text, number, before_words=expected)
    word = SIGNS.after(text, number.end + (bool(number.terms[-1].scale) and text.startswith(".", number.end)))
    if word and (cents := _cents_after_sign(text, number, word)):
        return Price(position, cents.end(), _add_cents(number, cents[1] or cents[2]), word.meaning)
    if word and not _opens_next(text, number, word) and (expected or _is_convincing(text, word, number)):
        abbreviated = (
            text.startswith(".", word.end) and not word.spelling.isupper() and word.spelling.isalpha()
        )
        is_name = word.meaning.trust == Trust.NAME
        return Price(position, word.end + (abbreviated and not is_name), number, word.meaning)
    return Price(position, number.end, number, None) if expected else None


def _match_range(text: str, low: Price | None, position: int, floor: int, expected: bool) -> Price | None:
    if not low:  # "10-20 €"
        number = None if position > floor and is_letter(text, position - 1) else match_number(text, position)
        if not number or is_year(number.digits):
            return None
        low = Price(position, number.end, number, None)
    dash = _RANGE.match(text, low.end)
    gap = dash and _NEXT_DIGITS.match(text, dash.end())
    if not dash or not gap:
        return None
    high = _match_single(text, gap.end(), dash.end(), expected=True)
    if not high or high.start != dash.end() or text[high.end : high.end + 2].lstrip().startswith("%"):
        return None
    if low.sign and high.sign:
        fits = not set(low.sign.codes).isdisjoint(high.sign.codes)
    elif low.sign:
        fits = high.end == len(text) or (len(dash[0]) == 1 and not is_letter(text, high.end))
    else:
        is_price = expected or _match_single(text, gap.end(), dash.end(), expected=False)
        fits = bool(is_price) and high.start == gap.end() and (len(dash[0]) == 1 or position == 0)
    number = _with_scale_of(high.number, low.number)
    if not fits or _rough_size(number) > _rough_size(high.number):
        return None
    return Price(low.start, high.end, number, low.sign or high.sign)


def _with_scale_of(high: Number, low: Number) -> Number:
    """The low end of "$10-20k" is ten thousand."""
    scale = high.terms[0].scale
    scaled = low._replace(terms=(Term(low.digits, scale),))
    inherits = scale and not low.terms[0].scale and _rough_size(scaled) <= _rough_size(high)
    return scaled if inherits else low


def _rough_size(number: Number) -> float:
    digits, scale = number.terms[0]
    fraction = _has_fraction(digits)
    size = int(re.sub(r"\D", "", digits)) / 10 ** (len(fraction[0]) - 1 if fraction else 0)
    return float(size * 10 ** (min(scale.values()) if scale else 0))


def _is_price_scale(text: str, position: int, word: Word[Meanings]) -> bool:
    if word.spelling == "l":
        return False
    if len(word.spelling) > 2:
        return is_sure_scale(text, position, word) or _closes_price(text, word.end)
    return word.start == position or is_sure_scale(text, position, word) or _closes_price(text, word.end)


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
    if number.terms[0].scale or _has_fraction(number.digits):
        return number
    if dash := _NO_CENTS.match(text, number.end):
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
    """As in "12€99"."""
    if word.spelling not in ("€", "$") or number.terms[0].scale or _has_fraction(number.digits):
        return None
    cents = _CENTS_AFTER_SIGN.match(text, word.end)
    glued = word.start == number.end
    return cents if cents and (glued or (cents[2] and number.start == 0 and word.spelling == "€")) else None


def _confirms(opening: Word[Sign], closing: Word[Sign]) -> bool:
    """Whether a second sign only says which currency the first was: "$10 USD"."""
    shared = not set(opening.meaning.codes).isdisjoint(closing.meaning.codes)
    return shared and closing.spelling != opening.spelling and closing.spelling[-1].isalpha()


def _opens_next(text: str, number: Number, word: Word[Sign]) -> bool:
    """Whether a sign between two numbers belongs to the second."""
    end = word.end + (text.startswith(".", word.end) and word.spelling.isalpha())
    if not digit_follows(text, end):
        return False
    following = match_number(text, end + (text[end] == " "))
    if not following:
        return False
    if word.meaning.trust == Trust.NAME:
        return is_year(number.digits) and word.start > number.end  # "2012 Euro 5"
    if (following.start == end) != (word.start == number.end):
        return following.start == end
    again = SIGNS.after(text, following.end)
    if again and again.spelling == word.spelling and not digit_follows(text, again.end):
        return False
    if _has_fraction(number.digits) or text[number.end - 1] in "-–—":
        return False
    if is_year(number.digits) and len(following.digits) > 2:
        return True
    return not _looks_like_price(number.digits) and (word.meaning.leads or _is_priced(text, following))


def _is_priced(text: str, number: Number) -> bool:
    has_own_unit = SIGNS.after(text, number.end) or MEASURES.after(text, number.end)
    return bool(_looks_like_price(number.digits)) and not has_own_unit


def _is_convincing(text: str, word: Word[Sign], number: Number) -> bool:
    """Whether a sign that has other meanings is a currency here."""
    trust, leads = word.meaning.trust, word.start < number.start
    if trust in (Trust.SURE, Trust.OPENING) or (trust == Trust.NAME and not leads):
        return True
    shaped = bool(_looks_like_price(number.digits) or _NO_CENTS.match(text, number.end))
    is_code = len(word.spelling) == 3
    if trust == Trust.NAME or (not is_code and leads != word.meaning.leads):
        return shaped and trust == Trust.NAME
    alone = min(word.start, number.start) == 0 and ends_text(text, max(word.end, number.end))
    if trust == Trust.WORD:
        return shaped and alone
    size = len(number.digits)
    if shaped or number.terms[0].scale:
        return not (leads and MEASURES.after(text, number.end))
    if alone:
        return size >= (3 if word.end == number.start else 2)
    return is_code and size >= 3 and not is_year(number.digits)
