"""A source's requests, sent as a good guest sends them: robots.txt, pace, retries and redirects."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

import httpx

from deepweave.errors import BlockedError, FetchError, PageError
from deepweave.forms import Request
from deepweave.harvest.fetching.guard import Guard, Origin
from deepweave.harvest.fetching.hosts import HeldError, Hosts, retry_after
from deepweave.harvest.fetching.identity import Identity
from deepweave.harvest.fetching.secrets import without_secrets
from deepweave.harvest.fetching.walls import Wall, wall_in, wall_of_status
from deepweave.harvest.fetching.wire import FAULTS, STOPPED, Wire, cause_of, may_pass, proxy_for
from deepweave.pages import Page, parse_page
from deepweave.pages.addresses import web_address
from deepweave.pages.responses import is_html, served_document
from deepweave.settings import Settings

_MOST_REDIRECTS = 10
_PASSING = (408, 429, 500, 502, 503, 504)
_WAIT_LONGER = "the setting max_wait_seconds raises the limit"


class Client:
    def __init__(self, address: str, headers: Mapping[str, str], hosts: Hosts, settings: Settings) -> None:
        self.settings, self._hosts = settings, hosts
        self.guard = Guard(Origin.of(_url(address, without_secrets(address.rpartition("@")[2]))))
        self.identity = Identity(httpx.URL(address.strip()), headers, self.guard, settings)
        through = proxy_for(self.guard.own, settings.fetch_proxy)
        if through and through.auth:
            self.identity.keep_secret(*through.auth)
        self._wire = Wire(self.guard, through, settings, hosts.stopped)

    def close(self) -> None:
        self._wire.close()

    def redacted(self, text: object) -> str:
        """An address or a message as it may be shown."""
        return self.identity.secrets.removed_from(str(text))

    def is_at_source(self, address: str) -> bool:
        with suppress(FetchError):
            return self.guard.is_source(Origin.of(_url(address, "")))
        return False

    @property
    def busy_seconds(self) -> float:
        """The time that all its requests have taken, without the pauses between them."""
        return self._wire.busy_seconds

    def stop(self) -> None:
        self._hosts.stopped.set()

    def check_running(self, name: str) -> None:
        if self._hosts.stopped.is_set():
            raise FetchError(name, STOPPED)

    def send(self, request: Request, script_headers: Mapping[str, str] | None = None) -> httpx.Response:
        """The answer at the end of the redirects, whatever its status."""
        url = _url(request.address, self.redacted(request.address))
        # A page's adverts and trackers are not worth waiting for.
        is_aside = script_headers is not None and not self.is_at_source(request.address)
        retries = 0 if is_aside else self.settings.fetch_retries
        return self._follow(request, url, script_headers or {}, retries, obey_robots=True)

    def page_of(self, response: httpx.Response) -> Page:
        address, content_type = str(response.url), response.headers.get("content-type", "")
        try:
            document = served_document(
                response.content,
                content_type,
                self.redacted(address),
                address,
                datetime.now(UTC),
                self.settings,
            )
            return parse_page(document, self.settings)
        except PageError as error:
            raise FetchError(error.name, error.cause, response.status_code) from None

    def checked_page(self, response: httpx.Response) -> Page:
        """Raises if the answer is a wall, an error or no page."""
        name, status = self.redacted(response.url), response.status_code
        media_type = response.headers.get("content-type", "text/html").partition(";")[0]
        if not response.is_success:
            raise self.error_of(response)
        if not is_html(media_type) and media_type != "text/plain":
            raise FetchError(name, f"is not an HTML page: it holds {self.redacted(media_type)} data", status)
        return self.checked(self.page_of(response), status, redirected=bool(response.history))

    def checked(self, page: Page, status: int = 200, redirected: bool = False) -> Page:
        self.identity.note_page(page)
        if wall := wall_in(page, status, redirected):
            raise BlockedError(
                self.redacted(page.document.address), self.redacted(wall.cause), status, wall.kind
            )
        return page

    def error_of(self, response: httpx.Response) -> FetchError:
        name, status = self.redacted(response.url), response.status_code
        if wall := self._wall_of(response):
            return BlockedError(name, self.redacted(wall.cause), status, wall.kind)
        return FetchError(name, f"answers with status {status} {response.reason_phrase}".strip(), status)

    def _wall_of(self, response: httpx.Response) -> Wall | None:
        try:
            page = self.page_of(response)
        except FetchError:
            return wall_of_status(response.status_code)
        return wall_in(page, response.status_code, bool(response.history))

    def _follow(
        self, request: Request, url: httpx.URL, headers: Mapping[str, str], retries: int, obey_robots: bool
    ) -> httpx.Response:
        history: list[httpx.Response] = []
        while len(history) <= _MOST_REDIRECTS:
            delay = self._delay_for(url, retries) if obey_robots else self.settings.fetch_delay_seconds
            response = self._retrying(
                partial(self.identity.request, request, url, headers), url, delay, retries
            )
            if not response.has_redirect_location:
                response.history = history
                return response
            history.append(httpx.Response(response.status_code, request=response.request))
            location = response.headers["location"]
            before, url = url, _url(location, self.redacted(location), str(url))
            if Origin.of(url) != Origin.of(before):
                headers = {}
            if response.status_code not in (307, 308):
                request = replace(request, method="GET", body=b"", content_type="")
        raise FetchError(self.redacted(history[0].url), f"redirects more than {_MOST_REDIRECTS} times")

    def _delay_for(self, url: httpx.URL, retries: int) -> float:
        """Raises unless robots.txt allows the address."""
        name, agent = self.redacted(url), self.identity.robot_name
        try:
            rules = self._hosts.robots(Origin.of(url), partial(self._robots_file, retries=retries))
        except BlockedError:
            raise
        except FetchError as error:  # what keeps robots.txt away would keep the page away too
            raise FetchError(name, error.cause) from None
        if not rules.can_fetch(str(url), agent):
            raise BlockedError(name, "is forbidden by the site's robots.txt", kind="robots")
        rate = rules.request_rate(agent)
        asked = max(rules.crawl_delay(agent) or 0, rate.seconds / rate.requests if rate else 0)
        if asked > self.settings.max_wait_seconds:
            cause = f"the site's robots.txt asks for {asked:g} s between requests; {_WAIT_LONGER}"
            raise BlockedError(name, cause, kind="robots")
        return max(asked, self.settings.fetch_delay_seconds)

    def _robots_file(self, origin: Origin, retries: int) -> bytes:
        """RFC 9309, 2.3.1: a file that is not there allows everything, and one that fails allows nothing."""
        address = f"{origin}/robots.txt"
        response = self._follow(Request(address), httpx.URL(address), {}, retries, obey_robots=False)
        if (status := response.status_code) == 429 or status >= 500:
            wall = self._wall_of(response)
            cause = f"answers with status {status}, so nothing on the site may be fetched"
            raise (
                BlockedError(address, cause, status, wall.kind)
                if wall
                else FetchError(address, f"its robots.txt {cause}")
            )
        return response.content if response.is_success else b""

    def _retrying(
        self, build: Callable[[], httpx.Request], url: httpx.URL, delay: float, retries: int
    ) -> httpx.Response:
        name, pace, longest = (
            self.redacted(url),
            self._hosts.pace(Origin.of(url)),
            self.settings.max_wait_seconds,
        )
        for attempt in range(retries + 1):
            backoff = min(max(delay, 0.1) * 2 ** (attempt - 1), longest) if attempt else 0
            try:
                with pace.turn(max(delay, backoff), longest):
                    response = self._wire.send(build(), name)
                    if response.status_code in _PASSING:
                        pace.hold(retry_after(response.headers) or 0)
            except HeldError as held:
                cause = f"the site asks for a pause of {held.seconds:.0f} s; {_WAIT_LONGER}"
                raise BlockedError(name, cause, kind="rate-limited") from None
            except FAULTS as fault:
                if attempt < retries and may_pass(fault):
                    continue
                raise FetchError(name, self.redacted(cause_of(fault, self.settings))) from None
            self.identity.note(response)
            if response.status_code not in _PASSING:
                break
            if (wall := self._wall_of(response)) and wall.kind != "rate-limited":
                break
        return response


def _url(address: str, name: str, base: str | None = None) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        if web := web_address(address, base):
            return httpx.URL(web.partition("#")[0])
    raise FetchError(name, "is not an http or https address")
