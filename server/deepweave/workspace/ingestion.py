"""Pages to the store. They are read and validated without the lock, and written in short batches."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from typing import NamedTuple

from deepweave.annotation import annotate_page
from deepweave.errors import PageError
from deepweave.integration import (
    Capture,
    CapturedPage,
    PageCopy,
    Validator,
    copy_of,
    keep_copies,
    likeness_of,
    short_hash,
    statements_of,
    store_page,
)
from deepweave.ontology import Ontology
from deepweave.pages import Origin, Page, SourceNamer, origin_of
from deepweave.store import Store, Version, add_templates, known_templates
from deepweave.workspace.batches import Input, Progress, Reader, each_page
from deepweave.workspace.results import PageReport

# Each batch costs a snapshot, and keeps other writers waiting while it is written.
_BATCH_RECORDS = 4000
_BATCH_SECONDS = 3


class _Read(NamedTuple):
    page: CapturedPage
    origin: Origin
    copy: PageCopy


def ingest_pages(
    store: Store,
    version: Version,
    inputs: list[Input],
    read: Reader,
    source: str | None,
    captured: datetime | None,
    progress: Progress | None,
) -> Iterator[PageReport | PageError]:
    """A page is reported once it is on disk."""
    validator = Validator(version.ontology)
    step = partial(
        _read,
        ontology=version.ontology,
        min_confidence=store.settings.min_confidence,
        source=source,
        captured=captured,
    )
    batch: list[_Read] = []
    records, started = 0, time.monotonic()
    for result in each_page(inputs, read, step, progress):
        if isinstance(result, PageError):
            yield result
            continue
        batch.append(result)
        records += len(result.page.annotation.records)
        if records >= _BATCH_RECORDS or time.monotonic() - started >= _BATCH_SECONDS:
            yield from _write(batch, store, version, validator)
            batch, records, started = [], 0, time.monotonic()
    if batch:
        yield from _write(batch, store, version, validator)


def _read(
    page: Page, ontology: Ontology, min_confidence: float, source: str | None, captured: datetime | None
) -> _Read:
    document, origin, copy = page.document, origin_of(page), copy_of(page)
    annotation = annotate_page(page, ontology, min_confidence)
    captured_page = CapturedPage(
        digest=document.digest,
        source=source or origin.folder,  # the store's templates settle it
        source_is_given=source is not None,
        capture=_capture(page, captured),
        likeness=likeness_of(page, annotation.records, ontology),
        annotation=annotation,
        appearance=copy.appearance_digest,
    )
    return _Read(captured_page, origin, copy)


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


def _write(batch: list[_Read], store: Store, version: Version, validator: Validator) -> list[PageReport]:
    statements = (record for read in batch for record in statements_of(read.page, version, store.names))
    all_verdicts = iter(validator.check(statements))
    keep_copies(store, [read.copy for read in batch])
    reports = []
    with store.writing() as writer:
        namer = SourceNamer(known_templates(writer))
        pages = [
            page if page.source_is_given else replace(page, source=namer.name(origin))
            for page, origin, _ in batch
        ]
        add_templates(writer, namer.known)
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
    return reports
