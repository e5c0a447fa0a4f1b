import signal
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import urljoin

import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import Unauthorized

from deepweave import SettingsError, Workspace
from deepweave.settings import default_settings
from deepweave.web import Server

SHOP = Path(__file__).parents[1] / "workspace" / "shop.html"
TITLE = "A Café by the Northern Sea"
PATTERN = "{ ?r books:title ?title ; books:price 8.99 }"

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # the clients' own


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    """The server starts on no store at all, and the page is ingested while it runs."""
    folder = tmp_path_factory.mktemp("served")
    command = [sys.executable, "-m", "deepweave", "serve", "--port", "0"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            link = server.stdout.readline().strip()
            assert ask(urljoin(link, "sparql"), f"ASK {PATTERN}", "json")["boolean"] is False
            Workspace(folder / ".deepweave").ingest(SHOP, "books")
            yield link
            server.send_signal(signal.SIGINT)
            log = server.communicate(timeout=30)[1]
            assert "Traceback" not in log and link.partition("=")[2] not in log
        finally:
            server.kill()


@pytest.fixture
def endpoint(link):
    return urljoin(link, "sparql")


def ask(endpoint, query, return_format, method="GET", request_method="urlencoded"):
    client = SPARQLWrapper(endpoint, returnFormat=return_format)
    client.setQuery(query)
    client.setMethod(method)
    client.setRequestMethod(request_method)
    return client.queryAndConvert()


@pytest.mark.parametrize("how", [("GET",), ("POST",), ("POST", "postdirectly")])
def test_sparqlwrapper_reads_rows(endpoint, how):
    def read(return_format):
        return ask(endpoint, f"SELECT ?title {PATTERN}", return_format, *how)

    assert read("json")["results"]["bindings"] == [{"title": {"type": "literal", "value": TITLE}}]
    assert read("xml").getElementsByTagName("literal")[0].firstChild.data == TITLE
    assert read("csv").decode().splitlines() == ["title", TITLE]
    assert read("tsv").decode().splitlines() == ["?title", f'"{TITLE}"']


@pytest.mark.parametrize("return_format", ["xml", "rdf", "rdf+xml", "turtle", "n3", "json-ld"])
def test_sparqlwrapper_reads_graphs(endpoint, return_format):
    graph = ask(endpoint, f"DESCRIBE ?r {PATTERN}", return_format)
    if isinstance(graph, bytes):
        graph = rdflib.Graph().parse(data=graph, format="turtle")
    assert (None, rdflib.URIRef("urn:deepweave:books:title"), rdflib.Literal(TITLE)) in graph


def test_rdflib_uses_it_as_a_store(endpoint):
    graph = rdflib.Graph(SPARQLStore(endpoint, context_aware=False))
    assert rdflib.Literal(TITLE) in set(graph.objects(None, rdflib.URIRef("urn:deepweave:books:title")))
    assert len(graph.query(f"CONSTRUCT WHERE {PATTERN}")) == 2


def test_through_a_proxy_clients_need_the_links_token(link, endpoint):
    token, proxied = link.partition("?token=")[2], {"X-Forwarded-For": "192.0.2.7"}
    client = SPARQLWrapper(endpoint, returnFormat="json")
    client.addCustomHttpHeader(*next(iter(proxied.items())))
    client.setQuery(f"ASK {PATTERN}")
    with pytest.raises(Unauthorized):
        client.query()
    client.setCredentials("me", token)
    assert client.queryAndConvert()["boolean"]
    assert SPARQLStore(endpoint, auth=("me", token), headers=proxied).query(f"ASK {PATTERN}").askAnswer


def test_a_busy_port_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SettingsError, match="is in use"):
        Server(Workspace(settings=replace(default_settings(), port=taken.getsockname()[1])))
