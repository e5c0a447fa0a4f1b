from dataclasses import replace
from decimal import Decimal

import pytest
from tests.wrappers.small_sites import (
    NAMES,
    annotation_of,
    card,
    lesson_from,
    plain_cards,
    read,
    shop,
    site,
    taught,
)

from deepweave.errors import ExamplesError, OntologyError
from deepweave.examples import Example
from deepweave.ontology import load_ontology
from deepweave.pages import make_document, parse_page, text_of
from deepweave.wrappers import Labelled, apply_wrapper, learn, train

FIRST = {"name": "Oak table", "price": "$10.50"}
SECOND = {"name": "Pine shelf with doors", "price": "$11.50"}
LATER = [{"name": name, "price": f"${70 + number}.50"} for number, name in enumerate(NAMES[6:])]
LATER_PAGE = shop(plain_cards(NAMES[6:], 70))


@pytest.fixture(scope="module")
def wrapper():
    return taught((shop(plain_cards()), FIRST, SECOND))


@pytest.mark.parametrize(
    "examples", [[FIRST], [FIRST, SECOND], [{"price": "$12.50"}], [FIRST, {"name": "Birch stool"}]]
)
def test_records_that_were_not_given_are_read_too(examples):
    wrapper = taught((shop(plain_cards()), *examples))
    assert read(wrapper, LATER_PAGE) == [{name: row[name] for name in examples[0]} for row in LATER]


def test_values_are_typed_and_a_record_has_its_whole_text(wrapper):
    record = annotation_of(wrapper, shop([card("Oak bed", "€1,250.00")])).records[0]
    assert record.text == "Oak bed €1,250.00 Add to cart"
    assert [record.values[name][0].typed for name in ("price", "currency")] == [Decimal(1250), "EUR"]


def test_an_ambiguous_sign_is_the_currency_that_the_source_states(wrapper):
    page = parse_page(replace(make_document(LATER_PAGE), currency="CAD"))
    assert {record.values["currency"][0].typed for record in apply_wrapper(wrapper, page).records} == {"CAD"}


def test_a_whole_page_gives_the_same_values_with_their_places(wrapper):
    page = parse_page(make_document(LATER_PAGE))
    for record, row in zip(apply_wrapper(wrapper, page).records, LATER, strict=True):
        assert text_of(page.nodes[slice(*record.place)]) == record.text
        assert page.nodes[record.values["name"][0].node].text == row["name"]


def test_a_number_stands_for_the_amount_as_the_page_spells_it():
    cards = [card(name, f"1.2{number}0,50 €") for number, name in enumerate(NAMES[:6])]
    wrapper = taught((shop(cards), {"name": "Oak table", "price": "1200.5"}))
    assert read(wrapper, shop(cards))[3]["price"] == "1.230,50 €"


def test_highlighted_words_stay_in_a_value_and_badges_do_not(wrapper):
    page = shop([card('<span class="badge">New</span>Old <b>oa</b>k <em>bed</em>', "$5.00")])
    assert read(wrapper, page) == [{"name": "Old oak bed", "price": "$5.00"}]


def test_an_amount_in_several_nodes():
    cards = [
        card(name, f"<sup>$</sup><b class=w>{n + 20}</b><sup>99</sup>") for n, name in enumerate(NAMES[:6])
    ]
    wrapper = taught((shop(cards), {"name": "Oak table", "price": "$20.99"}))
    assert annotation_of(wrapper, shop(cards)).records[2].values["price"][0].typed == Decimal("22.99")


def reduced(name, now, was):
    return card(name, "").replace(
        '<span class="price"></span>', f'<s class="was">{was}</s> <b class="sale">{now}</b>'
    )


def test_forms_that_the_examples_lack_are_learned_from_the_other_records():
    page = shop([reduced("Ash bed", "$8.00", "$9.00"), *plain_cards(), reduced("Elm bed", "$3.00", "$4.00")])
    wrapper = taught((page, {"name": "Ash bed", "price": "$8.00", "list price": "$9.00"}))
    assert read(wrapper, LATER_PAGE) == LATER
    assert read(wrapper, page)[-1] == {"name": "Elm bed", "price": "$3.00", "list price": "$4.00"}


def test_a_struck_price_gives_way_to_the_only_other_amount(wrapper):
    cards = [*plain_cards(), card("Ash bed", "<s>$9.00</s>", '<p class="now">$8.00</p>')]
    assert read(wrapper, shop(cards))[-1] == {"name": "Ash bed", "price": "$8.00"}


def test_a_missing_value_is_not_filled_from_its_neighbour(wrapper):
    cards = [card("Ash bed", "Sold out", '<p class="post">Postage $4.00</p>'), *plain_cards()]
    assert read(wrapper, shop(cards))[:2] == [{"name": "Ash bed"}, FIRST]


def test_paid_records_are_left_out_unless_an_example_is_one(wrapper):
    page = shop([card("Ash bed", "$9.00", "<i>Sponsored</i>"), *plain_cards()])
    assert read(wrapper, page)[0] == FIRST
    assert len(read(taught((page, {"name": "Ash bed", "price": "$9.00"}, FIRST)), page)) == 7


def test_later_records_in_a_batch_of_their_own(wrapper):
    page = shop([*plain_cards(), '<div class="more">', *plain_cards(NAMES[6:], 70), "</div>"])
    assert read(wrapper, page)[6:] == LATER


def test_parts_of_one_text_and_several_values():
    def offer(name, facts):
        return card(name, "$5.00", f'<p class="facts">{facts}</p>')

    known = [offer(name, f"Maker: Works {name[:3]} | Colours: red, dark {name[:3]}") for name in NAMES[:5]]
    wrapper = taught(
        (shop(known), {"name": "Oak table", "maker": "Works Oak", "colours": ["red", "dark Oak"]})
    )
    new = [offer("Bed", "Maker: Hill & Sons | Colours: blue"), offer("Cot", "Colours: tan, grey, white")]
    assert read(wrapper, shop(new)) == [
        {"name": "Bed", "maker": "Hill & Sons", "colours": ["blue"]},
        {"name": "Cot", "colours": ["tan", "grey", "white"]},
    ]


def test_links_and_pictures_are_resolved():
    base = '<base href="https://shop.example/">'
    example = {"name": "Oak table", "url": "https://shop.example/item/Oak", "image": "/9.jpg"}
    wrapper = taught((base + shop(plain_cards()), example))
    values = annotation_of(wrapper, base + LATER_PAGE).records[0].values
    assert values["url"][0].typed == "https://shop.example/item/Che"
    assert values["image"][0].typed == "https://shop.example/15.jpg"


def table(rows, heads=("Name", "Wood", "Town"), cell="th"):
    head = "".join(f"<{cell}>{each}</{cell}>" for each in heads)
    body = "".join("<tr>" + "".join(f"<td>{each}</td>" for each in row) + "</tr>" for row in rows)
    return site(f"<table><tr>{head}</tr>{body}</table>")


ROWS = [(name, f"Wood {name[::-1]}", f"{name[1:4].title()}ville") for name in NAMES[:6]]
NAMED = [dict(zip(("name", "wood", "town"), row, strict=True)) for row in ROWS]


def test_columns_are_followed_by_their_headings():
    wrapper = taught((table(ROWS), *NAMED[:2]))
    assert read(wrapper, table([(a, c, b) for a, b, c in ROWS], ("Name", "Town", "Wood"))) == NAMED


def test_an_empty_cell_shifts_no_column():
    heads = ("<b>Name</b>", "<b>Wood</b>", "<b>Town</b>")
    wrapper = taught((table(ROWS, heads, "td"), *NAMED[:2]))
    assert read(wrapper, table([("Cot", "", "Ely"), *ROWS], heads, "td")) == [
        {"name": "Cot", "town": "Ely"},
        *NAMED,
    ]


@pytest.mark.parametrize(
    ("around", "record"),
    [
        ("<dl>{}</dl>", "<dt><a href='/{0}'>{0}</a></dt><dd>Hand made</dd><dd><b>{1}</b></dd>"),
        ("<div>{}</div>", "<a href='/{0}'>{0}</a><br>Hand made<br>Price: {1}<hr>"),
    ],
)
def test_records_of_several_siblings(around, record):
    def page(rows):
        return site(around.format("".join(record.format(*row.values()) for row in rows)))

    known = [{"name": name, "price": f"${10 + number}.50"} for number, name in enumerate(NAMES[:6])]
    assert read(taught((page(known), FIRST, SECOND)), page(LATER)) == LATER


def test_a_value_that_is_not_found_is_reported_and_moves_no_example():
    stale = {"name": "Walnut desk", "price": "$15.50"}  # the price of another record
    lesson = lesson_from((shop(plain_cards()), FIRST, stale, {"name": "Birch stol", "price": "$13.50"}))
    assert lesson.misses == [
        ("price", "$15.50", "0.html", "$12.50"),
        ("name", "Birch stol", "0.html", "Birch stool"),
    ]
    assert read(lesson.wrapper, LATER_PAGE) == LATER


def test_examples_that_are_not_on_their_page_are_refused():
    with pytest.raises(ExamplesError, match=r'name "Oak tabel" .* the nearest text is "Oak table"'):
        lesson_from((shop(plain_cards()), {"name": "Oak tabel"}))


def test_a_click_settles_which_of_two_equal_texts_is_meant():
    cards = [card(name, "$5.00", f'<p class="post">${5 + n}.00</p>') for n, name in enumerate(NAMES[:6])]
    page = parse_page(make_document(shop(cards)))
    clicked = next(node.index for node in page.nodes if node.get("class") == "post")
    example = Example("p", {"name": ("Oak table",), "cost": ("$5.00",)}, nodes={"cost": (clicked,)})
    assert read(learn([(page, [example])]).wrapper, shop(cards))[1]["cost"] == "$6.00"


def test_a_domain_names_and_types_the_fields():
    books = load_ontology("books")
    cards = [card(name, "$5.00", '<p class="kind">Softcover</p>') for name in NAMES[:6]]
    wrapper = taught((shop(cards), {"Title": "Oak table", "binding": "Softcover"}), ontology=books)
    values = annotation_of(wrapper, shop(cards), books).records[1].values
    assert (values["title"][0].typed, values["format"][0].typed) == ("Pine shelf with doors", "Paperback")
    assert values["url"][0].typed == "/item/Pin"
    with pytest.raises(OntologyError, match="no attribute 'wood'"):
        lesson_from((shop(cards), {"wood": "Oak"}), ontology=books)


def test_a_wrapper_from_located_values_alone():
    page = parse_page(make_document(shop(plain_cards())))
    records = []
    for top in (node for node in page.nodes if node.get("class") == "card"):
        name, price = [node for node in page.nodes[top.index : top.end] if node.text][:2]
        shown = {"name": [name.text], "price": [price.text]}
        records.append(Labelled(page, [top], {"name": [name], "price": [price]}, shown, given=True))
    assert read(train(records).wrapper, LATER_PAGE) == LATER


def test_an_example_page_with_one_result_beside_a_longer_one():
    short = (shop(plain_cards(NAMES[8:9])), {"name": NAMES[8], "price": "$10.50"})
    wrapper = taught(short, (shop(plain_cards()), {"name": "Oak table"}, {"name": "Walnut desk"}))
    assert read(wrapper, LATER_PAGE) == LATER


def test_the_comparison_of_learners_has_wrong_candidates():
    html = "".join(
        f"<li><h3>{name}</h3><i>Oak</i><b>$1{len(name)}.50</b></li>" for name in ("Al", "Bea", "Cleo")
    )
    lesson = lesson_from((f"<ul>{html}</ul>", {"name": "Al", "price": "$12.50"}), compare=True)
    scores = {trial.learner: trial.f1 for trial in lesson.trials}
    assert scores["zero-r"] < 0.7 < max(scores.values()) == 1
