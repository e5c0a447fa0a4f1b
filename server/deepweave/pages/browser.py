"""Finds and runs a Chromium that has no network of its own."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from deepweave.errors import DeepweaveError
from deepweave.settings import Settings, default_settings

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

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
                "rendering needs playwright: run `pip install 'deepweave[render]'`"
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
