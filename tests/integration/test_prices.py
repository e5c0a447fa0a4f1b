from decimal import Decimal

import pytest

from deepweave.annotation import AnnotatedRecord, Value
from deepweave.errors import NotFoundError
from deepweave.integration.marks import marks_of
from deepweave.ontology import load_ontology


def dune(price, currency="USD", **values):
    book = {"title": "Dune", "isbn": "9780441013593", "url": "https://shop.example/dune", "price": price}
    return book | values | ({"currency": currency} if currency else {})


def picked(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def history(workspace, **arguments):
    rows = workspace.saved("price-history", **arguments)
    return [(str(row["time"])[8:10], row["price"], row["marks"]) for row in rows]


@pytest.mark.parametrize(
    ("text", "shown", "values", "marks"),
    [
        ("Dune $9", "$9", {"condition": "New", "availability": "In stock"}, set()),
        ("Dune $9", "$9", {"condition": "Very good"}, {"used"}),
        ("Dune $9", "$9", {"condition": "Neu", "availability": "Sold out"}, {"out of stock"}),
        ("Dune from $9", "$9", {}, {"from"}),
        ("Dune from $9", "from $9", {}, {"from"}),
        ("Dune Used from: $9", "$9", {}, {"used", "from"}),
        ("Dune ab 9,00 €", "9,00 €", {}, {"from"}),
        ("Dune ¥90起", "¥90", {}, {"from"}),
        ("Dune $9 - $12", "$9 - $12", {}, {"from"}),
        ("Letters from Home $9 + $3 shipping, used from $2", "$9", {}, set()),
        ("Dune was $95, from $9", "$9", {}, {"from"}),
        ("Dune 1.299,- €", "1.299,- €", {}, set()),
    ],
)
def test_marks(text, shown, values, marks):
    values = {name: (Value(value, value, 1),) for name, value in values.items()}
    record = AnnotatedRecord((0, 1), text, values | {"price": (Value(Decimal(9), shown, 1),)})
    assert marks_of(record, load_ontology("books")) == marks


def test_prices_are_compared_like_with_like(workspace, list_in):
    offers = [
        dune(12),
        dune(9),
        dune(900, "JPY"),
        dune(3, condition="Used"),
        dune(2, availability="Out of stock"),
    ]
    for source, offer in zip("abcdefg", [*offers, dune(1, None), dune(70, None)], strict=True):
        list_in(source, offer)
    list_in("h", {"name": "Mouse", "price": 5, "currency": "USD"}, domain="products")
    cheapest = workspace.saved("cheapest-offers", domain="books")
    assert sorted(picked(cheapest, "source", "price", "currency", "marks", "offers")) == [
        ("b", 9, "USD", "", 2),
        ("c", 900, "JPY", "", 1),
        ("d", 3, "USD", "used", 1),
        ("e", 2, "USD", "out of stock", 1),
        ("f", 1, None, "", 1),
        ("g", 70, None, "", 1),
    ]
    assert {row["name"] for row in workspace.saved("cheapest-offers")} == {"Dune", "Mouse"}
    spread = picked(
        workspace.saved("price-spread"), "name", "lowest", "highest", "spread", "currency", "sources"
    )
    assert spread == [("Dune", 9, 12, 3, "USD", 2)]


@pytest.mark.parametrize("days", [(1, 2, 3), (3, 1, 2)])
def test_the_latest_capture_is_current_and_the_others_are_history(workspace, list_in, days):
    for day in days:
        list_in("a", {1: dune(9), 2: dune(7, availability="Out of stock"), 3: dune(9)}[day], day=day)
    list_in("a", day=4)  # a block page
    assert picked(workspace.saved("cheapest-offers"), "price", "offers") == [(9, 1)]
    assert history(workspace) == [("01", 9, ""), ("02", 7, "out of stock"), ("03", 9, "")]
    [seen] = workspace.query(
        "SELECT (DAY(?a) AS ?first) (DAY(?z) AS ?last) { [] dw:firstSeen ?a ; dw:lastSeen ?z }"
    )
    assert seen == {"first": 1, "last": 3}


@pytest.mark.parametrize("days", [(1, 2, 3), (3, 1, 2), (2, 3, 1)])
def test_an_offer_that_several_searches_show_is_current_once(workspace, list_in, days):
    for day in days:
        list_in("a", dune(10 + day), {"title": f"Emma {day}", "price": 4}, query=f"q{day}", day=day)
    assert workspace.query("SELECT ?price { [] books:isbn [] ; books:price ?price }") == [{"price": 13}]
    assert sorted(row.fields["price"] for row in workspace.table("books").rows()) == [4, 4, 4, 13]
    assert history(workspace, words="dune") == [("01", 11, ""), ("02", 12, ""), ("03", 13, "")]


def test_an_offer_is_current_again_when_its_newer_page_moves_to_another_source(workspace, save):
    older, newer = (save(f"shop/{day}.html", [dune(day)], above=f"<h1>{'x' * day}</h1>") for day in (1, 2))
    for day, page in enumerate((older, newer), 1):
        workspace.ingest(page, "books", captured=f"2025-03-0{day}")
    prices = "SELECT ?price { [] books:price ?price ; dw:offer [] } ORDER BY ?price"
    assert workspace.query(prices) == [{"price": 2}]
    workspace.ingest(newer, "books", source="other", captured="2025-03-02")
    assert workspace.query(prices) == [{"price": 1}, {"price": 2}]


def test_records_without_links_are_one_only_if_they_are_equal(workspace, list_in):
    for day, mileage in enumerate((90_000, 20_000, 90_000), 1):
        car = {"make": "Honda", "model": "Civic", "year": 2012, "mileage": mileage, "price": 5000}
        list_in("a", car, domain="automobiles", query=f"q{day}", day=day)
    assert len(workspace.query("SELECT * { ?car a dw:Record }")) == 2


def test_a_price_that_another_page_has_since_changed_is_history(workspace, list_in):
    list_in("a", dune(11), query="herbert", day=2)
    list_in("a", dune(9), query="dune", day=1)
    list_in("b", {"title": "Emma", "price": 4})
    assert workspace.query("SELECT ?price { GRAPH dwg:history { [] books:price ?price } }") == [{"price": 9}]
    [cheapest] = (row for row in workspace.saved("cheapest-offers") if row["name"] == "Dune")
    assert cheapest["price"] == 11
    expected = [("01", 9, ""), ("02", 11, "")]
    assert history(workspace, entity=cheapest["entity"]) == history(workspace, words="dUNE") == expected


def test_an_offer_on_two_pages_of_one_time_counts_once(workspace, list_in):
    list_in("a", dune(9), query="herbert")
    list_in("a", dune(9), query="dune")
    assert picked(workspace.saved("cheapest-offers"), "price", "offers") == [(9, 1)]
    assert workspace.saved("price-spread") == []


def test_a_fare_without_a_date_is_another_offer_in_another_search(workspace, list_in):
    for day, query in enumerate(("monday", "friday"), 1):
        list_in("a", {"flightNumber": "BA117", "price": 90 + day}, domain="airfares", query=query, day=day)
    assert sorted(row["price"] for row in workspace.saved("cheapest-offers")) == [91, 92]


def contents(workspace):
    quads = workspace.query("SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }")
    return {tuple(map(str, row.values())) for row in quads}, set(
        (workspace.store.path / "pages").rglob("*.gz")
    )


def test_removing_a_source_leaves_the_store_as_it_was_without_it(workspace, list_in, save):
    shared = save("shared.html", [dune(20, url="https://shop.example/other")])
    workspace.ingest(shared, "books", source="a")
    before = contents(workspace)
    list_in("b", dune(9), {"price": 1})
    list_in("b", dune(8), {"title": "Emma", "price": -1}, day=2)
    workspace.ingest(shared, "books", source="b")
    [row] = workspace.query("SELECT ?r { ?r books:price 8.0 }")
    workspace.edits.correct(row["r"], {"author": "Frank Herbert"})
    workspace.entities.split(row["r"])
    assert picked(workspace.sources.list(), "source", "records", "pages") == [("a", 1, 1), ("b", 3, 3)]
    with pytest.raises(NotFoundError, match="did you mean b"):
        workspace.sources.remove("bb")
    removed = workspace.sources.remove("B")
    assert (removed.source, removed.pages, removed.records) == ("b", 3, 4)
    assert contents(workspace) == before


@pytest.mark.parametrize("link", ["/show?id={0}&pos={1}", "/item/{0}?from=list{1}"])
def test_a_link_that_tracks_its_search_is_one_offer(workspace, list_in, link):
    def book(number, place):
        return {
            "title": f"Book {number}",
            "price": 4,
            "url": "https://a.example" + link.format(number, place),
        }

    list_in("a", book(7, 1), book(8, 2), query="book")
    list_in("a", book(8, 1), query="eight", day=2)
    assert [row["records"] for row in workspace.counts()] == [2]
