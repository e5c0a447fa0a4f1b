"""A harvest of each live example site gives exactly the rows of its database that match."""

import re
from collections import Counter

import pytest
from examples.live import SITES

from deepweave.errors import DeepweaveError
from deepweave.pages.browser import find_browser


def has(row, attribute, word):
    return word.lower() in re.findall(r"\w+", row[attribute].lower())


def flies(row, origin, destination, date):
    return (row["origin"], row["destination"], row["date"]) == (origin, destination, date)


QUERIES = {
    "books": {
        ("author=dickens",): lambda row: has(row, "author", "dickens"),
        ("author=Brontë", "price<25"): lambda row: has(row, "author", "brontë") and row["price"] < 25,
        ("title=island", "author=verne"): lambda row: row["title"] == "The Mysterious Island",
        ("title=ulysses",): lambda row: False,
    },
    "automobiles": {
        ("make=Ford",): lambda row: row["make"] == "Ford",
        ("make=Volkswagen", "fuel=diesel"): lambda row: (
            (row["make"], row["fuel"]) == ("Volkswagen", "Diesel")
        ),
        ("price=16000..19000", "year>=2022"): lambda row: (
            16000 <= row["price"] <= 19000 and row["year"] >= 2022
        ),
        ("make=Honda", "price<=3000"): lambda row: False,
    },
    "airfares": {
        ("origin=MAN", "destination=ATH", "date=2030-06-03"): lambda row: flies(
            row, "MAN", "ATH", "2030-06-03"
        ),
        ("origin=Dublin", "destination=Lisbon", "date=6 March 2030", "price<=200"): lambda row: (
            flies(row, "DUB", "LIS", "2030-03-06") and row["price"] <= 200
        ),
        ("origin=MAN", "destination=ATH", "date=2030-06-04"): lambda row: False,
    },
}


def tally(rows, attributes):
    """A database has one value where a record may have a list."""
    cells = ([row.get(name) for name in attributes] for row in rows)
    return Counter(tuple(tuple(each) if isinstance(each, list) else (each,) for each in row) for row in cells)


def harvested(search, attributes):
    assert search.status == "complete", search.message
    return tally((match.record.fields for match in search.matches), attributes)


@pytest.mark.parametrize("name", SITES)
def test_a_harvest_gives_the_rows_that_match(name, live_store):
    if SITES[name].needs_browser:
        try:
            find_browser("")
        except DeepweaveError as error:
            pytest.skip(str(error))
    workspace, site = live_store(name)
    queries = QUERIES[site.domain]
    report = workspace.harvest(site.domain, list(queries))
    for search, matches in zip(report.searches, queries.values(), strict=True):
        assert harvested(search, site.shows) == tally(filter(matches, site.rows), site.shows), search.query
    assert len(report.searches[0].matches) > site.page_size
    assert not report.failed
    # Every form that is not a search leads to an address that the site does not have.
    assert [path for _, path, status in site.requests if status == 404 and path != "/favicon.ico"] == []
    assert any(status == 429 for *_, status in site.requests) == (name == "buecherkiste")


@pytest.mark.parametrize(("name", "query"), [("inkwell", "author=austen"), ("forecourt", "make=Honda")])
def test_detail_pages_add_their_fields(name, query, live_store):
    workspace, site = live_store(name)
    (search,) = workspace.harvest(site.domain, query, details=True).searches
    attributes = site.shows + site.details
    wanted = [row for row in site.rows if has(row, *query.split("="))]
    assert harvested(search, attributes) == tally(wanted, attributes)
