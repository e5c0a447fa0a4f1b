"""The table's public face. Each call sees every write that was acknowledged before it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any

from deepweave.errors import QueryError
from deepweave.integration import Ledger
from deepweave.ontology import Ontology
from deepweave.store import Reader, Store, Version, latest_version
from deepweave.workspace.table.frame import Frame, LiveFrame
from deepweave.workspace.table.model import SOURCE, Column, Group, Row, Selection, TablePage, columns_of
from deepweave.workspace.table.selecting import Places, Selected
from deepweave.workspace.table.sheets import sheets_of
from deepweave.workspace.table.summaries import coverage_of, facets_of, spreads_of

_EVERYTHING = Selection()
_LARGEST_PAGE = 500
_LARGEST_GROUP = 100


class Table:
    """A selection that names no column, or compares unlike amounts, raises `QueryError`."""

    def __init__(self, store: Store, domain: str) -> None:
        self._store, self._domain = store, domain
        self._live = LiveFrame(store, domain)

    @property
    def ontology(self) -> Ontology:
        with self._store.reading() as reader:
            return self._version(reader).ontology

    @property
    def columns(self) -> list[Column]:
        return columns_of(self.ontology)

    def rows(self, selection: Selection = _EVERYTHING) -> Iterator[Row]:
        """All that are selected. The whole table comes straight from the store, in level memory."""
        rows = self._all_rows() if selection == _EVERYTHING else self._selected_rows(selection)
        first = next(rows, None)  # a bad selection fails now
        return chain([first] if first else [], rows)

    def page(
        self, selection: Selection = _EVERYTHING, number: int = 1, size: int = 50, *, grouped: bool = False
    ) -> TablePage:
        """Some rows, and the facets of all. `grouped` gives entities, by default the largest first."""
        if number < 1 or not 1 <= size <= _LARGEST_PAGE:
            raise QueryError(f"pages count from 1, and hold from 1 to {_LARGEST_PAGE} rows")
        return self._store.consistently(lambda: self._page(selection, number, size, grouped))

    def _page(self, selection: Selection, number: int, size: int, grouped: bool) -> TablePage:
        with self._live.current() as (frame, reader):
            selected = Selected(frame, selection)
            places, part = selected.in_order(), slice((number - 1) * size, number * size)
            groups, entities = None, None
            if grouped:
                groups, entities = _groups(frame, places, part, bool(selection.sort), reader)
            return TablePage(
                domain=self._domain,
                version=frame.version.number,
                total=len(places),
                page=number,
                pages=max(1, -(-(entities or len(places)) // size)),
                size=size,
                columns=columns_of(frame.version.ontology),
                filled=frame.filled,
                rows=[] if grouped else [frame.row(place, reader) for place in places[part]],
                groups=groups,
                entities=entities,
                facets=list(facets_of(frame, selected)),
            )

    def plot(self, selection: Selection = _EVERYTHING, attribute: str | None = None) -> dict[str, Any]:
        """The quartiles of a number, by default the price, for each currency or unit and each source."""
        frame = self._store.consistently(self._frame)
        return spreads_of(frame, Selected(frame, selection).places, attribute)

    def coverage(self) -> dict[str, Any]:
        """How many of each source's records have each attribute."""
        return coverage_of(self._store.consistently(self._frame))

    def _frame(self) -> Frame:
        with self._live.current() as (frame, _):
            return frame

    def _version(self, reader: Reader) -> Version:
        version = latest_version(reader, self._domain)
        assert version  # no domain is ever removed
        return version

    def _all_rows(self) -> Iterator[Row]:
        with self._store.at_one_moment(may_lock=False) as reader:
            ontology = self._version(reader).ontology
            entries = (entry for entry in Ledger(reader).entries() if entry.domain == self._domain)
            for *_, key in sorted((entry.source, entry.latest.time, entry.key) for entry in entries):
                entry = Ledger(reader).with_key(key)  # read again, since all of them would fill the memory
                for sheet in sheets_of(entry, ontology, reader) if entry else ():
                    yield from (sheet.row(place, ontology, reader) for place in range(len(sheet.records)))

    def _selected_rows(self, selection: Selection) -> Iterator[Row]:
        with self._store.at_one_moment(may_lock=False), self._live.current() as (frame, reader):
            for place in Selected(frame, selection).in_order():
                yield frame.row(place, reader)


def _groups(
    frame: Frame, places: Places, part: slice, is_sorted: bool, reader: Reader
) -> tuple[list[Group], int]:
    """An entity stands where its first row would. The number is that of all entities."""
    entities, sources = frame.entities(reader), frame.values(SOURCE)
    counts = Counter(map(entities.__getitem__, places))
    listed = list(counts) if is_sorted else sorted(counts, key=counts.__getitem__, reverse=True)
    members: dict[str, list[int]] = {entity: [] for entity in listed[part]}
    for place in places:
        if entities[place] in members:
            members[entities[place]].append(place)
    groups = [
        Group(
            entity,
            len(own),
            len({sources[place] for place in own}),
            [frame.row(place, reader) for place in own[:_LARGEST_GROUP]],
        )
        for entity, own in members.items()
    ]
    return groups, len(counts)
