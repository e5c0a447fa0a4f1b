"""One source's share of a harvest. It runs in a thread of its own."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import cached_property
from threading import Event as Flag
from typing import TYPE_CHECKING

from deepweave.errors import BlockedError, DeepweaveError, HarvestError, PageError, RedesignError, StoreError
from deepweave.forms import Query
from deepweave.harvest import LiveSource
from deepweave.harvest.complaints import ComplaintError
from deepweave.harvest.fetching import Fetcher
from deepweave.harvest.listing import ResultPage, sameness
from deepweave.harvest.notes import read_note, write_note
from deepweave.harvest.site import Site
from deepweave.harvest.walk import Bookmark, Walk
from deepweave.integration import Ledger, Validator, restored_page, short_hash, wrapper_text, wrapper_uses
from deepweave.integration.ledger import page_key
from deepweave.store import Version
from deepweave.workspace.harvesting.addresses import wrapper_reader
from deepweave.workspace.harvesting.covering import covering
from deepweave.workspace.harvesting.matches import judged, matches_named
from deepweave.workspace.harvesting.reports import Event, HarvestOptions, PageHarvested, SearchReport
from deepweave.workspace.harvesting.resetting import Resetting
from deepweave.workspace.harvesting.state import Progress, Searched, SearchKey
from deepweave.workspace.ingestion import ingest_pages
from deepweave.wrappers import Wrapper, load_wrapper, wrapper_from_json

if TYPE_CHECKING:
    from deepweave.workspace.workspace import Workspace

_MOST_FAILURES = 3  # in a row, after which the source is left alone
_SHAPE = "record shape"


@dataclass
class SourceRun:
    workspace: Workspace
    source: LiveSource
    version: Version
    options: HarvestOptions
    fetcher: Fetcher
    scribe: Executor  # the one thread that writes
    emit: Callable[[Event], object]
    stopped: Flag
    searched: list[Searched] = field(default_factory=list)
    is_covering: bool = False  # the user's own queries are done
    _held: ExitStack = field(default_factory=ExitStack)
    _failures: int = 0

    def run(self, queries: Sequence[Query]) -> None:
        with self._held:
            for report in covering(self, queries) if self.options.cover else map(self.search, queries):
                self.emit(report)
                if self.stopped.is_set():
                    return

    @cached_property
    def site(self) -> Site:
        ontology, settings = self.version.ontology, self.workspace.settings
        by_wrapper = wrapper_reader(
            self._given_wrapper or self._stored_wrapper(), ontology, settings, self._held
        )
        site = Site(self.source, ontology, self.fetcher, settings, by_wrapper)
        with self.workspace.store.reading() as reader:
            site.record_shape = (read_note(reader, ontology.name, self.source.name, _SHAPE) or {}).get(_SHAPE)
        self._held.callback(site.session.close)  # its browser need not wait for the other sources
        return site

    @cached_property
    def _validator(self) -> Validator:
        return Validator(self.version.ontology)

    @cached_property
    def _resetting(self) -> Resetting:
        return Resetting(self)

    @cached_property
    def _given_wrapper(self) -> Wrapper | None:
        return load_wrapper(self.source.wrapper) if self.source.wrapper else None

    def _stored_wrapper(self) -> Wrapper | None:
        own = (self.source.name, self.version.ontology.name)
        with self.workspace.store.reading() as reader:
            ids = [use.wrapper for use in wrapper_uses(reader) if (use.source, use.domain) == own]
            return wrapper_from_json(wrapper_text(reader, ids[0])) if ids else None

    def search(self, query: Query) -> SearchReport:
        """A site's fault comes back as the report's status."""
        ontology, options = self.version.ontology, self.options
        key = SearchKey(ontology.name, self.source.name, str(query), options.details, options.job)
        searched = self._searched(key, query)
        with self.workspace.store.reading() as reader:
            report = judged(reader, searched, ontology)
            last = key.last_run(reader) if searched.limits and report.status == "complete" else None
            lost = {match.offer for match in matches_named(reader, last.records if last else (), ontology)}
        self.searched.append(searched)
        if lost.difference(match.offer for match in report.listed):
            wider = Query(tuple(each for each in query.conditions if each not in searched.limits))
            further = self._searched(key._replace(query=f"{query}, without its limits"), wider)
            self.searched[-1] = searched._replace(wider=further)
            limits = ", ".join(map(str, searched.limits))
            report.notes.append(f"looked for the offers that it has lost, without {limits}")
        return report

    def _searched(self, key: SearchKey, query: Query) -> Searched:
        earlier = self._interrupted(key)
        progress = earlier or Progress(time.time(), self.options.pages, self._setup)
        if not progress.status and self._failures >= _MOST_FAILURES:
            last = (self.searched[-1].wider or self.searched[-1]).progress
            progress.status, progress.message = last.status, last.message
        elif not progress.status:
            self._attempt(key, query, progress)
        return Searched(key, query, progress, earlier is not None)

    def _attempt(self, key: SearchKey, query: Query, progress: Progress) -> None:
        try:
            self._fetch(key, query, progress)
            self._failures = 0
        except StoreError:
            raise
        except BlockedError as error:
            progress.status, progress.message = error.kind, str(error)
            if error.kind != "robots":  # which may allow the other searches, and costs the site no request
                self._failures = _MOST_FAILURES
        except ComplaintError as error:
            progress.status, progress.message = "failed", str(error)
        except Exception as error:
            is_known = isinstance(error, DeepweaveError)
            progress.status = "redesigned" if isinstance(error, RedesignError) else "failed"
            progress.message = str(error) if is_known else f"deepweave failed: {type(error).__name__}"
            self._failures += 1 if isinstance(error, PageError) else _MOST_FAILURES

    def _fetch(self, key: SearchKey, query: Query, progress: Progress) -> None:
        options, bookmark = self.options, self._bookmark(progress)
        walk = self.site.search(query, options.pages, options.details, bookmark, self.is_covering)
        assert walk.translation
        if missing := walk.translation.missing:
            progress.status, progress.message = "skipped", f"its form needs {', '.join(missing)}"
            return
        progress.taken = {str(condition): how for condition, how in walk.translation.taken.items()}
        first = None
        for result in walk:
            if self._resetting.learns_from_sample(result, progress.notes):
                self._fetch(key, query, progress)
                return
            self._check_running()
            self.scribe.submit(self._store, key, progress, result, walk).result()
            first = first or result
            self.emit(
                PageHarvested(key.source, key.query, result.document.name, result.number, len(result.fresh))
            )
        if first:
            self._resetting.name_columns(query, first, progress.notes)
        self._check_running()
        progress.status, progress.message = walk.ending.value, walk.reason
        self.scribe.submit(self._keep, key, progress).result()

    def _check_running(self) -> None:
        """A stop makes detail pages and probes fail, and what lacks them must not count as done."""
        if self.stopped.is_set():
            raise HarvestError("the harvest was stopped")

    def _store(self, key: SearchKey, progress: Progress, result: ResultPage, walk: Walk) -> None:
        ontology = self.version.ontology
        (outcome,) = ingest_pages(
            self.workspace.store,
            self.version,
            [result.document],
            lambda _: result.page,
            key.source,
            captured=None,
            progress=None,
            wrapper=self._given_wrapper,
            validator=self._validator,
            analysis=result.analysis,
        )
        if isinstance(outcome, PageError):
            raise outcome
        if outcome.records_set_aside:
            faulty = f"{outcome.records_set_aside} of page {result.number}'s records"
            progress.notes.append(f"{faulty} failed validation; `deepweave set-aside` lists them")
        if result.number <= progress.number:  # it could not go on where it was, and has started again
            progress.keys, progress.seen, progress.listed = [], [], 0
        progress.keys.append(page_key(key.source, result.document.digest, key.domain))
        progress.seen += (sameness(result.annotation.records[place], ontology) for place in result.fresh)
        progress.number, progress.listed = result.number, progress.listed + len(result.fresh)
        if walk.missed:
            progress.notes.append(
                f"detail pages that could not be read: {len(walk.missed)}, such as {walk.missed[0]}"
            )
            walk.missed.clear()
        self._keep(key, progress)

    def _keep(self, key: SearchKey, progress: Progress) -> None:
        with self.workspace.store.writing() as writer:
            key.keep_progress(writer, progress)
            write_note(writer, key.domain, key.source, _SHAPE, {_SHAPE: self.site.record_shape})

    @property
    def _setup(self) -> str:
        return short_hash(self.source, self.source.url)

    def _interrupted(self, key: SearchKey) -> Progress | None:
        with self.workspace.store.reading() as reader:
            progress = None if self.options.fresh else key.progress(reader)
        oldest = time.time() - self.workspace.settings.resume_hours * 3600
        is_alike = progress and (progress.limit, progress.setup) == (self.options.pages, self._setup)
        return progress if progress and is_alike and progress.started > oldest else None

    def _bookmark(self, progress: Progress) -> Bookmark | None:
        store = self.workspace.store
        with store.reading() as reader:
            entry = Ledger(reader).with_key(progress.keys[-1]) if progress.keys else None
        if entry and progress.number < progress.limit:
            with suppress(PageError):
                page = restored_page(store, entry)
                return Bookmark(page, progress.number, progress.listed, frozenset(progress.seen))
        return None
