"""Keeps a page so that it reads the same later, without its files, its archive or a browser."""

from __future__ import annotations

import gzip
import hashlib
import json
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from deepweave.errors import NotFoundError, PageError
from deepweave.integration.details import compact_json
from deepweave.integration.ledger import Entry, Ledger
from deepweave.integration.vocabulary import words_on
from deepweave.pages import Box, Document, Page, parse_page
from deepweave.settings import Settings
from deepweave.store import Store, word_index
from deepweave.store.pages import page_name

_STATED = ("language", "currency", "record_shape")  # by the page's source
_SAVED_AT_ONCE = 8  # each file waits for the disk


class PageCopy(NamedTuple):
    """The appearance is what style sheets, a browser and the page's container add to its text."""

    digest: str
    html: bytes
    appearance_digest: str
    appearance: bytes
    words: set[str]


def copy_of(page: Page) -> PageCopy:
    nodes = page.nodes
    appearance = compact_json(
        {
            **_circumstances(page.document),
            "struck": [node.index for node in nodes if node.struck],
            "hidden": [node.index for node in nodes if node.hidden],
            "boxes": [(node.index, *node.box) for node in nodes if node.box],
        }
    )
    return PageCopy(
        page.document.digest,
        _compressed(page.document.html),
        hashlib.sha256(appearance.encode()).hexdigest(),
        _compressed(appearance),
        words_on(page),
    )


def _circumstances(document: Document) -> dict[str, Any]:
    details = {link: {"html": each.html, **_circumstances(each)} for link, each in document.details.items()}
    stated = {name: getattr(document, name) for name in _STATED} | {"details": details}
    return {"address": document.address, **{name: value for name, value in stated.items() if value}}


def _document(name: str, html: str, kept: dict[str, Any]) -> Document:
    details = {link: _document(link, each["html"], each) for link, each in kept.get("details", {}).items()}
    stated: dict[str, Any] = {key: kept.get(key) for key in ("address", *_STATED)}
    return Document(name, html, details=details, **stated)


def keep_copies(store: Store, copies: Sequence[PageCopy]) -> None:
    """In the write that stores their records, so that no stored page lacks its copy or its words."""
    files = {(copy.digest, copy.html, "html") for copy in copies}
    files |= {(copy.appearance_digest, copy.appearance, "json") for copy in copies}
    with ThreadPoolExecutor(_SAVED_AT_ONCE) as savers:
        list(savers.map(lambda file: store.save_page(*file), files))
    with word_index(store) as index:
        index.add((copy.digest, copy.words) for copy in copies)


def keep_only(store: Store, entries: Sequence[Entry]) -> None:
    """Delete every other page's copy, such as those of a write that did not end. Hold the store's lock."""
    digests = {entry.digest for entry in entries}
    kept = {page_name(digest, "html") for digest in digests}
    kept |= {page_name(entry.appearance, "json") for entry in entries}
    with word_index(store) as index:
        index.forget(index.digests() - digests)
    for name in store.pages.names() - kept:
        store.pages.delete(name)


def saved_copy(store: Store, entry: Entry) -> tuple[Document, dict[str, Any]]:
    """The page and its appearance, if both have the hashes that they were stored with."""
    with suppress(NotFoundError, UnicodeDecodeError):
        html, text = store.saved_page(entry.digest), store.saved_page(entry.appearance, "json")
        if hashlib.sha256(text.encode()).hexdigest() == entry.appearance:
            document = _document(entry.latest.file, html, appearance := json.loads(text))
            if document.digest == entry.digest:
                return document, appearance
    raise PageError(entry.latest.file, "its copy in the store is missing or damaged; ingest it again")


def restored_page(store: Store, entry: Entry) -> Page:
    document, appearance = saved_copy(store, entry)
    page = _parsed_again(document, store.settings)
    struck, hidden = set(appearance["struck"]), set(appearance["hidden"])
    boxes = {index: Box(*box) for index, *box in appearance["boxes"]}
    for node in page.nodes:
        node.struck, node.hidden, node.box = node.index in struck, node.index in hidden, boxes.get(node.index)
    return page


def bare_page(copy: PageCopy, settings: Settings) -> Page:
    """The copy's nodes, without its address and its appearance."""
    return _parsed_again(Document(copy.digest, gzip.decompress(copy.html).decode()), settings)


def _parsed_again(document: Document, settings: Settings) -> Page:
    """It was within the limits of its ingest, which may have been higher than today's."""
    no_limit = sys.maxsize - 1
    return parse_page(document, replace(settings, max_page_nodes=no_limit, max_page_depth=no_limit))


def complete_index(store: Store) -> None:
    """Index the stored pages, if the index was lost or other machines may have stored some."""
    with word_index(store) as index:
        if index.is_complete and not store.settings.store_url:
            return
        with store.reading() as reader:
            entries = list(Ledger(reader).entries())
        for entry in entries:
            if not index.has(entry.digest):
                with suppress(PageError):  # `deepweave check` names a page whose copy is damaged
                    index.add([(entry.digest, words_on(restored_page(store, entry)))])
        index.mark_complete()


def _compressed(text: str) -> bytes:
    return gzip.compress(text.encode(errors="replace"), 1, mtime=0)
