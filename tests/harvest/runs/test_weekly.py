import csv
import re
from pathlib import Path

import pytest
from werkzeug import Response

DICKENS = "author=dickens"


def by_dickens(site):
    return [row for row in site.rows if "Dickens" in row["author"]]


def told(report):
    return [(row["change"], row["name"], row["before"], row["now"]) for row in report.changes]


def test_new_changed_and_gone(source, workspace):
    site = source()
    sold, reduced, *_, added = by_dickens(site)
    site.rows.remove(added)
    assert workspace.harvest("books", DICKENS).is_first
    site.rows.remove(sold)
    site.rows.append(added)
    price, reduced["price"] = reduced["price"], 1.25
    assert told(workspace.harvest("books", [DICKENS, "dickens"], sources="inkwell"))[-2:] == [
        ("changed", reduced["title"], price, 1.25),
        ("gone", sold["title"], sold["price"], None),
    ]
    assert told(workspace.harvest("books", DICKENS)) == []
    current = [row["title"] for row in workspace.query("SELECT * { [] books:title ?title }")]
    assert sold["title"] not in current
    assert current.count(added["title"]) == 1
    site.rows.insert(0, sold)
    assert told(workspace.harvest("books", DICKENS)) == [("new", sold["title"], None, sold["price"])]


@pytest.mark.parametrize("status", ["page limit", "blocked", "failed", "empty", "partial"])
def test_nothing_is_gone_until_a_run_is_complete(source, workspace, status):
    site = source()
    workspace.harvest("books", DICKENS)
    site.rows.remove(sold := by_dickens(site)[0])

    def meddle(request, response):
        html = response.get_data(as_text=True)
        if status == "partial":
            return response.set_data(re.sub(r"\d+ results", "40 results", html))
        if "page=3" in request.full_path:
            code = {"blocked": 403, "failed": 500}.get(status, 200)
            return Response("<h1>Sorry</h1><p>That is all for today.</p>", code, mimetype="text/html")
        return None

    site.meddle = meddle
    report = workspace.harvest("books", DICKENS, pages=1 if status == "page limit" else None)
    assert (report.searches[0].status, told(report), report.collapsed) == (status, [], {})
    site.meddle = lambda request, response: None
    assert told(workspace.harvest("books", DICKENS)) == [("gone", sold["title"], sold["price"], None)]


def test_the_last_offer_of_a_query_can_go(source, workspace):
    site = source()
    query = f"isbn={site.rows[0]['isbn']}"
    workspace.harvest("books", query)
    sold = site.rows.pop(0)
    report = workspace.harvest("books", query)
    assert (told(report), report.failed) == ([("gone", sold["title"], sold["price"], None)], False)
    assert workspace.saved("cheapest-offers") == []


def test_an_offer_that_outgrows_a_condition_has_changed(source, workspace):
    site = source()
    query, dearer = [[DICKENS, "price<100"]], by_dickens(site)[0]
    workspace.harvest("books", query)
    price, dearer["price"] = dearer["price"], 120.5
    assert told(workspace.harvest("books", query)) == [("changed", dearer["title"], price, 120.5)]
    assert told(workspace.harvest("books", query)) == []


def test_a_change_on_a_detail_page_alone_is_seen(source, workspace):
    site = source()
    row = by_dickens(site)[0]
    workspace.harvest("books", DICKENS, pages=1, details=True)
    pages, row["pages"] = row["pages"], 321
    report = workspace.harvest("books", DICKENS, pages=1, details=True)
    assert told(report) == [("changed", row["title"], pages, 321)]


def test_a_collapsed_yield_fails_until_it_is_accepted(source, command):
    site = source()
    Path("list.csv").write_text("author\ndickens\n")
    weekly = ("harvest", "--queries", "list.csv", "-f", "csv")
    assert command(*weekly).exit_code == 0
    lost = len(by_dickens(site)) - 2
    site.rows = by_dickens(site)[:2]
    for _ in range(2):
        result = command(*weekly)
        assert (result.exit_code, result.stdout.count("gone,")) == (1, 0)
        assert "inkwell: its yield collapsed from 13 records to 2" in result.stderr
    accepted = command(*weekly, "--accept")
    assert (accepted.exit_code, accepted.stdout.count("gone,")) == (0, lost)
    assert command(*weekly).exit_code == 0


def test_the_price_table_has_a_row_for_each_thing(source, command):
    sites = {"inkwell (USD)": source(), "dustyshelf (USD)": source("dustyshelf")}
    Path("list.csv").write_text("author\ndickens\n")
    assert "Prices" in command("harvest", "--queries", "list.csv", "--prices", "prices.csv").stdout
    table = list(csv.DictReader(Path("prices.csv").read_text().splitlines()))
    assert len(table) == len({row["title"] for site in sites.values() for row in by_dickens(site)})
    for column, site in sites.items():
        prices = {row["name"]: float(row[column]) for row in table if row[column]}
        assert prices == {row["title"]: row["price"] for row in by_dickens(site)}


def test_removing_a_source_forgets_its_last_run(source, workspace):
    source()
    workspace.harvest("books", DICKENS, pages=1)
    workspace.sources.remove("inkwell")
    assert workspace.harvest("books", DICKENS, pages=1).is_first


def test_an_offer_left_alone_on_its_page_stays_the_same(source, rewriting, workspace):
    rewriting(site := source(), lambda html: re.sub(r'(/item/\d+)"', r'\1?from=search"', html))
    site.rows = by_dickens(site)[:7]
    workspace.harvest("books", DICKENS)
    sold = site.rows.pop(0)
    assert told(workspace.harvest("books", DICKENS)) == [("gone", sold["title"], sold["price"], None)]


def test_other_searches_do_not_take_a_watchlists_changes(source, workspace):
    site = source()
    site.rows = by_dickens(site)[:4]
    mine, yours, renamed = map(Path, ("mine.csv", "yours.csv", "renamed.csv"))
    for path in (mine, yours, renamed):
        path.write_text("author\ndickens\n")
    workspace.harvest("books", mine)
    workspace.harvest("books", yours)
    row = site.rows[0]
    price, row["price"] = row["price"], 1.25
    workspace.harvest("books", DICKENS)
    for path in (mine, yours):
        assert told(workspace.harvest("books", path)) == [("changed", row["title"], price, 1.25)]
    sold = site.rows.pop()
    assert told(workspace.harvest("books", renamed)) == [("gone", sold["title"], sold["price"], None)]


@pytest.mark.parametrize("can_look", [True, False])
def test_an_offer_past_the_forms_own_limit_is_not_gone(source, workspace, can_look):
    site = source("forecourt")
    site.rows = dearer, sold, *_ = site.rows[:4]
    for row in site.rows:
        row["price"] = 4000
    query = "price<=5000"
    assert workspace.harvest("automobiles", query).searches[0].applied == ()
    dearer["price"] = 9000
    site.rows.remove(sold)
    if not can_look:
        site.meddle = lambda _, response: Response(status=403) if b"9,000" in response.data else None
    changes = [(change, *prices) for change, _, *prices in told(workspace.harvest("automobiles", query))]
    expected = [("changed", 4000, 9000), ("gone", 4000, None)] if can_look else [("unlisted", 4000, None)] * 2
    assert changes == expected
    assert told(workspace.harvest("automobiles", query)) == []
