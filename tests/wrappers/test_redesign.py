import re

import pytest
from tests.wrappers.small_sites import NAMES, annotation_of, card, plain_cards, read, shop, site, taught

from deepweave.errors import RedesignError

PAGE = shop(plain_cards())
FIRST = {"name": "Oak table", "price": "$10.50"}


@pytest.fixture(scope="module")
def wrapper():
    return taught((PAGE, FIRST))


def renamed(html, names=r"\w+"):
    return re.sub(rf'(class|id)="({names})"', r'\1="new-\2"', html)


@pytest.mark.parametrize(
    "page",
    [
        renamed(PAGE),
        renamed(PAGE, "results|card|name|cost|price"),
        renamed(PAGE, "cost|price"),
        renamed(PAGE).replace("<body>", "<body><noscript>Please enable JavaScript</noscript>"),
        shop(card(name, "In stock", "<p>$5.00</p>") for name in NAMES),
    ],
    ids=["everything", "the records", "one field", "beside a notice", "another value in a field's place"],
)
def test_a_redesign_is_reported(wrapper, page):
    with pytest.raises(
        RedesignError, match=r"new\.html: does not fit the wrapper: .* learn the wrapper again"
    ):
        annotation_of(wrapper, page)


@pytest.mark.parametrize(
    "page",
    [
        shop([]),
        site("<p>No results found for “teak”.</p>"),
        site('<div class="sorry"><h2>Hmm</h2><p>Try some other words.</p></div>'),
        site(f'<p>No results found.</p><h2>Popular</h2><ul class="ideas">{"".join(plain_cards())}</ul>'),
        "<title>Wait</title><p>Please verify you are a human.</p>",
    ],
    ids=["an empty list", "it says so", "it does not say so", "with suggestions", "a block page"],
)
def test_a_page_without_results_is_no_redesign(wrapper, page):
    annotation = annotation_of(wrapper, page)
    assert not annotation.records
    assert annotation.why_empty


def test_a_new_frame_around_the_same_records_is_read(wrapper):
    assert read(wrapper, renamed(PAGE, "top|menu|main|results")) == read(wrapper, PAGE)


def test_a_field_that_no_record_happens_to_have_is_no_redesign():
    reviewed = [card(name, "$5.00", f'<p class="votes">{len(name)} reviews</p>') for name in NAMES]
    wrapper = taught((shop(reviewed), {"name": "Oak table", "price": "$5.00", "reviews": "9"}))
    assert read(wrapper, PAGE)[0] == FIRST


def test_a_redesigned_page_about_one_thing():
    def page(name, price):
        return site(f'<h1 class="name">{name}</h1><p class="price">{price}</p><p class="text">Hand made.</p>')

    wrapper = taught((page(*FIRST.values()), FIRST))
    with pytest.raises(RedesignError):
        annotation_of(wrapper, renamed(page("Ash bed", "$7.00")))
    assert read(wrapper, page("Ash bed", "")) == [{"name": "Ash bed"}]


def test_unlabelled_fields_that_change_places_are_noticed():
    makers = ["Ann Lee", "Peter Lund", "Maria Okafor", "John Marsh", "Alice Moreno"] * 2

    def table(rows):
        return site("<table>" + "".join(f"<tr><td>{a}<td>{b}<td>$9.50" for a, b in rows) + "</table>")

    rows = list(zip(NAMES, makers, strict=True))
    wrapper = taught((table(rows[:5]), {"name": "Oak table", "maker": "Ann Lee", "price": "$9.50"}))
    assert [record["name"] for record in read(wrapper, table(rows[5:]))] == NAMES[5:]
    with pytest.raises(RedesignError, match="name and maker seem to have changed places"):
        read(wrapper, table(row[::-1] for row in rows[5:]))
