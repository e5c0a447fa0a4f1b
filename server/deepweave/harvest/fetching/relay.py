"""Answers a browser's requests through a source's client.

The browser itself has no network. What is not relayed here, such as a WebSocket or a prefetch, goes nowhere.
"""

from __future__ import annotations

import json
import time
from base64 import b64decode
from contextlib import suppress
from typing import TYPE_CHECKING

import httpx

from deepweave.errors import FetchError
from deepweave.forms import Request
from deepweave.harvest.fetching.client import Client
from deepweave.harvest.fetching.cookies import SharedCookies
from deepweave.harvest.fetching.guard import Origin

if TYPE_CHECKING:
    from playwright.sync_api import Page, Route

_MOST_REQUESTS = 300  # in one step
_MOST_KEPT_BYTES = 32_000_000
_ASSETS, _DATA = ("script", "stylesheet"), ("xhr", "fetch")
_NOT_SENT = ("cookie", "host", "content-length", "connection", "sec-", "proxy-")
_NOT_RETURNED = ("set-cookie", "content-length", "transfer-encoding", "connection", "link")
# A picture that failed would make many pages replace its address.
_BLANK_PICTURE = b64decode("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==")


class Traffic:
    """What the requests of one step came to."""

    def __init__(self, busy_before: float = 0) -> None:
        self.busy_before = busy_before
        self.count = self.open = 0
        self.seconds = 0.0  # spent on them, pauses included
        self.navigated = False
        self.fatal: FetchError | None = None  # of the page itself
        self.faults: list[FetchError] = []  # of anything that it loads
        self.data: list[FetchError | None] = []  # the fault, if any, of each request for the source's data


class Relay:
    def __init__(self, tab: Page, client: Client, assets: dict[str, httpx.Response]) -> None:
        self.traffic = Traffic()
        self.arrived: httpx.Response | None = None  # a page that the browser is about to ask for
        self.cookies = SharedCookies(tab.context, client.identity.cookies)
        self._tab, self._client, self._assets = tab, client, assets

    def answer(self, route: Route) -> None:
        from playwright.sync_api import Error

        traffic = self.traffic
        traffic.open += 1
        try:
            with suppress(Error):  # the tab has closed or moved on meanwhile
                self._answer(route)
        finally:
            traffic.open -= 1

    def _answer(self, route: Route) -> None:
        request, kind = route.request, route.request.resource_type
        if kind == "image":
            route.fulfill(body=_BLANK_PICTURE, content_type="image/gif")
        elif kind == "document" and self._is_the_tabs_own(route):
            self._navigate(route)
        elif kind == "document":
            route.fulfill(status=204)  # frames and pop-ups are not read, so they stay empty
        elif kind in (*_ASSETS, *_DATA) and request.method in ("GET", "HEAD", "POST"):
            self._load(route, is_asset=kind in _ASSETS)
        else:
            route.abort()

    def _is_the_tabs_own(self, route: Route) -> bool:
        from playwright.sync_api import Error

        try:
            return route.request.frame == self._tab.main_frame
        except Error:  # a pop-up asks before it has a frame
            return False

    def _navigate(self, route: Route) -> None:
        self.traffic.navigated = True
        response, self.arrived = self.arrived, None
        try:
            was_asked = response is None
            response = response or self._send(route)
            # Before any script of it runs: one that passes a site's challenge would work around it.
            page = self._client.checked_page(response)
        except FetchError as error:
            self.traffic.fatal = error
            route.fulfill(status=204)
            return
        if was_asked and response.history:
            # The browser would follow a redirect past this relay, and find no network.
            self.arrived, target = response, json.dumps(str(response.url)).replace("<", r"\u003c")
            self.traffic.count += 1
            route.fulfill(body=f"<script>location.replace({target})</script>", content_type="text/html")
            return
        charset = f"; charset={page.document.charset}" if page.document.charset else ""
        self._fulfil(route, response, {"content-type": f"text/html{charset}"})

    def _load(self, route: Route, is_asset: bool) -> None:
        traffic, address = self.traffic, route.request.url
        fault = response = None
        try:
            response = (is_asset and self._assets.get(address)) or self._send(route)
            if response.is_error and response.status_code not in (404, 410):  # which may only end a list
                fault = self._client.error_of(response)
        except FetchError as error:
            fault = error
        traffic.faults += [fault] if fault else []
        if not is_asset and self._client.is_at_source(address):
            traffic.data.append(fault)
        if response is None:
            route.abort()
            return
        kept = sum(len(each.content) for each in self._assets.values())
        if is_asset and response.is_success and kept < _MOST_KEPT_BYTES:
            self._assets[address] = response
        self._fulfil(route, response, {})

    def _send(self, route: Route) -> httpx.Response:
        request, traffic = route.request, self.traffic
        traffic.count += 1
        if cause := self._beyond_limits():
            raise FetchError(self._client.redacted(request.url), cause)
        self.cookies.take_from_browser()
        headers = {name: value for name, value in request.headers.items() if not name.startswith(_NOT_SENT)}
        body, content_type = request.post_data_buffer or b"", headers.pop("content-type", "")
        started = time.monotonic()
        try:
            return self._client.send(Request(request.url, request.method, body, content_type), headers)
        finally:
            traffic.seconds += time.monotonic() - started

    def _beyond_limits(self) -> str | None:
        settings = self._client.settings
        limit = settings.render_timeout_seconds + settings.fetch_timeout_seconds
        if self._client.busy_seconds - self.traffic.busy_before > limit:
            return f"its page has loaded for {limit:g} s; the setting render_timeout_seconds raises the limit"
        if self.traffic.count > _MOST_REQUESTS:
            return f"is beyond the {_MOST_REQUESTS} requests that a page may make at a time"
        return None

    def _fulfil(self, route: Route, response: httpx.Response, changes: dict[str, str]) -> None:
        self.cookies.give_to_browser()
        headers = {name: value for name, value in response.headers.items() if name not in _NOT_RETURNED}
        # Without this header playwright adds one that lets any site's script read the answer.
        headers.setdefault("access-control-allow-origin", str(Origin.of(response.url)))
        route.fulfill(status=response.status_code, headers=headers | changes, body=response.content)
