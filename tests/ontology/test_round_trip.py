import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Quad, Store

from deepweave.ontology import (
    Alias,
    Attribute,
    Instance,
    Ontology,
    OntologyFile,
    builtin_domains,
    load_ontology,
    normalised,
    ontology_rdfxml,
    ontology_triples,
    ontology_turtle,
    parse_ontology,
    read_file,
)
from deepweave.values import Kind


def through_a_store(ontology):
    store = Store()
    store.extend(Quad(*triple) for triple in ontology_triples(ontology))
    return parse_ontology(quad.triple for quad in store)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.from_type(Ontology))
def test_any_ontology_survives_a_store(ontology):
    assert through_a_store(ontology) == ontology


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(ontology=st.from_type(Ontology))
def test_any_ontology_survives_export_and_import_in_both_syntaxes(ontology, tmp_path_factory):
    file = tmp_path_factory.mktemp("export") / "things"
    for write in (ontology_turtle, ontology_rdfxml):
        file.write_bytes(write(ontology).encode())
        assert load_ontology(file) == ontology
        assert read_file(file).descriptions() == OntologyFile(ontology).descriptions()


def test_a_character_that_xml_cannot_hold_never_enters_a_version():
    odd = Attribute(
        "name", Kind.NAME, "a\x00", (Alias("b\x1b"),), instances=(Instance("c\uffff"), Instance(" "))
    )
    (attribute,) = normalised(Ontology("x", "urn:x", "urn:x:", "X", (odd,))).attributes
    assert (attribute.description, attribute.aliases) == ("a\ufffd", (Alias("b\ufffd"),))
    assert attribute.instances == (Instance("c\ufffd"),)


@pytest.mark.parametrize("domain", builtin_domains())
def test_a_builtin_domain_survives_a_store_and_a_file(domain, tmp_path):
    ontology = load_ontology(domain)
    assert through_a_store(ontology) == ontology
    for write in (ontology_turtle, ontology_rdfxml):
        (tmp_path / "out").write_text(write(ontology), encoding="utf-8")
        assert load_ontology(tmp_path / "out") == ontology


@pytest.mark.parametrize("domain", builtin_domains())
def test_triples_can_be_diffed_and_stand_alone(domain):
    triples = list(ontology_triples(load_ontology(domain)))
    assert list(ontology_triples(parse_ontology(reversed(triples)))) == triples
    assert len(set(triples)) == len(triples)
    assert not any("urn:deepweave:common" in str(triple) for triple in triples)


def test_a_list_that_two_attributes_share_is_written_once():
    assert ontology_turtle(load_ontology("airfares")).count('"Heathrow"') == 1
