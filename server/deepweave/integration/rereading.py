"""Annotates stored pages again."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from deepweave.annotation import annotate_page, with_details
from deepweave.errors import PageError
from deepweave.integration.batching import in_batches
from deepweave.integration.confirmations import confirmations_of
from deepweave.integration.copies import restored_page
from deepweave.integration.current import annotation_quads
from deepweave.integration.entities import link_pages
from deepweave.integration.ledger import Entry, Ledger
from deepweave.integration.likeness import likeness_of
from deepweave.integration.quads import CapturedPage, statements_of
from deepweave.integration.spots import spots_of
from deepweave.integration.validation import Validator
from deepweave.integration.wrapped import stored_wrapped
from deepweave.ontology import Ontology
from deepweave.store import Store, Version, backlog, backlog_quad, latest_number, latest_version

_Batch = Sequence[tuple[Entry, CapturedPage | PageError]]


@dataclass
class Reread:
    pages: int = 0
    failures: list[PageError] = field(default_factory=list)  # these pages keep their records


def reread(store: Store, entry: Entry, ontology: Ontology) -> CapturedPage:
    """The page as ingest would read it with this ontology, before any user's confirmations."""
    page = restored_page(store, entry)
    with store.reading() as reader:
        wrapped = stored_wrapped(entry.key, reader)
    try:
        if wrapped:
            annotation = wrapped.in_domain(ontology)
        else:
            annotation = annotate_page(page, ontology, store.settings.min_confidence)
        detailed = with_details(page, annotation, ontology, store.settings.min_confidence)
    except Exception as error:  # one page must not hold up the backlog for ever
        raise PageError(entry.latest.file, f"annotating it again failed: {error!r}") from error
    likeness = likeness_of(page, annotation.records, ontology)
    spots = spots_of(page, annotation.records)
    page.discard()
    return CapturedPage(
        entry.digest,
        entry.source,
        entry.source_is_given,
        entry.latest,
        likeness,
        detailed,
        entry.appearance,
        spots=spots,
        wrapped=wrapped,
    )


def annotate_backlog(
    store: Store, progress: Callable[[int, int], object] | None = None, *, wait: bool = True
) -> Reread:
    """Annotate the pages that wait. Without `wait`, leave them to a command that is already at it."""
    done = Reread()
    with store.reading() as reader:
        if not backlog(reader):
            return done
    with store.annotating(wait) as is_our_turn:
        while is_our_turn and (waiting := _waiting(store)):
            version, entries = waiting
            validator = Validator(version.ontology)
            readings = _readings(store, entries, version.ontology, progress)
            for batch in in_batches(readings, lambda reading: len(reading[0].records)):
                if not _write(store, batch, version, validator, done):
                    break
    return done


def _waiting(store: Store) -> tuple[Version, list[Entry]] | None:
    """One domain's pages. Captures of one page stay together, since each is judged against the others."""
    with store.reading() as reader:
        entries = list(filter(None, map(Ledger(reader).with_key, backlog(reader))))
        if not (version := entries and latest_version(reader, entries[0].domain)):
            return None
    own = (entry for entry in entries if entry.domain == version.ontology.name)
    return version, sorted(own, key=lambda entry: (entry.source, entry.locations, entry.latest.time))


def _readings(
    store: Store, entries: list[Entry], ontology: Ontology, progress: Callable[[int, int], object] | None
) -> Iterator[tuple[Entry, CapturedPage | PageError]]:
    for count, entry in enumerate(entries, 1):
        page: CapturedPage | PageError
        try:
            page = reread(store, entry, ontology)
        except PageError as error:
            page = error
        if progress:
            progress(count, len(entries))
        yield entry, page


def _write(store: Store, batch: _Batch, version: Version, validator: Validator, done: Reread) -> bool:
    """False if another command has added a version meanwhile."""
    names, domain = store.names, version.ontology.name
    pages = [page for _, page in batch if isinstance(page, CapturedPage)]
    all_verdicts = iter(
        validator.check(each for page in pages for each in statements_of(page, version, names))
    )
    with store.writing() as writer:
        if latest_number(writer, domain) != version.number:
            return False
        for entry, page in batch:
            if isinstance(page, PageError):
                writer.replace([backlog_quad(entry.key, domain, names)], ())
                done.failures.append(page)
                continue
            verdicts = list(islice(all_verdicts, len(page.annotation.records)))
            known = Ledger(writer).with_key(entry.key)
            is_same = stored_wrapped(entry.key, writer) == page.wrapped
            if known and known.appearance == entry.appearance and is_same:  # or else it was ingested again
                confirmations = confirmations_of(writer, domain, entry.digest)
                writer.replace(*annotation_quads(writer, known, page, verdicts, version, confirmations))
                done.pages += 1
        link_pages(writer, version)
    return True
