import pytest

from deepweave.annotation import AnnotatedRecord
from deepweave.harvest.listing import stated_total
from deepweave.pages import make_document, parse_page
from deepweave.records import Context


@pytest.mark.parametrize(
    ("heading", "total"),
    [
        ("<b>1,204</b> results for “1984”", 1204),
        ("« 1984 » : 12 résultats", 12),
        ("Showing 1-2 of 345", 345),
        ("Your search found 82 titles", 82),
        ("Page 1 of results", 0),
        ("Books under 20", 0),
    ],
)
def test_the_total_that_a_page_states(heading, total):
    page = parse_page(make_document(f"<p>{heading}</p><ul><li>Dune</li><li>Emma</li></ul>"))
    records = [AnnotatedRecord((node.index, node.end), "", {}) for node in page.nodes if node.tag == "li"]
    assert stated_total(Context(page, None), records) == total
