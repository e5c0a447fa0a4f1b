"""`Store`, `Reader` and `Writer` behave alike, wherever the quads are."""

import subprocess
import sys
from dataclasses import replace

import pytest
from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad

from deepweave.errors import StoreError
from deepweave.store import Store, dw, term

THING, CURRENT = NamedNode("urn:thing"), DefaultGraph()
TYPED = {
    "decimal": ["12", "19.9", "-0.000000001", "12345678901234567.891"],
    "integer": ["7", "-123456789012345678"],
    "boolean": ["true", "false"],
    "gYear": ["0800"],
    "gYearMonth": ["2004-06"],
    "date": ["1500-02-20"],
    "time": ["09:30:00"],
    "duration": ["PT2H30M", "P3D", "P1Y2M", "PT0.5S"],
    "dateTime": ["2025-03-01T09:30:00.12Z", "2025-03-01T09:30:00.123456Z", "2025-03-01T09:30:00Z"],
    "anyURI": ["/a b"],
}
VALUES = [
    *(Literal(text, datatype=term("xsd", kind)) for kind, texts in TYPED.items() for text in texts),
    *map(Literal, ["", "<html><body>", 'é😀\n\r\t"\\u0022 } ; DROP ALL #', "long " * 20_000]),
    Literal("Preis", language="de"),
    NamedNode("https://shop.example/é😀/../a"),
    NamedNode("https://shop.example/?" + "x" * 3000),
]
COUNTER = """
import sys
from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad
from deepweave.settings import load_settings
from deepweave.store import Store

store, thing = Store.create(load_settings()), NamedNode("urn:thing")
for _ in range(5):
    with store.writing() as writer:
        old = writer.match(thing, thing, None, DefaultGraph())
        writer.replace(old, [Quad(thing, thing, Literal(sum(int(each.object.value) for each in old) + 1))])
"""


@pytest.fixture
def store(settings):
    return Store.create(settings)


def numbers(count, graph=CURRENT):
    return [Quad(NamedNode(f"urn:n:{n}"), dw("number"), Literal(n), graph) for n in range(count)]


def write(store, old, new):
    with store.writing() as writer:
        writer.replace(old, new)


def everything(store):
    with store.reading() as reader:
        return sorted(reader.scan(), key=str)


def test_a_store_is_there_once_it_is_made_and_keeps_its_base(settings):
    assert not Store.exists(settings)
    with pytest.raises(StoreError, match="no store here"):
        Store(settings)
    Store.create(settings)
    assert Store.exists(settings)
    assert Store.create(replace(settings, base_iri="urn:other:")).names.base == settings.base_iri


def test_every_kind_of_term_comes_back_as_it_was_and_can_be_removed(store):
    quads = [Quad(NamedNode(f"urn:n:{n}"), THING, value) for n, value in enumerate(VALUES)]
    write(store, (), quads)
    assert everything(store) == sorted(quads, key=str)
    with store.reading() as reader:
        assert reader.match(None, THING, VALUES[-1], CURRENT) == quads[-1:]
    write(store, everything(store), ())
    assert everything(store) == []


def test_a_blank_node_is_the_same_in_the_next_read(store):
    write(store, (), [Quad(THING, THING, BlankNode("n1")), Quad(BlankNode("n1"), THING, Literal("inside"))])
    with store.reading() as reader:
        [link] = reader.scan(THING)
        assert [quad.object.value for quad in reader.scan(link.object)] == ["inside"]


def test_a_writer_reads_its_own_writes_and_readers_do_not(store):
    first, second, third = numbers(3)
    write(store, (), [first, second])
    with store.writing() as writer:
        writer.replace([first, second], [third])
        writer.replace((), [second])
        assert set(writer.match(None, dw("number"), None, CURRENT)) == {second, third}
        assert writer.match(first.subject, None, None, CURRENT) == []
        assert writer.select("SELECT (SUM(?n) AS ?sum) { [] dw:number ?n }")[1] == [(Literal(3),)]
        assert everything(store) == [first, second]
    assert everything(store) == [second, third]


def test_a_literal_is_removed_by_any_of_its_spellings(store):
    spelled, canonical = (
        Quad(THING, THING, Literal(text, datatype=term("xsd", "decimal"))) for text in ("19.90", "19.9")
    )
    write(store, (), [spelled])
    with store.writing() as writer:
        assert writer.match(THING, None, None, CURRENT) == [canonical]
        writer.replace([spelled], ())
        assert writer.match(THING, None, None, CURRENT) == []
    assert everything(store) == []


def test_more_quads_than_a_server_takes_in_an_update_or_gives_in_an_answer(store):
    quads = numbers(5000, store.names.details)
    write(store, (), quads)
    assert everything(store) == sorted(quads, key=str)
    with store.reading() as reader:
        assert len(reader.select("SELECT * { GRAPH dwg:details { ?s dw:number ?n } }")[1]) == 5000
    with store.reading() as reader:
        reader.expect(quad.subject for quad in quads[:700])
        reader.expect_values(dw("number"), map(Literal, range(4990, 5010)), store.names.details)
        assert reader.match(None, dw("number"), Literal(4999), store.names.details) == quads[-1:]
        assert [reader.match(quad.subject, None, None, quad.graph_name)[0] for quad in quads] == quads
    write(store, quads[1:], ())
    assert everything(store) == quads[:1]


def test_a_writer_that_waits_too_long_is_told_why(store, settings, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))  # as on another machine
    impatient = Store(replace(settings, lock_timeout_seconds=0))
    with store.writing(), pytest.raises(StoreError, match="lock_timeout_seconds"), impatient.writing():
        pass
    write(impatient, (), numbers(1))
    assert everything(store) == numbers(1)


def test_three_machines_make_one_store_and_lose_no_write(settings, tmp_path):
    names = ("store_url", "store_user", "store_password", "store", "base_iri")
    variables = {f"DEEPWEAVE_{name.upper()}": str(getattr(settings, name)) for name in names}
    writers = [
        subprocess.Popen([sys.executable, "-c", COUNTER], env=variables | {"XDG_DATA_HOME": f"{tmp_path}{n}"})
        for n in range(3)
    ]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert everything(Store(settings)) == [Quad(THING, THING, Literal(15))]
