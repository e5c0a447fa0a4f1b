"""What a source's requests say about themselves: the User-Agent, and the source's headers and cookies."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from importlib.metadata import version

import httpx

from deepweave.errors import SettingsError
from deepweave.forms import Request
from deepweave.harvest.fetching.guard import Guard, Origin
from deepweave.harvest.fetching.secrets import Secrets
from deepweave.pages import Page
from deepweave.pages.addresses import web_address
from deepweave.settings import Settings

_HEADER = re.compile(r"[\w!#$%&'*+.^`|~-]+: [^\x00-\x08\x0a-\x1f\x7f]*", re.ASCII)
_ACCEPT = "text/html,application/xhtml+xml,*/*;q=0.8"


def user_agent(settings: Settings) -> str:
    return settings.user_agent or f"deepweave/{version('deepweave')} (automated search client)"


class Identity:
    def __init__(
        self, source: httpx.URL, headers: Mapping[str, str], guard: Guard, settings: Settings
    ) -> None:
        self.secrets, self.cookies = Secrets(), httpx.Cookies()
        self.user_agent = user_agent(settings)
        self._guard = guard
        self._own = httpx.Headers(encoding="utf-8")
        for name, value in source.params.multi_items():
            self.secrets.add_parameter(name, value)
        if source.userinfo:
            self._own["authorization"] = f"Basic {self.keep_secret(source.username, source.password)}"
        for name, value in headers.items():
            if not _HEADER.fullmatch(f"{name}: {value.strip()}"):
                raise SettingsError(f"{source.host}: a header has a line break, or a name that HTTP forbids")
            self._own[name] = value.strip()
            self.secrets.add_header(name, value.strip())
        self._given_cookies = _cookies_in(self._own.pop("cookie", ""))
        self.secrets.learn_cookies(self._given_cookies.items())
        self.secrets.add(*(value for value in self._given_cookies.values() if len(value) >= 12))
        # A site's rules for deepweave hold under any other name too.
        self.robot_name = f"{self._own.get('user-agent', settings.user_agent)} deepweave"

    def keep_secret(self, user: str, password: str) -> str:
        """Returns them as Basic authentication spells them."""
        token = b64encode(f"{user}:{password}".encode()).decode()
        self.secrets.add(token, password or user)
        return token

    def request(self, asked: Request, url: httpx.URL, script_headers: Mapping[str, str]) -> httpx.Request:
        origin = Origin.of(url)
        headers = {"accept": _ACCEPT, **dict(_context(asked, origin)), **script_headers}
        headers |= {"user-agent": self.user_agent, "accept-encoding": "gzip"}
        jar = self.cookies if self._guard.takes_cookies(origin) else None
        request = httpx.Request(
            asked.method, url, headers=httpx.Headers(headers, "utf-8"), content=asked.body, cookies=jar
        )
        if self._guard.is_source(origin):
            request.headers.update(self._own)
            if self._given_cookies:
                cookies = self._given_cookies | _cookies_in(request.headers.get("cookie", ""))
                request.headers["cookie"] = "; ".join(map("=".join, cookies.items()))
        return request

    def note(self, response: httpx.Response) -> None:
        if self._guard.takes_cookies(Origin.of(response.url)):
            self.cookies.extract_cookies(response)
        self._learn_cookies()

    def note_page(self, page: Page) -> None:
        self.secrets.learn_page(page)
        self._learn_cookies()  # its scripts may have set some

    def _learn_cookies(self) -> None:
        self.secrets.learn_cookies((cookie.name, cookie.value or "") for cookie in self.cookies.jar)


def _context(request: Request, target: Origin) -> Iterator[tuple[str, str]]:
    """As a browser does, it tells another site only the origin of the page that the request comes from."""
    if request.content_type:
        yield "content-type", request.content_type
    if referrer := web_address(request.referrer):
        page = httpx.URL(referrer.partition("#")[0])
        origin = Origin.of(page)
        yield "referer", str(page) if origin == target else f"{origin}/"
        if request.method == "POST":
            yield "origin", str(origin)


def _cookies_in(header: str) -> dict[str, str]:
    return {
        name.strip(): value for name, _, value in (each.partition("=") for each in header.split(";")) if name
    }
