"""A domain's records in memory, by column, kept in step with the store page by page.

SPARQL has to visit every record's triples to search, count or sort, which takes seconds on a large store.
"""

from __future__ import annotations

import sys
import threading
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import accumulate, chain, repeat
from typing import Any

from pyoxigraph import DefaultGraph

from deepweave.errors import QueryError
from deepweave.integration import Ledger
from deepweave.integration.entities.offers import id_of
from deepweave.store import Reader, Store, Version, dw, latest_number, latest_version, lexical
from deepweave.values import Kind
from deepweave.workspace.table.model import MARK, SOURCE, Column, Row, columns_of
from deepweave.workspace.table.sheets import PACKED, Cell, Sheet, sheets_of


class Frame:
    """One snapshot's. A record is a place in each column."""

    def __init__(self, version: Version, sheets: Sequence[Sheet], reader: Reader) -> None:
        self.version, self.sheets = version, sheets
        *self.starts, self.size = accumulate((len(sheet.records) for sheet in sheets), initial=0)
        own = columns_of(version.ontology)
        columns = [Column(MARK, Kind.CHOICE, many=True), Column(SOURCE, Kind.CHOICE), *own]
        self.columns = {column.name: column for column in columns}
        sources = chain.from_iterable(repeat(sheet.source, len(sheet.records)) for sheet in sheets)
        self._values: dict[str, Sequence[Cell]] = {MARK: self._marks(reader), SOURCE: list(sources)}
        self.ranks: dict[str, Sequence[int]] = {}  # each record's place under a sort
        self._totals: dict[str, Counter[Any]] = {}
        self._entities: list[str] | None = None

    def column(self, name: str) -> Column:
        if name not in self.columns:
            raise QueryError(f"the table has no column {name!r}; it has {', '.join(self.columns)}")
        return self.columns[name]

    def cells(self, name: str) -> Iterable[Cell]:
        """Like `values`, without unpacking all of them at once."""
        return self._values.get(name) or chain.from_iterable(sheet.column(name) for sheet in self.sheets)

    def values(self, name: str) -> Sequence[Cell]:
        if (values := self._values.get(name)) is None:
            values = list(self.cells(name))
            if self.columns[name].kind not in PACKED:
                self._values[name] = values
        return values

    @cached_property
    def filled_by_source(self) -> dict[str, Counter[str]]:
        """How many records have each column."""
        filled = defaultdict[str, Counter[str]](Counter)
        for sheet in self.sheets:
            counts = filled[sheet.source]
            counts[SOURCE] += len(sheet.records)
            for name in sheet.cells:
                counts[name] += len(sheet.records) - sheet.column(name).count(None)
        return filled

    @cached_property
    def filled(self) -> dict[str, int]:
        counts = Counter({MARK: self.size - self.values(MARK).count(None)})
        for own in self.filled_by_source.values():
            counts.update(own)
        return {name: counts[name] for name in self.columns}

    def units(self, column: Column) -> Sequence[str | None]:
        return self.values(column.unit) if column.unit else [None] * self.size

    def counts(self, column: Column, places: Sequence[int]) -> Counter[Any]:
        values = self.values(column.name)
        if len(places) < len(values) or column.kind in PACKED:
            return _counted(column, map(values.__getitem__, places))
        if column.name not in self._totals:
            self._totals[column.name] = _counted(column, values)
        return self._totals[column.name]

    def entities(self, reader: Reader) -> list[str]:
        if self._entities is None:
            found = [""] * self.size
            for place, entity in self._said("entity", reader):
                found[place] = entity
            self._entities = [entity or self.row(place, reader).id for place, entity in enumerate(found)]
        return self._entities

    def place_of(self, record: str) -> int | None:
        """By the last part of its IRI."""
        key, _, own_id = record.partition("-")
        for start, sheet in self._by_page.get(key, ()):
            if own_id in sheet.records:
                return start + sheet.records.index(own_id)
        return None

    def row(self, place: int, reader: Reader) -> Row:
        number = bisect_right(self.starts, place) - 1
        return self.sheets[number].row(place - self.starts[number], self.version.ontology, reader)

    @cached_property
    def _by_page(self) -> dict[str, list[tuple[int, Sheet]]]:
        by_page = defaultdict(list)
        for start, sheet in zip(self.starts, self.sheets, strict=True):
            by_page[sheet.key].append((start, sheet))
        return by_page

    def _marks(self, reader: Reader) -> list[tuple[str, ...] | None]:
        marks: list[tuple[str, ...] | None] = [None] * self.size
        for place, mark in self._said("mark", reader):
            marks[place] = (*(marks[place] or ()), mark)
        return marks

    def _said(self, name: str, reader: Reader) -> Iterator[tuple[int, str]]:
        for quad in reader.scan(None, dw(name), None, DefaultGraph()):
            if (place := self.place_of(id_of(quad.subject))) is not None:
                yield place, sys.intern(lexical(quad.object))


class LiveFrame:
    """Reads again only the pages whose entry in the ledger has changed."""

    def __init__(self, store: Store, domain: str) -> None:
        self._store, self._domain = store, domain
        self._lock = threading.Lock()
        self._pages: dict[str, tuple[int, list[Sheet]]] = {}
        self._newest: tuple[str, Frame] | None = None

    @contextmanager
    def current(self) -> Iterator[tuple[Frame, Reader]]:
        with ExitStack() as leases:
            with self._lock:  # first, or a caller that waited would go back to an older snapshot
                reader = leases.enter_context(self._store.reading())
                if not self._newest or self._newest[0] != reader.revision:
                    self._newest = reader.revision, self._read(reader)
                frame = self._newest[1]
            yield frame, reader

    def _read(self, reader: Reader) -> Frame:
        version = self._newest[1].version if self._newest else None
        if not version or version.number != latest_number(reader, self._domain):
            former, version = version, latest_version(reader, self._domain)
            assert version  # no domain is ever removed
            if not former or columns_of(former.ontology) != columns_of(version.ontology):
                self._pages = {}
        pages = {}
        for entry in Ledger(reader).entries():
            if entry.domain == self._domain:
                known = self._pages.get(entry.key)
                state = hash((entry.annotation, entry.latest.time, entry.records, entry.superseded))
                if not known or known[0] != state:
                    known = state, list(sheets_of(entry, version.ontology, reader))
                pages[entry.key] = known
        self._pages = pages
        sheets = [sheet for _, own in pages.values() for sheet in own]
        sheets.sort(key=lambda sheet: (sheet.source, sheet.captured, sheet.key))
        return Frame(version, sheets, reader)


def _counted(column: Column, values: Iterable[Any]) -> Counter[Any]:
    counts = Counter(chain.from_iterable(filter(None, values)) if column.many else values)
    del counts[None]
    return counts
