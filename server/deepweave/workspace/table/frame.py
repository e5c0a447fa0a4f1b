"""A domain's records in memory, by column, kept in step with the store page by page.

SPARQL has to visit every record's triples to search, count or sort, which takes seconds on a large store.
"""

from __future__ import annotations

import sys
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import chain
from typing import Any

from pyoxigraph import DefaultGraph, NamedNode

from deepweave.errors import QueryError
from deepweave.integration import Entry, Ledger
from deepweave.integration.entities.offers import id_of
from deepweave.integration.literals import LINKS
from deepweave.ontology import Ontology
from deepweave.store import Reader, Store, Version, dw, latest_number, latest_version, lexical
from deepweave.values import Kind, fold
from deepweave.workspace.table.loading import current_records, row_of, values_of
from deepweave.workspace.table.model import MARK, SOURCE, Column, Row, columns_of

_Cells = tuple[Any, ...]  # a record's id, capture time, text to search and source, then its values


class Frame:
    """One snapshot's. A record is a place in each column: a value, None, or for `many` a tuple."""

    def __init__(self, version: Version, records: Sequence[_Cells], reader: Reader) -> None:
        self.version = version
        own = columns_of(version.ontology)
        cells = list(zip(*records, strict=True)) or [()] * (4 + len(own))
        self.ids, self._captured, self.texts, *values = cells
        marks: dict[str, tuple[str, ...]] = defaultdict(tuple)
        for record, mark in _said("mark", reader):
            marks[record] += (mark,)
        columns = [Column(MARK, Kind.CHOICE, many=True), Column(SOURCE, Kind.CHOICE), *own]
        self.columns = {column.name: column for column in columns}
        self.values: dict[str, Sequence[Any]] = dict(
            zip(self.columns, [tuple(map(marks.get, self.ids)), *values], strict=True)
        )
        self.ranks: dict[str, list[int]] = {}  # each record's place under a sort
        self._totals: dict[str, Counter[Any]] = {}
        self._entities: list[str] | None = None

    def column(self, name: str) -> Column:
        if name not in self.columns:
            raise QueryError(f"the table has no column {name!r}; it has {', '.join(self.columns)}")
        return self.columns[name]

    @cached_property
    def filled(self) -> dict[str, int]:
        return {name: len(values) - values.count(None) for name, values in self.values.items()}

    def units(self, column: Column) -> Sequence[str | None]:
        return self.values[column.unit] if column.unit else [None] * len(self.ids)

    def counts(self, column: Column, places: Sequence[int]) -> Counter[Any]:
        values = self.values[column.name]
        if len(places) < len(values):
            return _counted(column, map(values.__getitem__, places))
        if column.name not in self._totals:
            self._totals[column.name] = _counted(column, values)
        return self._totals[column.name]

    def entities(self, reader: Reader) -> list[str]:
        if self._entities is None:
            found = dict(_said("entity", reader))
            self._entities = [found.get(record, record) for record in self.ids]
        return self._entities

    def row(self, place: int, reader: Reader) -> Row:
        iri = NamedNode(f"{reader.names.base}record/{self.ids[place]}")
        return row_of(iri, self.values[SOURCE][place], self._captured[place], self.version.ontology, reader)


class LiveFrame:
    """Reads again only the pages whose entry in the ledger has changed."""

    def __init__(self, store: Store, domain: str) -> None:
        self._store, self._domain = store, domain
        self._lock = threading.Lock()
        self._pages: dict[str, tuple[int, list[_Cells]]] = {}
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
                known = self._pages.get(key := entry.key)
                state = hash((entry.annotation, entry.latest.time, entry.records, entry.superseded))
                is_same = known and known[0] == state
                pages[key] = known if known and is_same else (state, _cells(entry, version.ontology, reader))
        self._pages = pages
        listed = sorted((own for _, own in pages.values() if own), key=lambda own: _usual_order(own[0]))
        return Frame(version, list(chain.from_iterable(listed)), reader)


def _counted(column: Column, values: Iterable[Any]) -> Counter[Any]:
    counts = Counter(chain.from_iterable(filter(None, values)) if column.many else values)
    del counts[None]
    return counts


def _usual_order(first: _Cells) -> _Cells:
    record, captured, _, source, *_ = first
    return source, captured, record


def _cells(entry: Entry, ontology: Ontology, reader: Reader) -> list[_Cells]:
    searched = {each.name for each in ontology.attributes if each.kind not in LINKS}
    many = {each.name for each in ontology.attributes if each.many}
    records, source, captured = [], sys.intern(entry.source), entry.latest.time
    for iri, has_faults in current_records(entry, reader):
        values = values_of(iri, ontology, reader, has_faults)
        words = [str(value) for name, own in values.items() if name in searched for value in own]
        cells = {name: tuple(own) if name in many else own[0] for name, own in values.items()}
        text = fold(" ".join([*words, source]))
        records.append((id_of(iri), captured, text, source, *map(cells.get, ontology.by_name)))
    return records


def _said(name: str, reader: Reader) -> Iterator[tuple[str, str]]:
    for quad in reader.scan(None, dw(name), None, DefaultGraph()):
        yield id_of(quad.subject), sys.intern(lexical(quad.object))
