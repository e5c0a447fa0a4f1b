"""A server that is down, slow, refuses or cuts short: a clear error, no half of a write, and a second try."""

import json
import re
import threading
from itertools import count
from urllib.parse import urlencode

import pytest
from pyoxigraph import Literal, NamedNode, Quad

from deepweave import QueryError, StoreError
from deepweave.store import Store
from deepweave.store.external import locks

THING = NamedNode("urn:thing")
RECORDS = "SELECT ?record { ?record a dw:Record ; dw:entity [] ; books:title [] ; books:price [] }"


def is_commit(exchange):
    return exchange.is_write and "begun" in exchange.text


def down(exchange):
    return None


def slow(exchange):
    threading.Event().wait(4 if exchange.is_write else 0)
    return None if exchange.is_write else exchange.forward()


def refusing(when):
    return lambda exchange: (507, {}, b"The disk is full") if when(exchange) else exchange.forward()


def cut(exchange):
    """As the Oxigraph server does when its time is up."""
    status, headers, body = exchange.forward()
    return status, headers, body[: len(body) // 2] if "GRAPH ?g" in exchange.text else body


def broken_off(exchange):
    status, headers, body = exchange.forward()
    return status, headers | {"Content-Length": len(body) + 9}, body


def without_a_row(exchange):
    status, headers, body = exchange.forward()
    if status == 200 and "GRAPH ?g" in exchange.text:
        results = json.loads(body)
        rows = results["results"]["bindings"]
        rows[:] = [row for row in rows if not row.get("p", {}).get("value", "").endswith("AtTime")]
        body = json.dumps(results).encode()
    return status, headers, body


@pytest.fixture
def store(proxy, new_settings):
    store = Store.create(new_settings(proxy.url))
    put(store, "old")
    return store


def put(store, word):
    """Replace one value in each of three graphs."""
    with store.writing() as writer:
        graphs = (None, store.names.details, store.names.history)
        writer.replace(list(writer.scan(THING)), [Quad(THING, THING, Literal(word), each) for each in graphs])


def words(store):
    with store.reading() as reader:
        return [quad.object.value for quad in reader.scan(THING)]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (down, "cut its answer to a query short"),
        (slow, "did not answer a .* within 2 s.*store_timeout_seconds"),
        (
            refusing(lambda exchange: "dw:Record" in exchange.text or ":Record>" in exchange.text),
            "disk is full",
        ),
        (refusing(is_commit), "refused a write with status 507: The disk is full"),
        (cut, "cut its answer short .it is not whole"),
        (broken_off, "cut its answer to a query short"),
        (without_a_row, r"cut its answer short .it gave [\d,]+ of [\d,]+ rows"),
    ],
    ids=["down", "slow", "refuses an upload", "refuses the commit", "cut", "broken off", "without a row"],
)
def test_an_ingest_fails_whole_and_can_be_run_again(
    proxy, new_settings, open_workspace, shop, held, fault, message
):
    settings = new_settings(proxy.url)
    workspace = open_workspace(settings)
    workspace.edits.unpin("books")
    before, proxy.fault, reported = held(settings.base_iri), fault, []
    with pytest.raises(StoreError, match=f"{re.escape(settings.store_name)}: .*{message}"):
        hasty = open_workspace(settings, store_timeout_seconds=2) if fault is slow else workspace
        hasty.ingest(shop(), "books", on_page=reported.append)
    assert (reported, held(settings.base_iri)) == ([], before)
    proxy.mend()
    assert workspace.ingest(shop(), "books").records == len(workspace.query(RECORDS)) == 4


def test_a_restore_that_broke_off_is_no_store_and_can_be_run_again(
    proxy, new_settings, open_workspace, shop, tmp_path
):
    folder, there = open_workspace(new_settings()), open_workspace(new_settings(proxy.url))
    folder.ingest(shop(), "books")
    folder.backup(tmp_path / "all.zip")
    uploads = count()
    proxy.fault = refusing(lambda each: each.text.startswith(("@prefix", "update=DROP")) and next(uploads))
    with pytest.raises(StoreError, match="disk is full"):
        there.restore(tmp_path / "all.zip")
    proxy.mend()
    with pytest.raises(StoreError, match="a restore has not finished"):
        there.query(RECORDS)
    there.restore(tmp_path / "all.zip")
    assert len(there.query(RECORDS)) == 4


def test_a_refusal_in_html_is_told_as_text(proxy, new_settings):
    page = b"<!doctype html><html lang=en><title>503</title><h1 class=big>No <urn:graph> &amp; no room</h1>"
    proxy.fault = lambda _: (503, {}, page)
    with pytest.raises(StoreError, match=r"status 503: No <urn:graph> & no room$"):
        Store.create(new_settings(proxy.url))


def test_a_server_that_is_not_there_is_named(new_settings, open_workspace, proxy, shop):
    proxy.shutdown()
    proxy.server_close()
    with pytest.raises(StoreError, match=f"127.0.0.1:{proxy.server_port}.*cannot reach the server"):
        open_workspace(new_settings(proxy.url)).ingest(shop(), "books")


@pytest.mark.parametrize("is_carried_out", [False, True])
def test_a_write_is_whole_or_absent_wherever_the_line_goes_dead(proxy, store, held, is_carried_out):
    outcomes = set()
    for last in count():
        writes = count()

        def dying(exchange, last=last, writes=writes, seen=[-1]):  # noqa: B006
            seen[0] = next(writes) if exchange.is_write else seen[0]
            if seen[0] < last:
                return exchange.forward()
            if seen[0] == last and is_carried_out:
                exchange.forward()
            return None

        proxy.fault, before = dying, words(store)
        try:
            put(store, f"new {last}")
            break
        except StoreError:
            proxy.mend()
        assert words(store) in (before, [f"new {last}"] * 3)
        with store.writing():
            pass
        assert words(store) in (before, [f"new {last}"] * 3)
        outcomes.add(words(store) == before)
        assert held(store.names.base) == {f"graph/{n}": 1 for n in ("owner", "current", "details", "history")}
    assert outcomes == {True, False}


@pytest.mark.parametrize("operations", [1, 5, 8, 11, 12])
def test_a_commit_that_the_server_left_half_made_is_finished_before_anyone_reads(proxy, store, operations):
    def crashing(exchange):
        if not is_commit(exchange):
            return exchange.forward()
        some = exchange.text.removeprefix("update=").split(";\n")[:operations]
        assert exchange.forward(urlencode({"update": ";\n".join(some)}).encode())[0] < 300
        return 500, {}, b"Out of memory"

    proxy.fault = crashing
    with pytest.raises(StoreError, match="Out of memory"):
        put(store, "new")
    proxy.mend()
    assert words(store) == ["new"] * 3


def test_a_request_that_lost_a_deadlock_is_sent_again(proxy, store):
    losses = [(500, {}, b"40001 SR172: Transaction deadlocked")] * 2
    proxy.fault = lambda exchange: losses.pop() if is_commit(exchange) and losses else exchange.forward()
    put(store, "new")
    assert (words(store), losses) == (["new"] * 3, [])


def test_a_writer_that_stalls_is_taken_over_and_then_writes_nothing(store, held, monkeypatch, tmp_path):
    monkeypatch.setattr(locks, "LEASE_SECONDS", 0.3)
    monkeypatch.setattr(locks, "_beat", lambda *_: None)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    with pytest.raises(StoreError, match="another writer took over"), store.writing() as writer:
        writer.replace((), [Quad(THING, THING, Literal("stale"))])
        put(Store(store.settings), "other")
    assert words(store) == ["other"] * 3
    assert not held(store.layout.stages)


def test_a_writer_at_work_shows_that_it_lives(store, proxy, monkeypatch):
    monkeypatch.setattr(locks, "LEASE_SECONDS", 0.1)
    beaten = threading.Event()

    def listening(exchange):
        if 'beat> "3"' in exchange.text:
            beaten.set()
        return exchange.forward()

    proxy.fault = listening
    with store.writing() as writer:
        writer.replace((), [Quad(THING, THING, Literal("patient"))])
        assert beaten.wait(60)
    assert "patient" in words(store)


def test_a_query_is_never_answered_in_part(proxy, store, open_workspace):
    query = "SELECT ?word { <urn:thing> ?p ?word }"

    def spoiling(change):
        return lambda each: change(*each.forward()) if "<urn:thing> ?p" in each.text else each.forward()

    workspace = open_workspace(store.settings)
    for length in (0, 20, -30, -8, -2):
        proxy.fault = spoiling(
            lambda status, headers, body, end=length: (status, headers, body.strip()[:end])
        )
        with pytest.raises(StoreError, match="cut its answer short"):
            workspace.query(query)
    proxy.fault = spoiling(lambda status, headers, body: (status, headers | {"X-SQL-State": "S1TAT"}, body))
    with pytest.raises(StoreError, match="cut its answer short"):
        workspace.query(query)
    proxy.fault = spoiling(lambda *_: threading.Event().wait(4) or None)
    with pytest.raises(QueryError, match="query_timeout_seconds"):
        open_workspace(store.settings, query_timeout_seconds=2).query(query)


def test_a_query_that_may_have_seen_part_of_a_commit_is_asked_again(proxy, store, open_workspace):
    later = ["new"]

    def meddling(exchange):
        status, headers, body = exchange.forward()
        if "<urn:thing> ?p ?word" in exchange.text and status == 200 and later:
            put(store, later.pop())
        return status, {name: value for name, value in headers.items() if name.lower() != "server"}, body

    proxy.fault = meddling
    assert open_workspace(store.settings).query("SELECT ?word { <urn:thing> ?p ?word }") == [{"word": "new"}]
