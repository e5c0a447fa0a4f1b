"""Changes the entries of stored pages, and moves their records between the current view and history."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from pyoxigraph import DefaultGraph, NamedNode, Quad

from deepweave.integration.ledger import Entry, Ledger
from deepweave.integration.quads import (
    CURRENT,
    capture_iri,
    capture_quads,
    record_iri,
)
from deepweave.integration.stored import faulty_records
from deepweave.store import Reader, Writer, dw, prov


def outlive_pages(writer: Writer, keys: Iterable[str], time: datetime) -> None:
    """Move to history those of the pages that have not been captured since that time."""
    changes = [
        (entry, replace(entry, outlived=time.timestamp(), recaptured=frozenset(range(len(entry.records)))))
        for entry in map(Ledger(writer).with_key, keys)
        if entry and entry.latest.time < time
    ]
    change_entries(writer, changes)


def change_entries(writer: Writer, changes: Iterable[tuple[Entry, Entry]]) -> None:
    """Each comes as it is and as it shall be. Its records move to the graphs where they then belong."""
    old: list[Quad] = []
    new: list[Quad] = []
    for before, after in changes:
        note_change(before, after, old, new, writer)
    writer.replace(old, new)


def note_change(before: Entry, after: Entry, old: list[Quad], new: list[Quad], reader: Reader) -> None:
    names = reader.names
    if before.is_current == after.is_current and replace(before, repeated=after.repeated) == after:
        old.append(before.ledger_quad(names))  # as for most pages that show an offer again
        new.append(after.ledger_quad(names))
    else:
        old += [*before.quads(names), *capture_quads(before, names)]
        new += [*after.quads(names), *capture_quads(after, names)]
    for quad, moved in _moved_records(before, after, reader):
        old.append(quad)
        new.append(moved)


def _moved_records(before: Entry, after: Entry, reader: Reader) -> Iterator[tuple[Quad, Quad]]:
    """The quads that change graph, capture or version, each with what it becomes."""
    names = reader.names
    provenance = {
        prov("wasDerivedFrom"): capture_iri(after.key, after.latest, names),
        dw("annotatedWith"): names.version(after.domain, after.version),
    }

    def graph(entry: Entry, index: int) -> NamedNode | DefaultGraph:
        return names.history if index in entry.superseded else CURRENT

    places = [
        (record_iri(before.key, record_id, names), graph(before, index), graph(after, index))
        for index, record_id in enumerate(before.records)
    ]
    places += [(iri, names.set_aside, names.set_aside) for iri in faulty_records(before, reader)]
    reader.expect(iri for iri, *_ in places)
    for iri, origin, target in places:
        if origin != target or (before.latest, before.version) != (after.latest, after.version):
            for quad in reader.match(iri, None, None, origin):
                yield quad, Quad(iri, quad.predicate, provenance.get(quad.predicate, quad.object), target)
