"""Saved pages in a browser that has no network, no scripts and no access to files."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from deepweave.errors import DeepweaveError, PageError
from deepweave.pages.document import Document
from deepweave.pages.layout import MEASURE, MEASURE_ARGUMENT, STYLE_PROPERTIES, apply_layout
from deepweave.pages.page import Page, parse_page
from deepweave.pages.saved import archive_address, saved_resource
from deepweave.settings import Settings, default_settings

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright, Route

Result = TypeVar("Result")

_BROWSERS = (
    "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge",
    "msedge", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)  # fmt: skip
# Refusing requests is not enough: preconnects and prefetches go round it. Without names, nothing does.
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",  # which needs no name
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",  # the same, to the headless shell
)
# The page's folder appears here. A page at a file: address could read any file.
_FOLDER = "https://saved-page.invalid/"
_PAGE = f"{_FOLDER}page"
_PART_REFERENCE = re.compile(r"""(\b(?:href|src)=["']?)(?=cid:)""", re.IGNORECASE)
_PAGES_A_TAB = 50  # playwright keeps every request of a tab
_SERVED = {"stylesheet": "text/css", "image": "image/png", "font": "application/octet-stream"}


class Chromium:
    """A browser with no network of its own, on a thread of its own. Use it as a context manager."""

    runs_scripts = True

    def __init__(self, settings: Settings | None = None) -> None:
        from concurrent.futures import ThreadPoolExecutor  # slow to import

        self._settings = settings or default_settings()
        # Playwright takes over its thread's event loop, and the caller may have one: a notebook does.
        self._thread = ThreadPoolExecutor(1, "renderer")
        self._running = ExitStack()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None

    def __enter__(self) -> Self:
        try:
            self._thread.submit(self._connected_browser).result()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(RuntimeError):  # Python is exiting, which ends playwright too
            self._thread.submit(self._running.close)  # stopping playwright closes its browser
            self._thread.shutdown()

    def run(self, task: Callable[[Browser], Result]) -> Result:
        return self._thread.submit(lambda: task(self._connected_browser())).result()

    def _connected_browser(self) -> Browser:
        """Started again if a page has crashed it."""
        if self._browser is None or not self._browser.is_connected():
            self._browser = self._launch()
        return self._browser

    def _launch(self) -> Browser:
        try:
            from playwright.sync_api import Error, sync_playwright
        except ImportError:
            raise DeepweaveError(
                "rendering needs playwright: run `pip install playwright`, "
                "or `pip install '.[render]'` in deepweave's checkout"
            ) from None
        program = find_browser(self._settings.browser)
        failure, choices = "", self._sandbox_choices()
        for sandbox in choices:
            try:
                self._playwright = self._playwright or self._running.enter_context(sync_playwright())
                return self._playwright.chromium.launch(
                    executable_path=program,
                    args=_NO_NETWORK,
                    chromium_sandbox=sandbox,
                    handle_sigint=False,  # on Ctrl-C it must stay until it is told to stop
                )
            except Error as error:
                failure = error.message.splitlines()[0]
        if all(choices):
            failure += (
                "; if its sandbox cannot start here, browser_sandbox = false runs sites' scripts without it"
            )
        raise DeepweaveError(f"cannot start {program} (the setting browser names another): {failure}")

    def _sandbox_choices(self) -> tuple[bool, ...]:
        """It cannot start as root, or in most containers. Only pages without scripts fall back to none."""
        if not self._settings.browser_sandbox or (sys.platform != "win32" and os.geteuid() == 0):
            return (False,)
        return (True,) if self.runs_scripts else (True, False)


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


def find_browser(chosen: str) -> str:
    names = [os.path.expanduser(chosen)] if chosen else _BROWSERS  # noqa: PTH111
    if program := next(filter(None, map(shutil.which, names)), None):
        return str(Path(program).absolute())
    if chosen:
        raise DeepweaveError(f"the setting browser names {chosen}, which is not a program")
    raise DeepweaveError(
        "rendering needs Chromium, Chrome or Edge, and none is on PATH: install one "
        "(apt install chromium), or give its path in the setting browser"
    )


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
