"""Runs every check on the store as it is at one moment."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial

from deepweave.errors import DamagedError
from deepweave.integration import Entry, Ledger
from deepweave.integration.entities.offers import id_of
from deepweave.store import Reader, Store, backlog, dw, lexical
from deepweave.store.words import verify_index
from deepweave.workspace.batches import Progress
from deepweave.workspace.checking.links import link_faults, view_faults
from deepweave.workspace.checking.pages import StoredPage, copy_faults
from deepweave.workspace.checking.report import UNREADABLE, CheckReport, Damage
from deepweave.workspace.checking.versions import chain_faults, ontology_at, version_counts


def check_store(store: Store, progress: Progress | None = None) -> CheckReport:
    report = CheckReport()
    for step in (
        store.verify_database,
        partial(verify_index, store),
        partial(_check, store, report, progress),
    ):
        try:
            step()
        except DamagedError as error:
            report.faults.append(Damage("files", error.name, error.cause, error.remedy))
    return report


def _check(store: Store, report: CheckReport, progress: Progress | None) -> None:
    with store.at_one_moment(may_lock=True) as reader:
        for name, count in sorted(version_counts(reader).items()):
            report.versions += count
            report.faults += chain_faults(reader, name, count)
        ledger, entries = Ledger(reader), {}
        for quad in reader.match(None, dw("ledger"), None, reader.names.details):
            try:
                if entry := ledger.with_key(id_of(quad.subject)):
                    entries[entry.key] = entry
            except UNREADABLE:
                report.faults.append(Damage("provenance", lexical(quad.subject), "its ledger cannot be read"))
        report.faults += _page_faults(list(entries.values()), ledger, reader, store, progress)
        report.faults += (*link_faults(entries, ledger, reader), *view_faults(entries, reader))
        report.pages, report.waiting = len(entries), len(backlog(reader))
        report.records = sum(len(entry.records) for entry in entries.values())


def _page_faults(
    entries: list[Entry], ledger: Ledger, reader: Reader, store: Store, progress: Progress | None
) -> Iterator[Damage]:
    ontology_of = lru_cache(1)(partial(ontology_at, reader))
    for done, entry in enumerate(sorted(entries, key=lambda each: (each.domain, each.version, each.key)), 1):
        yield from copy_faults(entry, store)
        if ontology := ontology_of(entry.domain, entry.version):
            try:
                yield from StoredPage(entry, ontology, reader).faults(ledger)
            except UNREADABLE:
                yield Damage("provenance", entry.latest.file, "what is stored of it cannot be read")
        else:
            fault = f"it was annotated with {entry.domain} {entry.version}, which the store lacks"
            yield Damage("provenance", entry.latest.file, fault)
        if progress:
            progress(done, len(entries))
