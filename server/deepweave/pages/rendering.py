"""Saved pages in a browser that has no network, no scripts and no access to files."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from deepweave.errors import PageError
from deepweave.pages.browser import Chromium
from deepweave.pages.document import Document
from deepweave.pages.layout import MEASURE, MEASURE_ARGUMENT, STYLE_PROPERTIES, apply_layout
from deepweave.pages.page import Page, parse_page
from deepweave.pages.saved import archive_address, saved_resource

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Route

# The page's folder appears here. A page at a file: address could read any file.
_FOLDER = "https://saved-page.invalid/"
_PAGE = f"{_FOLDER}page"
_PART_REFERENCE = re.compile(r"""(\b(?:href|src)=["']?)(?=cid:)""", re.IGNORECASE)
_PAGES_A_TAB = 50  # playwright keeps every request of a tab
_SERVED = {"stylesheet": "text/css", "image": "image/png", "font": "application/octet-stream"}


class Renderer(Chromium):
    """One browser for many saved pages."""

    runs_scripts = False
    _tab: _Tab | None = None

    def render(self, document: Document, *, styles: bool = False) -> Page:
        """The page that `parse_page` gives, with boxes, and hidden and struck as a browser shows them.

        With `styles`, each node also has its computed style; a text has its element's.
        """
        page = parse_page(document, self._settings)
        properties = STYLE_PROPERTIES if styles else ()
        apply_layout(page.nodes, self._thread.submit(self._layout, document, properties).result())
        return page

    def _layout(self, document: Document, properties: tuple[str, ...]) -> str:
        browser = self._connected_browser()
        from playwright.sync_api import Error, TimeoutError

        try:
            if not self._tab or not self._tab.is_usable:
                self._tab = _Tab(browser, self._settings.render_timeout_seconds)
            return self._tab.measure(_SavedSite(document, self._settings.max_page_bytes), properties)
        except TimeoutError:
            cause = f"took over {self._settings.render_timeout_seconds:g} s to render"
            raise PageError(
                document.name, f"{cause}; the setting render_timeout_seconds raises the limit"
            ) from None
        except Error as error:
            raise PageError(document.name, f"cannot be rendered: {error.message.splitlines()[0]}") from None


class _Tab:
    """Shows page after page, since opening a tab costs several times as much as laying a page out."""

    def __init__(self, browser: Browser, timeout_seconds: float) -> None:
        self._context = browser.new_context(
            java_script_enabled=False,
            offline=True,
            bypass_csp=True,  # the page's own policy would refuse the saved copies of its style sheets
            accept_downloads=False,
            reduced_motion="reduce",
            viewport={"width": 1366, "height": 900},
        )
        self._context.set_default_timeout(1000 * timeout_seconds)
        # Routing also turns the cache off, so no page gets another's style sheet.
        self._context.route("**/*", lambda route: self._site.answer(route))
        self._tab = self._context.new_page()
        self._pages = 0

    @property
    def is_usable(self) -> bool:
        return not self._tab.is_closed()

    def measure(self, site: _SavedSite, properties: tuple[str, ...]) -> str:
        from playwright.sync_api import Error

        self._site, may_go_on = site, False
        self._pages += 1
        try:
            self._tab.goto(site.address)
            argument = MEASURE_ARGUMENT | {"properties": list(properties)}
            # Unlike evaluate, this gives up on a page that keeps the browser busy.
            layout = str(self._tab.wait_for_function(MEASURE, arg=argument).json_value())
            with suppress(Error):
                self._tab.goto("about:blank")  # or a late refresh would be given the next page
                may_go_on = self._pages < _PAGES_A_TAB
            return layout
        finally:
            if not may_go_on:
                self._context.close()


class _SavedSite:
    """Answers the browser's requests from what was saved with one page."""

    def __init__(self, document: Document, size_limit: int) -> None:
        self._document = document
        self._size_limit = size_limit
        self._page_served = False
        # An archive's parts are known by their addresses, which are relative to the page's own.
        self.address = archive_address(document) or _PAGE

    def answer(self, route: Route) -> None:
        from playwright.sync_api import Error

        with suppress(Error):  # the tab has closed meanwhile
            self._answer(route)

    def _answer(self, route: Route) -> None:
        kind, address = route.request.resource_type, route.request.url
        if kind == "document" and not self._page_served:
            self._page_served = True
            html = _PART_REFERENCE.sub(rf"\1{_FOLDER}", self._document.html)
            route.fulfill(body=html.encode("utf-8", "replace"), content_type="text/html; charset=utf-8")
        elif kind in _SERVED and (
            body := saved_resource(self._document, address.removeprefix(_FOLDER), self._size_limit)
        ):
            # The browser tells bitmaps apart by their bytes, but not SVG.
            media_type = "image/svg+xml" if kind == "image" and b"<svg" in body[:1024] else _SERVED[kind]
            route.fulfill(body=body, content_type=media_type, headers={"Access-Control-Allow-Origin": "*"})
        else:
            route.fulfill(status=204)  # unlike a failure, this leaves a page that redirects where it is
