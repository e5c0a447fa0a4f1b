import json
import re

import pytest
import rdflib

from deepweave import OntologyError, StoreError
from deepweave.ontology import PREFIXES, load_ontology
from deepweave.resources import ONTOLOGY
from deepweave.store import Store, Writer
from deepweave.workspace import FORMATS

DUNE = {
    "title": "Dune",
    "author": ["Frank Herbert"],
    "price": 9.90,
    "listPrice": 12,
    "currency": "USD",
    "isbn": "9780441013593",
    "publisher": "Ace",
    "published": "2005-08-02",
    "url": "https://shop.example/dune",
}
JOBS = """
@prefix jobs: <%s> . @prefix dw: <urn:deepweave:vocab:> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
jobs:Job a owl:Class .
jobs:title dw:kind "name" .
jobs:price dw:kind "money" ; dw:maximum %s .
"""
EVERY_QUAD = "SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"


def test_a_record_has_its_provenance_in_few_quads(workspace, save):
    workspace.ingest(save("a.html", [DUNE], '<link rel=canonical href="https://shop.example/s">'), "books")
    (row,) = workspace.query("""SELECT * {
        ?r a dw:Record, books:Book ; dw:rank 1 ; dw:annotatedWith ?version ;
           dw:source/rdfs:label "shop.example" ;
           prov:wasDerivedFrom [ a dw:Capture ; dw:address <https://shop.example/s> ; dw:pageHash ?hash ] .
        GRAPH ?version { books:title a owl:DatatypeProperty . [] owl:versionIRI ?version }
        GRAPH dwg:details { ?r dw:details ?details }
    }""")
    assert row["version"].endswith("/ontology/books/1")
    assert json.loads(row["details"])["values"]["price"][0]["shown"] == "9.9"
    assert "Frank Herbert" in Store(workspace.settings).saved_page(row["hash"])
    before = len(workspace.query(EVERY_QUAD))
    workspace.ingest(save("b.html", [DUNE | {"title": str(n)} for n in range(50)]), "books")
    quads = workspace.query(EVERY_QUAD)
    assert sum("/record/" in quad["s"] for quad in quads) / 51 < 25
    assert (len(quads) - before) / 50 < 27  # with its offer and its entity


def test_dates_keep_their_precision(workspace, save):
    dates = {"2005": "gYear", "2005-08": "gYearMonth", "2005-08-02": "date"}
    workspace.ingest(save("a.html", [{"title": "A", "published": date} for date in dates]), "books")
    rows = workspace.query("SELECT ?date (DATATYPE(?date) AS ?type) { [] books:published ?date }")
    assert {row["date"]: row["type"].removeprefix(PREFIXES["xsd"]) for row in rows} == dates


def test_links_are_iris_and_relative_ones_stay_as_written(workspace, save):
    links = ["https://shop.example/a b|c", "../dune.html", "javascript:alert(1)"]
    workspace.ingest(save("a.html", [{"title": "A", "url": link} for link in links]), "books")
    rows = workspace.query("SELECT ?url (isIRI(?url) AS ?iri) { [] books:url ?url }")
    assert {row["url"]: row["iri"] for row in rows} == {
        "https://shop.example/a%20b%7Cc": True,
        "../dune.html": False,
    }
    assert [row["shown"] for row in workspace.set_aside()] == ["javascript:alert(1)"]


def test_what_fails_is_listed_and_stays_out_of_the_view(workspace, save):
    save("a.html", [DUNE | {"published": "2005-02-30"}, {"price": 3}, {"title": "Emma"}])
    for _ in range(2):
        (page,) = workspace.ingest("a.html", "books").pages
        assert (page.records, page.records_set_aside, page.values_set_aside) == (2, 1, 1)
    assert [
        (row["page"], row["attribute"], row["shown"], row["reason"]) for row in workspace.set_aside()
    ] == [
        ("a.html", "published", "2005-02-30", "published is not a date"),
        ("a.html", None, None, "title is required and missing"),
    ]
    assert workspace.query("SELECT ?price { [] books:price ?price }") == [{"price": 9.9}]
    assert not workspace.ask("ASK { [] books:published [] }")
    assert workspace.ask("ASK { GRAPH dwg:setAside { [] a books:Book ; books:price 3.0 } }")


def test_hostile_text_stays_text_when_stored_moved_and_served(workspace, save):
    title = 'x" } ; DROP ALL ; # \\u0022 \n <b>\x1b[31m\x00\ud800'
    for day in (1, 2):
        page = save("a.html", [(title, day), ("Emma", day)])
        workspace.ingest(page, "books", captured=f"2025-01-0{day}", source='a"> <b')
    query = "SELECT ?title { GRAPH dwg:history { [] books:title ?title ; dw:rank 1 } }"
    assert workspace.query(query) == [{"title": re.sub("[\x1b\x00\ud800]", "\ufffd", title)}]
    assert workspace.counts() == [{"domain": "books", "source": 'a"> <b', "records": 2}]
    graph = workspace.answer("CONSTRUCT WHERE { ?s ?p ?o }", FORMATS["rdfxml"]).body
    assert rdflib.Literal("Emma") in set(rdflib.Graph().parse(data=graph, format="xml").objects())


def test_the_default_graph_has_no_local_path(workspace, save, tmp_path):
    workspace.ingest(save("shop/a.html", [DUNE]), "books")
    assert tmp_path.name not in str(workspace.query("SELECT * { ?s ?p ?o }"))


def test_a_failed_write_leaves_no_part_of_its_page(workspace, save, monkeypatch):
    workspace.ingest(save("a.html", [("Dune", 1)]), "books")
    page, write = save("b.html", [("Emma", 1), ("Ulysses", 2)]), Writer.replace
    writes = []

    def fail_after_one_page(writer, old, new):
        if any("Walden" in str(quad) for quad in new):
            raise OSError(28, "No space left on device")
        writes.append(len([quad for quad in new if quad.predicate.value.endswith("books:title")]))
        write(writer, old, new)

    pages = [page, save("c.html", [("Walden", 1)])]
    with monkeypatch.context() as patch, pytest.raises(StoreError, match="no space left"):
        patch.setattr(Writer, "replace", fail_after_one_page)
        workspace.ingest(pages, "books")
    assert [count for count in writes if count] == [2]
    workspace.ingest(pages, "books")
    assert len(workspace.query("SELECT * { ?r a dw:Record }")) == 4


def test_every_term_in_the_store_is_defined(workspace, save):
    workspace.ingest(save("a.html", [DUNE | {"price": -1}], '<base href="https://shop.example/">'), "books")
    workspace.edits.correct(workspace.query("SELECT ?r { ?r a dw:Record }")[0]["r"], {"pages": 5})
    workspace.edits.retire("books", "series")
    workspace.edits.pin("books")
    used = {
        row[part]
        for row in workspace.query(EVERY_QUAD)
        if "/ontology/" not in (row["g"] or "")
        for part in "po"
    }
    vocabulary = rdflib.Graph().parse(ONTOLOGY / "records.ttl")
    defined = {str(term) for term in vocabulary.subjects()} - {"urn:deepweave:records"}
    used = {term for term in used if str(term).startswith(PREFIXES["dw"])}
    assert used - defined == {PREFIXES["dw"] + "prefix"}
    assert {PREFIXES["dw"] + name for name in ("Fault", "Confirmation", "Change", "pinned")} <= used


def test_an_edited_ontology_is_the_next_version(workspace, save, tmp_path):
    file, page = tmp_path / "jobs.ttl", save("a.html", [("Cook", 50), ("Pilot", 500)])
    file.write_text(JOBS % ("https://jobs.example/", "100.0"))
    reports = [workspace.ingest(page, file), workspace.ingest(page, str(file))]
    assert len(workspace.set_aside()) == 1
    file.write_text(JOBS % ("https://jobs.example/", 1000))
    reports += [workspace.ingest(page, file), workspace.ingest(page, "jobs")]
    assert [(r.version, r.is_new_version) for r in reports] == [(1, True), (1, False), (2, True), (2, False)]
    assert workspace.query("SELECT ?p { [] jobs:price ?p } ORDER BY ?p") == [{"p": 50}, {"p": 500}]
    assert not workspace.set_aside()
    assert workspace.ask(
        "ASK { GRAPH ?two { [] owl:priorVersion ?one } GRAPH ?one { jobs:price dw:maximum 100 } }"
    )
    file.write_text(JOBS % ("https://other.example/", 1000))
    with pytest.raises(OntologyError, match="namespace"):
        workspace.ingest(page, file)


def test_a_name_means_the_stores_version(workspace, save, tmp_path):
    workspace.ingest(save("a.html", [DUNE]), "books")
    assert workspace.ontology("books") == load_ontology("books")
    edited = tmp_path / "mine.ttl"
    edited.write_text(
        (ONTOLOGY / "books.ttl").read_text("utf-8").replace("dw:required true", "dw:required false"), "utf-8"
    )
    workspace.ingest("a.html", edited)
    report = workspace.ingest(save("b.html", [{"price": 3}]), "Books")
    assert (report.version, report.records) == (2, 1)
