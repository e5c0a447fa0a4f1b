"""ISBNs, GTINs and VINs. stdnum is imported on first use: it takes 25 ms, and most pages hold none."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from deepweave.values.lexicon import is_letter

_END = r"(?![A-Za-z]|[.,-]?\d)"
_ISBN_13 = re.compile(rf"97[89](?:[ -]?\d){{10}}{_END}")
# The check digit stands apart if anything does, which rules out telephone numbers.
_ISBN_10 = re.compile(rf"(?:\d{{9}}|\d(?:[ -]?\d){{8}}[ -])[\dXx]{_END}")
_LOOSE_ISBN_10 = re.compile(rf"\d(?:[ -]?\d){{8}}[ -]?[\dXx]{_END}")
_GTIN = re.compile(rf"\d{{12,14}}{_END}")
_SHORT_GTIN = re.compile(rf"\d{{8}}{_END}")
_is_long = re.compile(r"[\d -]{9}").match
_MOST_SEPARATORS = 4

# Only North America gives VINs a check digit, so the shape has to do: no I, O or Q, and a serial number.
VIN = r"(?<![A-Za-z0-9])(?=\d{0,9}[A-Z]\d{0,9}[A-Z])[A-HJ-NPR-Z0-9]{13}\d{4}(?![A-Za-z0-9])"


class Identifier(NamedTuple):
    start: int
    end: int
    digits: str


def match_isbn(text: str, position: int, floor: int, *, expected: bool = False) -> Identifier | None:
    """The ISBN that begins at a position, as 13 digits."""
    if not _is_long(text, position):
        return None
    in_word = position > floor and is_letter(text, position - 1)
    if in_word and not expected and text[max(0, position - 4) : position].upper() not in ("ISBN", "ASIN"):
        return None
    for pattern in (_ISBN_13, _LOOSE_ISBN_10 if expected else _ISBN_10):
        found = pattern.match(text, position)
        if found and (digits := _as_isbn_13(found[0])):
            return Identifier(position, found.end(), digits)
    return None


@lru_cache(maxsize=1024)  # each is found as a sign, cut out and read
def _as_isbn_13(spelled: str) -> str | None:
    digits = spelled.replace(" ", "").replace("-", "")
    if len(spelled) - len(digits) > _MOST_SEPARATORS or len(set(spelled)) == 1:
        return None
    if len(digits) == 13:
        return digits if _is_gtin(digits) else None
    from stdnum import isbn

    return isbn.compact(digits, convert=True) if isbn.is_valid(digits) else None


def _is_gtin(digits: str) -> bool:
    from stdnum import ean

    return digits[-1] == ean.calc_check_digit(digits[:-1])


def match_gtin(text: str, position: int, floor: int, *, expected: bool = False) -> Identifier | None:
    """The GTIN that begins at a position. One number in ten passes, so eight digits must be `expected`."""
    found = _GTIN.match(text, position) or (_SHORT_GTIN.match(text, position) if expected else None)
    if not found:
        return match_isbn(text, position, floor) if expected else None
    in_word = position > floor and is_letter(text, position - 1)
    if in_word and not text[max(0, position - 4) : position].upper().endswith(("EAN", "UPC", "GTIN")):
        return None
    return Identifier(position, found.end(), found[0]) if _is_gtin(found[0]) else None
