import pytest

from deepweave import extract, make_document
from deepweave.evolution.building import Sample, build_ontology, header_of
from deepweave.examples import Example
from deepweave.pages import parse_page

_TITLES = "Quiet Harbour Loft|Old Mill Cottage|Sunny Garden Flat|Brick Studio|Top Floor|Corner House"


def _site(host, facts, titles=_TITLES, language="en"):
    """A result page. `facts` gives the markup under each record's name, from the record's number."""
    records = "".join(
        f"<div class='hit'><h3><a href='/item/{number}'>{title}</a></h3>{facts(number)}</div>"
        for number, title in enumerate(titles.split("|"))
    )
    html = (
        f"<html lang='{language}'><body><nav><a href='/'>Home</a> <a href='/help'>Help</a></nav>"
        f"<main>{records}</main><footer>{host}</footer></body></html>"
    )
    return make_document(html, f"{host}.html", address=f"https://{host}.example/search")


@pytest.fixture
def site():
    return _site


@pytest.fixture
def built():
    """Builds from some pages. The examples, which are dictionaries of texts, are on the first."""

    def build(documents, examples=(), fields=()):
        rows = [
            Example(documents[0].name, {k: tuple(v) if isinstance(v, list) else (v,) for k, v in row.items()})
            for row in examples
        ]
        samples = [
            Sample(parse_page(document), document.name, () if place else rows)
            for place, document in enumerate(documents)
        ]
        return build_ontology(header_of("things"), samples, fields)

    return build


@pytest.fixture
def values():
    def down_the_page(result, document, name):
        return [record.fields.get(name) for record in extract(document, result.ontology)]

    return down_the_page
