import html
import re

import pytest
import rdflib
from pyoxigraph import Quad
from rdflib import DCTERMS, FOAF, OWL, RDF, RDFS, VOID, Literal, URIRef

from deepweave.store import dw, term

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

BASE = "http://localhost:8000"
DW, BOOKS = rdflib.Namespace("urn:deepweave:vocab:"), rdflib.Namespace("urn:deepweave:books:")
BROWSER = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}
SALT = '?it books:title "The Salt Road"'


def graph_at(client, path, media_type="text/turtle"):
    response = client.get(path.removeprefix(BASE), headers={"Accept": media_type})
    assert (response.status_code, response.mimetype) == (200, media_type)
    return rdflib.Graph().parse(data=response.text, format=media_type)


@pytest.mark.parametrize(
    "kind", ["Record", "Entity", "Offer", "Capture", "Source", "OntologyVersion", "Domain"]
)
def test_every_kind_of_iri_answers_a_visitor_in_each_format(shops, visit, one, kind):
    visitor = visit(shops, public=True)
    iri = one(shops, f"{{ ?it a dw:{kind} }} UNION {{ GRAPH dwg:catalog {{ ?it a dw:{kind} }} }}")
    turtle, json_ld = (graph_at(visitor, iri, each) for each in ("text/turtle", "application/ld+json"))
    assert (URIRef(iri), RDF.type, DW[kind]) in turtle
    assert len(turtle) == len(json_ld)
    page = visitor.get(iri.removeprefix(BASE), headers=BROWSER)
    assert (page.mimetype, "Accept" in page.vary) == ("text/html", True)
    assert iri in page.text
    assert not re.search("wheelbarrow|private-folder|<i>", page.text)
    assert not re.search("wheelbarrow|private-folder", turtle.serialize())


@pytest.mark.parametrize(
    ("accept", "query", "expected"),
    [
        (None, "", "text/turtle"),
        ("*/*", "", "text/turtle"),
        ("application/json", "", "application/ld+json"),
        ('text/turtle;q=0.5, application/ld+json;profile="x"', "", "application/ld+json"),
        ("application/rdf+xml;charset=utf-8", "", "application/rdf+xml"),
        ("text/html", "?format=jsonld", "application/ld+json"),
        ("image/png", "", 406),
        (None, "?format=pdf", 400),
    ],
)
def test_negotiation(shops, visit, accept, query, expected):
    response = visit(shops).get(
        f"/source/lantern.example{query}", headers={"Accept": accept} if accept else {}
    )
    assert expected in (response.mimetype, response.status_code)


def test_what_the_store_lacks_or_hides_is_not_found(shops, visit, one):
    page = one(shops, "GRAPH dwg:details { ?it dw:ledger [] }")
    for path in (
        "/record/none",
        "/ontology/books/9",
        "/ontology/books/none",
        "/lookup?iri=a b",
        f"/lookup?iri={page}",
    ):
        assert visit(shops).get(path).status_code == 404


def test_every_link_works_behind_a_proxy(shops, visit, one):
    proxied = visit(shops, public=True, proxy_url="https://data.example/shops/")
    seen = set()
    for start in (one(shops, SALT), one(shops, "?it a dw:Source"), "/.well-known/void"):
        page = proxied.get(start.removeprefix(BASE), headers=BROWSER).text
        seen |= set(map(html.unescape, re.findall('href="(/[^"]*)"', page)))
    assert len(seen) > 25
    for link in seen:
        assert link.startswith("/shops/")
        with proxied.get(link.removeprefix("/shops"), headers=BROWSER) as response:
            assert response.status_code == 200, link


def test_iris_resolve_under_a_new_base(own, visit, one):
    own.rebase("https://data.example/shops/")
    iri = one(own, SALT)
    graph = graph_at(visit(own), iri.removeprefix("https://data.example/shops"))
    assert graph.value(URIRef(iri), BOOKS.title) == Literal("The Salt Road")


def test_a_joined_entity_redirects(own, visit):
    entities = [row["it"] for row in own.query("SELECT ?it { ?it a dw:Entity } LIMIT 2")]
    joined = own.entities.join(entities).iri
    gone = next(iri for iri in entities if iri != joined)
    response = visit(own).get(gone.removeprefix(BASE) + "?format=jsonld")
    assert (response.status_code, response.location) == (307, joined.removeprefix(BASE) + "?format=jsonld")
    assert len(set(graph_at(visit(own), joined).subjects(DW.entity, URIRef(joined)))) == 4


def test_both_halves_of_a_split_resolve_and_one_redirects_once_it_is_undone(own, visit, one):
    record, client = one(own, SALT), visit(own)
    old = own.entities.get(record).iri
    new = own.entities.split([record]).iri
    for iri in (old, new):
        assert (None, DW.splitFrom, None) in graph_at(client, iri)
    joined = own.entities.undo(record).iri
    (gone,) = {old, new} - {joined}
    assert client.get(gone.removeprefix(BASE)).location == joined.removeprefix(BASE)


def test_a_superseded_record_still_resolves(own, visit, one, write_shop, tmp_path):
    record = one(own, f"{SALT} ; books:price 9.9")
    later = write_shop(tmp_path / "later.html", "lantern.example", ["20.00", "8.00", "13.00", "29.00"])
    own.ingest(later, "books", captured="2025-04-01")
    assert "not current" in visit(own).get(record.removeprefix(BASE), headers=BROWSER).text


def test_terms_resolve_though_they_are_urns(shops, visit):
    client = visit(shops)
    assert (BOOKS.title, DW.kind, Literal("name")) in graph_at(client, "/ontology/books/title")
    assert (None, DW.spelling, None) in graph_at(client, f"/lookup?iri={BOOKS['format']}")
    assert (DW.Record, RDF.type, OWL.Class) in graph_at(client, "/ontology/dw/Record")
    assert (DW.kind, RDFS.comment, None) in graph_at(client, "/ontology/dw/kind")
    assert (None, DW.kind, Literal("gtin")) in graph_at(client, "/ontology/products/gtin")  # not in the store


def test_deprecated_and_rolled_back_terms_resolve(own, visit):
    client = visit(own)
    own.edits.rename("books", "series", "collection")
    assert (BOOKS.series, DCTERMS.isReplacedBy, BOOKS.collection) in graph_at(
        client, "/ontology/books/series"
    )
    assert "deprecated</span>" in client.get("/ontology/books/series", headers=BROWSER).text
    own.edits.rollback("books", 1)
    graph = graph_at(client, "/ontology/books/collection")
    assert graph.value(BOOKS.collection, RDFS.isDefinedBy) == URIRef(f"{BASE}/ontology/books/2")
    assert "only up to version 2" in client.get("/ontology/books/collection", headers=BROWSER).text


def test_void_names_the_publisher_the_licence_and_where_the_data_is(shops, visit):
    licence = "https://creativecommons.org/licenses/by/4.0/"
    client = visit(
        shops, public=True, publisher='The "Quay" Trust', license=licence, proxy_url="https://d.example/x/"
    )
    graph = graph_at(client, "/.well-known/void")
    dataset = graph.value(None, RDF.type, VOID.Dataset)
    assert graph.value(dataset, DCTERMS.publisher / FOAF.name) == Literal('The "Quay" Trust')
    assert graph.value(dataset, DCTERMS.license) == URIRef(licence)
    assert graph.value(dataset, VOID.sparqlEndpoint) == URIRef("https://d.example/x/sparql")
    assert graph.value(graph.value(None, VOID["class"], BOOKS.Book), VOID.entities) == Literal(8)
    for dump in graph.objects(dataset, VOID.dataDump):
        assert client.get(dump.removeprefix("https://d.example/x"), buffered=True).status_code == 200
    assert (None, DCTERMS.license, None) not in graph_at(visit(shops), "/.well-known/void")


def test_a_graph_redirects_to_its_triples(shops, visit):
    response = visit(shops, public=True).get("/graph/catalog", follow_redirects=True)
    assert (None, RDF.type, DW.Domain) in rdflib.Graph().parse(data=response.text)
    assert visit(shops, public=True).get("/graph/details", follow_redirects=True).status_code == 404


def test_a_set_aside_record_answers_only_its_owner(own, visit):
    record, graph = own.store.names.iri("record", "faulty"), own.store.names.set_aside
    with own.store.writing() as writer:
        writer.replace((), [Quad(record, term("rdf", "type"), dw("Record"), graph)])
    assert "set aside</span>" in visit(own).get("/record/faulty", headers=BROWSER).text
    assert visit(own, public=True).get("/record/faulty").status_code == 404
