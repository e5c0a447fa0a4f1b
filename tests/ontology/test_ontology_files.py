import pytest
import rdflib
from rdflib.compare import isomorphic

from deepweave import Workspace
from deepweave.errors import OntologyError
from deepweave.ontology import Instance, Retired, load_ontology, load_rules
from deepweave.values import Kind

PREFIXES = """@prefix : <https://example.org/boats#> . @prefix dw: <urn:deepweave:vocab:> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix dcterms: <http://purl.org/dc/terms/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Boat a owl:Class .
"""
NAME = ':name a owl:DatatypeProperty ; rdfs:label "boat" .\n'
HULL = ':hull dw:kind "choice" ; dw:instance [ dw:value "Wood" ; dw:spelling "Oak", "Teak" ], "Steel" .\n'
RULE = ':Known a sh:NodeShape ; sh:targetClass :Boat ; sh:property [ sh:path :hull ; sh:in ("Steel") ] .\n'

# Laid out as the OWL API, and so Protégé, saves RDF/XML.
SAVED = """<?xml version="1.0" encoding="{encoding}"?>
<!DOCTYPE rdf:RDF [ <!ENTITY owl "http://www.w3.org/2002/07/owl#" > {entities} ]>
<rdf:RDF xmlns="https://example.org/boats#" xml:base="https://example.org/boats"
     xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="&owl;"
     xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:dw="urn:deepweave:vocab:"
     xmlns:fleet="https://example.org/boats#">
    <owl:Ontology rdf:about="https://example.org/boats">
        <owl:imports rdf:resource="urn:absent"/></owl:Ontology>
    <!-- https://example.org/boats#hull -->
    <owl:DatatypeProperty rdf:about="#hull">
        <rdfs:subPropertyOf rdf:resource="&owl;topDataProperty"/>
        <rdfs:label xml:lang="de">{label}</rdfs:label>
        <dw:instance rdf:nodeID="genid1"/>
    </owl:DatatypeProperty>
    <owl:Class rdf:about="#Boat"/>
    <rdf:Description rdf:nodeID="genid1">
        <dw:value>Wood</dw:value><dw:spelling>Oak</dw:spelling></rdf:Description>
</rdf:RDF>
"""


@pytest.fixture
def file(tmp_path):
    def written(text, name="boats.ttl", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return written


def saved(label="Rumpf", entities="", encoding="utf-8"):
    return SAVED.format(label=label, entities=entities, encoding=encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_rdfxml_is_read_as_an_editor_saves_it(file, encoding):
    boats = load_ontology(file(saved("<![CDATA[Größe & Rumpf für Boote]]>", "", encoding), "b.owl", encoding))
    (hull,) = boats.attributes
    assert (boats.name, hull.aliases) == ("fleet", (("Größe & Rumpf für Boote", "de"),))
    assert (hull.instances, hull.maps_to) == ((Instance("Wood", ("Oak",)),), ())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (saved("&b;", '<!ENTITY a "ha"><!ENTITY b "&a;&a;">'), "entity b is external, nested or too long"),
        (saved("&a;" * 10_000, f'<!ENTITY a "{"x" * 10_000}">'), "entity a is external, nested or too long"),
        (saved("&a;", '<!ENTITY a SYSTEM "beside.txt">'), "entity a is external"),
        (saved("<a>" * 600), "nest more than 500"),
        (saved()[:-12], r"line \d+, column \d+: no element found"),
        ('<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "this is OWL/XML; save the ontology as"),
        (PREFIXES + NAME + ":R sh:not _:a . _:a sh:not _:a .", "blank nodes form a circle"),
        (
            PREFIXES + NAME + '<urn:b> a owl:Ontology ; dw:rule "not Turtle" .',
            "in the text of a dw:rule: line 1",
        ),
        (
            PREFIXES + NAME + ':a dw:kind "text" ; owl:deprecated true ; dcterms:isReplacedBy :b .',
            "names 'b'",
        ),
    ],
    ids=range(9),
)
def test_a_file_that_is_unsafe_or_broken_is_refused_by_name(file, text, message):
    with pytest.raises(OntologyError, match=f"boats.ttl: .*{message}"):
        load_ontology(file(text))


def test_a_deprecated_property_is_retired_and_points_to_a_living_one(file):
    old = ":{} a owl:DatatypeProperty ; owl:deprecated true ; dcterms:isReplacedBy :{} ."
    boats = load_ontology(file(PREFIXES + NAME + old.format("a", "b") + old.format("b", "name")))
    assert list(boats.by_name) == ["name"]
    assert boats.retired == (Retired("a", Kind.TEXT, "name"), Retired("b", Kind.TEXT, "name"))


def test_shapes_are_the_same_rules_inside_an_ontology_and_in_a_file_of_their_own(file):
    boats = load_ontology(file(PREFIXES + NAME + HULL + RULE))
    assert [rule.name for rule in boats.rules] == ["Known"]
    assert load_rules(file(PREFIXES + RULE, "rules.ttl"), boats) == boats.rules
    with pytest.raises(OntologyError, match="no SHACL shape"):
        load_rules(file(PREFIXES, "rules.ttl"), boats)


def test_order_blank_node_labels_and_syntax_make_no_difference(file):
    text = PREFIXES + NAME + HULL + RULE
    graph = rdflib.Graph().parse(data=text)
    shuffled = "".join(sorted(graph.serialize(format="nt").splitlines(keepends=True)))
    for other in (shuffled, graph.serialize(format="xml"), PREFIXES + RULE + HULL + NAME):
        diff = Workspace().versions.diff_files(file(text), file(other, "other"))
        assert (diff.changes, diff.sparql()) == ([], "INSERT DATA {}\n")


@pytest.mark.parametrize("rule", [RULE, RULE.replace('"Steel"', '"Iron"')])
def test_the_update_between_two_files_works_on_the_triples_that_they_have(file, rule):
    a = PREFIXES + NAME + HULL + RULE
    b = PREFIXES + NAME.replace('"boat"', '"vessel"') + HULL.replace(', "Teak"', "") + rule
    graph = rdflib.Graph().parse(data=a)
    graph.update(Workspace().versions.diff_files(file(a), file(b, "other")).sparql())
    assert isomorphic(graph, rdflib.Graph().parse(data=b))
