"""Each test here runs on the embedded store, the Oxigraph server and Virtuoso, or on the two servers."""

import runpy
import secrets
import shutil
import threading
from contextlib import ExitStack, suppress
from dataclasses import replace
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_plus, urlsplit

import httpx
import pytest

from deepweave import Workspace
from deepweave.settings import default_settings, with_store
from deepweave.store.external.server import Server

SERVERS = runpy.run_path(str(Path(__file__).with_name("servers.py")))
BOOKS = [
    ("Sea Charts for Beginners", "Helen Marsh", "9780306406157"),
    ("The Salt Road", "Tomás Reed", "9781861972712"),
    ("Winter Harbours", "Alice Moreno", "9783161484100"),
    ("A Field Guide to &lt;html&gt;", "Peter Lund", "9780262033848"),
]


@pytest.fixture(scope="package", autouse=True)
def data_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="package")
def oxigraph(tmp_path_factory):
    with SERVERS["oxigraph"](tmp_path_factory.mktemp("oxigraph")) as url:
        yield url


@pytest.fixture(scope="package")
def virtuoso(tmp_path_factory):
    """It gives so few rows at once that even an ontology takes several requests."""
    if not shutil.which("virtuoso-t"):
        pytest.skip("needs Virtuoso: apt-get install virtuoso-opensource-7-bin")
    with SERVERS["virtuoso"](tmp_path_factory.mktemp("virtuoso"), rows=1000) as url:
        yield url


@pytest.fixture(scope="package")
def new_settings(tmp_path_factory):
    """Of a store that is not made yet, at that address or else in a folder."""

    def settings(url=None, **others):
        name = secrets.token_hex(4)
        place = f"{url}#{name}" if url else tmp_path_factory.mktemp("store")
        others = {"base_iri": f"http://localhost:8000/{name}/", "learn": False} | others
        return replace(with_store(default_settings(), place), **others)

    return settings


@pytest.fixture(params=["oxigraph", "virtuoso"])
def url(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["embedded", "oxigraph", "virtuoso"])
def settings(request, new_settings):
    return new_settings(None if request.param == "embedded" else request.getfixturevalue(request.param))


@pytest.fixture(scope="package")
def shop(tmp_path_factory):
    """Writes a page of four books."""
    folder = tmp_path_factory.mktemp("pages")

    def write(host="lantern.example", prices=("21.50", "9.90", "14.00", "30.25")):
        rows = "".join(
            f'<li class="book"><a class="title" href="/book/{number}">{title}</a><p class="author">'
            f'by {author}</p><p>ISBN: {isbn}</p><span class="price">${price}</span>'
            f"<p>Shelf: {'ABCD'[number]}7</p></li>"
            for number, ((title, author, isbn), price) in enumerate(zip(BOOKS, prices, strict=True))
        )
        (path := folder / f"{host}-{prices[0]}.html").write_text(
            f'<html lang="en"><head><meta charset="utf-8"><title>Search results</title><link rel="canonical" '
            f'href="https://{host}/search?q=sea"></head><body><h1>Search results</h1><ul>{rows}</ul>',
            "utf-8",
        )
        return path

    return write


@pytest.fixture
def server(url, new_settings):
    """The server as anyone else uses it."""
    return Server(new_settings(url))


@pytest.fixture
def held(server):
    """The number of triples in each of the server's graphs whose IRI starts so."""

    def counts(start):
        request = f"""SELECT ?g (COUNT(*) AS ?n) {{
            GRAPH ?g {{ ?s ?p ?o }} FILTER STRSTARTS(STR(?g), "{start}") }} GROUP BY ?g"""
        accept = {"Accept": "application/sparql-results+json"}
        answer = httpx.post(
            server.name.partition("#")[0].removesuffix("-auth"), data={"query": request}, headers=accept
        )
        rows = answer.json()["results"]["bindings"]
        return {row["g"]["value"].removeprefix(start): int(row["n"]["value"]) for row in rows}

    return counts


@pytest.fixture
def open_workspace():
    with ExitStack() as stack:
        yield lambda settings, **others: stack.enter_context(Workspace(settings=replace(settings, **others)))


class Exchange(NamedTuple):
    """A request on its way through the proxy. `forward` gives the server's status, headers and body."""

    text: str
    headers: dict
    forward: object

    @property
    def is_write(self):
        return not self.text.startswith("default-graph-uri=")


class Proxy(ThreadingHTTPServer):
    """`fault` answers each `Exchange`. None drops the connection."""

    def __init__(self, url):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream = urlsplit(url).port
        self.url = url.replace(f":{self.upstream}/", f":{self.server_port}/")
        self.mend()

    def mend(self):
        self.fault = lambda exchange: exchange.forward()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        content = self.rfile.read(int(self.headers["Content-Length"]))

        sent = dict(self.headers) | {"Accept-Encoding": "identity"}

        def forward(content=content):
            connection = HTTPConnection("127.0.0.1", self.server.upstream)
            connection.request("POST", self.path, content, sent | {"Content-Length": len(content)})
            response = connection.getresponse()
            body = response.read()
            connection.close()
            framing = ("content-length", "transfer-encoding", "connection")
            return response.status, {k: v for k, v in response.getheaders() if k.lower() not in framing}, body

        if reply := self.server.fault(Exchange(unquote_plus(content.decode()), sent, forward)):
            status, headers, body = reply
            with suppress(ConnectionError):
                self.send_response_only(status)
                for header in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body)


@pytest.fixture
def proxy(url):
    with Proxy(url) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
