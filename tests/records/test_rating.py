"""The search stops at an evident list, and goes on wherever more could be found."""

from deepweave.pages import make_document, parse_page
from deepweave.records import Context, Form, cut_records, fitted_ranker, rate_readings

WORDS = "harbour lantern meadow orchard pebble quarry ribbon saddle timber valley willow yarrow".split()  # noqa: SIM905


def card(word, classes="hit", extra=""):
    return (
        f'<li class="{classes}"><h3><a href="/{word}">The story of the {word}</a></h3>{extra}'
        f"<p>All that is known of the {word}, told by those who saw it.</p><b>${len(word)}.50</b></li>"
    )


def context_of(content):
    head = '<title>Search</title><input name="q" value="story"><h1>Search results</h1>'
    return Context(parse_page(make_document(head + content, "page.html")), None)


def listed(cards):
    return f"<ul class=results>{''.join(cards)}</ul>"


def forms(readings):
    return {rated.reading.form for rated in readings}


def test_an_evident_list_spares_the_search_for_a_lone_result():
    context = context_of(listed(map(card, WORDS)))
    quick, whole = (rate_readings(context, fitted_ranker(), thorough=each) for each in (False, True))
    assert forms(quick) == {Form.LIST, Form.EMPTY}
    assert Form.SINGLE in forms(whole)
    assert len(quick[0].reading.spans) == len(WORDS)
    assert quick[0].reading.spans == whole[0].reading.spans


def test_a_list_of_recommendations_never_ends_the_search():
    context = context_of("<h2>Customers also bought</h2>" + listed(map(card, WORDS)))
    assert Form.SINGLE in forms(rate_readings(context, fitted_ranker()))


def test_an_even_section_does_not_hide_the_rest_of_the_list():
    uneven = [card(word, extra="<p>Signed</p>" * number) for number, word in enumerate(WORDS[8:])]
    context = context_of(listed(map(card, WORDS[:8])) + listed(uneven))
    assert len(rate_readings(context, fitted_ranker())[0].reading.spans) == len(WORDS)


def test_a_class_named_twice_gives_each_record_once():
    context = context_of(listed(card(word, "hit hit" if len(word) == 6 else "hit") for word in WORDS))
    readings = rate_readings(context, fitted_ranker(), thorough=True)
    assert all(len(set(rated.reading.spans)) == len(rated.reading.spans) for rated in readings)


def test_records_of_one_shape_are_aligned_by_their_texts_where_markup_does_not_tell():
    lines = [("12 March 2021", "4.5 stars")] * 4 + [("3 May 2019",), ("3.5 stars",)] * 4
    extras = ["".join(f"<div>{line}</div>" for line in own) for own in lines]
    context = context_of(listed(card(word, extra=extra) for word, extra in zip(WORDS, extras, strict=True)))
    readings = rate_readings(context, fitted_ranker())
    cells = [cell for record in cut_records(readings[0].reading, context, readings) for cell in record.cells]
    dates, ratings = ({c.slot for c in cells if mark in c.text} for mark in (" 20", "stars"))
    assert len(dates) == len(ratings) == 1
    assert dates != ratings
