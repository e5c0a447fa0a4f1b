from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pyoxigraph import Store

from deepweave import QueryError, Workspace, load_settings
from deepweave.cli.app import app
from deepweave.workspace import SavedQuery, saved_queries

SHOP = Path(__file__).with_name("shop.html")


def echo(kind):
    return SavedQuery.parse(
        "echo", f"# @param a {kind}\n# @param b text = $a : Help.\nSELECT ($a AS ?x) ('$a' AS ?y) {{}}"
    )


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("saved"), settings=load_settings(learn=False)) as workspace:
        workspace.ingest(SHOP, "books", source="whole")
        gap = tmp_path_factory.mktemp("pages") / "gap.html"
        gap.write_text(SHOP.read_text("utf-8").replace("$8.99", ""), "utf-8")
        workspace.ingest(gap, "books", source="gap")
        workspace.edits.add_aliases("books", "price", "yours for")
        workspace.edits.add_aliases("books", "title", "the work")
        yield workspace


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(min_size=1))
@example('" AS ?x) {} #')
@example("\\u0022 $b \\")
def test_text_stays_a_value(text):
    ((value, untouched),) = Store().query(echo("text").bind({"a": text}))
    assert (value.value, untouched.value) == (text, "$a")


@pytest.mark.parametrize(
    "kind, good, bad",
    [
        ("iri", "urn:a", "urn:a> ?b <urn:c"),
        ("integer", "-7", "7 || true"),
        ("decimal", "7.5", "NaN"),
        ("boolean", "true", "?x"),
        ("date", "2025-03-31", "2025-02-31"),
    ],
)
def test_each_type_takes_only_its_values(kind, good, bad):
    assert next(Store().query(echo(kind).bind({"a": good})))[0].value == good
    with pytest.raises(QueryError, match="parameter a must be"):
        echo(kind).bind({"a": bad})


def test_mistakes_are_named():
    with pytest.raises(QueryError, match="parameter a needs text"):
        echo("text").bind({})
    with pytest.raises(QueryError, match="no parameter 'c'; it has a, b"):
        echo("text").bind({"c": 1})
    with pytest.raises(QueryError, match="TYPE is one of"):
        echo("colour")


@pytest.mark.parametrize("name", saved_queries())
def test_each_is_described_and_runs(workspace, name):
    query = saved_queries()[name]
    assert query.description and all(each.help for each in query.parameters)
    assert workspace.saved(name).columns


def test_coverage_by_source(workspace):
    rows = workspace.saved("coverage-by-source", domain="Books")
    prices = [(row["source"], row["filled"], row["percent"]) for row in rows if row["attribute"] == "price"]
    assert prices == [("gap", 2, 67), ("whole", 3, 100)]
    assert {row["source"] for row in workspace.saved("coverage-by-source", source="gap")} == {"gap"}
    assert workspace.saved("coverage-by-source", domain="products") == []


def test_version_changes(workspace):
    def changed(**arguments):
        return [(row["version"], row["attribute"]) for row in workspace.saved("version-changes", **arguments)]

    assert changed() == [(2, "price"), (3, "title")]
    assert changed(to=2) == [(2, "price")]
    assert changed(**{"from": 2}) == [(3, "title")]
    assert changed(domain="products") == []


def test_the_command_runs_a_name_or_a_file(workspace, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(
            app, ["query", *arguments, "-f", "csv", "--store", str(workspace.store.path)]
        )

    assert "books,gap,price,2,3,67" in run("coverage-by-source", "-p", "source=gap").stdout
    (tmp_path / "own.rq").write_text(echo("text").text, "utf-16")
    assert run(str(tmp_path / "own.rq"), "-p", "a=b=c").stdout.split() == ["x,y", "b=c,$a"]
    assert "use one of" in str(run("coverage").exception)
    assert "-p from=INTEGER" in CliRunner().invoke(app, ["queries"]).stdout
