"""The search, on options whose odds the test sets."""

import pytest

from deepweave.annotation.model import ANY_ROLE, Model
from deepweave.annotation.search import Search
from deepweave.annotation.table import build_table
from deepweave.ontology import Attribute, Ontology, lexicon_of
from deepweave.pages import make_document, parse_page
from deepweave.records import Context, Form, Reading, cut_records
from deepweave.values import Kind

PAIR = Ontology(
    "pair",
    "urn:pair",
    "urn:pair:",
    "Pair",
    (Attribute("maker", Kind.ORGANIZATION, probability=0.9), Attribute("town", Kind.PLACE, probability=0.8)),
)


def named(odds, beam):
    context = Context(parse_page(make_document("<p>Alpha</p><p>Beta</p>", "page.html")), lexicon_of(PAIR))
    reading = Reading(Form.SINGLE, ((0, len(context.page.nodes)),), context.outline)
    options = build_table(cut_records(reading, context, []), Form.SINGLE, context, context.lexicon).options
    for option in options:
        option.clues = {"odds": odds[option.attribute.name, option.column.fragments[0].piece.text]}
    (namings,) = Search(options, PAIR, Model({ANY_ROLE: {"odds": 1.0}}), beam).name_records(1)
    return {n.option.attribute.name: (n.option.column.fragments[0].piece.text, n.confidence) for n in namings}


def test_the_search_gives_up_a_first_choice_that_greedy_choice_keeps():
    odds = {("maker", "Alpha"): 4.0, ("maker", "Beta"): 3.0, ("town", "Alpha"): 5.0, ("town", "Beta"): -5.0}
    assert {name: text for name, (text, _) in named(odds, beam=8).items()} == {
        "maker": "Beta",
        "town": "Alpha",
    }
    assert {name: text for name, (text, _) in named(odds, beam=1).items()} == {"maker": "Alpha"}


def test_an_equal_rival_halves_the_confidence():
    odds = {("maker", "Alpha"): 9.0, ("maker", "Beta"): 9.0, ("town", "Alpha"): -5.0, ("town", "Beta"): -5.0}
    assert named(odds, beam=8)["maker"][1] == pytest.approx(0.5, abs=0.01)
