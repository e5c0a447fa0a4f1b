"""The values of numbers. Whether "1.234" has a fraction is decided once, for its whole column."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from deepweave.values.locales import Locale
from deepweave.values.numerals import Number

_is_ambiguous = re.compile(r"[1-9]\d{0,2}[.,]\d{3}").fullmatch
_MARK, _NO_DIGIT = re.compile("[.,]"), re.compile(r"\D")
OTHER_MARK = {".": ",", ",": "."}


@lru_cache(maxsize=1024)
def _own_mark(digits: str) -> str | None:
    """The decimal mark that a spelling proves, whether it has a fraction or not."""
    marks = _MARK.findall(digits)
    if not marks or _is_ambiguous(digits):
        return None
    return OTHER_MARK[marks[-1]] if marks.count(marks[-1]) > 1 else str(marks[-1])


def _spellings(numbers: Iterable[Number]) -> list[str]:
    return [term.digits for number in numbers for term in number.terms]


def proven_mark(numbers: Iterable[Number]) -> str | None:
    """The decimal mark that most of a column's unambiguous values have."""
    marks = [_own_mark(digits) for digits in _spellings(numbers)]
    points, commas = marks.count("."), marks.count(",")
    return None if points == commas else "." if points > commas else ","


def ambiguous_spellings(numbers: Iterable[Number]) -> list[str]:
    """Those such as "1,234" and "1.234", whose separator is fourth from the end."""
    return [digits for digits in _spellings(numbers) if _is_ambiguous(digits)]


def value_of(number: Number, mark: str | None, locale: Locale) -> Decimal | None:
    """A number's value, given its column's decimal mark. With no mark, ambiguous separators group digits."""
    total = Decimal(0)
    for digits, scale in number.terms:
        # Before a scale word a fraction is as likely as a group: "$1.250M", "1,280万".
        own = _own_mark(digits) or mark or ((locale.decimal_mark or ".") if scale else None)
        whole, _, fraction = digits.partition(own) if own else (digits, "", "")
        value = Decimal(_NO_DIGIT.sub("", whole) + (f".{fraction}" if fraction else ""))
        if scale:
            power = locale.choose(scale)
            if power is None:
                return None
            value = _plain(value.scaleb(power))
        total = total + value if total else value
    return total.copy_negate() if number.negative and total else total


def _plain(value: Decimal) -> Decimal:
    """Without an exponent, which xsd:decimal does not allow."""
    return Decimal(int(value)) if value == int(value) else value
