import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from pyoxigraph import RdfFormat, Store

from deepweave import DeepweaveError, OntologyError, Workspace, extract, inspect
from deepweave.cli.app import app
from deepweave.evolution.changes import AddAlias, AddInstance, RenameAttribute, apply, record_version
from deepweave.ontology import Alias, Instance, OntologyFile, load_ontology
from deepweave.ontology.graph import Graph

SHOP = Path(__file__).parents[1] / "workspace" / "shop.html"
ODD = "[x](//e.example) <b>\u202e"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """Books as built in, and then with `title` renamed."""
    books, alias = load_ontology("books"), AddAlias("price", Alias(ODD))
    changes = [
        RenameAttribute("title", "called"),
        alias,
        AddInstance("format", Instance("Scroll", ("Rolle",))),
    ]
    with Workspace(tmp_path_factory.mktemp("versions") / "store") as workspace:
        workspace.create()
        with workspace.store.writing() as writer:
            record_version(writer, books, "first", cause="built-in")
            record_version(writer, apply(books, changes), "second", {alias.key: "seen on two sites"})
        yield workspace


@pytest.fixture
def run(workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def output(*arguments, exit_code=0):
        given = [*map(str, arguments), "--store", str(workspace.settings.store)]
        done = CliRunner().invoke(app, given, catch_exceptions=False)
        assert done.exit_code == exit_code
        return done.stdout

    return output


def test_a_name_means_the_stores_newest_version(run, workspace):
    assert (
        "called" in json.loads(run("extract", SHOP, "-d", "Books", "-f", "jsonl").splitlines()[0])["fields"]
    )
    assert "called" in extract(SHOP, "books", settings=workspace.settings)[0].fields
    assert "called" in str(inspect(SHOP, "books", settings=workspace.settings).columns)
    assert "called" in run("inspect", SHOP, "-d", "books")


def test_without_a_store_a_name_is_built_in_and_nothing_is_made(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "title" in extract(SHOP, "books")[0].fields
    assert ":title" in Workspace().versions.export("books")
    assert not list(tmp_path.iterdir())


def test_the_log_lists_the_newest_version_first(run):
    lines = run("ontology", "log", "books", "--full").splitlines()
    assert (lines[0][:9], lines[0][-6:], lines[-1][:9]) == ("version 2", "second", "version 1")
    assert lines[1] == "  ! rename attribute title to called"
    assert "      seen on two sites" in lines
    entries = [json.loads(line) for line in run("ontology", "log", "books", "-f", "jsonl").splitlines()]
    assert [(each["cause"], len(each["changes"])) for each in entries] == [("edited", 3), ("built-in", 0)]


def test_show_gives_any_version(run):
    assert "Retired: title (now called)" in run("ontology", "show", "books")
    first = json.loads(run("ontology", "show", "books", 1, "-f", "json"))
    assert (first["version"], first["attributes"][0]["name"]) == (1, "title")
    with pytest.raises(OntologyError, match="books has no version 3; they go from 1 to 2"):
        run("ontology", "show", "books", 3)
    with pytest.raises(OntologyError, match="boats: the store has no such domain; it has books"):
        run("ontology", "log", "boats")


def test_a_diff_marks_what_breaks_and_keeps_page_text_inert(run):
    text = run("ontology", "diff", "books", 1, 2, "--fail-if-breaking", exit_code=1)
    assert text.startswith("books 1 -> books 2: 3 changes, 1 breaking\n")
    assert "breaks queries: books:title must become books:called" in text
    assert text == run("ontology", "diff", "books") == run("ontology", "diff", "books", "v1")
    markdown = run("ontology", "diff", "books", 1, 2, "-f", "markdown")
    assert "\\[x\\](//e.example) \\<b\\>" in markdown
    data = run("ontology", "diff", "books", 1, 2, "-f", "json")
    assert [each["topic"] for each in json.loads(data)["changes"]] == ["attributes", "aliases", "instances"]
    assert "\u202e" not in text + markdown + data + run("ontology", "export", "books")
    assert "no changes" in run("ontology", "diff", "books", 1, "built-in", "--fail-if-breaking")


def test_the_update_turns_a_copy_of_the_stored_graph_into_the_next(run, workspace):
    store = Store()
    copy = """CONSTRUCT { ?s ?p ?o } {
        GRAPH <http://localhost:8000/ontology/books/1> { ?s ?p ?o } FILTER (?p != owl:versionIRI) }"""
    store.load(workspace.answer(copy).body, format=RdfFormat.N_TRIPLES)
    store.update(run("ontology", "diff", "books", 1, 2, "-f", "sparql"))
    second = workspace.ontology("books", 2)
    assert OntologyFile(second, Graph(store)).descriptions() == OntologyFile(second).descriptions()


def test_an_export_equals_its_version_and_replaces_no_edits(run):
    run("ontology", "export", "books", 1, "-o", "old.owl")
    run("ontology", "export", "books", "-o", "new.ttl")
    assert Path("old.owl").read_text("utf-8").startswith("<?xml")
    assert "no changes" in run("ontology", "diff", "books", 1, "old.owl")
    assert "no changes" in run("ontology", "diff", "books", "new.ttl")
    assert "3 changes" in run("ontology", "diff", "old.owl", "new.ttl")
    with pytest.raises(DeepweaveError, match="add --force"):
        run("ontology", "export", "books", 1, "-o", "new.ttl")
    run("ontology", "export", "books", 1, "-o", "new.ttl", "--force")
    assert load_ontology("new.ttl") == load_ontology("books")


def test_versions_changes_and_deprecated_terms_are_in_sparql(workspace):
    rows = workspace.query("""SELECT ?number ?action ?successor {
        GRAPH dwg:catalog {
          ?version dw:number ?number ;
            dw:change [ dw:action ?action ; dw:attribute ?term ; dw:breaksQueries [] ] }
        GRAPH ?version { ?term owl:deprecated true ; dcterms:isReplacedBy ?successor } }""")
    assert rows == [{"number": 2, "action": "rename-attribute", "successor": "urn:deepweave:books:called"}]
