import pyoxigraph
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad

from deepweave.store import Names, Writer

NODES = [NamedNode(f"urn:test:{name}") for name in "ab"]
nodes = st.sampled_from(NODES)
quads = st.lists(st.builds(Quad, nodes, nodes, nodes), max_size=3)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(quads, quads, st.none() | nodes, st.none() | nodes), max_size=5))
def test_a_writer_reads_what_it_has_written(steps):
    store, expected = pyoxigraph.Store(), set()
    writer = Writer(store, Names("urn:test:"))
    for old, new, subject, predicate in steps:
        writer.replace(old, new)
        expected = expected.difference(old).union(new)
        fitting = {q for q in expected if subject in (None, q.subject) and predicate in (None, q.predicate)}
        assert set(writer.match(subject, predicate, None, DefaultGraph())) == fitting
    writer.flush()
    assert set(store) == expected


def test_a_load_in_bulk_comes_after_an_earlier_removal_and_before_a_later_one(tmp_path):
    store = pyoxigraph.Store(tmp_path)
    writer, many = Writer(store, Names("urn:test:")), [Quad(*NODES, Literal(n)) for n in range(6000)]
    store.extend(many[:1])
    writer.replace(many[:1], ())
    writer.replace((), many)
    writer.replace(many[-1:], ())
    writer.flush()
    assert set(store) == set(many[:-1])


def test_reading_a_new_quad_leaves_the_database_alone():
    store = pyoxigraph.Store()
    writer, quad = Writer(store, Names("urn:test:")), Quad(*NODES, Literal(1))
    writer.replace((), [quad])
    assert writer.match(None, quad.predicate, Literal(1), DefaultGraph()) == [quad]
    assert writer.match(quad.subject, None, None, DefaultGraph()) == [quad]
    assert not list(store)
