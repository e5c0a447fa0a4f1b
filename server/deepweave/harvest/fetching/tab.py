"""A page that is open in the browser: reading it, sending its search form, and asking it for more."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import httpx

from deepweave.errors import FetchError, PageError
from deepweave.forms import Control, Form, load_more
from deepweave.forms.model import BUTTONS, TICKED
from deepweave.forms.purposes import search_button
from deepweave.forms.submission import Values, as_lists, check_is_search
from deepweave.harvest.fetching import scripts
from deepweave.harvest.fetching.client import Client
from deepweave.harvest.fetching.content import Content
from deepweave.harvest.fetching.fetched import Fetched
from deepweave.harvest.fetching.relay import Traffic
from deepweave.harvest.fetching.window import Window
from deepweave.pages import Document, Node, Page, make_document, parse_page
from deepweave.pages.browser import Chromium

if TYPE_CHECKING:
    from deepweave.harvest.fetching.archive import Archive


class Tab:
    """Made by `Session.browse`. Each step waits until the page has settled, and raises as `fetch` does."""

    def __init__(
        self,
        chromium: Chromium,
        client: Client,
        assets: dict[str, httpx.Response],
        archive: Archive | None,
        fetched: Callable[[Page, int], Fetched],
        count: Callable[[], None],
        aside: str,
    ) -> None:
        self._chromium, self._client, self._archive = chromium, client, archive
        self._fetched, self._count, self._aside = fetched, count, aside
        self._now: Fetched | None = None
        self._taken: Document | None = None  # the first reading that had the present text
        self._name = ""
        self._is_form = False  # whether the page was only there to be filled in
        self._window = chromium.run(lambda browser: Window(browser, client, assets))

    def open(self, response: httpx.Response, fragment: str) -> None:
        self._name = self._client.redacted(response.url)
        self._step(lambda: self._window.go(response, fragment))

    def close(self) -> None:
        self._chromium.run(lambda _: self._window.close())
        self._keep()

    def read(self) -> Fetched:
        assert self._now
        return self._now

    def submit(self, form: Form, values: Values, button: Control | None = None) -> Fetched:
        """Fill in a search form of this page, by the names of its fields, and send it."""
        check_is_search(form)
        left = as_lists(values)
        fills = []
        for control in form.controls:
            if control.key in left and control.type not in (*BUTTONS, "hidden"):
                # Boxes and selects that share a name take its values in turn.
                takes_all = control.type in TICKED or "multiple" in control.attrs
                taken = left[control.key][: None if takes_all else 1]
                del left[control.key][: 0 if takes_all else 1]
                fills.append((_place(form.page, form.page.nodes[control.node]), taken))
        button = button or search_button(form)
        press = _place(form.page, form.page.nodes[button.node]) if button else None
        action = {"fills": fills, "press": press, "form": _place(form.page, form.page.nodes[form.node])}
        self._is_form = True
        answer = self._act(scripts.ACT, action)
        self._is_form = False
        if not answer and not self._window.traffic.count:
            raise FetchError(self._name, "has a search form that did nothing when it was sent")
        return self.read()

    def click(self, node: Node) -> Fetched | None:
        """Press a node of the page as it was last read. None if its text stays the same."""
        return self._act(scripts.ACT, self._press(node))

    def more(self) -> Fetched | None:
        """Press "load more", or else scroll down. The whole page as it has grown; None if it has not."""
        if control := load_more(self.read().page):
            return self._act(scripts.ACT, self._press(control), grows=True)
        return self._act(scripts.SCROLL, None, grows=True)

    def _press(self, node: Node) -> object:
        return {"fills": [], "press": _place(self.read().page, node)}

    def _act(self, script: str, argument: object, grows: bool = False) -> Fetched | None:
        before = self.read()
        self._step(lambda: self._window.run(script, argument), grows)
        is_changed = _texts(self.read().page) != _texts(before.page)
        if is_changed or self._window.traffic.count:
            self._count()
        return self.read() if is_changed else None

    def _step(self, start: Callable[[], object], grows: bool = False) -> None:
        try:
            page = self._page(self._chromium.run(lambda _: self._window.settled(start, self._name)))
        except KeyboardInterrupt:
            self._client.stop()  # the browser's thread may be in a long pause
            raise
        traffic, before = self._window.traffic, self._now
        is_same = before is not None and _texts(before.page) == _texts(page)
        if fault := _fault_behind(page, traffic, is_same):
            raise fault
        fetched = self._fetched(self._client.checked(page), 200)
        if not is_same and (traffic.navigated or not grows):
            self._keep()
        if not is_same:
            self._taken = fetched.document
        self._now, self._name = fetched, fetched.document.name

    def _keep(self) -> None:
        """A page that grows is archived once, at its largest."""
        if self._archive and self._taken:
            self._archive.add_rendered(self._taken, "form" if self._is_form else self._aside)

    def _page(self, snapshot: str) -> Page:
        html, charset, address = json.loads(snapshot)
        settings, name = self._client.settings, self._client.redacted(address)
        if not address.startswith(("http://", "https://")):
            raise FetchError(self._name, "leads to a page that is not on the web")
        try:
            document = make_document(
                html, name, address=address, captured=datetime.now(UTC), settings=settings
            )
            return parse_page(replace(document, charset=charset), settings)
        except PageError as error:
            raise FetchError(name, error.cause) from None


def _fault_behind(page: Page, traffic: Traffic, is_same: bool) -> FetchError | None:
    """The failed request that cost the page its content. Ordinary pages have some that fail too."""
    if not traffic.faults:
        return None
    content, failed = Content(page), [fault for fault in traffic.data if fault]
    if content.is_shell:
        return (failed or traffic.faults)[0]
    if failed and (is_same or (not traffic.navigated and all(traffic.data))):
        return failed[0]
    return traffic.data[-1] if failed and content.is_short else None


def _texts(page: Page) -> list[str]:
    return [node.text for node in page.nodes if node.text and not node.hidden]


def _place(page: Page, node: Node) -> tuple[str, int]:
    element = node.parent if node.text and node.parent else node
    return element.tag, [each.mem_id for each in page.dom.tags(element.tag)].index(element.dom_id)
