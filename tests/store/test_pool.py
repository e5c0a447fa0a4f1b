import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest
from pyoxigraph import Literal, NamedNode, Quad

from deepweave.errors import QueryError
from deepweave.ontology import builtin_domains, load_ontology
from deepweave.store import QueryPool, QueryStoppedError, Store, plain_value

COUNT = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"
PRODUCT = "{ ?a ?p ?b . ?c ?p ?d . ?e ?p ?f . ?g ?p ?h . ?i ?p ?j . ?k ?p ?l }"
ENDLESS = f"SELECT (COUNT(*) AS ?n) {PRODUCT}"


def rows(pool, query, public=False):
    answer = pool.answer(query, "text/tab-separated-values", "application/n-triples", public=public)
    return [[plain_value(node) for node in row] for row in answer.table()[1]]


@pytest.fixture
def pool(store):
    pool = QueryPool(store)
    yield pool
    pool.close()


def test_one_worker_is_reused_and_sees_each_write(store, pool):
    others = set(psutil.Process().children())
    assert rows(pool, COUNT) == [[100]]
    (worker,) = set(psutil.Process().children()) - others
    with store.writing() as writer:
        writer.replace((), [Quad(NamedNode("urn:extra"), NamedNode("urn:is"), Literal(1))])
    assert rows(pool, COUNT) == [[101]]
    assert set(psutil.Process().children()) - others == {worker}
    pool.close()
    assert not worker.is_running()


def test_many_readers_during_writes(store, pool):
    def write():
        for n in range(10):
            with store.writing() as writer:
                writer.replace(
                    (), [Quad(NamedNode(f"urn:{n}"), NamedNode("urn:is"), Literal(m)) for m in range(10)]
                )

    with ThreadPoolExecutor(8) as threads:
        writing = threads.submit(write)
        counts = list(threads.map(lambda _: rows(pool, COUNT)[0][0], range(200)))
        writing.result()
    assert set(counts) <= set(range(100, 201, 10))


@pytest.mark.parametrize("domain", builtin_domains())
def test_built_in_domains_have_their_prefix_before_any_ingest(pool, domain):
    assert rows(pool, f"SELECT ({domain}: AS ?n) {{}}") == [[load_ontology(domain).namespace]]


@pytest.mark.parametrize(
    "setting, limit, query",
    [
        ("query_timeout_seconds", 1, ENDLESS),
        ("query_memory_mb", 150, f"SELECT * {PRODUCT} ORDER BY ?b"),
        ("max_result_bytes", 10_000, f"SELECT * {PRODUCT}"),
        ("max_result_bytes", 10_000, f"CONSTRUCT {{ [] ?p ?b }} {PRODUCT}"),
        ("max_query_bytes", 100, COUNT + " " * 100),
    ],
)
def test_a_limit_names_its_setting_and_the_next_query_runs(store, settings, setting, limit, query):
    pool = QueryPool(Store(replace(settings, **{setting: limit})))
    with pytest.raises(QueryError, match=setting):
        rows(pool, query)
    assert rows(pool, COUNT) == [[100]]


def test_a_crash_costs_only_its_query(pool):
    with pytest.raises(QueryStoppedError, match="crashed"):
        rows(pool, f"ASK {{ FILTER {'(' * 40_000}1{')' * 40_000} }}")
    assert rows(pool, COUNT) == [[100]]


def test_a_runaway_query_ends_with_its_parent(store):
    script = "import deepweave, sys; deepweave.Workspace(sys.argv[1]).query(sys.argv[2])"
    with subprocess.Popen([sys.executable, "-c", script, store.path, ENDLESS]) as parent:
        while not (busy := [w for w in psutil.Process(parent.pid).children() if w.cpu_times().user > 0.3]):
            assert parent.poll() is None
            time.sleep(0.05)
        parent.kill()
    (worker,) = busy
    psutil.wait_procs(busy, timeout=10)
    survived = worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE
    if survived:
        worker.kill()
    assert not survived


@pytest.mark.parametrize(
    "query, message",
    [
        ("SELECT *\n{ ?s ?p }", "line 2, column"),
        ("SELECT * { ?s shop:price ?o }", "unknown prefix.*books"),
        ("# note\nPREFIX a: <urn:a#> insert data { a:a a:a 1 }", "read-only"),
        ("LOAD <urn:x>", "read-only"),
        ("SELECT (<urn:f>(1) AS ?n) {}", "cannot be evaluated"),
        ("ASK { ?s ?p '\udc80' }", "not valid text"),
        (" ", "empty"),
    ],
)
def test_a_bad_query_is_explained(pool, query, message):
    with pytest.raises(QueryError, match=message):
        rows(pool, query)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <%s> { ?s ?p ?o } }",
        "ASK { servicesilent<%s>{} }",
        "PREFIX : <%s> ASK { ?s ?p 1SERVICE:x{} }",
        "PREFIX : <%s> PREFIX trueSERaICE: <urn:x> ASK { ?s ?p trueSERVICE:x{} }",
        "ASK { VALUES ?u { <%s> } FILTER EXISTS { SERVICE # a comment\n ?u {} } }",
        "ASK { \\u0053ERVICE <%s> {} }",
    ],
)
def test_service_reaches_nothing(store, settings, query):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        pool = QueryPool(Store(replace(settings, query_timeout_seconds=5)))
        with pytest.raises(QueryError, match=r"SERVICE is not allowed|syntax error"):
            rows(pool, query % f"http://127.0.0.1:{listener.getsockname()[1]}/")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_word_service_is_otherwise_harmless(pool):
    query = """PREFIX service: <urn:service:> # SERVICE <urn:x> {}
        SELECT ?service ?iri { BIND ("SERVICE <urn:x> {}" AS ?service) BIND (service:Service AS ?iri) }"""
    assert rows(pool, query) == [["SERVICE <urn:x> {}", "urn:service:Service"]]


@pytest.fixture
def remote(store, settings):
    """An endpoint that the settings allow as 127.0.0.1, and not as localhost. /moved redirects."""

    class Endpoint(BaseHTTPRequestHandler):
        def do_POST(self):
            self.server.paths.append(self.path)
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(303 if self.path == "/moved" else 200)
            self.send_header("Location", f"http://localhost:{self.server.server_port}/elsewhere")
            self.send_header("Content-Type", "text/tab-separated-values")
            self.send_header("Content-Length", "5")
            self.end_headers()
            self.wfile.write(b"?o\n7\n")

        do_GET = do_POST

    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.paths, server.host = [], f"127.0.0.1:{server.server_port}"
        server.pool = QueryPool(Store(replace(settings, federation_hosts=(server.host,))))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
        server.pool.close()


def test_service_reaches_an_allowed_host_but_not_for_the_public(remote):
    query = f"SELECT ?n {{ ?n <urn:is> ?o SERVICE SILENT <http://{remote.host}/sparql> {{ ?s ?p ?o }} }}"
    with pytest.raises(QueryError, match="without the token"):
        rows(remote.pool, query, public=True)
    assert remote.paths == []
    assert rows(remote.pool, query) == [["urn:n:7"]]


def test_service_follows_no_redirect(remote):
    with pytest.raises(QueryStoppedError, match="SERVICE failed"):
        rows(remote.pool, f"SELECT * {{ SERVICE <http://{remote.host}/moved> {{ ?s ?p ?o }} }}")
    assert remote.paths == ["/moved"]


def test_an_allowed_host_lets_no_other_in(remote):
    good, bad = f"http://{remote.host}", f"http://localhost:{remote.server_port}"
    for pattern in [
        f"SERVICE <{good}/> {{}} SERVICE <{bad}/> {{}}",
        f"SERVICE <{good}/> {{ SERVICE <{bad}/> {{}} }}",
        f"SERVICE <{good}@localhost:{remote.server_port}/> {{}}",
        f"SERVICE # SERVICE <{good}/>\n <{bad}/> {{}}",
        f"BIND (<{good}/> AS ?u) SERVICE ?u {{}}",
    ]:
        with pytest.raises(QueryError, match="federation_hosts"):
            rows(remote.pool, f"SELECT * {{ {pattern} }}")
    assert remote.paths == []
