"""The kinds of value that the code knows. What a domain does with them is in its ontology."""

from __future__ import annotations

from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

Scalar = str | int | Decimal


class Kind(StrEnum):
    NAME = "name"  # what the thing is called: the record's headline
    TEXT = "text"
    PERSON = "person"
    ORGANIZATION = "organization"
    PLACE = "place"
    CHOICE = "choice"  # a member of a list
    CODE = "code"
    ISBN = "isbn"  # read as ISBN-13
    GTIN = "gtin"
    VIN = "vin"
    MONEY = "money"
    QUANTITY = "quantity"  # a number in a unit
    INTEGER = "integer"
    DECIMAL = "decimal"
    PERCENT = "percent"
    RATING = "rating"
    YEAR = "year"
    DATE = "date"  # ISO 8601, to the precision that is certain: 2004, 2004-06 or 2004-06-30
    TIME = "time"  # ISO 8601: 08:45:00
    DURATION = "duration"  # ISO 8601: PT2H5M
    LINK = "link"
    IMAGE = "image"
    UNIT = "unit"  # the currency or unit of another attribute


CHECKED_CODES = frozenset({Kind.ISBN, Kind.GTIN, Kind.VIN})  # with a check digit
WHOLE_KINDS = (Kind.INTEGER, Kind.YEAR)
DECIMAL_KINDS = (Kind.MONEY, Kind.QUANTITY, Kind.DECIMAL, Kind.PERCENT, Kind.RATING)
NAMED_KINDS = (Kind.PERSON, Kind.ORGANIZATION, Kind.PLACE)
DERIVED_KINDS = (Kind.LINK, Kind.IMAGE, Kind.UNIT)  # they come with other values, and from no column


class Mention(NamedTuple):
    """A stretch of text that shows its kind by itself. Any bare number is a DECIMAL."""

    kind: Kind
    start: int
    end: int


class Reading(NamedTuple):
    """A typed value. Money has its ISO 4217 code as the unit, where that is certain."""

    value: Scalar
    unit: str | None = None


class Hints(NamedTuple):
    """What the page says about how its values are spelled."""

    language: str | None = None  # BCP 47, as declared
    host: str | None = None
    currency: str | None = None  # ISO 4217, where the page states one for all its prices
