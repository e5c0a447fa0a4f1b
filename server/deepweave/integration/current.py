"""Stores a page in one transaction, and keeps the default graph at the newest capture of each page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import StrEnum

from pyoxigraph import DefaultGraph, NamedNode, Quad

from deepweave.integration.captures import known_entry, merged, new_entry, settle
from deepweave.integration.ledger import Entry, Ledger
from deepweave.integration.quads import (
    CURRENT,
    CapturedPage,
    capture_iri,
    capture_quads,
    details_quad,
    fault_quads,
    record_ids,
    record_iri,
    source_quads,
)
from deepweave.integration.validation import Verdict
from deepweave.store import Reader, Version, Writer, dw, prov


class Outcome(StrEnum):
    STORED = "stored"
    UNCHANGED = "unchanged"  # the store already had the page
    OUTDATED = "outdated"  # stored, but the store has a newer capture of it


def store_page(writer: Writer, page: CapturedPage, verdicts: Sequence[Verdict], version: Version) -> Outcome:
    ledger = Ledger(writer)
    known = known_entry(page, ledger.with_text(page.digest, version.ontology.name))
    entry = new_entry(page, verdicts, version)
    if known:
        entry = merged(known, entry, ledger)
        if entry == known:
            return Outcome.UNCHANGED
    entry, changed = settle(entry, known, ledger)

    names = writer.names
    old: list[Quad] = []
    new = [*entry.quads(names), *capture_quads(entry, names), *source_quads(entry.source, names)]
    is_repeat = known is not None and (known.key, known.annotation) == (entry.key, entry.annotation)
    if known and is_repeat:
        changed.append((known, entry))
    else:
        new += _record_quads(page, verdicts, entry, version, writer)
        if known:
            old += _all_quads(known, writer)
    for before, after in changed:
        old += [*before.quads(names), *capture_quads(before, names)]
        new += [*after.quads(names), *capture_quads(after, names)]
        for quad, moved in _moved_records(before, after, writer):
            old.append(quad)
            new.append(moved)
    writer.replace(old, new)
    if known and is_repeat and entry.superseded >= known.superseded:
        return Outcome.UNCHANGED
    return Outcome.OUTDATED if entry.records and not entry.is_current else Outcome.STORED


def _record_quads(
    page: CapturedPage, verdicts: Sequence[Verdict], entry: Entry, version: Version, reader: Reader
) -> Iterator[Quad]:
    names, key, records = reader.names, entry.key, page.annotation.records
    outdated = {entry.records[index] for index in entry.superseded}
    # A page that was known keeps its source and its latest capture.
    settled = {
        dw("source"): names.source(entry.source),
        prov("wasDerivedFrom"): capture_iri(key, entry.latest, names),
    }
    for record_id, record, verdict in zip(record_ids(records), records, verdicts, strict=True):
        iri = record_iri(key, record_id, names)
        graph = (
            names.set_aside if not verdict.accepted else names.history if record_id in outdated else CURRENT
        )
        for name, value in verdict.statements:
            yield Quad(iri, name, settled.get(name, value), graph)
        yield details_quad(iri, record, names)
        if verdict.faults:
            yield from fault_quads(iri, record, verdict, entry, version.ontology, names)


def _moved_records(before: Entry, after: Entry, reader: Reader) -> Iterator[tuple[Quad, Quad]]:
    """The quads that change graph or capture, each with what it becomes."""
    names, derived = reader.names, prov("wasDerivedFrom")
    capture = capture_iri(after.key, after.latest, names)

    def graph(entry: Entry, index: int) -> NamedNode | DefaultGraph:
        return names.history if index in entry.superseded else CURRENT

    places = [
        (record_iri(before.key, record_id, names), graph(before, index), graph(after, index))
        for index, record_id in enumerate(before.records)
    ]
    places += [(iri, names.set_aside, names.set_aside) for iri in _faulty_records(before, reader)]
    for iri, origin, target in places:
        if origin != target or before.latest != after.latest:
            for quad in reader.match(iri, None, None, origin):
                yield (
                    quad,
                    Quad(iri, quad.predicate, capture if quad.predicate == derived else quad.object, target),
                )


def _faults(entry: Entry, reader: Reader) -> list[Quad]:
    names = reader.names
    links = reader.match(None, dw("page"), names.iri("page", entry.key), names.set_aside)
    faults = (link.subject for link in links if isinstance(link.subject, NamedNode))
    return [quad for fault in faults for quad in reader.match(fault, None, None, names.set_aside)]


def _faulty_records(entry: Entry, reader: Reader) -> set[NamedNode]:
    links = (quad for quad in _faults(entry, reader) if quad.predicate == dw("record"))
    return {link.object for link in links if isinstance(link.object, NamedNode)}


def _all_quads(entry: Entry, reader: Reader) -> Iterator[Quad]:
    names = reader.names
    yield from (*entry.quads(names), *capture_quads(entry, names), *_faults(entry, reader))
    accepted = {record_iri(entry.key, record_id, names) for record_id in entry.records}
    for iri in accepted | _faulty_records(entry, reader):
        for graph in (CURRENT, names.history, names.set_aside, names.details):
            yield from reader.match(iri, None, None, graph)
    source = names.source(entry.source)
    captures = [
        quad
        for graph in (CURRENT, names.history)
        for quad in reader.match(None, dw("capturedFrom"), source, graph)
    ]
    if len(captures) == len(entry.captures):
        yield from source_quads(entry.source, names)
