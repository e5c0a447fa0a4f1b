import re
from pathlib import Path

import pytest

from deepweave.errors import OntologyError
from deepweave.ontology import PREFIXES, Alias, Instance, load_ontology
from deepweave.ontology.files import MAX_FILE_BYTES
from deepweave.values import Kind

MANUAL = (Path(__file__).parents[2] / "docs" / "ontologies.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```turtle\n(.*?)```", MANUAL, re.DOTALL)[1]
HEAD = " ".join(f"@prefix {p}: <{iri}> ." for p, iri in {**PREFIXES, "": "urn:x:"}.items()) + "\n"
JOB = ":Job a owl:Class . :title a owl:DatatypeProperty"


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "mine.ttl").write_bytes(text.encode(encoding))
        return load_ontology(str(tmp_path / "mine.ttl"))

    return load


def test_the_manuals_example(load):
    jobs = load(EXAMPLE)
    assert (jobs.name, jobs.class_name, jobs.namespace) == ("jobs", "Job", "https://example.org/jobs#")
    assert jobs.maps_to == ("https://schema.org/JobPosting",)
    assert " ".join(jobs.by_name) == "title employer place salary currency hours reference posted url"
    assert jobs.by_name["title"].required
    assert jobs.by_name["currency"].unit_of == "salary"
    assert jobs.by_name["posted"].kind is Kind.DATE
    assert Alias("Standort", "de") in jobs.by_name["place"].aliases
    assert jobs.by_name["hours"].instances[:2] == (
        Instance("Freelance"),
        Instance("Full-time", ("Vollzeit",)),
    )
    assert re.search(jobs.by_name["reference"].patterns[0], "Ref: JOB-20417")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_by_notepad(load, encoding):
    assert load(EXAMPLE.replace("\n", "\r\n"), encoding) == load(EXAMPLE)


def test_a_class_and_labelled_properties_are_enough(load):
    ontology = load(
        HEAD
        + """:Flat a owl:Class .
        :rooms a owl:DatatypeProperty ; rdfs:label "Zimmer"@de ; rdfs:range xsd:int .
        :agent a rdf:Property ; rdfs:label "listed by" .
        :page a owl:ObjectProperty .
        :rent rdfs:domain :Flat ; dw:kind "Money" ."""
    )
    assert (ontology.name, ontology.iri) == ("flat", "urn:x")
    assert [(a.name, a.kind, a.aliases, a.many) for a in ontology.attributes] == [
        ("rooms", Kind.INTEGER, (Alias("Zimmer", "de"),), False),
        ("agent", Kind.TEXT, (Alias("listed by"),), False),
        ("page", Kind.LINK, (), False),
        ("rent", Kind.MONEY, (), False),
    ]


@pytest.mark.parametrize(
    ("more", "headlines"),
    [
        (" .", ["title"]),
        (" ; rdfs:range xsd:string .", ["title"]),
        (" . :Name a owl:DatatypeProperty .", ["Name"]),
        (' . :role dw:kind "name" .', ["role"]),
        (' ; dw:kind "text" .', []),
        (" ; rdfs:range xsd:integer .", []),
    ],
)
def test_a_name_or_title_without_a_kind_is_the_headline(load, more, headlines):
    assert [a.name for a in load(HEAD + JOB + more).attributes if a.kind is Kind.NAME] == headlines


def test_the_files_own_prefix_names_the_domain_and_relative_iris_hold_no_path(load):
    ontology = load(
        HEAD + "@prefix flats: <#> . flats:Flat a owl:Class . flats:rent a owl:DatatypeProperty ."
    )
    assert (ontology.name, ontology.namespace) == ("flats", "urn:deepweave:user:mine#")


def test_a_file_as_an_owl_editor_writes_it(load):
    ontology = load(
        HEAD
        + """<urn:x> a owl:Ontology ; owl:imports <urn:x:elsewhere> .
        schema:name a owl:DatatypeProperty .
        :note a owl:AnnotationProperty .
        :area a owl:DatatypeProperty ; rdfs:subPropertyOf owl:topDataProperty ; dw:position 2 .
        :title a owl:DatatypeProperty ; rdfs:subPropertyOf schema:name ; dw:position 1 ;
            rdfs:comment "Die Überschrift"@de, "The headline"@en .
        schema:Offer a owl:Class .
        :Flat a owl:Class ; rdfs:subClassOf schema:Offer,
            [ a owl:Restriction ; owl:onProperty :title ; owl:minCardinality 1 ],
            [ a owl:Restriction ; owl:onProperty :area ; owl:minCardinality 0 ] ."""
    )
    assert [(a.name, a.required, a.maps_to, a.description) for a in ontology.attributes] == [
        ("title", True, ("https://schema.org/name",), "The headline"),
        ("area", False, (), ""),
    ]


def test_an_included_list_adds_to_the_attributes_own_instances(load):
    ontology = load(
        HEAD
        + JOB
        + """ ; dw:includes :words ; dw:instance "A", [ dw:value "B" ; dw:spelling "b1" ] .
        :words skos:altLabel "role" ; dw:instance [ dw:value "B" ; dw:spelling "b2" ],
            [ dw:broader "X" ; dw:instance "B" ] ."""
    )
    (title,) = ontology.attributes
    assert title.aliases == (Alias("role"),)
    assert title.instances == (Instance("A"), Instance("B", ("b1", "b2")), Instance("B", (), "X"))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (JOB + "\n:pay a owl:DatatypeProperty .", "line 3, column 1: .* correct it"),
        (JOB + ' ; dw:kind "cash" .', "title: unknown dw:kind 'cash'; use one of name, text, "),
        (JOB + ' ; dw:kind "name", "text" .', "dw:kind is both 'name' and 'text'"),
        (JOB + ' ; dw:kind "unit" .', "dw:unitOf go together"),
        (JOB + ' ; dw:pattern "(a" .', "'\\(a' is not a Python regular expression"),
        (JOB + ' ; dw:pattern "\\bword" .', "each backslash doubled"),
        (JOB + ' ; dw:pattern "\\d+" .', "line 2, .* double each backslash"),
        (JOB + ' ; dw:patern "a" .', "did you mean dw:pattern"),
        (JOB + " ; dw:exceeds :pay .", "dw:exceeds names 'pay', which is no other attribute"),
        (JOB + " ; dw:follows :title .", "dw:follows names 'title', which is no other attribute"),
        (JOB + ' ; dw:unitOf "pay" .', "dw:unitOf names 'pay'"),
        (JOB + " ; dw:probability 80 .", "from 0 to 1"),
        (JOB + ' ; dw:probability "0,8" .', "takes a number such as 0.5, not '0,8'"),
        (JOB + " ; dw:minimum 2 ; dw:maximum 1 .", "above dw:maximum"),
        (JOB + ' ; dw:maximum "1e999999999" .', "takes a number such as"),
        (JOB + ' ; dw:required "maybe" .', "use one of true, false"),
        (JOB + ", owl:FunctionalProperty ; dw:many true .", "remove either"),
        (JOB + " ; skos:altLabel :role .", "takes a text in quotes"),
        (JOB + ' ; dw:mapsTo "schema:name" .', "without quotes"),
        (JOB + ' ; dw:instance [ dw:spelling "a" ] .', "has no value"),
        (JOB + ' ; dw:instance [ dw:value "a" ; dw:spellings "b" ] .', "did you mean dw:spelling"),
        (JOB + " ; dw:includes <urn:deepweave:common:cost> .", "names no word list.* price, "),
        (JOB + ' . :pay dw:probability 0.5 ; dw:knid "money" .', "pay: .* did you mean dw:kind"),
        (JOB + " . :Firm a owl:Class .", "one class, but here are Firm, Job"),
        (JOB + " . schema:name rdfs:domain :Job .", "schema:name: an attribute must be in its class's"),
        (JOB + " . <urn:x:a.b> a owl:DatatypeProperty .", "a.b: an attribute's name must"),
        (JOB + ' . <urn:x> a owl:Ontology ; dw:prefix "my jobs" .', "'my jobs' cannot name a domain"),
        (JOB + ' . <urn:x> a owl:Ontology ; dw:prefix "dw" .', "'dw' cannot name a domain"),
        (JOB + ' . <urn:x> a owl:Ontology ; dw:prefx "jobs" .', "did you mean dw:prefix"),
        ("<urn:x> a owl:Ontology ; dw:formatVersion 2 ; dw:new 1 .", "reads up to 1; upgrade deepweave"),
        (":Job a owl:Class .", "Job: there are no attributes; add one"),
        ("", "there is no class"),
    ],
)
def test_a_mistake_names_the_file_the_cause_and_the_fix(load, body, message):
    with pytest.raises(OntologyError, match=f"mine.ttl: .*{message}"):
        load(HEAD + body)


def test_an_unknown_domain_lists_the_builtin_ones():
    with pytest.raises(OntologyError, match=r"^boks: .* airfares, automobiles, books, products"):
        load_ontology("boks")


def test_a_folder_or_a_binary_file_is_refused_in_plain_text(tmp_path):
    with pytest.raises(OntologyError, match="give the path of a readable Turtle or RDF/XML file"):
        load_ontology(tmp_path)
    (tmp_path / "a.zip").write_bytes(b"\x1b[2J\x00\xff" + bytes(range(256)))
    with pytest.raises(OntologyError, match=r"a\.zip: not a text file") as refusal:
        load_ontology(tmp_path / "a.zip")
    assert str(refusal.value).isprintable()


def test_a_file_past_the_limit_is_refused(load):
    with pytest.raises(OntologyError, match="limit of 20,000,000 bytes"):
        load(" " * (MAX_FILE_BYTES + 1))


def test_nesting_that_would_crash_the_parser_is_refused(load):
    with pytest.raises(OntologyError, match="more than 100 triple terms"):
        load(HEAD + JOB + " ; :about " + "<<( :a :b " * 100_000 + "1" + " )>>" * 100_000 + " .")
