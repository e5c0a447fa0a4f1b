import pytest

from deepweave.annotation import AnnotatedRecord, Annotation
from deepweave.harvest.listing import ResultPage, is_about_one, stated_total
from deepweave.pages import make_document, parse_page
from deepweave.records import Context


@pytest.mark.parametrize(
    ("heading", "total"),
    [
        ("<b>1,204</b> results for “1984”", 1204),
        ("« 1984 » : 12 résultats", 12),
        ("Showing 1-2 of 345", 345),
        ("Treffer 6 bis 7 von insgesamt 1.345", 1345),
        ("1-2 of 9780306406157", 0),
        ("Your search found 82 titles", 82),
        ("Page 1 of results", 0),
        ("Books under 20", 0),
    ],
)
def test_the_total_that_a_page_states(heading, total):
    page = parse_page(make_document(f"<p>{heading}</p><ul><li>Dune</li><li>Emma</li></ul>"))
    records = [AnnotatedRecord((node.index, node.end), "", {}) for node in page.nodes if node.tag == "li"]
    assert stated_total(Context(page, None), records) == total


@pytest.mark.parametrize(
    ("above", "below", "is_one"),
    [
        ("", "<h2>Customer reviews</h2>", True),
        ("<p>9 results</p>", "<h2>Reviews</h2>", False),
        ("", "", False),
    ],
)
def test_a_pager_under_a_lone_records_reviews_is_not_the_results(above, below, is_one):
    html = f"<h1>Search results</h1>{above}<ul><li><a href=/b/1>Dune</a> <b>$9.99</b></ul>{below}"
    page = parse_page(make_document(html))
    records = tuple(
        AnnotatedRecord((node.index, node.end), "", {}) for node in page.nodes if node.tag == "li"
    )
    total = stated_total(Context(page, None), records) or None
    assert is_about_one(ResultPage(page.document, page, Annotation(records), None, total)) is is_one
