"""Pages about one thing and lists that look like each other."""

import pytest
from tests.wrappers.small_sites import NAMES, annotation_of, plain_cards, read, shop, site, taught

FIRST = {"name": "Oak table", "price": "$10.50"}
ABOUT = """<div class="item"><h1>Walnut sideboard</h1><img src="/big.jpg" alt="Walnut sideboard">
<p class="now">$240.00</p><button>Add to cart</button><h2>Description</h2>
<p>A low sideboard of solid walnut, with three doors and a shelf behind each. It is oiled by hand, and comes
assembled.</p><table><tr><th>Width<td>160 cm<tr><th>Height<td>70 cm<tr><th>SKU<td>WS-160</table></div>"""


def headed(heading, above=""):
    cards = "".join(plain_cards(NAMES[:4]))
    return site(
        f'{above}<h2>{heading}</h2><ul class="results">{cards}</ul>', "Walnut sideboard" if above else "Shop"
    )


def test_also_bought_is_no_list_of_results():
    wrapper = taught((shop(plain_cards()), FIRST))
    annotation = annotation_of(wrapper, headed("Customers also bought", ABOUT))
    assert not annotation.records and "one thing" in annotation.why_empty
    assert len(read(wrapper, headed("Bestsellers"))) == 4


def test_unless_it_was_taught():
    page = headed("Customers also bought", ABOUT)
    assert len(read(taught((page, FIRST, {"name": "Walnut desk", "price": "$12.50"})), page)) == 4


@pytest.mark.parametrize(("tag", "heading"), [("div", "<h1>Search results</h1>"), ("li", "")])
def test_a_lone_result_teaches_the_list(tag, heading):
    def results(names):
        cards = "".join(plain_cards(names)).replace("<li", f"<{tag}").replace("</li", f"</{tag}")
        return site(f'{heading}<div class="results">{cards}</div>')

    wrapper = taught((results(NAMES[:1]), FIRST))
    assert [record["name"] for record in read(wrapper, results(NAMES))] == NAMES
