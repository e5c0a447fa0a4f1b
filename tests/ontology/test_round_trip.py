from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Quad, Store

from deepweave.ontology import (
    Alias,
    Attribute,
    Instance,
    Ontology,
    builtin_domains,
    load_ontology,
    ontology_triples,
    ontology_turtle,
    parse_ontology,
)
from deepweave.values import Kind


def through_a_store(ontology):
    store = Store()
    store.extend(Quad(*triple) for triple in ontology_triples(ontology))
    return parse_ontology(quad.triple for quad in store)


def sorted_tuples(elements, key=None):
    return st.lists(elements, max_size=3, unique_by=key or (lambda element: element)).map(
        lambda found: tuple(sorted(found, key=key))
    )


words = st.text('ab1 /%"\\\n<é語', min_size=1, max_size=4).filter(lambda text: text == text.strip())
bounds = st.none() | st.decimals(-1000, 1000, places=2)
instances = sorted_tuples(
    st.builds(Instance, words, sorted_tuples(words), st.none() | words).filter(
        lambda instance: instance.value not in instance.spellings
    ),
    key=lambda instance: (instance.value, instance.broader or ""),
)


@st.composite
def ontologies(draw):
    names = draw(st.lists(st.sampled_from(["z", "a", "größe", "b-2"]), min_size=1, unique=True))
    shared = draw(instances)
    attributes = []
    for name in names:
        other = st.sampled_from([None, *(other for other in names if other != name)])
        unit_of = draw(other)
        minimum = draw(bounds)
        attributes.append(
            Attribute(
                name,
                Kind.UNIT if unit_of else draw(st.sampled_from([k for k in Kind if k is not Kind.UNIT])),
                description=draw(st.just("") | words),
                aliases=draw(
                    sorted_tuples(
                        st.builds(Alias, words, st.sampled_from(["", "en", "pt-br"])),
                        key=lambda alias: (alias.language, alias.text),
                    )
                ),
                probability=draw(st.floats(0, 1)),
                required=draw(st.booleans()),
                many=draw(st.booleans()),
                identifies=draw(st.booleans()),
                instances=draw(st.just(shared) | instances),
                markers=draw(sorted_tuples(words)),
                patterns=draw(sorted_tuples(st.sampled_from([r"\d{2}", r'"(\w)"']))),
                units=draw(instances),
                minimum=minimum,
                maximum=draw(st.sampled_from([None, (minimum or 0) + Decimal("19.90")])),
                unit_of=unit_of,
                exceeds=draw(other),
                follows=draw(other),
                pick=draw(st.sampled_from(["first", "last", "only"])),
                maps_to=draw(sorted_tuples(st.sampled_from(["https://schema.org/name", "urn:x:y"]))),
            )
        )
    namespace = draw(st.sampled_from(["urn:x:", "https://example.org/x#", "https://example.org/x/"]))
    return Ontology("things", namespace[:-1], namespace, "Thing", tuple(attributes), draw(words))


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(ontologies())
def test_any_ontology_survives_a_store(ontology):
    assert through_a_store(ontology) == ontology


@pytest.mark.parametrize("domain", builtin_domains())
def test_a_builtin_domain_survives_a_store_and_a_file(domain, tmp_path):
    ontology = load_ontology(domain)
    assert through_a_store(ontology) == ontology
    (tmp_path / "out.ttl").write_text(ontology_turtle(ontology), encoding="utf-8")
    assert load_ontology(tmp_path / "out.ttl") == ontology


@pytest.mark.parametrize("domain", builtin_domains())
def test_triples_can_be_diffed_and_stand_alone(domain):
    triples = list(ontology_triples(load_ontology(domain)))
    assert list(ontology_triples(parse_ontology(reversed(triples)))) == triples
    assert len(set(triples)) == len(triples)
    assert not any("urn:deepweave:common" in str(triple) for triple in triples)


def test_a_list_that_two_attributes_share_is_written_once():
    assert ontology_turtle(load_ontology("airfares")).count('"Heathrow"') == 1
