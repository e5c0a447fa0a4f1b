"""Stores a page in one transaction, and keeps the default graph at the newest capture of each page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import StrEnum

from pyoxigraph import Literal, NamedNode, Quad

from deepweave.integration.captures import known_entry, merged, new_entry, read_as, settle
from deepweave.integration.cells import cells_quad, cells_quads
from deepweave.integration.confirmations import Confirmation, confirmations_of, with_confirmations
from deepweave.integration.corrections import corrections_of, with_corrections
from deepweave.integration.ledger import Entry, Ledger
from deepweave.integration.marks import marks_of
from deepweave.integration.moving import note_change
from deepweave.integration.quads import (
    CURRENT,
    CapturedPage,
    capture_iri,
    capture_quads,
    fault_quads,
    quads_about,
    record_ids,
    record_iri,
    source_quads,
    statements_of,
    unlinked_quad,
)
from deepweave.integration.stored import Written, faulty_records, stored_faults
from deepweave.integration.validation import Verdict, validator_of
from deepweave.integration.wrapped import wrapped_quad, wrapped_quads
from deepweave.store import Reader, Version, Writer, backlog_quad, dw, prov, term


class Outcome(StrEnum):
    STORED = "stored"
    UNCHANGED = "unchanged"  # the store already had the page
    OUTDATED = "outdated"  # stored, but the store has a newer capture of it


def store_page(
    writer: Writer,
    page: CapturedPage,
    verdicts: Sequence[Verdict],
    version: Version,
    written: Written | None = None,
) -> Outcome:
    """Its records are noted in `written`, which saves `link_pages` reading them back."""
    ledger, name = Ledger(writer), version.ontology.name
    known = known_entry(page, ledger.with_text(page.digest, name))
    source = _source(page, known)
    confirmations = confirmations_of(writer, name, page.digest)
    page, verdicts = _confirmed(page, verdicts, source, confirmations, version, writer)
    entry, is_read = new_entry(page, verdicts, version), True
    if known:
        entry, is_read = merged(known, entry, ledger)
        if entry == known:
            return Outcome.UNCHANGED
    entry, old, new = _rewritten(known, entry, page, verdicts, version, writer)
    if is_read:
        _note_backlog(known, entry, old, new, writer)
    writer.replace(old, new)
    if written is not None and not (known and _is_repeat(known, entry)):
        written[entry.key] = [verdict.statements for verdict in verdicts if verdict.accepted]
    if known and _is_repeat(known, entry) and entry.superseded >= known.superseded:
        return Outcome.UNCHANGED
    return Outcome.OUTDATED if entry.records and not entry.is_current else Outcome.STORED


def stored_source(page: CapturedPage, domain: str, reader: Reader) -> str:
    return _source(page, known_entry(page, Ledger(reader).with_text(page.digest, domain)))


def _source(page: CapturedPage, known: Entry | None) -> str:
    """A page that the store has keeps its source, unless the user names another."""
    return known.source if known and not page.source_is_given else page.source


def annotation_quads(
    reader: Reader,
    known: Entry,
    page: CapturedPage,
    verdicts: Sequence[Verdict],
    version: Version,
    confirmations: Sequence[Confirmation],
) -> tuple[list[Quad], list[Quad]]:
    """The quads to remove and to add, so that a stored page has these records. Its captures stay."""
    page, verdicts = _confirmed(page, verdicts, known.source, confirmations, version, reader)
    entry = read_as(known, new_entry(page, verdicts, version))
    _, old, new = _rewritten(known, entry, page, verdicts, version, reader)
    _note_backlog(known, entry, old, new, reader)
    return old, new


def _confirmed(
    page: CapturedPage,
    verdicts: Sequence[Verdict],
    source: str,
    confirmations: Sequence[Confirmation],
    version: Version,
    reader: Reader,
) -> tuple[CapturedPage, Sequence[Verdict]]:
    """A user's word on one record comes after that on its column."""
    ontology = version.ontology
    if not (corrections := corrections_of(reader, ontology.name, source)) and not confirmations:
        return page, verdicts
    page = with_confirmations(with_corrections(page, corrections, ontology), confirmations, ontology)
    return page, validator_of(ontology).check(statements_of(page, version, reader.names))


def _is_repeat(known: Entry, entry: Entry) -> bool:
    return (known.key, known.annotation) == (entry.key, entry.annotation)


def _note_backlog(
    known: Entry | None, entry: Entry, old: list[Quad], new: list[Quad], reader: Reader
) -> None:
    """A page that was just read waits no longer, unless another command has added a version meanwhile."""
    names = reader.names
    if known:
        old.append(backlog_quad(known.key, known.domain, names))
    if reader.match(names.version(entry.domain, entry.version + 1), dw("number"), None, names.catalog):
        new.append(backlog_quad(entry.key, entry.domain, names))


def _rewritten(
    known: Entry | None,
    entry: Entry,
    page: CapturedPage,
    verdicts: Sequence[Verdict],
    version: Version,
    reader: Reader,
) -> tuple[Entry, list[Quad], list[Quad]]:
    """The entry with its superseded records, the quads to remove, and those to add."""
    entry, changed = settle(entry, known, Ledger(reader))
    names = reader.names
    old: list[Quad] = []
    new = [*entry.quads(names), *capture_quads(entry, names), *source_quads(entry.source, names)]
    new.append(unlinked_quad(entry.key, (known or entry).key, names))
    if known and _is_repeat(known, entry):
        changed.append((known, entry))
    else:
        new += _record_quads(page, verdicts, entry, version, reader)
        if known:
            old += page_quads(known, reader)
    if known and known.source != entry.source:
        old += _emptied_source(known, reader)
    for before, after in changed:
        note_change(before, after, old, new, reader)
    return entry, old, new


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
    faults: list[Quad] = []
    for record_id, record, verdict, details in zip(
        record_ids(records), records, verdicts, page.details, strict=True
    ):
        iri = record_iri(key, record_id, names)
        graph = (
            names.set_aside if not verdict.accepted else names.history if record_id in outdated else CURRENT
        )
        statements = [(name, settled.get(name, value)) for name, value in verdict.statements]
        statements += [(dw("mark"), Literal(mark)) for mark in marks_of(record, version.ontology)]
        yield from quads_about(iri, statements, graph)
        yield Quad(iri, dw("details"), Literal(details, datatype=term("rdf", "JSON")), names.details)
        if verdict.faults:
            faults += fault_quads(iri, record, verdict, entry, version.ontology, names)
    yield from faults
    valid = [record for record, verdict in zip(records, verdicts, strict=True) if verdict.accepted]
    yield cells_quad(entry, valid, faults, version.ontology, names)
    if page.wrapped:
        yield wrapped_quad(key, page.wrapped, reader)
    for record_id, attribute in page.confirmed:
        confirmed = NamedNode(version.ontology.namespace + attribute)
        yield Quad(record_iri(key, record_id, names), dw("confirmed"), confirmed, names.details)


def page_quads(entry: Entry, reader: Reader) -> Iterator[Quad]:
    names = reader.names
    yield from (*entry.quads(names), *capture_quads(entry, names), *stored_faults(entry, reader))
    yield from (*cells_quads(entry, reader), *wrapped_quads(entry.key, reader))
    accepted = {record_iri(entry.key, record_id, names) for record_id in entry.records}
    reader.expect(accepted)
    for iri in accepted | faulty_records(entry, reader):
        for graph in (CURRENT, names.history, names.set_aside, names.details):
            yield from reader.match(iri, None, None, graph)


def _emptied_source(entry: Entry, reader: Reader) -> Iterator[Quad]:
    """The quads of the entry's source, if it has no other page."""
    names = reader.names
    source = names.source(entry.source)
    captures = [
        quad
        for graph in (CURRENT, names.history)
        for quad in reader.match(None, dw("capturedFrom"), source, graph)
    ]
    if len(captures) == len(entry.captures):
        yield from source_quads(entry.source, names)
