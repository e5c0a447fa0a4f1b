"""One history of commands gives the same store and the same answers, in a folder and in each server."""

import io
import json
import re
from pathlib import Path
from zipfile import ZipFile

import pytest
from pyoxigraph import RdfFormat, parse
from tests.awkward.texts import AWKWARD, MIXED
from tests.awkward.texts import shop as awkward_shop

from deepweave import DeepweaveError, QueryError, StoreError, Workspace, make_document
from deepweave.web import create_app
from deepweave.workspace import FORMATS
from deepweave.workspace.saved import saved_queries

EXAMPLES = Path(__file__).parents[3] / "examples"
BASE = "https://data.example/"
_TWO_BOOKS = "SELECT ?r { ?r books:price ?price FILTER (?price IN (19, 28)) } ORDER BY ?r"
QUERIES = [
    "SELECT ?title ?price { [] books:title ?title ; books:price ?price FILTER (?price < 20) }",
    'SELECT ?author { [] books:author ?author ; books:title "The Salt Road" }',
    'ASK { [] books:author "Tomás Reed" }',
    "ASK { [] a books:Nothing }",
    "SELECT ?time { [] airfares:duration ?time }",
    "PREFIX books: <urn:nothing:> SELECT ?title { [] books:title ?title }",
    "SELECT ?graph { GRAPH ?graph {} }",
    "PREFIX s: <source/> BASE <ontology/> SELECT * { s:quay.example a ?type BIND (<books> AS ?iri) }",
    "SELECT ?graph (COUNT(*) AS ?n) { GRAPH ?graph { ?s ?p ?o } } GROUP BY ?graph",
    "SELECT (COUNT(*) AS ?n) { GRAPH dwg:details { ?s ?p ?o } }",
    "SELECT (COUNT(*) AS ?n) { GRAPH dwg:current { ?s ?p ?o } }",
    "ASK { GRAPH dwg:details {} }",
    "ASK { ?s ?p ?o FILTER EXISTS { GRAPH dwg:details { ?s ?q ?r } } }",
    "SELECT (COUNT(*) AS ?n) FROM dwg:details { ?s ?p ?o }",
    "SELECT (COUNT(*) AS ?n) FROM dwg:history FROM NAMED <graph/catalog> { ?s ?p ?o GRAPH ?g {} }",
    "SELECT ?from { BIND ('FROM <graph/details> GRAPH dwg:details {}' AS ?from) } # FROM <urn:x>",
    "CONSTRUCT { ?record books:price ?price } { ?record books:price ?price }",
    "DESCRIBE <source/lantern.example>",
    "DESCRIBE ?record <source/quay.example> { ?record books:price 9.9 }",
    "DESCRIBE * { ?capture a dw:Capture }",
]


def live(workspace, shop):
    """Something of everything that writes."""
    ingest = workspace.ingest
    ingest(shop(), "books", captured="2025-03-01")
    ingest(shop("quay.example", ("19.00", "11.00", "12.75", "28.00")), "books", captured="2025-03-02")
    ingest(shop(prices=("20.00", "9.90", "14.00", "30.25")), "books", captured="2025-04-01")
    ingest(shop("gone.example"), "books", captured="2025-03-03")
    ingest(sorted((EXAMPLES / "airfares").iterdir())[0], "airfares", captured="2025-03-04")
    workspace.sources.remove("gone.example")
    workspace.edits.add("books", "shelf", "text", aliases=["Shelf"])
    workspace.edits.rename("books", "shelf", "rack")
    workspace.edits.pin("books")
    first = min(row["r"] for row in workspace.query("SELECT ?r { ?r books:price 14.0 }"))
    workspace.edits.correct(first, {"price": "15.50"})
    workspace.entities.split(first)
    workspace.entities.join([row["r"] for row in workspace.query(_TWO_BOOKS)])


def quads_of(workspace):
    workspace.backup(archive := io.BytesIO())
    with ZipFile(archive) as files:
        lines = files.read("quads.nq").decode().splitlines()
        pages = {name: files.read(name) for name in files.namelist() if name.startswith("files/pages/")}
    return sorted(map(timeless, lines)), pages


def timeless(value):
    """Versions and corrections bear the time at which they were made, and some names are random."""
    return re.sub(
        r"_:\w+|(?:join|split) \w{16}|(?!2025)20\d\d-\d\d-\d\dT[\d:.]+|datetime\((?!2025).*?\)",
        "now",
        str(value),
    )


def rows_of(answer):
    columns, rows = answer.table()
    return columns, sorted(map(timeless, rows))


@pytest.fixture(scope="module")
def embedded(new_settings, shop):
    with Workspace(settings=new_settings(base_iri=BASE, learn=True)) as workspace:
        live(workspace, shop)
        yield workspace


@pytest.fixture(scope="module", params=["oxigraph", "virtuoso"])
def external(request, new_settings, shop):
    settings = new_settings(request.getfixturevalue(request.param), base_iri=BASE, learn=True)
    with Workspace(settings=settings) as workspace:
        live(workspace, shop)
        yield workspace


def test_the_quads_and_pages_are_the_same(embedded, external):
    assert len(embedded.query("SELECT * { [] books:rack ?rack }")) == 8
    (theirs, their_pages), (ours, our_pages) = quads_of(external), quads_of(embedded)
    assert set(theirs) ^ set(ours) == set()
    assert (len(theirs), their_pages) == (len(ours), our_pages)


@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize("query", QUERIES)
def test_queries(embedded, external, query, public):
    assert rows_of(external.answer(query, public=public)) == rows_of(embedded.answer(query, public=public))


@pytest.mark.parametrize("name", saved_queries())
def test_saved_queries(embedded, external, name):
    assert timeless(external.saved(name)) == timeless(embedded.saved(name))


def test_the_price_history_of_a_thing_that_was_joined(embedded, external):
    former = embedded.query("SELECT ?former { ?former dcterms:isReplacedBy [] }")[0]["former"]
    assert (
        external.saved("price-history", entity=former) == embedded.saved("price-history", entity=former) != []
    )


@pytest.mark.parametrize("options", [{"format": "nquads"}, {"format": "turtle", "domain": "books"}])
def test_rdf_exports(embedded, external, options):
    def exported(workspace):
        workspace.exports.write(file := io.BytesIO(), **options)
        return sorted(
            map(
                timeless, parse(file.getvalue(), RdfFormat.N_QUADS if len(options) == 1 else RdfFormat.TURTLE)
            )
        )

    assert exported(external) == exported(embedded) != []


def test_the_server_answers_the_same(embedded, external):
    record = embedded.query("SELECT ?r { ?r books:price 15.5 }")[0]["r"].removeprefix(BASE)
    paths = [
        "/export?format=csv&domain=books",
        "/api/domains/books/table",
        f"/api/records/{record.removeprefix('record/')}",
        f"/{record}",
        "/ontology/books/2",
        "/graphs?graph=" + BASE + "graph/history",
        "/sparql",
    ]
    for path in paths:
        theirs, ours = (
            create_app(each).test_client().get(path, headers={"Accept": "application/n-triples, */*;q=0.1"})
            for each in (external, embedded)
        )
        assert (theirs.status_code, ours.status_code) == (200, 200), (path, theirs.text)
        assert sorted(map(timeless, theirs.text.splitlines())) == sorted(
            map(timeless, ours.text.splitlines())
        )


def test_the_schema_org_export_has_each_thing_once(embedded, external):
    def things(workspace):
        workspace.exports.write(file := io.BytesIO(), format="schema")
        return sorted(thing["@id"] for thing in json.loads(file.getvalue())["@graph"])

    assert things(external) == things(embedded) != []


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("DROP ALL", "read-only"),
        ("SELECT * {", "syntax error at line 1"),
        ("DEFINE input:inference 'x' ASK {}", "syntax error"),
        ("SELECT (<bif:now>() AS ?now) {}", "bif:now> is not supported"),
        ("ASK { SERVICE <urn:elsewhere> {} }", "SERVICE is not allowed"),
        ("ASK {} # \\u000A FROM <urn:theirs>", "not as"),
        ("ASKFROM<urn:theirs>{}", "FROM cannot be read"),
    ],
)
def test_what_the_embedded_store_would_not_run_never_reaches_the_server(external, query, message):
    with pytest.raises(QueryError, match=message):
        external.query(query)


def test_an_answer_past_a_limit_is_an_error_and_never_a_part(external, open_workspace):
    everything = "{ GRAPH ?g { ?s ?p ?o } }"
    with pytest.raises(QueryError, match="max_result_bytes"):
        open_workspace(external.settings, max_result_bytes=1000).query(f"SELECT * {everything}")
    for query in (f"SELECT * {everything}", f"CONSTRUCT {{ ?s ?p ?o }} {everything}"):
        if "sparql-auth" in external.settings.store_url:
            with pytest.raises(StoreError, match=r"at most 1,000.*ResultSetMaxRows"):
                external.query(query)
        else:
            assert len(external.query(query)) > 1000
    assert len(external.query(f"SELECT * {everything} LIMIT 1000")) == 1000


def test_a_backup_moves_a_store_to_a_server_and_back(url, new_settings, open_workspace, shop, tmp_path):
    first, there, back = (open_workspace(new_settings(place)) for place in (None, url, None))
    first.ingest(shop(), "books")
    first.backup(tmp_path / "there.zip")
    (tmp_path / "cut.zip").write_bytes(
        (tmp_path / "there.zip").read_bytes().replace(b"quads.nq", b"quads.xx")
    )
    with pytest.raises(StoreError, match="not a whole deepweave backup"):
        there.restore(tmp_path / "cut.zip")
    there.restore(tmp_path / "there.zip")
    with pytest.raises(StoreError, match="overwrites nothing"):
        there.restore(tmp_path / "there.zip")
    with pytest.raises(DeepweaveError, match="restore it to a folder, rebase that"):
        there.rebase("https://elsewhere.example/")
    there.backup(tmp_path / "back.zip")
    back.restore(tmp_path / "back.zip")
    assert quads_of(back) == quads_of(there) == quads_of(first)
    assert there.edits.add("books", "shelf", "text", aliases=["Shelf"]).pages == 1


def test_awkward_text_stays_text(settings, open_workspace):
    workspace, text = open_workspace(settings), MIXED["printable"]
    workspace.ingest(make_document(awkward_shop(), MIXED["controls"]), "books", source=text)
    (row,) = workspace.saved("price-history", words=AWKWARD["sparql"])
    assert (row["name"], row["source"]) == (AWKWARD["sparql"] + " Volume 2", text)
    titles = {row["title"] for row in workspace.query("SELECT ?title { [] books:title ?title }")}
    assert len(titles) == len(AWKWARD) and AWKWARD["quotes"] + " Volume 0" in titles
    assert workspace.saved("price-history", words=AWKWARD["quotes"])[0]["name"].endswith("Volume 0")
    with pytest.raises(QueryError, match="ask for Turtle"):
        workspace.answer("CONSTRUCT { ?r rdf:li 1 } { ?r a dw:Record }", FORMATS["rdfxml"])
    workspace.sources.remove(text)
    assert workspace.counts() == []
