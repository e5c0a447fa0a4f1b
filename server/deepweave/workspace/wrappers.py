"""The store's wrappers: which source has which, and learning one anew from stored values."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from deepweave.errors import NotFoundError, PageError, WrapperError
from deepweave.integration import (
    Entry,
    Ledger,
    Wrapped,
    WrapperUse,
    annotate_backlog,
    restored_page,
    short_hash,
    source_named,
    use_quads,
    use_wrapper,
    wrapped_quad,
    wrapped_quads,
    wrapper_text,
    wrapper_uses,
)
from deepweave.pages import Page
from deepweave.store import Reader, backlog_quad
from deepweave.workspace.batches import Pages, Progress
from deepweave.workspace.relearning import relearn
from deepweave.workspace.results import Rows
from deepweave.workspace.teaching import LearnReport
from deepweave.workspace.wrapper_choice import check_fields
from deepweave.workspace.wrapping import GivenWrapper, WrapperRunner, wrapper_of
from deepweave.wrappers import Wrapper, wrapper_from_json, wrapper_to_json

if TYPE_CHECKING:
    from deepweave.workspace.workspace import Workspace


@dataclass(frozen=True)
class Used:
    source: str
    domain: str
    pages: int  # stored ones, which the wrapper has read
    records: int
    failures: list[PageError]  # stored pages that it does not fit, which keep their records


class Wrappers:
    """`domain` is needed only for a source that has pages in several."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._store = workspace, workspace.store

    def list(self) -> Rows:
        with self._store.reading() as reader:
            return Rows(WrapperUse._fields, wrapper_uses(reader))

    def get(self, source: str, domain: str | None = None) -> Wrapper:
        with self._store.reading() as reader:
            return wrapper_from_json(wrapper_text(reader, _use_of(source, domain, reader).wrapper))

    def use(
        self,
        source: str,
        wrapper: GivenWrapper,
        domain: str | None = None,
        *,
        progress: Progress | None = None,
    ) -> Used:
        """Have a wrapper read a source's stored pages, and its later ones."""
        wrapper, store = wrapper_of(wrapper), self._store
        text = wrapper_to_json(wrapper)
        with store.reading() as reader:
            entries = _entries_of(source, domain, reader)
        source, domain = entries[0].source, entries[0].domain
        ontology = self._workspace.ontology(domain)
        check_fields(wrapper, ontology)
        readings, failures, records = {}, [], 0
        with WrapperRunner(store.settings) as runner:
            for done, entry in enumerate(entries, 1):
                try:
                    page = restored_page(store, entry)
                    annotation = runner.read(wrapper, page, ontology)
                    if entry.records and not annotation.records:
                        raise PageError(page.document.name, "the wrapper finds no records on it")
                    readings[entry.key] = Wrapped.of(wrapper, short_hash(text), annotation)
                    records += len(annotation.records)
                except PageError as error:
                    failures.append(error)
                if progress:
                    progress(done, len(entries))
        if not records:
            example = f"; {failures[0]}" if failures else ""
            raise WrapperError(f"the wrapper finds no records on the stored pages of {source}{example}")
        with store.writing() as writer:
            use_wrapper(writer, [source], domain, text)
            for key in filter(Ledger(writer).with_key, readings):
                new = [wrapped_quad(key, readings[key], writer), backlog_quad(key, domain, store.names)]
                writer.replace(wrapped_quads(key, writer), new)
        failures += annotate_backlog(store, progress).failures
        return Used(source, domain, len(readings), records, failures)

    def forget(
        self,
        source: str,
        domain: str | None = None,
        *,
        annotate: bool = False,
        progress: Progress | None = None,
    ) -> Sequence[PageError]:
        """Leave the source's later pages to annotation and, with `annotate`, its stored ones.

        Gives the stored pages that could not be annotated, which keep their records.
        """
        with self._store.writing() as writer:
            use = _use_of(source, domain, writer)
            keys = [entry.key for entry in _entries_of(source, domain, writer) if annotate]
            old = [*use_quads(use, writer), *(quad for key in keys for quad in wrapped_quads(key, writer))]
            writer.replace(old, [backlog_quad(key, use.domain, writer.names) for key in keys])
        return annotate_backlog(self._store, progress).failures

    def relearn(
        self,
        former: GivenWrapper,
        pages: Pages,
        domain: str | None = None,
        *,
        styles: bool | None = None,
    ) -> LearnReport:
        """A wrapper for a redesigned site, whose examples are the stored records that its pages still show.

        `former` is the wrapper that read those records, or the name of their source. Nothing is stored.
        """
        with self._store.reading() as reader:
            if isinstance(former, str) and not os.path.isfile(former):  # noqa: PTH113 (a long name must not raise)
                entries = _entries_of(former, domain, reader)
            else:
                entries = _entries_read_by(wrapper_of(former), domain, reader)
            ontology = self._workspace.ontology(entries[0].domain)
            return relearn(entries, ontology, pages, styles, reader, self._store.settings)

    def pages(self) -> Rows:
        """The stored pages, newest first."""
        with self._store.reading() as reader:
            entries = sorted(Ledger(reader).entries(), key=lambda entry: entry.latest.time, reverse=True)
        rows = ((each.key, each.latest.file, each.source, each.domain, len(each.records)) for each in entries)
        return Rows(["id", "page", "source", "domain", "records"], rows)

    def page(self, page_id: str) -> Page:
        with self._store.reading() as reader:
            if entry := Ledger(reader).with_key(page_id):
                return restored_page(self._store, entry)
        raise NotFoundError(f"the store has no page {page_id!r}")


def _entries_of(source: str, domain: str | None, reader: Reader) -> Sequence[Entry]:
    source = source_named(source, reader)
    own = [entry for entry in Ledger(reader).entries() if entry.source == source]
    entries = [entry for entry in own if not domain or entry.domain.lower() == domain.lower()]
    if len({entry.domain for entry in entries}) != 1:
        domains = " and ".join(sorted({entry.domain for entry in own}))
        raise NotFoundError(f"{source} has pages in {domains}; choose with --domain")
    return entries


def _entries_read_by(wrapper: Wrapper, domain: str | None, reader: Reader) -> Sequence[Entry]:
    """Of several domains, by default the one with the newest page."""
    wrapper_id = short_hash(wrapper_to_json(wrapper))
    own = [entry for entry in Ledger(reader).entries() if entry.wrapper == wrapper_id]
    if entries := [entry for entry in own if not domain or entry.domain.lower() == domain.lower()]:
        newest = max(entries, key=lambda entry: (entry.latest.time, entry.domain))
        return [entry for entry in entries if entry.domain == newest.domain]
    place = domain if own else "the store"
    raise NotFoundError(f"{place} has no records from this wrapper; name the site's source in its place")


def _use_of(source: str, domain: str | None, reader: Reader) -> WrapperUse:
    entry = _entries_of(source, domain, reader)[0]
    for use in wrapper_uses(reader):
        if (use.source, use.domain) == (entry.source, entry.domain):
            return use
    raise NotFoundError(f"{entry.source} has no wrapper; `deepweave wrapper list` shows those that do")
