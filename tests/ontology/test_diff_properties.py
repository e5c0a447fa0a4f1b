import json
from contextlib import suppress

import rdflib
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, Store
from rdflib.compare import isomorphic

from deepweave.errors import OntologyError
from deepweave.evolution.changes import (
    MergeAttribute,
    RenameAttribute,
    RetireAttribute,
    apply,
    change_from_dict,
    diff,
    keeping_terms,
)
from deepweave.ontology import Ontology, OntologyFile, normalised, ontology_turtle, sparql_update
from deepweave.ontology.graph import Graph

seeded = settings(phases=[Phase.generate], derandomize=True, max_examples=25, deadline=None, database=None)


@st.composite
def pairs(draw):
    """Two unrelated ontologies, or one and what some of the way to another makes of it."""
    a, other = draw(st.from_type(Ontology)), draw(st.from_type(Ontology))
    if draw(st.booleans()):
        return a, other
    names = st.sampled_from(list(a.by_name))
    moves = st.builds(RenameAttribute, names, st.just("new")) | st.builds(MergeAttribute, names, names)
    b = a
    for change in [*diff(a, other), *draw(st.lists(moves | st.builds(RetireAttribute, names), max_size=2))]:
        if draw(st.booleans()):
            with suppress(OntologyError):
                b = normalised(apply(b, [change]))
    return draw(st.permutations([a, b]))


def update_of(a, b):
    return sparql_update(OntologyFile(a).descriptions(), OntologyFile(b).descriptions())


@seeded
@given(pairs())
def test_applying_the_diff_gives_the_other_ontology_also_by_way_of_json(pair):
    a, b = pair
    changes = diff(a, b)
    assert apply(a, changes) == b
    assert apply(a, [change_from_dict(json.loads(json.dumps(each.as_dict()))) for each in changes]) == b
    assert bool(changes) == (a != b)
    assert all(each.describe().count("\n") == 0 for each in changes)


@seeded
@given(pairs())
def test_the_update_turns_one_graph_into_the_other(pair):
    a, b = pair
    store = Store()
    store.load(ontology_turtle(a), RdfFormat.TURTLE)
    store.update(update_of(a, b))
    assert OntologyFile(b, Graph(store)).descriptions() == OntologyFile(b).descriptions()


@settings(seeded, max_examples=15)
@given(pairs())
def test_the_update_means_the_same_to_another_engine(pair):
    before, after = (rdflib.Graph().parse(data=ontology_turtle(each)) for each in pair)
    before.update(update_of(*pair))
    assert isomorphic(before, after)


@seeded
@given(pairs())
def test_no_published_term_is_lost(pair):
    current, candidate = pair
    kept = keeping_terms(current, candidate)
    terms = [{term.name for term in (*each.attributes, *each.retired)} for each in (current, candidate, kept)]
    assert terms[0] | terms[1] == terms[2]
    assert kept.attributes == candidate.attributes
    assert normalised(kept) == kept
