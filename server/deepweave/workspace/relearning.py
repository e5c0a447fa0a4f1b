"""Learns a redesigned site again, with the stored records that its pages still show as the examples."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from deepweave.errors import ExamplesError, PageError
from deepweave.examples import Example
from deepweave.integration import Entry, record_iri, stored_details, stored_wrapped
from deepweave.ontology import Ontology
from deepweave.settings import Settings
from deepweave.store import Reader
from deepweave.workspace.arguments import inputs_of, settings_with
from deepweave.workspace.batches import Pages, each_page, page_reader
from deepweave.workspace.recognising import KnownRecords, Shown, shown_of
from deepweave.workspace.teaching import LearnReport, teach

_MOST_PAGES = 5
_MOST_RECORDS = 5  # of a list page


def relearn(
    entries: Sequence[Entry],
    ontology: Ontology,
    pages: Pages,
    styles: bool | None,
    reader: Reader,
    settings: Settings,
) -> LearnReport:
    stored = _stored_records(entries, ontology, reader)
    names = {name: None for record in stored for name in record}
    known, old = KnownRecords(stored), {entry.digest for entry in entries}
    most = _MOST_RECORDS if any(len(entry.records) > 1 for entry in entries) else 1
    settings = settings_with(settings, render=False)
    failures, taught = [], []
    with page_reader(settings) as read:
        for page in each_page(inputs_of(pages), read, lambda page: page):
            if isinstance(page, PageError):
                failures.append(page)
            elif page.document.digest not in old and (found := known.on(page)):
                taught.append((page, [Example(page.document.name, record) for record in found[:most]]))
                if len(taught) == _MOST_PAGES:
                    break
    if not taught:
        raise (
            failures[0]
            if failures
            else ExamplesError(
                f"no new page shows one of the {len(stored):,} stored records of {entries[0].source}; "
                "save the same search or detail pages again, or give examples to `deepweave learn`"
            )
        )
    # The fields keep their names, for whatever reads the wrapper's output.
    is_in_domain = names.keys() <= ontology.by_name.keys()
    report = teach(taught, ontology if is_in_domain else None, styles, False, settings)
    examples = sum(len(own) for _, own in taught)
    notes = [
        f"The examples were {examples:,} of the {len(stored):,} stored records.",
        *_doubts(report, known, list(names)),
    ]
    return replace(
        report,
        wrapper=replace(report.wrapper, domain=ontology.name),
        misses=[],  # values change, so only what holds for a whole field is news
        failures=failures + report.failures,
        notes=report.notes + notes,
    )


def _doubts(report: LearnReport, known: KnownRecords, names: list[str]) -> Iterator[str]:
    found = (shown_of(record) for result in report.results for record in result.annotation.records)
    agreement, learned = known.agreement(found), {field.name for field in report.wrapper.fields}
    for name in names:
        same, had = agreement.get(name, (0, 0))
        if name not in learned:
            yield f"warning: the new wrapper lacks {name}: these pages show none of its stored values"
        elif 2 * same < had:
            yield f"warning: check {name}: only {same} of {had} records have the value that is stored"


def _stored_records(entries: Sequence[Entry], ontology: Ontology, reader: Reader) -> list[Shown]:
    """Newest first. Only those of the latest wrapper, if there was one, since another has other fields."""
    entries = sorted(entries, key=lambda entry: entry.latest.time, reverse=True)
    if wrapper := next((entry.wrapper for entry in entries if entry.wrapper), None):
        readings = (stored_wrapped(entry.key, reader) for entry in entries if entry.wrapper == wrapper)
        return [shown_of(record) for wrapped in filter(None, readings) for record in wrapped.records()]
    iris = (record_iri(entry.key, each, reader.names) for entry in entries for each in entry.records)
    records = (shown_of(record) for iri in iris if (record := stored_details(iri, reader)))
    return [
        {name: own for name, own in each.items() if not ontology.by_name[name].unit_of} for each in records
    ]
