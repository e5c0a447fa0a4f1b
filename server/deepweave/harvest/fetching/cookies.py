"""Keeps a browser's cookies and a session's in step, for the scripts that read or set them."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

import httpx

if TYPE_CHECKING:
    from playwright.sync_api import BrowserContext


class SharedCookies:
    """The session's jar decides what is sent. The browser sees only the cookies that scripts may see."""

    def __init__(self, context: BrowserContext, cookies: httpx.Cookies) -> None:
        self._context, self._cookies = context, cookies
        self._shared: dict[tuple[str, str, str], str] = {}

    def give_to_browser(self) -> None:
        from playwright.sync_api import Error

        for cookie in list(self._cookies.jar):
            # Python's jar files a host without a dot, such as localhost, under "localhost.local".
            short = cookie.domain.removesuffix(".local")
            domain, name, value = cookie.domain if "." in short else short, cookie.name, cookie.value or ""
            is_hidden = any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly", "Httponly")))
            if not is_hidden and self._is_new(name, domain, cookie.path, value):
                with suppress(Error):  # a cookie that no browser would keep
                    self._context.add_cookies(
                        [
                            {
                                "name": name,
                                "value": value,
                                "domain": domain,
                                "path": cookie.path,
                                "secure": cookie.secure,
                            }
                        ]
                    )

    def take_from_browser(self) -> None:
        for cookie in self._context.cookies():
            name, domain, path, value = cookie["name"], cookie["domain"], cookie["path"], cookie["value"]
            if self._is_new(name, domain, path, value):
                line = f"{name}={value}; Path={path}" + "; Secure" * cookie["secure"]
                line += f"; Domain={domain}" * domain.startswith(".")
                request = httpx.Request("GET", f"https://{domain.lstrip('.')}/")
                self._cookies.extract_cookies(
                    httpx.Response(200, headers=[(b"set-cookie", line.encode())], request=request)
                )

    def _is_new(self, name: str, domain: str, path: str, value: str) -> bool:
        is_new = self._shared.get((name, domain, path)) != value
        self._shared[name, domain, path] = value
        return is_new
