"""Some records of one page, by column, in little memory."""

from __future__ import annotations

import marshal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

from pyoxigraph import DefaultGraph

from deepweave.integration import Entry, rdf_value, record_iri, stored_cells
from deepweave.integration.literals import DATATYPES, LINKS, canonical
from deepweave.ontology import Ontology
from deepweave.store import Reader, dw, lexical
from deepweave.texts import clean_text
from deepweave.values import CHECKED_CODES, Kind, Scalar, fold
from deepweave.workspace.table.model import Row

Cell = Any  # a value, None, or for `many` a tuple

# Their values seldom recur, and as objects would take several times the memory of their text.
PACKED = frozenset((Kind.NAME, Kind.TEXT, Kind.CODE, *CHECKED_CODES, *LINKS))
BETWEEN_TEXTS = "\0"

_MOST_RECORDS = 100  # since a row unpacks all of its sheet
_MOST_SHARED = 1 << 15  # values of one kind


@dataclass(frozen=True, slots=True)
class Sheet:
    key: str  # of the page
    source: str
    captured: datetime
    records: tuple[str, ...]  # their ids on the page
    texts: str  # what a search looks through, for each record
    cells: Mapping[str, tuple[Cell, ...] | bytes]  # of the attributes that the page has

    def column(self, name: str) -> Sequence[Cell]:
        cells = self.cells.get(name) or (None,) * len(self.records)
        return marshal.loads(cells) if isinstance(cells, bytes) else cells

    def row(self, place: int, ontology: Ontology, reader: Reader) -> Row:
        fields: dict[str, Any] = {}
        for name in self.cells:
            if (cell := self.column(name)[place]) is not None:
                attribute = ontology.by_name[name]
                values = list(cell) if attribute.many else [cell]
                if attribute.kind in LINKS:  # as the store spells them
                    values = [rdf_value(link, attribute.kind).value for link in values]
                fields[name] = values if attribute.many else values[0]
        iri = record_iri(self.key, self.records[place], reader.names)
        entity, reason, marks = (
            sorted(lexical(quad.object) for quad in reader.match(iri, dw(name), None, DefaultGraph()))
            for name in ("entity", "linkReason", "mark")
        )
        links = next(iter(entity), None), next(iter(reason), None), tuple(marks)
        return Row(f"{self.key}-{self.records[place]}", iri.value, self.source, *links, self.captured, fields)


def sheets_of(entry: Entry, ontology: Ontology, reader: Reader) -> Iterator[Sheet]:
    """Of the page's current records."""
    current = [place for place in range(len(entry.records)) if place not in entry.superseded]
    stored = stored_cells(entry, ontology, reader) if current else {}
    attributes = [attribute for attribute in ontology.attributes if attribute.name in stored]
    source = sys.intern(entry.source)
    for start in range(0, len(current), _MOST_RECORDS):
        places = current[start : start + _MOST_RECORDS]
        cells, searched = {}, [(clean_text(source),) * len(places)]
        for attribute in attributes:
            texts = map(tuple, map(stored[attribute.name].__getitem__, places))
            own, words = zip(*map(_cell_reader(attribute.kind, attribute.many), texts), strict=True)
            cells[attribute.name] = marshal.dumps(own) if attribute.kind in PACKED else own
            if attribute.kind not in LINKS:
                searched.append(words)
        records = tuple([sys.intern(entry.records[place]) for place in places])
        text = fold(BETWEEN_TEXTS.join(map(" ".join, zip(*searched, strict=True))))
        yield Sheet(entry.key, source, entry.latest.time, records, text, cells)


@lru_cache
def _cell_reader(kind: Kind, many: bool) -> Callable[[tuple[str, ...]], tuple[Cell, str]]:
    """It gives a cell and its words. Equal cells share their memory."""
    typed = {"integer": _integer, "decimal": _decimal}.get(DATATYPES.get(kind, ""), clean_text)
    read = partial(_cell, typed, many)
    return read if kind in PACKED else lru_cache(_MOST_SHARED)(read)


def _cell(typed: Callable[[str], Scalar | None], many: bool, texts: tuple[str, ...]) -> tuple[Cell, str]:
    values = tuple([value for value in map(typed, texts) if value is not None])
    if not values:
        return None, ""
    return (values, " ".join(map(str, values))) if many else (values[0], str(values[0]))


def _integer(text: str) -> int | None:
    """None for a value of the attribute's former kind, on a page that waits to be annotated again."""
    try:
        return int(text)
    except ValueError:
        return None


def _decimal(text: str) -> Decimal | None:
    try:
        return number if (number := Decimal(canonical(text))).is_finite() else None
    except ArithmeticError:
        return None
