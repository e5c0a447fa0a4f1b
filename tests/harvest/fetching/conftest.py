import threading
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest

from deepweave.harvest.fetching import Fetcher
from deepweave.settings import load_settings


class Seen(NamedTuple):
    method: str
    path: str
    headers: dict
    body: bytes


class Handler(BaseHTTPRequestHandler):
    """A route is a body, (status, headers, body), a list of those to give in turn, or a function of this."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.seen.append(Seen(self.command, self.path, headers, body))
        route = self.server.routes.get(self.path.partition("?")[0].partition(";")[0], (404, {}, "Not found"))
        if isinstance(route, list):
            route = route.pop(0) if len(route) > 1 else route[0]
        with suppress(OSError):
            if route := route(self) if callable(route) else route:
                self.answer(*route if isinstance(route, tuple) else (200, {}, route))

    do_POST = do_GET

    def answer(self, status, headers, body):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html", "Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self, routes):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes, self.seen, self.connections = routes, [], 0
        self.address = f"http://127.0.0.1:{self.server_port}"

    def verify_request(self, *_):
        self.connections += 1
        return True

    @property
    def paths(self):
        return [seen.path for seen in self.seen if seen.path != "/robots.txt"]


@pytest.fixture
def serve():
    with ExitStack() as running:

        def start(routes=None):
            server = running.enter_context(Server(routes or {}))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            running.callback(server.shutdown)
            return server

        yield start


@pytest.fixture
def fetcher(monkeypatch):
    for variable in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(variable, raising=False)
        monkeypatch.delenv(variable.upper(), raising=False)
    with ExitStack() as running:
        yield lambda warc=None, **settings: running.enter_context(
            Fetcher(load_settings(**{"fetch_delay_seconds": 0} | settings), warc)
        )


@pytest.fixture
def visit(serve, fetcher):
    """A server with these routes, and a session whose source it is."""

    def start(routes, headers=None, **settings):
        server = serve(routes)
        return server, fetcher(**settings).session(server.address, headers)

    return start


@pytest.fixture
def pauses(monkeypatch):
    """The pauses that were asked for, to the nearest second. Only a clock of their own lets them pass."""
    asked, now = [], [0.0]

    class Clock:
        monotonic = staticmethod(lambda: now[0])

    class Stopped(threading.Event):
        def wait(self, seconds):
            asked.extend([round(seconds)] if seconds else [])
            now[0] += seconds
            return False

    monkeypatch.setattr("deepweave.harvest.fetching.hosts.time", Clock)
    monkeypatch.setattr("deepweave.harvest.fetching.hosts.Event", Stopped)
    return asked
