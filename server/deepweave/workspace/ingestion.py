"""Pages to the store. They are read and validated without the lock, and written in short batches."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import datetime

from deepweave.annotation import Analysis
from deepweave.errors import PageError
from deepweave.evolution.execution import finish
from deepweave.evolution.proposals import Agenda, add_evidence, agenda_of, learn
from deepweave.integration import (
    CapturedPage,
    Validator,
    Written,
    bare_page,
    corrections_of,
    in_batches,
    keep_copies,
    link_pages,
    spots_of,
    store_page,
    stored_source,
    use_wrapper,
)
from deepweave.settings import Settings
from deepweave.store import (
    Store,
    Version,
    Writer,
    latest_number,
    latest_version,
)
from deepweave.workspace.batches import Input, PageReader, Progress
from deepweave.workspace.intake import read_pages
from deepweave.workspace.page_reading import InHand, ReadPage
from deepweave.workspace.results import Evolution, PageReport
from deepweave.workspace.source_names import StoredNamer
from deepweave.workspace.workers import Crew
from deepweave.wrappers import Wrapper, wrapper_to_json


def ingest_pages(
    store: Store,
    version: Version,
    inputs: list[Input],
    read: PageReader,
    source: str | None,
    captured: datetime | None,
    progress: Progress | None,
    wrapper: Wrapper | None = None,
    validator: Validator | None = None,
    analysis: Analysis | None = None,
    settings: Settings | None = None,
) -> Iterator[PageReport | PageError]:
    """A page is reported once it is on disk.

    A caller that comes with one page at a time may keep its validator, and bring that page's analysis.
    One with a batch gives its `settings`, and gets the workers that they ask for.
    """
    in_hand = InHand(read, validator, analysis, keeps_page=settings is None)
    file, namer = wrapper_to_json(wrapper) if wrapper else "", StoredNamer()
    with Crew(settings, len(inputs)) if settings else Crew(store.settings) as crew:
        results = read_pages(store, version, inputs, crew, in_hand, source, captured, progress, wrapper)
        with closing(results), store.staying_open():
            for batch in in_batches(results, _records_of):
                yield from (each for each in batch if isinstance(each, PageError))
                if pages := [each for each in batch if isinstance(each, ReadPage)]:
                    yield from _write(pages, store, version, file, namer)


def _records_of(result: ReadPage | PageError) -> int:
    return len(result.verdicts) if isinstance(result, ReadPage) else 0


def evolve(store: Store, version: Version, progress: Progress | None) -> Evolution:
    """After the pages: make the changes that the evidence now supports, as one version."""
    version, agenda = _agenda(store, version)
    if not (agenda.due and store.settings.learn):
        done = finish(store, progress)
        return Evolution(version.number, (), done.pages, tuple(done.failures), tuple(agenda.waiting))
    outcome = learn(store, agenda.due, progress)
    if outcome.refused:
        _, agenda = _agenda(store, outcome.version)
    return Evolution(
        outcome.version.number, outcome.changes, outcome.pages, outcome.failures, tuple(agenda.waiting)
    )


def _agenda(store: Store, version: Version) -> tuple[Version, Agenda]:
    """Another command may have added a version meanwhile."""
    name = version.ontology.name
    with store.reading() as reader:
        if latest_number(reader, name) > version.number:
            version = latest_version(reader, name) or version
        return version, agenda_of(reader, version.ontology, store.settings)


def _with_sources(batch: list[ReadPage], namer: StoredNamer, writer: Writer) -> list[CapturedPage]:
    if all(read.page.source_is_given for read in batch):
        return [read.page for read in batch]
    names = namer.names([read.origin for read in batch], writer)
    return [replace(read.page, source=name) for read, name in zip(batch, names, strict=True)]


def _with_spots(page: CapturedPage, read: ReadPage, settings: Settings) -> CapturedPage:
    """Only corrections go by them, and most sources have none."""
    return replace(page, spots=spots_of(bare_page(read.copy, settings), page.annotation.records))


def _write(
    batch: list[ReadPage], store: Store, version: Version, wrapper: str, namer: StoredNamer
) -> list[PageReport]:
    reports, name = [], version.ontology.name
    written: Written = {}
    with store.writing() as writer:
        keep_copies(store, [read.copy for read in batch])
        pages = _with_sources(batch, namer, writer)
        if wrapper:
            use_wrapper(writer, {stored_source(page, name, writer) for page in pages}, name, wrapper)
        observations = (
            replace(observation, source=page.source)
            for page, read in zip(pages, batch, strict=True)
            for observation in read.observations or ()
        )
        add_evidence(writer, name, observations)
        corrected = {correction.source for correction in corrections_of(writer, name)}
        for page, read in zip(pages, batch, strict=True):
            if corrected and stored_source(page, name, writer) in corrected:
                page = _with_spots(page, read, store.settings)
            verdicts = read.verdicts
            accepted = [verdict for verdict in verdicts if verdict.accepted]
            report = PageReport(
                page=page.capture.file,
                outcome=store_page(writer, page, verdicts, version, written).value,
                records=len(accepted),
                records_set_aside=len(verdicts) - len(accepted),
                values_set_aside=sum(len(verdict.faults) for verdict in accepted),
                why_empty=page.annotation.why_empty,
            )
            reports.append(report)
        link_pages(writer, version, written)
    return reports
