"""Columns get the right attribute, and values the right type, on small pages of each kind."""

import json

import pytest

TITLES = ["Pride and Prejudice", "The War of the Worlds", "Great Expectations", "A Study in Scarlet"]
AUTHORS = ["Jane Austen", "H. G. Wells", "Charles Dickens", "Arthur Conan Doyle"]
PRICES = ["7.16", "27.96", "5.95", "18.00"]


def results(rest, *columns, titles=TITLES):
    """A list whose records are a linked title and `rest`, filled in from the columns."""
    rows = zip(titles, zip(*columns, strict=True), strict=True)
    items = (
        f'<li><h3><a href="/item/{n}">{title}</a></h3>{rest.format(*row)}</li>'
        for n, (title, row) in enumerate(rows)
    )
    return f"<h1>Search results</h1><ul>{''.join(items)}</ul>"


def test_a_missing_field_shifts_no_column(annotated, column):
    authors = [f"<p>{author}</p>" if author != "H. G. Wells" else "" for author in AUTHORS]
    publishers = ["Penguin Books", "Oxford University Press", "Vintage Books", "Harper Press"]
    annotation = annotated(results("{}<p>{}</p><p>${}</p>", authors, publishers, PRICES))
    assert column(annotation, "author") == ["Jane Austen", None, "Charles Dickens", "Arthur Conan Doyle"]
    assert column(annotation, "publisher") == publishers
    assert column(annotation, "price") == PRICES


def test_labels_cut_one_text_into_values_that_keep_their_spelling(annotated, column):
    annotation = annotated(
        results("<p>Publisher: Heron ISBN: 0-441-01359-7 Published: June 5th, 2001</p>${}", PRICES)
    )
    assert column(annotation, "publisher") == ["Heron"] * 4
    assert column(annotation, "published") == ["2001-06-05"] * 4
    (isbn,) = annotation.records[0].values["isbn"]
    assert (isbn.typed, isbn.shown) == ("9780441013593", "0-441-01359-7")
    assert isbn.confidence > 0.9


def test_a_colon_in_a_title_is_no_label_and_highlights_do_not_split_it(annotated, column):
    titles = [
        "<b>Java</b>: A Primer",
        "Learning <b>Java</b> Fast",
        "<b>Java</b>: The Island",
        "Tea in <b>Java</b>",
    ]
    annotation = annotated(results("<p>by {}</p>${}", AUTHORS, PRICES, titles=titles), query="java")
    assert column(annotation, "title") == [
        "Java: A Primer",
        "Learning Java Fast",
        "Java: The Island",
        "Tea in Java",
    ]


def test_people_are_listed_but_a_translator_is_no_author(annotated, column):
    link = '<a href="/person/1">{}</a>'.format
    people = [
        f"{link('Mark Twain')}, {link('Charles Dudley Warner')}",
        f"{link('Jules Verne')}, {link('Lewis Mercier')} (Translator)",
        link("Johann Wolfgang von Goethe"),
        link("Unknown"),
    ]
    assert column(annotated(results("<p>by {}</p>${}", people, PRICES)), "author") == [
        ["Mark Twain", "Charles Dudley Warner"],
        "Jules Verne",
        "Johann Wolfgang von Goethe",
        None,
    ]


@pytest.mark.parametrize(
    "prices",
    [
        "<s>$40.00</s> <b>${}</b>",
        "<b>${}</b> <del>$40.00</del>",
        "<p>Price: <s>$40.00</s> <b>${}</b></p>",
        "<p>List price: $40.00</p><p>Our price: ${}</p><p>Shipping: $3.50</p>",
    ],
)
def test_the_price_is_what_the_buyer_pays(annotated, column, prices):
    annotation = annotated(results(prices, PRICES), "products")
    assert column(annotation, "price") == PRICES
    assert column(annotation, "listPrice") == ["40.00"] * 4
    assert column(annotation, "currency") == ["USD"] * 4


def test_a_list_price_that_stands_alone_is_the_price(annotated, column):
    annotation = annotated(results("<p>by {}</p><p>List price: ${}</p>", AUTHORS, PRICES))
    assert column(annotation, "price") == PRICES
    assert column(annotation, "listPrice") == [None] * 4


def test_raised_cents_belong_to_the_price(annotated, column):
    parts = zip(*(price.split(".") for price in PRICES), strict=True)
    annotation = annotated(results("<p><span>$</span><span>{}</span><sup>{}</sup></p>", *parts), "products")
    assert column(annotation, "price") == PRICES


def test_one_date_order_holds_for_a_column(annotated, column):
    dates = ["03/04/2001", "25/12/1999", "01/02/2010", "07/06/2005"]
    annotation = annotated(results("<p>Published: {}</p>${}", dates, PRICES), language="")
    assert column(annotation, "published") == ["2001-04-03", "1999-12-25", "2010-02-01", "2005-06-07"]


def test_a_share_of_cotton_is_no_discount(annotated, column):
    annotation = annotated(
        results("<p>{}% cotton</p><p>${}</p>", ["100", "80", "95", "60"], PRICES), "products"
    )
    assert column(annotation, "discount") == [None] * 4


def test_free_text_is_read_span_by_span(annotated, column):
    adverts = [
        "2012 Honda Civic, blue, 90k miles",
        "Red 2006 Ford Focus, manual, 187,400 miles",
        "2020 Toyota Zephyrion, 12,000 miles",
        "Mazda 3, 2015, diesel, 58,200 miles",
    ]
    annotation = annotated(
        results("<b>${}</b>", ["6,800", "2,100", "19,500", "8,250"], titles=adverts), "automobiles"
    )
    assert column(annotation, "make") == ["Honda", "Ford", "Toyota", "Mazda"]
    assert column(annotation, "model")[:3] == ["Civic", "Focus", "Zephyrion"]
    assert column(annotation, "year") == ["2012", "2006", "2020", "2015"]
    assert column(annotation, "mileage") == ["90000", "187400", "12000", "58200"]
    assert column(annotation, "mileageUnit") == ["mi"] * 4


def test_headers_spans_and_a_heading_state_values_for_the_rows_below(annotated, column):
    annotation = annotated(
        """<h2>Used stock, prices in AUD</h2><table>
        <tr><th rowspan=2>Make<th rowspan=2>Model<th colspan=2>Details<th rowspan=2>Price
        <tr><th>Year<th>Odometer (km)
        <tr><td rowspan=2>Toyota<td><a href="/1">Corolla</a><td>2015<td>124,300<td>18,990
        <tr><td><a href="/2">Yaris</a><td>2018<td>98,110<td>14,500
        <tr><td rowspan=2>Honda<td><a href="/3">Civic</a><td>2020<td>46,200<td>19,750
        <tr><td><a href="/4">Accord</a><td>2017<td>141,870<td>23,990</table>""",
        "automobiles",
    )
    assert column(annotation, "make") == ["Toyota", "Toyota", "Honda", "Honda"]
    assert column(annotation, "mileage") == ["124300", "98110", "46200", "141870"]
    assert column(annotation, "mileageUnit") == ["km"] * 4
    assert column(annotation, "price") == ["18990", "14500", "19750", "23990"]
    assert column(annotation, "currency") == ["AUD"] * 4


def test_a_route_in_a_heading_holds_for_the_flights_below(annotated, column):
    flights = "".join(
        f"<li><b>Iberia</b> <i>0{n}:15</i> <i>1{n}:40</i> <span>Nonstop</span> <b>{n}9 €</b>" for n in "5678"
    )
    annotation = annotated(f"<h1>Madrid (MAD) to Rome (FCO)</h1><ul>{flights}</ul>", "airfares")
    assert [column(annotation, name) for name in ("origin", "destination", "stops")] == [
        ["MAD"] * 4,
        ["FCO"] * 4,
        ["0"] * 4,
    ]


def test_embedded_markup_adds_values_and_a_broken_block_spoils_nothing(annotated, column):
    items = [{"@type": "Product", "name": title, "sku": f"BK-10{n}"} for n, title in enumerate(TITLES)]
    head = "".join(
        f'<script type="application/ld+json">{block}</script>' for block in ("{broken", json.dumps(items))
    )
    annotation = annotated(results("<p>${}</p>", PRICES), "products", head=head)
    assert column(annotation, "sku") == ["BK-100", "BK-101", "BK-102", "BK-103"]
    assert column(annotation, "price") == PRICES


def test_the_link_and_picture_are_the_records_own(annotated, column):
    rest = '<img src="/covers/{}.jpg" alt=""><p>${}</p><a href="/cart"><img src="/buy.png" alt="Buy"></a>'
    annotation = annotated(results(rest, "abcd", PRICES))
    assert column(annotation, "url") == [f"https://shop.example/item/{n}" for n in range(4)]
    assert column(annotation, "image") == [f"https://shop.example/covers/{name}.jpg" for name in "abcd"]


def test_without_a_domain_columns_take_the_pages_labels(annotated, column):
    annotation = annotated(results("<p>Shelf: {} Fee: £{}</p>", ["A1", "B7", "C2", "D9"], PRICES), None)
    assert column(annotation, "title") == TITLES
    assert column(annotation, "Shelf") == ["A1", "B7", "C2", "D9"]
    assert column(annotation, "Fee") == PRICES
    assert column(annotation, "currency") == ["GBP"] * 4


def test_a_users_own_domain_needs_no_code(annotated, column, tmp_path):
    domain = tmp_path / "teas.ttl"
    domain.write_text("""
        @prefix : <urn:example:teas:> . @prefix dw: <urn:deepweave:vocab:> .
        @prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        :Tea a owl:Class .
        :blend a owl:DatatypeProperty ; dw:kind "name" ; dw:probability 1.0 .
        :cost a owl:DatatypeProperty ; dw:kind "money" ; dw:probability 0.9 .
        :garden a owl:DatatypeProperty ; dw:kind "text" ; skos:altLabel "estate" .
        :leaf a owl:DatatypeProperty ; dw:kind "choice" ; dw:instance "Oolong", "Green", "Black" .
    """)
    blends = ["Morning Mist", "Iron Goddess", "Smoky Caravan", "Spring Snail"]
    leaves, gardens = ["Green", "Oolong", "Black", "Green"], ["Uji", "Anxi", "Wuyi", "Dongting"]
    annotation = annotated(
        results("<p>{}</p><p>Estate: {}</p><p>€{}</p>", leaves, gardens, PRICES, titles=blends), domain
    )
    assert [column(annotation, name) for name in ("blend", "leaf", "garden", "cost")] == [
        blends,
        leaves,
        gardens,
        PRICES,
    ]


def test_an_empty_cell_lends_its_attribute_to_no_neighbour(annotated, column):
    rows = ["Honda<td>Jazz<td>40,000<td>11,200", "Ford<td>Fiesta<td><td>9,900"]
    rows += ["Kia<td>Rio<td>52,300<td>8,450", "Audi<td>A3<td>31,000<td>17,800"]
    header = "<tr><th>Make<th>Model<th>Mileage (km)<th>Price (EUR)"
    annotation = annotated(
        f"<table>{header}{''.join(f'<tr><td>{row}' for row in rows)}</table>", "automobiles"
    )
    assert column(annotation, "mileage") == ["40000", None, "52300", "31000"]
    assert column(annotation, "price") == ["11200", "9900", "8450", "17800"]


def test_a_short_table_without_links_is_a_list(annotated, column):
    annotation = annotated(
        """<h1>Flights from London to Paris</h1><table><tr><th>Airline<th>Departs<th>Arrives<th>Fare
        <tr><td>Air France<td>08:00<td>10:15<td>£89<tr><td>easyJet<td>09:30<td>11:50<td>£45
        <tr><td>British Airways<td>12:00<td>14:20<td>£120</table>""",
        "airfares",
        title="Flights",
    )
    assert column(annotation, "airline") == ["Air France", "easyJet", "British Airways"]
    assert column(annotation, "price") == ["89", "45", "120"]


def test_a_rating_may_be_in_a_label_and_its_count_in_brackets(annotated, column):
    ratings, counts = ["4.6", "3.9", "4.1", "5.0"], ["2318", "7", "448", "31"]
    rest = '<i aria-label="{} out of 5 stars"></i><span>({})</span><p>${}</p>'
    annotation = annotated(results(rest, ratings, counts, PRICES), "products")
    assert [column(annotation, name) for name in ("ratingValue", "reviewCount")] == [ratings, counts]


def test_neither_the_sites_name_nor_its_reviewers_are_the_books(annotated, column):
    reviews = "".join(
        f"<div><b>Splendid</b>, March {day}, 2009 By <a href=/u>{name}</a></div>"
        for day, name in enumerate(AUTHORS[1:], 3)
    )
    annotation = annotated(
        f"""<h1>Corner Books</h1><div><span>Northanger Abbey</span><br>by <a href=/a>Jane Austen</a></div>
        <p>Our price: $6.39</p><p>ISBN: 0441013597</p><p>Publisher: Heron; 2nd edition (May 4, 2006)</p>
        <b>Customer reviews</b>{reviews}""",
        title="Corner.example: Northanger Abbey: Jane Austen",
    )
    names = ("title", "author", "publisher", "published")
    assert [column(annotation, name) for name in names] == [
        ["Northanger Abbey"],
        ["Jane Austen"],
        ["Heron"],
        ["2006-05-04"],
    ]


def test_a_name_repeated_in_a_bundle_is_not_the_headline(annotated, column):
    annotation = annotated(
        """<h1>Northanger Abbey [Mass Market Paperback]</h1><p>by <a href=/a>Jane Austen</a></p>
        <p>List price: $8.99</p><p>Our price: $6.39</p><p>ISBN: 0441013597</p><button>Add to cart</button>
        <p>This item: <b>Northanger Abbey</b> <span>$6.39</span></p>""",
        title="Corner.example: Northanger Abbey: Jane Austen",
    )
    assert [column(annotation, name) for name in ("author", "listPrice", "price")] == [
        ["Jane Austen"],
        ["8.99"],
        ["6.39"],
    ]


def test_an_amount_without_tax_does_not_make_the_price_a_list_price(annotated, column):
    annotation = annotated(
        """<h1>Reading Lenses</h1><p>SKU: 0638</p><div><b>€40.00</b></div>
        <div class=price-tax>Untaxed: €32.79</div><button>Add to cart</button>""",
        "products",
        title="Reading Lenses - Optic Corner",
    )
    assert [column(annotation, name) for name in ("price", "listPrice")] == [["40.00"], [None]]


def test_an_amount_in_a_remark_takes_nothing_from_the_price(annotated, column):
    cheaper = ["6.80", "26.56", "5.65", "17.10"]
    rest = "<p><b>${}</b></p><p>Just ${} when you collect it from our shop -5%</p>"
    assert column(annotated(results(rest, PRICES, cheaper)), "price") == PRICES


def test_the_airline_that_only_operates_a_flight_is_not_its_airline(annotated, column):
    flight = (
        "<li><b>0{0}:10</b> – <b>0{0}:55</b><p>JFK - ATL</p><p>Delta • Operated by Air Canada</p>$1{0}9</li>"
    )
    annotation = annotated(f"<ul>{''.join(map(flight.format, '4567'))}</ul>", "airfares")
    assert column(annotation, "airline") == ["Delta"] * 4


CARS = ["Opel Astra Edition", "Ford Focus Sport", "Audi A4 Avant", "Volvo V60 Kombi"] * 3


def cars(rest, titles=CARS, prices=None):
    prices = prices or [f"{11 + n}.990 €" for n in range(len(titles))]
    numbers = [str(2008 + n) for n in range(len(titles))], [str(70 + 7 * n) for n in range(len(titles))]
    row = "<div class=preis>{0}</div><ul><li>EZ 03/{1}</li><li>{2}.500 km</li>" + rest + "</ul>"
    return "<html lang=de>" + results(row, prices, *numbers, titles=titles)


def test_a_year_in_one_title_does_not_replace_the_labelled_one(annotated, column):
    annotation = annotated(cars("", titles=["Opel Astra TÜV 2027", *CARS[1:]]), "automobiles")
    assert column(annotation, "year")[:2] == ["2008", "2009"]


def test_an_instalment_in_place_of_a_price_is_no_price(annotated, column):
    annotation = annotated(cars("", prices=["214 € mtl.", *["9.990 €"] * 11]), "automobiles")
    assert column(annotation, "price")[:2] == [None, "9990"]
    assert column(annotation, "monthlyPayment")[:2] == ["214", None]


@pytest.mark.parametrize("power", ["{2} kW", "{2} kW (1{2} PS)", "{2} kW / 1{2} PS"])
def test_a_unit_that_one_attribute_has_names_it_and_the_first_unit_stands(annotated, column, power):
    annotation = annotated(cars(f"<li>{power}</li>"), "automobiles")
    assert column(annotation, "power")[:2] == ["70", "77"]
    assert annotation.records[0].values["power"][0].confidence > 0.8


def test_minutes_alone_are_a_duration(annotated, column):
    rows = "".join(
        f"<tr><td>Delta<td>JFK<td>BOS<td>{6 + n}:10 AM<td>{duration}<td>${120 + n}"
        for n, duration in enumerate(["1h 20m", "55m", "1h 5m", "2h 10m"])
    )
    head = "<tr><th>Airline<th>From<th>To<th>Departs<th>Duration<th>Price"
    annotation = annotated(f"<h1>Search results</h1><table>{head}{rows}</table>", "airfares")
    assert column(annotation, "duration") == ["PT1H20M", "PT55M", "PT1H5M", "PT2H10M"]
