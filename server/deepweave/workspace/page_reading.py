"""The half of ingest that needs no store, and so runs on the workers: pages to validated records."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from itertools import islice
from typing import NamedTuple

from deepweave.annotation import Analysis, with_details
from deepweave.annotation.templates import Templates
from deepweave.errors import PageError
from deepweave.evolution.learning import Observation
from deepweave.evolution.proposals import Observer, Sampler
from deepweave.integration import (
    Capture,
    CapturedPage,
    PageCopy,
    Validator,
    Verdict,
    Wrapped,
    copy_of,
    likeness_of,
    short_hash,
    statements_of,
)
from deepweave.pages import Origin, Page
from deepweave.records import Glance
from deepweave.settings import Settings
from deepweave.store import Names, Version
from deepweave.workspace.batches import PageReader, page_reader
from deepweave.workspace.workers import Step, Task, per_page
from deepweave.workspace.wrapper_choice import Chosen
from deepweave.workspace.wrapping import WrapperRunner, WrapperTrace
from deepweave.wrappers import wrapper_from_json


class ReadPage(NamedTuple):
    page: CapturedPage
    origin: Origin
    copy: PageCopy
    observations: list[Observation] | None  # None if it was not observed
    trace: WrapperTrace | None
    verdicts: list[Verdict]  # one for each record
    why_unobserved: str | None = None  # the error, if observing it failed


class InHand(NamedTuple):
    """What a caller that comes with one page at a time has already."""

    read: PageReader
    validator: Validator | None = None
    analysis: Analysis | None = None
    keeps_page: bool = False  # it goes on using the page that `read` gives


@dataclass(frozen=True)
class PageReading:
    """A job, whose notes are the pages' chosen wrappers."""

    settings: Settings
    version: Version
    names: Names
    source: str | None
    captured: datetime | None
    templates: Templates
    wrapper_files: Mapping[str, str]  # by id
    observer: Observer | None
    observes_all: bool = False
    in_hand: InHand | None = field(default=None, repr=False)

    @contextmanager
    def __call__(self) -> Iterator[Step[ReadPage]]:
        with ExitStack() as running:
            in_hand = self.in_hand or InHand(running.enter_context(page_reader(self.settings)))
            reader = _Reader(self, running.enter_context(WrapperRunner(self.settings)), in_hand.analysis)
            validator = in_hand.validator or Validator(self.version.ontology)
            read = per_page(in_hand.read, reader.read)

            def step(tasks: list[Task]) -> list[ReadPage | PageError]:
                results = read(tasks)
                self._validate([each for each in results if isinstance(each, ReadPage)], validator)
                return results

            yield step

    def _validate(self, pages: list[ReadPage], validator: Validator) -> None:
        records = (record for each in pages for record in statements_of(each.page, self.version, self.names))
        verdicts = iter(validator.check(records))
        for each in pages:
            each.verdicts.extend(islice(verdicts, len(each.page.annotation.records)))


class _Reader:
    def __init__(self, job: PageReading, runner: WrapperRunner, analysis: Analysis | None) -> None:
        self._job, self._runner, self._analysis = job, runner, analysis
        self._wrapper = cache(lambda wrapper_id: wrapper_from_json(job.wrapper_files[wrapper_id]))
        # It sees only this worker's pages, so it guesses what the parent's sampler will want.
        self._sampler = Sampler()

    def read(self, page: Page, chosen: Chosen | None) -> ReadPage:
        job, ontology = self._job, self._job.version.ontology
        glance, min_confidence = Glance.of(page, ontology), job.settings.min_confidence
        origin, copy = job.templates.origin_of(glance), copy_of(page)
        wrapped = trace = observations = why_unobserved = None
        if chosen:
            wrapper = self._wrapper(chosen.wrapper)
            with chosen.explaining():
                annotation, trace = self._runner.apply(wrapper, page, ontology)
            wrapped = Wrapped.of(wrapper, chosen.wrapper, annotation)
            annotation = wrapped.in_domain(ontology)
        else:
            analysis = self._analysis or job.templates.analyse(glance, min_confidence)
            annotation = analysis.annotation
            if job.observer and (
                job.observes_all or self._sampler.takes(copy.digest, origin, len(annotation.records))
            ):
                try:
                    observations = job.observer.observe(page, copy.words, analysis)
                except Exception as error:  # learning must never cost a page its records
                    observations, why_unobserved = [], repr(error)
        captured = CapturedPage(
            digest=page.document.digest,
            source=job.source or origin.folder,  # the store's templates settle it
            source_is_given=job.source is not None,
            capture=_capture(page, job.captured),
            likeness=likeness_of(page, annotation.records, ontology),
            annotation=with_details(page, annotation, ontology, min_confidence),
            appearance=copy.appearance_digest,
            wrapped=wrapped,
        )
        if not (job.in_hand and job.in_hand.keeps_page):
            page.discard()
        return ReadPage(captured, origin, copy, observations, trace, [], why_unobserved)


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
