"""The login to a server."""

from __future__ import annotations

import re
from collections.abc import Generator

import httpx

from deepweave.errors import StoreError

_LOOPBACK = re.compile(r"localhost|127(?:\.\d{1,3}){3}|::1")


def _is_confidential(url: httpx.URL) -> bool:
    return url.scheme == "https" or bool(_LOOPBACK.fullmatch(url.host))


class Login(httpx.Auth):
    """Digest or Basic, whichever the server asks for. Until it asks, it is sent nothing."""

    def __init__(self, user: str, password: str, may_be_plain: bool) -> None:
        self._user, self._password, self._may_be_plain = user, password, may_be_plain
        self._scheme = httpx.Auth()

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        if type(self._scheme) is httpx.Auth:
            response = yield request
            if response.status_code != 401:
                return
            asked = response.headers.get_list("WWW-Authenticate")
            is_digest = any(each.lower().startswith("digest ") for each in asked)
            if not (is_digest or self._may_be_plain or _is_confidential(request.url)):
                raise StoreError(
                    f"{request.url.host} asks for a Basic login, which anyone on the way can read over http; "
                    "use https, or allow it with the setting store_plain_login"
                )
            self._scheme = (httpx.DigestAuth if is_digest else httpx.BasicAuth)(self._user, self._password)
        yield from self._scheme.auth_flow(request)

    def hidden(self, text: str) -> str:
        """Some error pages quote the request."""
        text = re.sub(r"\bBasic [\w+/=]{8,}", "Basic ***", text)
        return text.replace(self._password, "***") if self._password else text
