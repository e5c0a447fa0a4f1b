"""One source's visit: its pages over HTTP or in the browser, each live and as it may be stored."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import httpx

from deepweave.errors import DeepweaveError, FetchError
from deepweave.forms import Request
from deepweave.harvest.fetching.client import Client
from deepweave.harvest.fetching.content import Content
from deepweave.harvest.fetching.fetched import Fetched
from deepweave.harvest.fetching.tab import Tab
from deepweave.pages import Document, Page
from deepweave.pages.browser import Chromium

if TYPE_CHECKING:
    from deepweave.harvest.fetching.archive import Archive

_MOST_REFRESHES = 5
# One that forwards within 10 s.
_REFRESH = re.compile(r"""\s*\d(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)


class Session:
    """Made by `Fetcher.session`, for one thread at a time."""

    def __init__(self, client: Client, archive: Archive | None) -> None:
        self.requests = 0  # pages asked for, without robots.txt, retries and what scripts load
        self._client, self._archive = client, archive
        self._live_links: dict[str, str] = {}  # by what is left of them without their secrets
        self._last: tuple[Request, httpx.Response] | None = None
        self._assets: dict[str, httpx.Response] = {}
        self._aside = ""
        self._running = ExitStack()
        self._running.callback(client.close)
        self._chromium: Chromium | None = None

    def close(self) -> None:
        self._running.close()

    def without_secrets(self, text: str) -> str:
        return self._client.redacted(text)

    @contextmanager
    def aside(self, purpose: str) -> Iterator[None]:
        """What is fetched meanwhile is archived as no page of results."""
        before, self._aside = self._aside, purpose
        try:
            yield
        finally:
            self._aside = before

    def archive_details(self, document: Document) -> None:
        if self._archive and document.details:
            self._archive.add_details(document)

    def fetch(self, request: str | Request) -> Fetched:
        """Raises `BlockedError` at a wall, and `FetchError` if there is no page for another reason."""
        asked = step = self._live(request)
        self.requests += 1
        for _ in range(_MOST_REFRESHES):
            response = self._client.send(step)
            page = self._client.checked_page(response)
            if not (target := _refresh_target(page)):
                break
            step = Request(target, referrer=str(response.url))
        else:
            raise FetchError(self.without_secrets(asked.address), "keeps forwarding to other pages")
        self._last = asked, response
        fetched = self._fetched(page, response.status_code)
        if self._archive:
            is_changed = fetched.document.html != page.document.html
            secrets = self._client.identity.secrets
            self._archive.add_fetched(fetched.document, response, is_changed, secrets, self._aside)
        return fetched

    @contextmanager
    def browse(self, request: str | Request) -> Iterator[Tab]:
        """The page in a browser, whose every request goes through this session."""
        try:
            self._chromium = self._chromium or self._running.enter_context(Chromium(self._client.settings))
        except DeepweaveError as error:
            raise DeepweaveError(f"the page needs JavaScript, but {error}") from None
        asked = self._live(request)
        # A page that has just turned out to be a shell is not asked for again.
        if self._last and self._last[0] == asked:
            response = self._last[1]
        else:
            self.requests += 1
            self._client.checked_page(response := self._client.send(asked))
        self._last = None
        tab = Tab(
            self._chromium, self._client, self._assets, self._archive, self._fetched, self._count, self._aside
        )
        try:
            tab.open(response, asked.address.partition("#")[2])
            yield tab
        finally:
            tab.close()

    def _count(self) -> None:
        self.requests += 1

    def _live(self, request: str | Request) -> Request:
        request = Request(request) if isinstance(request, str) else request
        return replace(request, address=self._live_links.get(request.address, request.address))

    def _fetched(self, page: Page, status: int) -> Fetched:
        live, clean = page.document, self.without_secrets
        document = replace(
            live, html=clean(live.html), address=clean(live.address or ""), name=clean(live.name)
        )
        if document.html != live.html:
            # All at once, since an address has no white space.
            links = [
                link for node in page.nodes if node.tag == "a" and (link := page.resolve(node.get("href")))
            ]
            pairs = zip(clean("\n".join(links)).split("\n"), links, strict=False)
            self._live_links |= {stored: link for stored, link in pairs if stored != link}
        return Fetched(page, live if document == live else document, live.address or "", status)


def _refresh_target(page: Page) -> str | None:
    """Where a page that only forwards leads."""
    meta = page.dom.css_first("meta[http-equiv=refresh i]:not(noscript *)")
    found = _REFRESH.match(meta.attributes.get("content") or "") if meta else None
    if not found or not Content(page).is_sparse:
        return None
    target = page.resolve(found[1]) or found[1]
    return target if target != page.address else None
