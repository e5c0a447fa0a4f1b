"""Pages to the store. They are read and validated without the lock, and written in short batches."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from typing import NamedTuple

from deepweave.annotation import Analysis, with_details
from deepweave.annotation.templates import Templates
from deepweave.errors import PageError
from deepweave.evolution.execution import finish
from deepweave.evolution.learning import Observation
from deepweave.evolution.proposals import Agenda, Observer, add_evidence, agenda_of, learn
from deepweave.integration import (
    Capture,
    CapturedPage,
    PageCopy,
    Validator,
    copy_of,
    in_batches,
    keep_copies,
    likeness_of,
    link_pages,
    short_hash,
    spots_of,
    statements_of,
    store_page,
    stored_source,
    use_wrapper,
)
from deepweave.ontology import Ontology, lexicon_of
from deepweave.pages import Origin, Page, SourceNamer, origin_of
from deepweave.records import Context
from deepweave.store import Store, Version, add_templates, known_templates, latest_number, latest_version
from deepweave.workspace.batches import Input, Progress, Reader, each_page
from deepweave.workspace.results import Evolution, PageReport
from deepweave.workspace.templates import learn_templates
from deepweave.workspace.wrapper_choice import WrapperChoice
from deepweave.workspace.wrapping import WrapperRunner
from deepweave.wrappers import Wrapper


class _Read(NamedTuple):
    page: CapturedPage
    origin: Origin
    copy: PageCopy
    observations: list[Observation]


def ingest_pages(
    store: Store,
    version: Version,
    inputs: list[Input],
    read: Reader,
    source: str | None,
    captured: datetime | None,
    progress: Progress | None,
    wrapper: Wrapper | None = None,
    validator: Validator | None = None,
    analysis: Analysis | None = None,
) -> Iterator[PageReport | PageError]:
    """A page is reported once it is on disk.

    A caller that comes with one page at a time may keep its validator, and bring that page's analysis.
    """
    validator, settings = validator or Validator(version.ontology), store.settings
    with store.reading() as before, WrapperRunner(settings) as runner:
        wrappers = WrapperChoice(wrapper, source, version.ontology, before, runner)
        step = partial(
            _read,
            ontology=version.ontology,
            min_confidence=settings.min_confidence,
            source=source,
            captured=captured,
            observer=Observer(before, version.ontology, settings.min_confidence) if settings.learn else None,
            wrappers=wrappers,
            templates=learn_templates([] if wrapper else inputs, version.ontology, settings),
            analysis=analysis,
        )
        results = each_page(inputs, read, step, progress)
        for batch in in_batches(results, _records_of):
            yield from (each for each in batch if isinstance(each, PageError))
            if pages := [each for each in batch if isinstance(each, _Read)]:
                yield from _write(pages, store, version, validator, wrappers.text)


def _records_of(result: _Read | PageError) -> int:
    return len(result.page.annotation.records) if isinstance(result, _Read) else 0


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


def _read(
    page: Page,
    ontology: Ontology,
    min_confidence: float,
    source: str | None,
    captured: datetime | None,
    observer: Observer | None,
    wrappers: WrapperChoice,
    templates: Templates,
    analysis: Analysis | None,
) -> _Read:
    document, origin, copy = page.document, origin_of(page), copy_of(page)
    if wrapped := wrappers.read(page, origin):
        analysis, observer = Analysis(wrapped.in_domain(ontology), []), None
    elif analysis is None:
        analysis = templates.analyse(Context(page, lexicon_of(ontology)), min_confidence)
    captured_page = CapturedPage(
        digest=document.digest,
        source=source or origin.folder,  # the store's templates settle it
        source_is_given=source is not None,
        capture=_capture(page, captured),
        likeness=likeness_of(page, analysis.annotation.records, ontology),
        annotation=with_details(page, analysis.annotation, ontology, min_confidence),
        appearance=copy.appearance_digest,
        spots=spots_of(page, analysis.annotation.records),
        wrapped=wrapped,
    )
    observations: list[Observation] = []
    if observer:
        with suppress(Exception):  # learning must never cost a page its records
            observations = observer.observe(page, origin, copy.words, analysis)
    return _Read(captured_page, origin, copy, observations)


def _capture(page: Page, given: datetime | None) -> Capture:
    document = page.document
    stated = given or document.captured
    return Capture(
        time=(stated or document.file_date or datetime.now(UTC)).astimezone(UTC),
        time_is_guess=stated is None,
        file=document.name,
        path=short_hash(document.path.resolve()) if document.path else None,
        address=page.address and page.address.partition("#")[0],
        address_is_exact=page.address_is_exact,
    )


def _write(
    batch: list[_Read], store: Store, version: Version, validator: Validator, wrapper: str
) -> list[PageReport]:
    statements = (record for read in batch for record in statements_of(read.page, version, store.names))
    all_verdicts = iter(validator.check(statements))
    keep_copies(store, [read.copy for read in batch])
    reports = []
    with store.writing() as writer:
        namer = SourceNamer(known_templates(writer))
        pages = [
            page if page.source_is_given else replace(page, source=namer.name(origin))
            for page, origin, *_ in batch
        ]
        add_templates(writer, namer.known)
        if wrapper:
            name = version.ontology.name
            use_wrapper(writer, {stored_source(page, name, writer) for page in pages}, name, wrapper)
        # Before the pages, since a page that is stored is not observed again.
        observations = (
            replace(observation, source=page.source)
            for page, read in zip(pages, batch, strict=True)
            for observation in read.observations
        )
        add_evidence(writer, version.ontology.name, observations)
        for page in pages:
            verdicts = list(islice(all_verdicts, len(page.annotation.records)))
            accepted = [verdict for verdict in verdicts if verdict.accepted]
            report = PageReport(
                page=page.capture.file,
                outcome=store_page(writer, page, verdicts, version).value,
                records=len(accepted),
                records_set_aside=len(verdicts) - len(accepted),
                values_set_aside=sum(len(verdict.faults) for verdict in accepted),
                why_empty=page.annotation.why_empty,
            )
            reports.append(report)
        link_pages(writer, version)
    return reports
