"""A browser window, used in the browser's thread: running scripts, and waiting for its page to settle."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import httpx

from deepweave.errors import FetchError
from deepweave.harvest.fetching import scripts
from deepweave.harvest.fetching.client import Client
from deepweave.harvest.fetching.relay import Relay, Traffic

if TYPE_CHECKING:
    from playwright.sync_api import Browser

_TICK_MS = 50
_QUIET_TICKS = 6  # without a request, a timer or a change, after which the page has settled
_MOST_TICKS = 100  # for a page that never does, such as one with a clock


class Window:
    def __init__(self, browser: Browser, client: Client, assets: dict[str, httpx.Response]) -> None:
        self._client = client
        context = browser.new_context(
            user_agent=self._client.identity.user_agent,
            service_workers="block",
            accept_downloads=False,
            bypass_csp=True,  # the page's own policy would refuse the scripts that read it
            reduced_motion="reduce",
            viewport={"width": 1366, "height": 900},
        )
        context.set_default_timeout(1000 * self._client.settings.render_timeout_seconds)
        context.add_init_script(scripts.PREPARE)
        self._tab = context.new_page()
        self._relay = Relay(self._tab, self._client, assets)
        context.route("**/*", lambda route: self._relay.answer(route))

    @property
    def traffic(self) -> Traffic:
        return self._relay.traffic

    def go(self, response: httpx.Response, fragment: str) -> None:
        """To a page that has arrived already."""
        self._relay.arrived = response
        self._tab.goto(f"{response.url}#{fragment}".removesuffix("#"), wait_until="commit")

    def close(self) -> None:
        from playwright.sync_api import Error

        with suppress(Error):  # the browser has crashed
            self._tab.context.close()

    def settled(self, start: Callable[[], object], name: str) -> str:
        """A snapshot of the page, once what `start` sets off has ended."""
        from playwright.sync_api import Error, TimeoutError

        traffic = self._relay.traffic = Traffic(self._client.busy_seconds)
        try:
            start()
            quiet, last = 0, None
            for _ in range(_MOST_TICKS):
                self._tab.wait_for_timeout(_TICK_MS)
                self._client.check_running(name)
                is_busy, *looks = json.loads(self.run(scripts.STATE))
                quiet = 0 if is_busy or traffic.open or last != (looks, traffic.count) else quiet + 1
                last = looks, traffic.count
                if quiet == _QUIET_TICKS or traffic.fatal:
                    break
            self._relay.cookies.take_from_browser()
            snapshot = self.run(scripts.SNAPSHOT, self._client.settings.max_page_bytes)
        except TimeoutError:
            limit = self._client.settings.render_timeout_seconds
            cause = f"took over {limit:g} s to render; the setting render_timeout_seconds raises the limit"
        except Error as error:
            cause = f"cannot be rendered: {self._client.redacted(error.message.splitlines()[0])}"
        else:
            if not traffic.fatal:
                return snapshot
        raise traffic.fatal or FetchError(name, cause)

    def run(self, script: str, argument: object = None) -> str:
        """Unlike evaluate, this gives up on a page that keeps the browser busy; not on one kept waiting."""
        from playwright.sync_api import TimeoutError

        while True:
            traffic, started = self._relay.traffic, time.monotonic()
            waited = traffic.seconds
            try:
                return str(self._tab.wait_for_function(script, arg=argument).json_value())
            except TimeoutError:
                own = time.monotonic() - started - (traffic.seconds - waited)
                if own > 0.9 * self._client.settings.render_timeout_seconds:
                    raise
