import csv
import io
import json
import socket
import sys
import threading
from dataclasses import replace
from http.client import HTTPConnection, IncompleteRead
from urllib.parse import urlsplit
from zipfile import ZipFile

import openpyxl
import pyarrow.parquet
import pyshacl
import pytest
import rdflib
from click.testing import CliRunner

from deepweave import OntologyError, SettingsError, StoreError, Workspace
from deepweave.cli.app import app
from deepweave.web import Server
from deepweave.workspace.publishing import tables
from deepweave.workspace.publishing.exports import EXPORT_FORMATS, Exports
from deepweave.workspace.table import Selection

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

DW, BOOKS = rdflib.Namespace("urn:deepweave:vocab:"), rdflib.Namespace("urn:deepweave:books:")
SYNTAXES = {"turtle": "turtle", "nquads": "nquads", "trig": "trig", "jsonld": "json-ld", "schema": "json-ld"}
FORMULAS = ["=1+1", "+1+cmd", "@SUM(A1)", "-2+3", "<r><t>x</t></r></is><f>1+1</f><is><r></r>"]


def exported(workspace, format, **options):
    output = io.BytesIO()
    workspace.exports.write(output, format, **options)
    return output.getvalue()


def loaded(workspace, format, **options):
    """Every graph's triples together."""
    dataset, graph = rdflib.Dataset(), rdflib.Graph()
    dataset.parse(data=exported(workspace, format, **options), format=SYNTAXES[format])
    graph += (quad[:3] for quad in dataset.quads())
    return graph


def table(workspace, format, **options):
    data = io.BytesIO(exported(workspace, format, domain="books", **options))
    if format == "parquet":
        return pyarrow.parquet.read_table(data).to_pylist()
    if format == "csv":
        return list(csv.DictReader(io.TextIOWrapper(data, "utf-8-sig")))
    header, *rows = openpyxl.load_workbook(data).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize("format", ["turtle", "nquads", "trig", "jsonld"])
def test_rdf_loads_without_the_network_and_passes_the_shapes(shops, format, monkeypatch):
    monkeypatch.delattr(socket, "getaddrinfo")
    graph, shapes = loaded(shops, format), rdflib.Graph().parse(data=shops.exports.shapes())
    records = list(graph.subjects(rdflib.RDF.type, DW.Record))
    assert len(records) == sum(row["records"] for row in shops.counts()) > 8
    assert ((None, rdflib.OWL.versionIRI, None) in graph) == (format in ("nquads", "trig"))
    assert pyshacl.validate(graph, shacl_graph=shapes)[0]
    graph.remove((None, BOOKS.title, None))
    assert not pyshacl.validate(graph, shacl_graph=shapes, abort_on_first=True)[0]


def test_one_domain_comes_with_what_its_records_lead_to(shops):
    graph = loaded(shops, "trig", domain="books")
    classes = (DW.Record, DW.Offer, DW.Entity, DW.Source, DW.Capture, DW.OntologyVersion)
    assert [len(set(graph.subjects(rdflib.RDF.type, each))) for each in classes] == [8, 8, 4, 2, 2, 1]
    assert b"<urn:deepweave:automobiles:" not in exported(shops, "nquads", domain="books")


@pytest.mark.parametrize("format", [*SYNTAXES, "csv"])
def test_no_export_holds_leftover_text_or_a_path(shops, format):
    private = shops.query("SELECT ?text { GRAPH dwg:details { [] dw:details|dw:file ?text } }")
    text = exported(shops, format, domain="books").decode()
    for secret in ("wheelbarrow", "private-folder"):
        assert secret in str(private)
        assert secret not in text


def test_schema_org_has_a_book_for_each_entity_with_its_offers(shops, monkeypatch):
    things = json.loads(exported(shops, "schema"))["@graph"]
    books = {thing["name"]: thing for thing in things if thing["@type"] == "Book"}
    assert len(books) == 4
    salt = books["The Salt Road"]
    assert (salt["isbn"], salt["author"]) == ("9781861972712", {"@type": "Person", "name": "Tomas Reed"})
    offers = sorted((each["price"], each["priceCurrency"], each["url"]) for each in salt["offers"])
    assert offers == [
        (9.9, "USD", "https://lantern.example/book/1"),
        (11, "USD", "https://quay.example/book/1"),
    ]
    car = next(thing for thing in things if thing["@type"] == "Car" and "mileageFromOdometer" in thing)
    assert car["mileageFromOdometer"].keys() == {"@type", "value", "unitText"}
    monkeypatch.delattr(socket, "getaddrinfo")
    assert (None, rdflib.SDO.availability, rdflib.SDO.InStock) in loaded(shops, "schema")


def test_schema_org_follows_the_mappings_of_any_domain(write_shop, tmp_path):
    (tmp_path / "maps.ttl").write_text(
        """@prefix : <https://maps.example/terms#> . @prefix dw: <urn:deepweave:vocab:> .
        @prefix owl: <http://www.w3.org/2002/07/owl#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        <https://maps.example/terms> a owl:Ontology ; dw:prefix "maps" .
        :Chart a owl:Class ; rdfs:subClassOf <http://schema.org/Map> .
        :title a owl:DatatypeProperty ; dw:kind "name" ; dw:probability 0.99 .
        :price a owl:DatatypeProperty ; dw:kind "money" ; dw:probability 0.99 .
        :isbn a owl:DatatypeProperty ; dw:kind "isbn" ; dw:mapsTo <https://schema.org/identifier> ."""
    )
    workspace = Workspace(tmp_path / "store")
    workspace.ingest(write_shop(tmp_path / "a.html", "a.example", ["5.00"] * 4), tmp_path / "maps.ttl")
    things = json.loads(exported(workspace, "schema"))["@graph"]
    said = [(each["@type"], each["name"], each["identifier"], each["offers"][0]["price"]) for each in things]
    assert ("Map", "The Salt Road", "9781861972712", 5) in said
    assert str(tmp_path).encode() not in exported(workspace, "nquads")


@pytest.mark.parametrize(
    ("format", "price", "author"),
    [("csv", "9.9", "Tomas Reed"), ("xlsx", 9.9, "Tomas Reed"), ("parquet", 9.9, ["Tomas Reed"])],
)
def test_a_table_is_typed_and_filtered(shops, format, price, author):
    assert len(table(shops, format)) == 8
    cheap, dear = table(shops, format, selection=Selection(search="salt", sort="price"))
    assert (cheap["price"], cheap["author"], cheap["isbn"]) == (price, author, "9781861972712")
    assert (cheap["source"], str(cheap["captured"])[:10]) == ("lantern.example", "2025-03-01")
    assert cheap["entity"] == dear["entity"] != cheap["record"]
    assert table(shops, format, selection=Selection(search="nowhere")) == []


def test_cells_never_become_formulas(own):
    records = [row.record for row in own.table("books").rows()]
    for record, text in zip(records, FORMULAS, strict=False):
        own.edits.correct(record, {"title": text})
    assert {f"'{text}" for text in FORMULAS[:4]} <= {row["title"] for row in table(own, "csv")}
    assert set(FORMULAS) <= {row["title"] for row in table(own, "xlsx")}
    assert b"<f>" not in ZipFile(io.BytesIO(exported(own, "xlsx"))).read("xl/worksheets/sheet1.xml")


def test_rows_past_the_end_of_a_sheet_go_on_the_next(shops, monkeypatch):
    monkeypatch.setattr(tables, "_SHEET_ROWS", 3)
    book = openpyxl.load_workbook(io.BytesIO(exported(shops, "xlsx", domain="books")))
    assert [sheet.max_row for sheet in book] == [4, 4, 3]


def test_refusals_name_the_fix_and_leave_an_older_file(shops, tmp_path, monkeypatch):
    file = tmp_path / "books.parquet"
    file.write_text("older")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(SettingsError, match=r"pyarrow.*deepweave\[parquet]"):
        shops.exports.write(file, domain="books")
    with pytest.raises(OntologyError, match="airfares, automobiles, books"):
        shops.exports.write(file, "csv")
    with pytest.raises(SettingsError, match="only a table"):
        shops.exports.write(file, "turtle", selection=Selection(search="salt"))
    with pytest.raises(SettingsError, match="give one of"):
        shops.exports.write(tmp_path / "books.pdf")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["older"]


def test_the_commands(shops, tmp_path):
    def run(*arguments, store=shops.store.path):
        result = CliRunner().invoke(
            app, [*map(str, arguments), "--store", str(store)], catch_exceptions=False
        )
        assert result.exit_code == 0, result.output
        return result.stdout

    assert set(app.commands["export"].params[0].type.choices) == set(EXPORT_FORMATS)
    run("export", "-o", tmp_path / "salt.CSV", "-d", "books", "--filter", "title=The Salt Road")
    assert len((tmp_path / "salt.CSV").read_text("utf-8").splitlines()) == 3
    assert run("shapes") == shops.exports.shapes()
    run("backup", tmp_path / "all.zip")
    run("restore", tmp_path / "all.zip", store=tmp_path / "again")
    assert run("rebase", "https://data.example", store=tmp_path / "again") == "https://data.example/\n"
    assert "<https://data.example/record/" in run("export", store=tmp_path / "again")


def test_visitors_download_everything_but_a_backup(shops, visit):
    visitor = visit(shops, public=True)
    for format in EXPORT_FORMATS:
        response = visitor.get(f"/export?format={format}&domain=books")
        assert (response.status_code, response.mimetype) == (200, EXPORT_FORMATS[format].media_type)
        assert format == "xlsx" or response.data == exported(shops, format, domain="books")
        response.close()
    assert len(visitor.get("/export?format=csv&domain=books&q=salt").text.splitlines()) == 3
    assert visitor.get("/export/shapes?domain=books").text == shops.exports.shapes("books")
    assert visitor.get("/export?format=csv").status_code == 400
    assert "backup" not in visitor.get("/export").text
    assert visitor.get("/export/backup").status_code == 401
    assert "quads.nq" in ZipFile(io.BytesIO(visit(shops).get("/export/backup").data)).namelist()


def test_a_request_cannot_name_an_ontology_file(shops, visit, tmp_path):
    (tmp_path / "mine.ttl").write_text(shops.versions.export("books"), "utf-8")
    for route in ("/export/shapes?", "/export?format=turtle&", "/export?format=csv&"):
        assert visit(shops).get(f"{route}domain={tmp_path / 'mine.ttl'}").status_code in (400, 404)


def test_a_download_that_fails_halfway_does_not_look_whole(shops, visit, monkeypatch):
    def fail(self, output, *_, **__):
        output.write(b"<a> <b> <c> .\n" * 20_000)
        raise StoreError("the disk is gone")

    monkeypatch.setattr(Exports, "write", fail)
    old = visit(shops, public=True).get(
        "/export?format=nquads", environ_overrides={"SERVER_PROTOCOL": "HTTP/1.0"}
    )
    assert old.status_code == 503
    server = Server(Workspace(settings=replace(shops.settings, port=0)))
    threading.Thread(target=server.run, daemon=True).start()
    connection = HTTPConnection(urlsplit(server.address).netloc)
    connection.request("GET", "/export?format=nquads")
    with pytest.raises(IncompleteRead):
        connection.getresponse().read()
    connection.close()
