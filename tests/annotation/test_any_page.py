"""What holds for every page, however odd."""

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from deepweave.annotation import annotate_page
from deepweave.ontology import builtin_domains, load_ontology
from deepweave.pages import make_document, parse_page

TEXTS = st.sampled_from(
    [
        *(
            "Dune",
            "by Jane Austen",
            "$9.99",
            "$",
            "32",
            "72",
            "0",
            "€0,00",
            "12%",
            "2012 Honda Civic",
            "08:45",
            "LHR",
        ),
        *(
            "Price:",
            ":",
            "：",
            ",",
            "(",
            ")",
            "...",
            "No results",
            "1-20 of 45",
            "ISBN 0441013597",
            "Sponsored",
            "²",
        ),
        *("Paperback", "Related products", "1 stop", "著", "★★★", "-", "Madrid (MAD)", "9" * 40, "1", "2"),
    ]
) | st.text(max_size=12)
TAGS = st.sampled_from(
    [
        *(
            "div",
            "p",
            "li",
            "b",
            "s",
            "sup",
            "h1",
            "h2",
            "td",
            "tr",
            "table",
            "span",
            "nav",
            "td rowspan=3 colspan=2",
        ),
        *(
            'a href="/x?q=dune"',
            'a href="#" title="Dune"',
            "div hidden",
            'div class="price" itemscope itemprop="name"',
        ),
    ]
)
EMPTY_TAGS = st.sampled_from(
    ["<br>", "<hr>", '<img src="a.png" alt="Dune">', '<input name="q" value="dune">']
)


def element(tag, children, times):
    return f"<{tag}>{''.join(children)}</{tag.split()[0]}>" * times


MARKUP = st.recursive(
    TEXTS | EMPTY_TAGS,
    lambda inner: st.builds(element, TAGS, st.lists(inner, max_size=5), st.integers(1, 3)),
    max_leaves=20,
)


@settings(derandomize=True, max_examples=250, deadline=None)
@given(st.lists(MARKUP, min_size=1, max_size=4), st.sampled_from([None, *builtin_domains()]))
def test_records_are_in_order_and_within_their_ontology(blocks, domain):
    ontology = load_ontology(domain) if domain else None
    page = parse_page(make_document(f"<html><title>Dune</title><body>{''.join(blocks)}", "page.html"))
    annotation = annotate_page(page, ontology)
    assert bool(annotation.records) != bool(annotation.why_empty)
    assert all(first.place[1] <= second.place[0] for first, second in pairwise(annotation.records))
    for record in annotation.records:
        for name, values in record.values.items():
            assert len(values) == 1 or ontology.by_name[name].many
            assert all(0 < value.confidence <= 1 for value in values)
