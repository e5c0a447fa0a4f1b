"""Reading columns of prices and other numbers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache, partial

from deepweave.values.amounts import OTHER_MARK, ambiguous_spellings, proven_mark, value_of
from deepweave.values.currencies import SIGN_TABLE, SIGNS, code_of
from deepweave.values.kinds import Hints, Kind, Reading
from deepweave.values.lexicon import is_letter
from deepweave.values.locales import CLDR, Locale, home_of, locale_of
from deepweave.values.mentions import find_mentions
from deepweave.values.money import Price
from deepweave.values.money_ranges import PLAIN_PRICE, match_price
from deepweave.values.money_signs import OTHER_UNIT, has_cents
from deepweave.values.numerals import MEASURES, Number, Term, match_signed
from deepweave.values.ratings import STARS, count_stars, match_percent, match_rating
from deepweave.values.scanning import principal, scan

_NUMERIC = (Kind.DECIMAL, Kind.DURATION, Kind.GTIN, Kind.ISBN)  # "90 min" is a quantity too
_STARS = re.compile(STARS)
_is_bare = re.compile(r"\d{1,7}(?:[.,]\d\d?)?").fullmatch
_WORD_AFTER = re.compile(r" [^\s\d]{1,10}(?= )")
_WORD_BEFORE = re.compile(r" [^\W\d]{1,10} ?$")


def read_prices(texts: Sequence[str], hints: Hints) -> list[Reading | None]:
    if len(plain := list(filter(None, map(PLAIN_PRICE.fullmatch, texts)))) == len(texts):
        return [
            Reading(
                Decimal(p["digits"].replace(",", ".")), code_of(SIGN_TABLE[p["opening"] or p[0][-1]], hints)
            )
            for p in plain
        ]
    locale = locale_of(hints)
    prices = [_find_price(text) for text in texts]
    codes = [code_of(price.sign, hints) if price and price.sign else hints.currency for price in prices]
    numbers = [price.number for price in prices if price]
    mark = proven_mark(numbers) or _price_mark(numbers, set(codes) - {None}, locale)
    values = [
        value_of(price.number, mark, locale)
        if price and not _is_in_doubt(price, code, mark, locale)
        else None
        for price, code in zip(prices, codes, strict=True)
    ]
    return [
        None if value is None else Reading(value, code) for value, code in zip(values, codes, strict=True)
    ]


def _is_in_doubt(price: Price, code: str | None, mark: str | None, locale: Locale) -> bool:
    """With no language stated, "₺3,6 B" may be Turkish for thousands or English for billions."""
    scales = (term.scale for term in price.number.terms if term.scale)
    if code and not locale.language and any(home_of(code).choose(s) != locale.choose(s) for s in scales):
        return True
    return not mark and _may_have_mils(price, code)


def _may_have_mils(price: Price, code: str | None) -> bool:
    """Whether "13,671" could be a price with three decimals, as dinars have."""
    codes = (code,) if code else price.sign.codes if price.sign else ()
    has_mils = any(CLDR["currency_digits"].get(each) == 3 for each in codes)
    return has_mils and bool(ambiguous_spellings([price.number]))


@lru_cache(maxsize=4096)  # a site's pages repeat their prices
def _find_price(text: str) -> Price | None:
    prices = scan(text, partial(match_price, expected=True))
    if signed := [price for price in prices if price.sign]:
        return principal(text, signed)
    price = principal(text, prices)
    if not price or is_letter(text, price.end) or OTHER_UNIT.match(text, price.end):
        return None
    if not has_cents(price.number.digits) and _is_cut_from_its_sign(text, price):
        return None
    other_kinds = {mention.kind for mention in find_mentions(text)} - {Kind.DECIMAL}
    return None if other_kinds or MEASURES.after(text, price.end) else price


def _is_cut_from_its_sign(text: str, price: Price) -> bool:
    """A word between the two may be "thousand" in a language that is not known: "56 mijë Lekë"."""
    after, before = _WORD_AFTER.match(text, price.end), _WORD_BEFORE.search(text[: price.start][-12:])
    sign_after = after and SIGNS.after(text, after.end())
    return bool(sign_after or (before and SIGNS.before(text, price.start - len(before[0]), 0)))


def _price_mark(numbers: list[Number], codes: set[str | None], locale: Locale) -> str | None:
    """Prices have three decimals in a few currencies, and at the fuel pump. Otherwise "1.299" is grouped."""
    if len(codes) != 1:
        return None
    code = codes.pop()
    digits = CLDR["currency_digits"].get(code, 2)
    if digits == 3:
        mark, home = locale.decimal_mark or ".", home_of(str(code))
        return mark if home.countries[0] in locale.countries or mark == (home.decimal_mark or ".") else None
    countries = locale.countries or (("US",) if locale.language == "en" else ())
    is_local = any(CLDR["currency_by_country"].get(country) == code for country in countries)
    spellings = ambiguous_spellings(numbers)
    is_small = all(len(spelling) == 5 and spelling[-1] != "0" for spelling in spellings)
    return locale.decimal_mark if digits and is_local and is_small else None


def read_numbers(kind: Kind, texts: Sequence[str], hints: Hints) -> list[Reading | None]:
    if all(map(_is_bare, texts)):  # each shows what its mark means
        values = [Decimal(text.replace(",", ".")) for text in texts]
        return [_number_reading(kind, value) for value in values]
    locale = locale_of(hints)
    numbers = [_find_number(kind, text, locale) for text in texts]
    found = [number for number in numbers if number]
    mark = None if kind == Kind.INTEGER else proven_mark(found) or _likely_mark(kind, found, locale)
    is_undecided = kind == Kind.QUANTITY and not mark

    def read(number: Number | None) -> Reading | None:
        if not number or (is_undecided and ambiguous_spellings([number])):
            return None
        return _number_reading(kind, value_of(number, mark, locale))

    return [read(number) for number in numbers]


def _number_reading(kind: Kind, value: Decimal | None) -> Reading | None:
    if value is None or kind != Kind.INTEGER:
        return None if value is None else Reading(value)
    return Reading(int(value)) if value == int(value) else None


def _find_number(kind: Kind, text: str, locale: Locale) -> Number | None:
    if kind == Kind.RATING:
        return _find_rating(text)
    if kind == Kind.PERCENT and (percentages := scan(text, match_percent)):
        return principal(text, percentages)
    number = principal(text, scan(text, match_signed))
    if not number or any(
        m.kind not in _NUMERIC and m.start <= number.start < m.end for m in find_mentions(text)
    ):
        return None
    scale = number.terms[0].scale
    if scale and locale.language == "sv" and text[: number.end].endswith("mil"):
        return number._replace(terms=(Term(number.digits),))  # the Swedish mile
    return number


def _find_rating(text: str) -> Number | None:
    if ratings := scan(text, match_rating):
        return ratings[0]
    number = principal(text, scan(text, match_signed))
    stars = _STARS.search(text)
    if stars and len(stars[0]) > 1 and not (number and not number.digits.isdecimal()):
        return Number(*stars.span(), (Term(str(count_stars(stars[0]))),))
    is_bare = all(mention.kind in (Kind.DECIMAL, Kind.RATING) for mention in find_mentions(text))
    return number if number and is_bare and not number.negative else None


def _likely_mark(kind: Kind, numbers: list[Number], locale: Locale) -> str | None:
    """The decimal mark of a column whose values prove none."""
    spellings = ambiguous_spellings(number for number in numbers if not number.terms[0].scale)
    separators = {spelling[-4] for spelling in spellings}
    if len(separators) != 1:
        return locale.decimal_mark or (None if separators else ".")
    separator = separators.pop()
    if kind in (Kind.RATING, Kind.PERCENT):
        return separator
    if kind == Kind.QUANTITY and any(spelling.endswith("000") for spelling in spellings):
        return OTHER_MARK[separator]
    if locale.decimal_mark or separator == "," or kind == Kind.DECIMAL:
        return locale.decimal_mark or "."
    return "," if len(set(spellings)) > 1 else None
