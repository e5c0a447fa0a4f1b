from dataclasses import replace
from decimal import Decimal

import pytest

from deepweave import QueryError, Workspace, make_document
from deepweave.settings import default_settings
from deepweave.store import dw
from deepweave.workspace.table import SOURCE, Range, Selection

_BOOK = """<li class="book"><h2 class="title"><a href="/book/{0}">{0}</a></h2><p>Author: {1}</p>
<p>Format: {2}</p><p>Published: {3}</p><p>ISBN: {4}</p><p>{5}</p></li>"""
SALT = ("The Salt Road", "Maria Okafor", "Paperback", "2019-04-20", "9780306406157")
CAFE = ("Été au Café", "Zoe Lindqvist and Anna Berg", "Hardcover", "2020-11-30", "9781861972712")
CHARTS = ("Sea Charts", "Helen Marsh", "Paperback", "2021-01-15", "9780140449136")
TIDES = ("Spring Tides", "Omar Haddad", "Hardcover", "2018-07-25", "9780679723165")


def shop(host, *books):
    items = "".join(_BOOK.format(*book, price and f"Price: {price}") for book, price in books)
    html = f'<html lang="en"><title>Results</title><h1>Results for sea</h1><ul>{items}</ul></html>'
    return make_document(html, address=f"https://{host}/search?q=sea")


LANTERN = shop("lantern.example", (SALT, "$12.50"), (CAFE, "$8.99"), (CHARTS, "$100.00"), (TIDES, ""))
HARBOUR = shop("harbour.example", (SALT, "¥1,500"), (CHARTS, "¥9"))


def filled(path):
    workspace = Workspace(settings=replace(default_settings(), store=path, learn=False))
    workspace.ingest([LANTERN, HARBOUR], "books", captured="2025-01-01")
    return workspace


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return filled(tmp_path_factory.mktemp("table")).table("Books")


def column(table, name, **selection):
    return [row.fields.get(name) for row in table.page(Selection(**selection)).rows]


def test_amounts_sort_within_their_currency_and_missing_ones_last(table):
    assert column(table, "price", sort="price") == [Decimal("8.99"), Decimal("12.5"), 100, 9, 1500, None]
    assert column(table, "price", sort="-price") == [100, Decimal("12.5"), Decimal("8.99"), 1500, 9, None]


def test_text_sorts_without_accents_and_several_values_keep_the_pages_order(table):
    assert column(table, "title", sort="title")[0] == "Été au Café"
    assert column(table, "author", sort="-author")[0] == ["Zoe Lindqvist", "Anna Berg"]


def test_a_range_of_amounts_is_in_one_currency(table):
    with pytest.raises(QueryError, match="one of: JPY, USD"):
        table.rows(Selection(ranges={"price": Range(high=10)}))
    with pytest.raises(QueryError, match="give it a range"):
        table.rows(Selection(filters={"price": 9}))
    assert column(table, "price", ranges={"price": Range(None, 10, "usd")}) == [Decimal("8.99")]
    assert column(table, "price", ranges={"price": Range(high=10)}, filters={"currency": "JPY"}) == [9]


def test_a_range_of_dates_includes_all_of_its_last_year(table):
    found = column(table, "published", ranges={"published": Range("2019-04", 2020)}, sort="published")
    assert found == ["2019-04-20", "2019-04-20", "2020-11-30"]


@pytest.mark.parametrize(
    ("search", "count"),
    [("CAFE berg", 1), ("salt harbour", 1), ("0-306-40615-2", 2), ("salt marsh", 0), ("%", 0), (" ", 6)],
)
def test_a_search_needs_all_its_words_in_any_spelling(table, search, count):
    assert table.page(Selection(search)).total == count


def test_a_facet_counts_under_every_filter_but_its_own(table):
    page = table.page(Selection(filters={"format": ["Paperback"], SOURCE: "lantern.example"}))
    facets = {f.attribute: [(v.value, v.count, v.selected) for v in f.values] for f in page.facets}
    assert page.total == 2
    assert facets["format"] == [("Hardcover", 2, False), ("Paperback", 2, True)]
    assert facets[SOURCE] == [("harbour.example", 2, False), ("lantern.example", 2, True)]
    assert facets["author"] == [("Helen Marsh", 1, False), ("Maria Okafor", 1, False)]


def test_pages_and_the_stream_hold_the_same_rows(table):
    pages = [table.page(number=number, size=4) for number in (1, 2, 3)]
    assert [(len(page.rows), page.pages) for page in pages] == [(4, 2), (2, 2), (0, 2)]
    assert [row for page in pages for row in page.rows] == list(table.rows())


def test_groups_are_entities_and_are_never_cut_by_paging(table):
    page = table.page(size=1, grouped=True)
    assert (page.total, page.entities, page.pages) == (6, 4, 4)
    assert [(group.records, group.sources, len(group.rows)) for group in page.groups] == [(2, 2, 2)]


def test_the_plot_keeps_currencies_apart(table):
    units = {each["unit"]: each["sources"] for each in table.plot()["units"]}
    assert [(s["min"], s["median"], s["max"]) for s in units["USD"]] == [(8.99, 12.5, 100)]
    assert [(s["source"], s["count"]) for s in units["JPY"]] == [("harbour.example", 2)]


def test_coverage_counts_records_with_a_value(table):
    assert [(s["records"], s["counts"]["price"]) for s in table.coverage()["sources"]] == [(2, 2), (4, 3)]


@pytest.mark.parametrize("is_old", [False, True], ids=["", "in a store from before pages had cells"])
def test_a_value_that_was_set_aside_is_not_in_the_table(tmp_path, is_old):
    workspace = filled(tmp_path)
    workspace.edits.using(despite="records").retype("books", "price", maximum=50)
    assert [row["shown"] for row in workspace.set_aside()]
    if is_old:
        with workspace.store.writing() as writer:
            writer.replace(writer.match(None, dw("cells"), None, writer.names.details), ())
    prices = column(workspace.table("books"), "price")
    assert prices == [None, 9, Decimal("12.5"), Decimal("8.99"), None, None]


def test_a_page_of_several_sheets_gives_the_same_table(table, monkeypatch):
    asked = [Selection(), Selection("sea"), Selection(sort="-title")]
    expected = [table.page(selection, grouped=True) for selection in asked]
    monkeypatch.setattr("deepweave.workspace.table.sheets._MOST_RECORDS", 3)
    again = Workspace(table._store.path).table("books")
    assert [again.page(selection, grouped=True) for selection in asked] == expected
    assert list(again.rows()) == table.page().rows


def test_the_table_follows_another_writer(tmp_path):
    table, other = filled(tmp_path).table("books"), Workspace(tmp_path)
    only = {"filters": {SOURCE: "harbour.example"}, "sort": "price"}
    assert column(table, "price", **only) == [9, 1500]
    other.ingest(shop("harbour.example", (SALT, "¥1,500"), (CHARTS, "¥2,000")), "books")
    assert column(table, "price", **only) == [1500, 2000]
    other.edits.correct(table.page(Selection(**only)).rows[0].id, {"price": 3000})
    assert column(table, "price", **only) == [2000, 3000]
    other.sources.remove("lantern.example")
    assert table.page().total == 2
    other.edits.rename("books", "format", "binding")
    assert column(table, "binding", filters={"binding": "Paperback"}) == ["Paperback"] * 2
