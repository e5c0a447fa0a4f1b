from math import sqrt

import pytest

from deepweave.ontology import Alias, Attribute, Instance, Ontology, lexicon_of
from deepweave.pages import make_document, parse_page, text_of
from deepweave.records import Context
from deepweave.values import Kind

TEAS = Ontology(
    "teas",
    "urn:teas",
    "urn:teas:",
    "Tea",
    (
        Attribute("cost", Kind.MONEY, probability=0.9),
        Attribute("leaf", Kind.CHOICE, probability=0.5, instances=(Instance("Oolong"),)),
        Attribute("garden", Kind.TEXT, probability=0.2, aliases=(Alias("estate"),)),
    ),
)


def context_of(html):
    return Context(parse_page(make_document(html, "page.html")), lexicon_of(TEAS))


def test_relevancy_is_the_papers_formula():
    context = context_of("<p>$4.50</p><p>Oolong</p><p>Estate</p><p>Lovely</p>")
    assert context.evidence.relevancy((0, len(context.page.nodes))) == pytest.approx(
        (0.9 + 0.5 + 0.2) / sqrt(3 * 4)
    )


def test_the_data_area_is_the_most_relevant_subtree_with_the_siblings_that_add_to_it():
    tea = "<p><b>Oolong</b> <i>$4.50</i></p>"
    context = context_of(
        f"<div><p>Home<p>About<p>Help</div><div>{'<p>Welcome</p>' * 30}{tea * 3}<p>Goodbye</p></div>"
    )
    assert text_of(context.page.nodes[slice(*context.evidence.data_area())]) == " ".join(["Oolong $4.50"] * 3)
