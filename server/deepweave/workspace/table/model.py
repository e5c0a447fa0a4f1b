"""What is asked of a table, and what it gives back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from deepweave.integration import is_numeric
from deepweave.ontology import Ontology
from deepweave.values import Kind, Scalar

# No attribute's name holds a colon.
SOURCE = "dw:source"
MARK = "dw:mark"

Given = str | int | float | Decimal


class Range(NamedTuple):
    """Both ends count. Amounts in several currencies or units need the `unit`."""

    low: Given | None = None
    high: Given | None = None
    unit: str | None = None


@dataclass(frozen=True)
class Selection:
    search: str = ""  # words that must all occur, in any letter case and with or without accents
    filters: Mapping[str, Given | Sequence[Given]] = field(default_factory=dict)  # any of each list
    ranges: Mapping[str, Range] = field(default_factory=dict)
    sort: str = ""  # a column; "-" before it sorts from high to low
    records: frozenset[str] | None = None  # only those with these ids


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    kind: Kind
    many: bool = False
    numeric: bool = False
    unit: str | None = None  # the column that holds its currency or unit
    description: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    id: str  # the last part of `record`
    record: str
    source: str
    entity: str | None
    reason: str | None  # why it belongs to that entity
    marks: tuple[str, ...]
    captured: datetime
    fields: dict[str, Scalar | list[Scalar]]


@dataclass(frozen=True, slots=True)
class Group:
    entity: str
    records: int
    sources: int
    rows: list[Row]


@dataclass(frozen=True, slots=True)
class FacetValue:
    value: Scalar
    count: int
    selected: bool


@dataclass(frozen=True, slots=True)
class Facet:
    attribute: str
    values: list[FacetValue]
    more: int  # rarer values that are left out


@dataclass(frozen=True, slots=True)
class TablePage:
    domain: str
    version: int
    total: int  # selected records
    page: int
    pages: int
    size: int
    columns: list[Column]
    filled: Mapping[str, int]  # how many records of the whole table have each column
    rows: list[Row]  # none where they are in `groups`
    groups: list[Group] | None
    entities: int | None
    facets: list[Facet]


def columns_of(ontology: Ontology) -> list[Column]:
    units = {each.name: unit.name for each in ontology.attributes if (unit := ontology.unit(each.name))}
    return [
        Column(each.name, each.kind, each.many, is_numeric(each.kind), units.get(each.name), each.description)
        for each in ontology.attributes
    ]
