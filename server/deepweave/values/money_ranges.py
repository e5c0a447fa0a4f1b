"""A range of prices is one price: its low end."""

from __future__ import annotations

import re

from deepweave.values.currencies import SIGN_TABLE, SIGNS
from deepweave.values.lexicon import is_letter
from deepweave.values.money import Price, match_single
from deepweave.values.money_signs import has_fraction
from deepweave.values.numerals import Number, Term, is_recent_year, match_number

_RANGE = re.compile(r" ?[-–—~〜] ?| (?:to|bis|à|a|tot|até|do|до|till?) ")
# Most prices are a text of their own in one of these two spellings, which leave nothing to weigh.
PLAIN_PRICE = re.compile(r"(?P<opening>[$£€])?(?P<digits>[0-9]{1,3}[.,][0-9]{2})(?(opening)| ?€)")
_LONGEST_PRICE = 100
_NEXT_DIGITS = re.compile(r"\D{0,6}?(?=\d)")


def match_price(text: str, position: int, floor: int, *, expected: bool = False) -> Price | None:
    """The price, or range of prices, whose first digit is at a position.

    Where a price is `expected`, doubtful signs count and a bare amount will do.
    """
    if plain := PLAIN_PRICE.fullmatch(text):
        start, end = plain.span("digits")
        if (start, 0) == (position, floor):
            number = Number(start, end, (Term(plain["digits"]),))
            return Price(0, len(text), number, SIGN_TABLE[plain["opening"] or text[-1]])
    if not (expected or SIGNS.may_be_in(text)):
        return None
    low = match_single(text, position, floor, expected)
    return _match_range(text, low, position, floor, expected) or low


def _match_range(text: str, low: Price | None, position: int, floor: int, expected: bool) -> Price | None:
    if not _RANGE.search(text, position, position + _LONGEST_PRICE):
        return None
    if not low:  # "10-20 €"
        number = None if position > floor and is_letter(text, position - 1) else match_number(text, position)
        if not number or is_recent_year(number.digits):
            return None
        low = Price(position, number.end, number, None)
    dash = _RANGE.match(text, low.end)
    gap = dash and _NEXT_DIGITS.match(text, dash.end())
    if not dash or not gap:
        return None
    high = match_single(text, gap.end(), dash.end(), expected=True)
    if not high or high.start != dash.end() or text[high.end : high.end + 2].lstrip().startswith("%"):
        return None
    if low.sign and high.sign:
        fits = not set(low.sign.codes).isdisjoint(high.sign.codes)
    elif low.sign:
        fits = high.end == len(text) or (len(dash[0]) == 1 and not is_letter(text, high.end))
    else:
        is_price = expected or match_single(text, gap.end(), dash.end(), expected=False)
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
    fraction = has_fraction(digits)
    size = int(re.sub(r"\D", "", digits)) / 10 ** (len(fraction[0]) - 1 if fraction else 0)
    return float(size * 10 ** (min(filter(None, scale.values()), default=0) if scale else 0))
