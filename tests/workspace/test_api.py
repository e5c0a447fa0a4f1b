import pickle
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

import deepweave
from deepweave.annotation.templates import known

SHOP = Path(__file__).with_name("shop.html")
MANUAL = Path(__file__).parents[2] / "docs" / "python.md"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_public_names_are_those_in_the_manual():
    reference = MANUAL.read_text("utf-8").partition("## Names")[2]
    assert sorted(re.findall(r"^\| `(\w+)", reference, re.MULTILINE)) == sorted(deepweave.__all__)
    assert [getattr(deepweave, name).__name__ for name in deepweave.__all__] == deepweave.__all__
    assert not hasattr(deepweave, "Validator")


def test_the_manuals_examples_run(tmp_path):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages" / "shop.html").write_bytes(SHOP.read_bytes())
    scope = {}
    for example in re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL):
        exec(example, scope)
    assert [row["price"] for row in scope["rows"]] == [8.99, 12.5, 21]


def test_extract_gives_typed_records_and_stores_nothing(tmp_path):
    records = deepweave.extract(SHOP, domain="books")
    first = records[0]
    assert (first.page, first.source) == (str(SHOP), "lantern.example")
    assert (first.fields["price"], first.shown["price"]) == (12.5, "$12.50")
    assert first.fields["author"] == ["Maria Okafor"]
    assert first.confidence.keys() == first.fields.keys()
    assert [row["price"] for row in records.rows()] == [12.5, 8.99, 21]
    assert not list(tmp_path.iterdir())


def test_results_can_cross_a_process_boundary():
    (result,) = deepweave.extract_pages(SHOP, "books")
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_column_named_source_does_not_hide_the_source():
    record = deepweave.Record("a.html", "shop", "", {"source": "Reuters"}, {}, {})
    assert deepweave.Records([record]).rows() == [{"page": "a.html", "_source": "shop", "source": "Reuters"}]


@pytest.mark.parametrize("run", [deepweave.extract, lambda *given: deepweave.Workspace().ingest(*given)])
def test_failures_are_never_silent(run):
    with pytest.warns(deepweave.PageWarning, match="missing.html") as warned:
        result = run([SHOP, "missing.html"], "books")
    assert warned[0].filename == __file__
    assert [failure.name for failure in result.failures] == ["missing.html"]
    with pytest.raises(deepweave.PageError, match=r"missing\.html"):
        run("missing.html", "books")


def test_a_bug_on_one_page_costs_only_that_page(monkeypatch):
    analyse = known.analyse

    def fragile(context, *rest):
        return analyse(context, *rest) if context.page.title else 1 / 0

    monkeypatch.setattr(known, "analyse", fragile)
    odd = deepweave.make_document("<p>Odd</p>", "odd")
    failure, result = deepweave.extract_pages([odd, deepweave.make_document(SHOP.read_bytes())], "books")
    assert (failure.name, type(failure.__cause__)) == ("odd", ZeroDivisionError)
    assert len(result.records) == 3


def test_a_page_without_records_says_why():
    records = deepweave.extract(deepweave.make_document("<p>No results found.</p>", "none"), "books")
    assert not records
    assert records.empty["none"]


def test_rows_are_plain_values():
    with deepweave.Workspace() as workspace:
        workspace.ingest(SHOP, "books", captured="2025-03-01T02:00+02:00")
        rows = workspace.query("""SELECT ?rank ?price ?url ?time ?none (?rank = 1 AS ?first) {
            [] dw:rank ?rank ; books:price ?price ; books:url ?url ;
               prov:wasDerivedFrom/prov:generatedAtTime ?time
        } ORDER BY ?rank""")
        assert rows.columns == ["rank", "price", "url", "time", "none", "first"]
        expected = [1, 12.5, "https://lantern.example/book/1", datetime(2025, 3, 1, tzinfo=UTC), None, True]
        assert [(type(value), value) for value in rows[0].values()] == [
            (type(each), each) for each in expected
        ]
        assert workspace.query("CONSTRUCT WHERE { ?r books:price 8.99 }")[0]["object"] == 8.99
        assert workspace.ask("ASK { [] books:price 8.99 }")
        assert not workspace.ask("ASK { [] books:price 1 }")


@pytest.mark.parametrize(
    "options, message",
    [
        ({}, "needs a domain"),
        ({"domain": "boks"}, "no such domain"),
        ({"domain": "books", "captured": "01/02/2025"}, "ISO 8601"),
        ({"domain": "books", "source": " "}, "cannot name a source"),
    ],
)
def test_a_bad_argument_is_refused_before_a_store_is_made(options, message, tmp_path):
    with pytest.raises(deepweave.DeepweaveError, match=message):
        deepweave.Workspace().ingest(SHOP, **options)
    assert not list(tmp_path.iterdir())
