"""Awkward text goes in wherever text can, and each output is read as its own readers read it."""

import csv
import io
import json
import re
from pathlib import Path
from urllib.parse import quote

import pytest
from click.testing import CliRunner
from lxml import etree
from openpyxl import load_workbook
from pyarrow.parquet import read_table
from pyoxigraph import QueryResultsFormat, RdfFormat, Store, parse, parse_query_results
from selectolax.lexbor import LexborHTMLParser
from tests.awkward.served import TEXT
from tests.awkward.texts import AWKWARD, MIXED, shop

from deepweave import DeepweaveError, SettingsError, extract, make_document
from deepweave.cli.app import app
from deepweave.resources import ONTOLOGY
from deepweave.workspace import FORMATS

# Plain enough to arrive letter for letter.
TITLES = {f"{AWKWARD[name]} Volume {list(AWKWARD).index(name)}" for name in ("markup", "sparql", "formula")}
EVERY_QUAD = "{ { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } FILTER (!CONTAINS(STR(?g), '/ontology/')) } }"
OBEYED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


def assert_no_formula(text):
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert any("cmd|" in cell for cell in cells)
    assert not [cell for cell in cells if re.match(r"\s*[=+@]|\s*-\D", cell)]


def assert_inert(html):
    page = LexborHTMLParser(html)
    assert not page.css("#pwn, script, [onerror], [href^=javascript], [src^=javascript]")
    return page.body.text()


@pytest.mark.parametrize("name", ["turtle", "nquads", "trig", "jsonld"])
def test_an_rdf_export_says_what_the_page_said(client, name):
    response = client.get(f"/export?format={name}")
    quads = list(parse(response.data, RdfFormat.from_media_type(response.mimetype)))
    assert {quad.object.value for quad in quads} >= {*TITLES, TEXT}
    assert not [quad for quad in quads if re.search("^<urn:pwn>|> <javascript:", str(quad))]
    assert not OBEYED.search(response.text)
    assert not re.search("<http[^ >]*\u202e", "".join(map(str, quads)))  # RFC 3987 forbids it in an IRI


@pytest.mark.parametrize("name", [name for name in FORMATS if name != "csv"])
def test_an_answer_says_what_the_page_said(client, name):
    form = "SELECT ?o" if FORMATS[name].rows else "CONSTRUCT { ?s ?p ?o }"
    response = client.get("/sparql", query_string={"query": f"{form} {EVERY_QUAD}", "format": name})
    if FORMATS[name].rows:
        rows = parse_query_results(response.data, QueryResultsFormat.from_media_type(response.mimetype))
    else:
        rows = ([quad.object] for quad in parse(response.data, RdfFormat.from_media_type(response.mimetype)))
    assert {row[0].value for row in rows} >= {*TITLES, TEXT}
    assert not OBEYED.search(response.text)
    if "xml" in name:
        etree.fromstring(response.data)  # it is stricter about characters


def test_tables_hold_text_and_no_formula(client):
    def export(name):
        return client.get(f"/export?domain=books&format={name}")

    assert_no_formula(export("csv").text)
    assert_no_formula(client.get("/sparql?format=csv&query=SELECT * { ?s ?p ?o }").text)
    cells = [cell for row in load_workbook(io.BytesIO(export("xlsx").data)).active for cell in row]
    assert {cell.value for cell in cells} >= TITLES
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    assert set(read_table(io.BytesIO(export("parquet").data))["title"].to_pylist()) >= TITLES
    assert "</script" not in export("schema").text  # it is made to be pasted into a script element


def test_a_number_that_no_table_can_hold_is_not_taken(workspace):
    with pytest.raises(DeepweaveError, match="reviewCount"):
        workspace.edits.correct(workspace.table("books").page().rows[0].id, {"reviewCount": "9" * 19})


def test_a_parameter_or_a_filter_is_one_value(workspace, client):
    for text in (AWKWARD["sparql"], AWKWARD["quotes"]):
        assert {
            row["name"].rpartition(" Volume")[0] for row in workspace.saved("price-history", words=text)
        } == {text}
    for title in TITLES:
        found = client.get("/api/domains/books/table", query_string={"filter": f"title:{title}"}).json
        assert {row["fields"]["title"] for row in found["rows"]} == {title}
    assert {row["source"] for row in workspace.saved("coverage-by-source", source=TEXT)} == {TEXT}


def test_pages_that_the_server_writes_are_inert(workspace, client):
    rows = [row for row in workspace.table("books").page().rows if row.source == TEXT]
    iris = [workspace.store.names.source(TEXT).value, "urn:deepweave:books:remark"]
    iris += [workspace.store.names.version("books", 2).value]
    iris += [iri for row in rows for iri in (row.record, row.entity)]
    paths = [f"/lookup?iri={quote(iri)}" for iri in iris] + [f"/api/records/{rows[0].id}/page"]
    paths += [f"/api/pages/{workspace.wrappers.pages()[0]['id']}/copy"]
    responses = [client.get(path, headers={"Accept": "text/html"}) for path in paths]
    assert {response.status_code for response in responses} == {200}
    shown = "".join(assert_inert(response.text) for response in responses)
    assert all(text in shown for text in (*TITLES, TEXT))


@pytest.mark.parametrize("text", [TEXT, AWKWARD["lines"]], ids=["printable", "lines"])
@pytest.mark.parametrize("path", ["/graph/", "/source/", "/export?format=", "/app/table?token={}&q="])
def test_a_request_writes_neither_a_header_nor_markup(workspace, client, path, text):
    path = path.format(workspace.settings.token) + quote(text, safe="")
    response = client.get(path, headers={"Accept": "text/html"})
    assert_inert(response.text)
    assert all(value.isprintable() and not value.startswith("pwn") for _, value in response.headers)
    assert response.status_code < 500


@pytest.mark.parametrize("name", [*MIXED.values(), "a/../b"][1:], ids=["controls", "surrogates", "path"])
def test_a_source_needs_a_name_that_can_be_typed_and_linked(name):
    with pytest.raises(SettingsError, match="cannot name a source"):
        extract(make_document(shop()), source=name)


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Gives what a command printed, in which a terminal finds nothing to obey."""
    monkeypatch.chdir(tmp_path)
    Path("deepweave.toml").write_text("fetch_delay_seconds = 0\nreset_requests = 0")

    def run(line, *arguments):
        done = CliRunner().invoke(app, [*line.split(), *arguments], catch_exceptions=False)
        assert done.exit_code == 0, done.stderr
        assert not OBEYED.search(done.stdout_bytes.decode() + done.stderr)
        return done.stdout

    return run


def saved(name, text):
    path = Path.cwd() / re.sub("[/\0]", "", name)
    path.write_text(text, errors="replace")
    return str(path)


def test_pages_labels_and_file_names_on_the_terminal(command):
    page = saved(MIXED["controls"] + MIXED["surrogates"] + ".html", shop(label=AWKWARD["terminal"]))
    for format in ("table", "jsonl", "turtle"):
        assert "Volume 5" in command(f"extract -f {format}", page)
    assert_no_formula(command("extract -f csv", page))
    assert "Volume" in command("inspect -d books --html marked.html", page)
    assert AWKWARD["markup"] in assert_inert(Path("marked.html").read_text())


def test_examples_and_the_wrapper_that_they_give(command):
    page, field = saved("a.html", shop().replace("class=price", "class='a\"b&#39;]|//*'")), TEXT[:60]
    lines = [
        {"page": page, "fields": {"title": f"{text} Volume {number}", field: f"${number + 10}.50"}}
        for number, text in enumerate(list(AWKWARD.values())[:3])
    ]
    command("learn -o a.wrapper --no-styles", saved("a.jsonl", "\n".join(map(json.dumps, lines))))
    assert_no_formula(command("extract -f csv -w a.wrapper", page))
    command("wrapper show a.wrapper")
    export = json.loads(command("wrapper show a.wrapper -f xpath"))
    records = etree.HTML(Path(page).read_bytes()).xpath(export["records"])
    assert len(records) == len(AWKWARD)
    assert records[0].xpath(export["fields"][field]) == "$10.50"
    code = compile(command("wrapper show a.wrapper -f scrapy"), "spider", "exec").co_consts[0]
    assert set(code.co_names) == {"xpath", "get"}
    assert set(code.co_consts) >= {field, export["records"], *export["fields"].values()}


def test_an_ontologys_words_and_file_name(command):
    word, comment = json.dumps(TEXT), json.dumps(MIXED["controls"])
    more = f"""
        <urn:deepweave:books:remark> a owl:DatatypeProperty ; dw:kind "choice" ; rdfs:comment {comment} ;
            skos:altLabel {word} ; dw:instance {word} ."""
    command("ingest -d books", saved("a.html", shop()))
    name = MIXED["controls"] + MIXED["surrogates"] + ".ttl"
    command("ontology import", saved(name, (ONTOLOGY / "books.ttl").read_text() + more))
    for line in (
        "log books --full",
        "show books",
        "show books -f json",
        "export books",
        "diff books -f json",
    ):
        assert "cmd|" in command(f"ontology {line}")
    etree.fromstring(command("ontology export books -f rdfxml").encode())
    etree.fromstring(command("query -f xml", "SELECT ?o { GRAPH dwg:catalog { ?s ?p ?o } }").encode())
    assert not re.search(r"(?<!\\)<img", re.sub(r"(`+).*?\1", "", command("ontology diff books -f markdown")))
    (store := Store()).load(command("ontology export books 1"), RdfFormat.TURTLE)
    store.update(command("ontology diff books -f sparql"))
    assert TEXT in {quad.object.value for quad in store if quad.predicate.value.endswith("altLabel")}
    assert not store.query("ASK { <urn:pwn> ?p ?o }")


def test_a_watchlist_and_a_harvests_reports(command, live):
    site = live("inkwell")
    books = [row for row in site.rows if "Dickens" in row["author"]]
    for book, text in zip(books, (TEXT, MIXED["controls"]), strict=False):
        book["title"] = text
    command("source add shop -d books", site.address)
    with Path("list.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [["title", "author"], [TEXT, ""], [AWKWARD["terminal"], ""], ["", "dickens"]]
        )
    assert "cmd|" in command("harvest -d books --queries list.csv --show records --prices prices.csv")
    books[0]["price"] = 1.25
    assert "cmd|" in command("harvest -d books --queries list.csv --changes changes.csv")
    for report in ("prices.csv", "changes.csv"):
        assert_no_formula(Path(report).read_text())
