"""Each way to lay out a list gives each record its own text and no other."""

import pytest

BOOKS = [
    ("Pride and Prejudice", "Jane Austen", "$7.16"),
    ("Moby-Dick", "Herman Melville", "$27.96"),
    ("Frankenstein", "Mary Shelley", "$5.95"),
    ("Middlemarch", "George Eliot", "$18.00"),
    ("Great Expectations", "Charles Dickens", "$9.40"),
    ("The Time Machine", "H. G. Wells", "$4.25"),
]
TITLES = [title for title, _, _ in BOOKS]
LINK = '<a href="/book/{0}">{0}</a>'
CARD = f'<div class="card"><h3>{LINK}</h3><p>by {{1}}</p><p>Paperback</p><b>{{2}}</b></div>'
HEADING = "<h1>Search results</h1>"
BESTSELLERS = """<aside><h2>Bestsellers</h2><ul>
<li><a href="/book/emma">Emma</a> $3.99</li><li><a href="/book/dracula">Dracula</a> $4.99</li>
<li><a href="/book/ulysses">Ulysses</a> $8.99</li>
<li><a href="/book/walden">Walden</a> $6.99</li></ul></aside>"""


def each(template, books=BOOKS):
    return "".join(template.format(*book) for book in books)


LAYOUTS = {
    "cards": each(CARD),
    "sibling rows": "<table>"
    + each(f"<tr><td colspan=2>{LINK}<tr><td>by {{1}}<td>Paperback<tr><td>Our price:<td>{{2}}")
    + "</table>",
    "definition list": "<dl>" + each(f"<dt>{LINK}<dd>by {{1}}, Paperback<dd>{{2}}") + "</dl>",
    "between rules": "<div><hr>" + each(f"{LINK}<br>by {{1}}<br>Paperback, {{2}}<hr>") + "</div>",
    "between blank lines": "<div>" + each(f"{LINK}<br>by {{1}}<br>Paperback, {{2}}<br><br>") + "</div>",
    "grid": "".join(f'<div class="row">{each(CARD, BOOKS[at : at + 3])}</div>' for at in (0, 3)),
    "sections": "".join(
        f"<section><h2>{name}</h2>{each(CARD, books)}</section>"
        for name, books in (("In the shop", BOOKS[:4]), ("To order", BOOKS[4:]))
    ),
    "table with a header": "<table><tr><th>Title<th>Author<th>Price"
    + each(f"<tr><td>{LINK}<td>{{1}}<td>{{2}}")
    + "</table>",
}


@pytest.mark.parametrize("domain", ["books", None])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(annotated, layout, domain):
    records = annotated(HEADING + LAYOUTS[layout], domain, aside=BESTSELLERS).records
    assert [[book for book in BOOKS if all(part in record.text for part in book)] for record in records] == [
        [book] for book in BOOKS
    ]
    assert [sum(title in record.text for title in TITLES) for record in records] == [1] * len(BOOKS)


def test_equal_records_are_both_kept(annotated, column):
    books = [BOOKS[0], BOOKS[1], BOOKS[1], BOOKS[2]]
    assert column(annotated(HEADING + each(CARD, books)), "title") == [title for title, _, _ in books]


def test_a_sponsored_card_among_the_results_is_no_record(annotated, column):
    advert = '<div class="card"><p>Sponsored</p><h3><a href="/ad">Reading lamp</a></h3><b>$19.99</b></div>'
    assert (
        column(annotated(HEADING + each(CARD, BOOKS[:3]) + advert + each(CARD, BOOKS[3:])), "title") == TITLES
    )


def test_one_result_beats_a_longer_list_of_bestsellers(annotated, column):
    annotation = annotated(HEADING + each(CARD, BOOKS[:1]), query="pride", aside=BESTSELLERS)
    assert column(annotation, "title") == TITLES[:1]
    assert "Emma" not in annotation.records[0].text


@pytest.mark.parametrize(
    "message", ["No results for “zzz”", "No volumes matched your search", "Keine Treffer"]
)
def test_a_page_that_found_nothing_says_so_despite_its_recommendations(annotated, message):
    annotation = annotated(f"<h1>{message}</h1><h2>You may also like</h2><div>{each(CARD, BOOKS[:3])}</div>")
    assert annotation.records == ()
    assert message in annotation.why_empty


def test_no_results_in_a_filter_does_not_hide_the_results(annotated, column):
    filters = "<aside><p>Audiobooks: no results</p></aside>"
    assert column(annotated(f"{filters}<p>Showing 1-6 of 6</p><div>{each(CARD)}</div>"), "title") == TITLES


def test_a_page_about_one_book_gives_that_book_and_not_its_recommendations(annotated, column):
    content = f"""<h1>Jane Eyre</h1><p>by <a href="/author/7">Charlotte Brontë</a></p><p>Price: $8.49</p>
        <input name="quantity"><button>Add to cart</button>
        <section><h2>Customers also bought</h2>{each(CARD, BOOKS[:4])}</section>
        <ul><li>Publisher: Tallow Lane Classics<li>Pages: 532<li>ISBN: 978-1-999841-12-6</ul>"""
    annotation = annotated(content, title="Jane Eyre by Charlotte Brontë")
    assert [column(annotation, name) for name in ("title", "author", "price", "isbn")] == [
        ["Jane Eyre"],
        ["Charlotte Brontë"],
        ["8.49"],
        ["9781999841126"],
    ]
    assert "Moby-Dick" not in annotation.records[0].text


def test_the_legs_of_a_journey_are_one_record(annotated, column):
    first = '<tr class="first"><td>KLM<td>KL{0}1<td>MAN<td>0{0}:10<td>AMS<td>0{0}:55<td>£1{0}0.00'
    second = "<tr><td>KLM<td>KL{0}2<td>AMS<td>1{0}:20<td>ATH<td>1{0}:50<td>"
    annotation = annotated("<table>" + each(first + second, "4567") + "</table>", "airfares")
    assert column(annotation, "destination") == ["ATH"] * 4
    assert column(annotation, "departure") == [f"0{hour}:10:00" for hour in "4567"]
    assert column(annotation, "arrival") == [f"1{hour}:50:00" for hour in "4567"]
    assert column(annotation, "flightNumber") == [[f"KL{n}1", f"KL{n}2"] for n in "4567"]


def test_a_page_with_only_sponsored_cards_has_no_record(annotated):
    advert = CARD.replace("<h3>", "<span>Sponsored</span><h3>")
    assert annotated(HEADING + f"<div>{each(advert, BOOKS[:2])}</div>").records == ()


def test_a_button_that_calls_a_result_an_ad_marks_nothing_as_paid(annotated, column):
    card = CARD.replace("</div>", "<button>Save ad</button></div>")
    assert column(annotated(HEADING + each(card, BOOKS[:3])), "title") == TITLES[:3]


def test_the_plainest_card_of_a_grid_is_not_its_only_result(annotated, column):
    rich = CARD.replace("<b>", "<i>★ 4.5 (12 reviews)</i><s>$30.00</s><em>Ships today</em><b>")
    rows = each(rich, BOOKS[:3]), each(CARD, BOOKS[3:4]) + each(rich, BOOKS[4:])
    assert column(annotated("".join(f"<div>{row}</div>" for row in rows)), "title") == TITLES


def test_a_summary_of_the_search_is_no_fare(annotated):
    summary = """<div class="results"><h2>Your trip</h2><a href="/change">Change</a>
        <p>Manchester (MAN) to Athens (ATH)</p><p>12 May 2026</p><p>1 adult</p>
        <p>Fares on other days from £140</p></div>"""
    assert annotated(summary, "airfares").records == ()
