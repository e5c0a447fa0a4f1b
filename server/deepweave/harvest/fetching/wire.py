"""One request and its answer, over a connection that the guard allows, within the limits of time and size."""

from __future__ import annotations

import socket
import ssl
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from threading import Event
from typing import Any
from urllib.request import getproxies, proxy_bypass

import httpcore
import httpx

from deepweave.errors import PageError, SettingsError
from deepweave.harvest.fetching.guard import Guard, Origin, RefusalError, is_public, resolve
from deepweave.pages.reading import check_size
from deepweave.pages.responses import unpacked
from deepweave.settings import Settings

_PASSING = (httpcore.NetworkError, httpcore.RemoteProtocolError, httpcore.TimeoutException)
FAULTS = (*_PASSING, httpcore.ProtocolError, httpcore.ProxyError, OSError, RefusalError, PageError)
STOPPED = "was not fetched: the harvest was stopped"
_SLICE = 0.25  # seconds; a read that waits notices a stop this soon


def proxy_for(own: Origin, chosen: str) -> httpx.Proxy | None:
    """The proxy that was chosen, else the environment's, which a source on this network does without."""
    if not chosen and not proxy_bypass(f"{own.host}:{own.port}"):
        chosen = getproxies().get(own.scheme) or getproxies().get("all", "")
        with suppress(OSError, UnicodeError):
            if chosen and not any(map(is_public, resolve(own.host, own.port))):
                return None
    if not chosen:
        return None
    with suppress(ValueError, httpx.InvalidURL):
        proxy = httpx.Proxy(chosen if "://" in chosen else f"http://{chosen}")
        if proxy.url.scheme in ("http", "https") and proxy.url.host:
            return proxy
    raise SettingsError("a proxy must be an http or https address, such as http://proxy.example:3128")


def may_pass(fault: Exception) -> bool:
    if isinstance(fault, socket.gaierror):
        return fault.errno == socket.EAI_AGAIN
    return isinstance(fault, _PASSING) and "CERTIFICATE_VERIFY_FAILED" not in str(fault)


def cause_of(fault: Exception, settings: Settings) -> str:
    match fault:
        case PageError():
            return fault.cause
        case RefusalError():
            return str(fault)
        case httpcore.TimeoutException():
            limit = settings.fetch_timeout_seconds
            return f"took over {limit:g} s; the setting fetch_timeout_seconds raises the limit"
        case socket.gaierror():
            return f"its host cannot be found: {fault.strerror}"
        case httpcore.ProxyError():
            return f"the proxy refuses it: {fault}"
        case httpcore.LocalProtocolError():  # its text would quote the header
            return "cannot be requested: a header is not valid HTTP"
    return f"cannot be fetched: {fault}"


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class Wire(httpcore.NetworkBackend):
    """httpx's own transport resolves names itself, after any check, and has no limit on the total time."""

    def __init__(self, guard: Guard, proxy: httpx.Proxy | None, settings: Settings, stopped: Event) -> None:
        self._guard, self._proxy, self._settings, self._stopped = guard, proxy, settings, stopped
        self.busy_seconds = 0.0
        self._origin, self._deadline = guard.own, 0.0  # of the request under way
        through = httpcore.Proxy(str(proxy.url), proxy.raw_auth) if proxy else None
        self._pool = httpcore.ConnectionPool(_tls(), through, keepalive_expiry=5, network_backend=self)

    def close(self) -> None:
        self._pool.close()

    def send(self, request: httpx.Request, name: str) -> httpx.Response:
        """The whole answer, unpacked."""
        started = time.monotonic()
        self._origin, self._deadline = Origin.of(request.url), started + self._settings.fetch_timeout_seconds
        try:
            return self._exchange(request, name)
        finally:
            self.busy_seconds += time.monotonic() - started

    def _exchange(self, request: httpx.Request, name: str) -> httpx.Response:
        url, settings = request.url, self._settings
        if self._proxy:
            self._check_for_proxy()
        target = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        body = bytearray()
        sending = self._pool.stream(
            request.method, target, headers=request.headers.raw, content=request.read() or None
        )
        with sending as answer:
            for chunk in answer.iter_stream():
                body += chunk
                check_size(body, name, settings)
        headers = httpx.Headers(answer.headers)
        content = unpacked(bytes(body), headers.pop("content-encoding", ""), name, settings)
        return httpx.Response(answer.status, headers=headers, content=content, request=request)

    def _check_for_proxy(self) -> None:
        """The proxy makes the connection. Of names that only it can resolve, it gets the source's alone."""
        try:
            self._guard.addresses(self._origin, every=True)
        except socket.gaierror:
            if not self._guard.is_source(self._origin):
                raise

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.NetworkStream:
        *first, last = [host] if self._proxy else self._guard.addresses(self._origin)
        for address in first:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return _Stream(httpcore.SyncBackend().connect_tcp(address, port, self.time_left() / 3), self)
        return _Stream(httpcore.SyncBackend().connect_tcp(last, port, self.time_left()), self)

    def time_left(self) -> float:
        if self._stopped.is_set():
            raise RefusalError(STOPPED)
        if (left := self._deadline - time.monotonic()) <= 0:
            raise httpcore.TimeoutException
        return left


class _Stream(httpcore.NetworkStream):
    """A connection on which every step ends at the request's deadline, so that no trickle outlasts it."""

    def __init__(self, inner: httpcore.NetworkStream, wire: Wire) -> None:
        self._inner, self._wire = inner, wire

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        while True:
            with suppress(httpcore.ReadTimeout):
                return self._inner.read(max_bytes, min(self._wire.time_left(), _SLICE))

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._inner.write(buffer, self._wire.time_left())

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        return _Stream(
            self._inner.start_tls(ssl_context, server_hostname, self._wire.time_left()), self._wire
        )

    def close(self) -> None:
        self._inner.close()

    def get_extra_info(self, info: str) -> Any:
        return self._inner.get_extra_info(info)
