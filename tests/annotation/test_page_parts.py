"""What lies around the records: a site's header and footer, a count of results, a heading."""

from dataclasses import replace

import pytest

from deepweave import extract, make_document
from deepweave.pages import parse_page
from deepweave.records import Context, fitted_ranker, rate_readings
from deepweave.records.shapes import shape_of


def fields(html, domain):
    return [record.fields for record in extract(make_document(html), domain)]


def test_a_header_and_a_newsletter_in_plain_blocks_give_no_values():
    [book] = fields(
        """<title>The Salt Road | Quire</title>
        <div><a href=/>Quire</a><form><input name=q></form><a href=/n>New arrivals</a></div>
        <div><h1>The Salt Road</h1><p>by <a href=/a>Helen Marsh</a></p><p>$12.50</p>
        <button>Add to cart</button>
        <dl><dt>Publisher<dd>Tern Press<dt>Pages<dd>212<dt>ISBN<dd>9780441013593</dl></div>
        <div><p>15% off your first order</p><form><input type=email><button>Join</button></form></div>""",
        "books",
    )
    assert (book["title"], book["price"]) == ("The Salt Road", 12.5)
    assert not {"discount", "condition"} & book.keys()


@pytest.mark.parametrize("titles", [["The Salt Road"], ["The Salt Road", "Winter Charts"]])
def test_a_counted_table_of_a_row_or_two_is_the_results(titles):
    rows = "".join(
        f"<tr><td><a href=/b/{n}>{title}</a><td>Sea Library<td>Helen Marsh<td>£1{n}.50"
        for n, title in enumerate(titles)
    )
    html = f"""<title>Quire Rare Books: our stock</title><h1>Quire Rare Books</h1>
        <a href=/>Home</a> | <a href=/t>Terms</a><p>Titles found: {len(titles)}. Postage is £3.</p>
        <table>{rows}</table><address>Quire, 2 Mill Lane</address>"""
    found = [(book["title"], book["price"]) for book in fields(html, "books")]
    assert found == [(title, 10.5 + n) for n, title in enumerate(titles)]


@pytest.mark.parametrize(
    "when, date", [("Friday 7 June 2030", "2030-06-07"), ("7 June 2030, back on 14 June 2030", None)]
)
def test_fares_take_the_one_day_that_their_heading_states(when, date):
    rows = "".join(f"<tr><td>Lufthansa<td>LH 10{n}<td>0{n}:15<td>1{n}:40<td>€1{n}9.00" for n in range(5, 9))
    html = f"""<h2>Frankfurt (FRA) to Lisbon (LIS), {when}</h2>
        <table><tr><th>Airline<th>Flight<th>Departs<th>Arrives<th>Fare</tr>{rows}</table>"""
    assert [fare.get("date") for fare in fields(html, "airfares")] == [date] * 4


def test_a_lone_record_of_several_siblings_is_read_by_the_shape_of_a_longer_list():
    def listing(*titles):
        rows = (f"<b><a href=/b/{n}>{t}</a></b><br>Helen Marsh<br>£1{n}.50<hr>" for n, t in enumerate(titles))
        more = "<a href=?p=2><img src=n.gif alt=Next></a>"
        return make_document(f"<div><a href=/>Home</a> <a href=/o>Offers</a></div>{''.join(rows)}{more}")

    longer = listing("The Salt Road", "Winter Charts", "A Far Shore", "Low Tide")
    assert not any("image" in book.fields for book in extract(longer, "books"))
    shape = shape_of(rate_readings(Context(parse_page(longer), None), fitted_ranker())[0].reading)
    [book] = extract(replace(listing("Night Ferry"), record_shape=shape), "books")
    assert (book.fields["title"], book.confidence["title"] > 0.5, bool(shape)) == ("Night Ferry", True, True)


def books_listed(titles):
    items = (
        f"<li class=book><h3><a href=/b/{n}>{title}</a></h3><p>by Jane Austen</p>"
        f"<p>Paperback · Penguin · 1995</p><p>ISBN: 9780441013593</p><p class=price>${10 + n}.99</p></li>"
        for n, title in enumerate(titles)
    )
    return f"<ol class=results>{''.join(items)}</ol>"


RESULTS = [
    f"The {word} River" for word in ("Silent", "Last", "Golden", "Hidden", "Broken", "Quiet", "Hollow")
]
OTHERS = ["Winter Orchard", "Paper Lantern", "Copper Atlas", "Night Garden"]


@pytest.mark.parametrize(
    ("heading", "titles"), [("You may also like", RESULTS), ("More results", RESULTS + OTHERS)]
)
def test_suggestions_that_are_built_like_the_results_are_left_out(heading, titles):
    html = f"<h1>Results</h1>{books_listed(RESULTS)}<h2>{heading}</h2>{books_listed(OTHERS)}"
    assert [record["title"] for record in fields(html, "books")] == titles


def test_nothing_under_a_main_heading_of_no_results_is_a_result():
    assert fields(f"<main><h1>No results for “sea”</h1>{books_listed(RESULTS)}</main>", "books") == []


def test_a_lesser_heading_of_no_results_may_be_hidden_by_a_style_sheet():
    html = f"<h1>Shop</h1><h2 class=empty>No results</h2>{books_listed(RESULTS)}"
    assert len(fields(html, "books")) == len(RESULTS)


def test_a_row_across_a_table_is_no_record():
    rows = [
        f"<tr><td>Delta<td>DL {200 + n}<td>JFK<td>BOS<td>{1 + n}:10 PM<td>${120 + n}<td><a href=/{n}>Go</a>"
        for n in range(10)
    ]
    rows.insert(4, "<tr><td colspan=7><a href=/card>Get our credit card and save $50</a>")
    head = "<thead><tr><th>Airline<th>Flight<th>From<th>To<th>Departs<th>Price<th></thead>"
    found = fields(f"<h1>Flights</h1><table>{head}{''.join(rows)}</table>", "airfares")
    assert [fare["price"] for fare in found] == list(range(120, 130))
