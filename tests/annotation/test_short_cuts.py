"""Work that naming spares itself, and the values that must survive that."""

from collections import defaultdict

import pytest

from deepweave.annotation import Method, analyse
from deepweave.annotation.trial import Trial, after_trial
from deepweave.ontology import load_ontology
from deepweave.pages import make_document, parse_page
from deepweave.records import Context, Form, Rated, Reading

TITLES = ["Pride and Prejudice", "The War of the Worlds", "Great Expectations", "A Study in Scarlet"] * 2
AUTHORS = ["Jane Austen", "H. G. Wells", "Charles Dickens", "Arthur Conan Doyle"] * 2


def context_of(html):
    return Context.of(parse_page(make_document(html, "page.html")), load_ontology("books"))


def results(rows):
    items = "".join(f"<li>{row}<p>${7 + 3 * number}.95</p></li>" for number, row in enumerate(rows))
    return f"<h1>Search results</h1><ul>{items}</ul>"


def tried(probabilities, completeness):
    """The places of the blocks that are annotated on trial, and of the one that is chosen."""
    context = context_of("<p>One</p><p>Two</p><p>Three</p>")
    spans = [((node.index, node.end),) for node in context.outline.nodes if node.tag == "p"]
    readings = [Reading(Form.SINGLE, each, context.outline) for each in spans]
    asked = []

    def measure(reading):
        asked.append(readings.index(reading))
        return Trial(completeness[asked[-1]], 0.0, "")

    rated = [Rated(each, defaultdict(float), p) for each, p in zip(readings, probabilities, strict=True)]
    return asked, readings.index(after_trial(rated, context, measure)[0].reading)


@pytest.mark.parametrize(
    ("completeness", "expected"),
    [((0.7, 0.9, 0.9), ([0], 0)), ((0.3, 0.7, 0.9), ([0, 1], 1)), ((0.0, 0.0, 0.7), ([0, 1, 2], 2))],
)
def test_rivals_are_tried_only_while_they_could_win(completeness, expected):
    assert tried((0.85, 0.14, 0.01), completeness) == expected


def test_wording_and_scraps_are_not_weighed():
    titles = [*TITLES[1:], "Sewing, knitting, weaving: 21 ways with yarn"]
    html = results(f"<h3><a href=/{n}>{title}</a></h3><p>Tell a friend</p>" for n, title in enumerate(titles))
    table = analyse(context_of(html), 0.5, Method()).table
    spared = {"Tell a friend", "knitting", "21"}
    assert spared <= {fragment.piece.text for column in table.columns for fragment in column.fragments}
    assert spared.isdisjoint(f.piece.text for option in table.options for f in option.column.fragments)


def test_a_title_and_an_author_that_each_record_repeats_are_found(annotated, column):
    rows = (f"<h3><a href=/{n}>Persuasion</a></h3><p>Jane Austen</p><p>{1990 + n}</p>" for n in range(8))
    annotation = annotated(results(rows))
    assert column(annotation, "title") == ["Persuasion"] * 8
    assert column(annotation, "author") == ["Jane Austen"] * 8


def test_an_author_that_only_one_record_names_is_found(annotated, column):
    notes = ["Paperback, 2001, Heron Press"] * 7 + ["Paperback, 2001 | by George Eliot | Heron Press"]
    rows = (f"<h3><a href=/{n}>{title}</a></h3><p>{notes[n]}</p>" for n, title in enumerate(TITLES))
    assert column(annotated(results(rows)), "author") == [None] * 7 + ["George Eliot"]


def test_a_pictures_text_is_the_title_where_a_record_shows_only_its_price(annotated, column):
    rows = (f'<a href=/{n}><img src={n}.jpg alt="{title}"></a>' for n, title in enumerate(TITLES))
    assert column(annotated(results(rows)), "title") == TITLES


def test_a_record_that_lacks_the_usual_heading_finds_its_own(annotated, column):
    rows = [f"<h3><a href=/{n}>{title}</a></h3><p>by {AUTHORS[n]}</p>" for n, title in enumerate(TITLES)]
    rows[3] = f"<div><b>Kidnapped</b></div><p>by {AUTHORS[3]}</p>"
    assert column(annotated(results(rows)), "title") == [*TITLES[:3], "Kidnapped", *TITLES[4:]]
