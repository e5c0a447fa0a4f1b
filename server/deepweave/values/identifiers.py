"""ISBNs, GTINs and VINs. stdnum is imported on first use: it takes 25 ms, and most pages hold none."""

from __future__ import annotations

import re
from typing import NamedTuple

from deepweave.values.lexicon import is_letter

_END = r"(?![A-Za-z]|[.,-]?\d)"
_ISBN_13 = re.compile(rf"97[89](?:[ -]?\d){{10}}{_END}")
# The check digit stands apart if anything does, which rules out telephone numbers.
_ISBN_10 = re.compile(rf"(?:\d{{9}}|\d(?:[ -]?\d){{8}}[ -])[\dXx]{_END}")
_LOOSE_ISBN_10 = re.compile(rf"\d(?:[ -]?\d){{8}}[ -]?[\dXx]{_END}")
_GTIN = re.compile(rf"\d{{12,14}}{_END}")
_SHORT_GTIN = re.compile(rf"\d{{8}}{_END}")
_MOST_SEPARATORS = 4

# Only North America gives VINs a check digit, so the shape has to do: no I, O or Q, and a serial number.
VIN = r"(?<![A-Za-z0-9])(?=\d{0,9}[A-Z]\d{0,9}[A-Z])[A-HJ-NPR-Z0-9]{13}\d{4}(?![A-Za-z0-9])"


class Identifier(NamedTuple):
    start: int
    end: int
    digits: str


def match_isbn(text: str, position: int, floor: int, *, expected: bool = False) -> Identifier | None:
    """The ISBN that begins at a position, as 13 digits."""
    in_word = position > floor and is_letter(text, position - 1)
    if in_word and not expected and text[max(0, position - 4) : position].upper() not in ("ISBN", "ASIN"):
        return None
    for pattern in (_ISBN_13, _LOOSE_ISBN_10 if expected else _ISBN_10):
        found = pattern.match(text, position)
        if found and found[0].count(" ") + found[0].count("-") <= _MOST_SEPARATORS:
            from stdnum import isbn

            if isbn.is_valid(found[0]) and len(set(found[0])) > 1:
                return Identifier(position, found.end(), isbn.compact(found[0], convert=True))
    return None


def match_gtin(text: str, position: int, floor: int, *, expected: bool = False) -> Identifier | None:
    """The GTIN that begins at a position. One number in ten passes, so eight digits must be `expected`."""
    found = _GTIN.match(text, position) or (_SHORT_GTIN.match(text, position) if expected else None)
    if not found:
        return match_isbn(text, position, floor) if expected else None
    in_word = position > floor and is_letter(text, position - 1)
    if in_word and not text[max(0, position - 4) : position].upper().endswith(("EAN", "UPC", "GTIN")):
        return None
    from stdnum import ean

    return Identifier(position, found.end(), found[0]) if ean.is_valid(found[0]) else None
