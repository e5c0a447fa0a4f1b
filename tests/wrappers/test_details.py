import pytest
from tests.wrappers.small_sites import annotation_of, lesson_from, read, site, taught

from deepweave.wrappers.learners import LEARNERS

FILMS = [
    {"title": "Long Road", "director": "Ann Lee", "writer": "Ann Lee", "genres": ["Drama", "Crime"]},
    {"title": "Cold Lake", "director": "Bo Chan", "writer": "Cy Ford", "genres": ["Comedy"]},
    {"title": "Red Hill", "director": "Di Moss", "writer": "Ed Park", "genres": ["Crime", "Western"]},
]
NEW = {"title": "Far Shore", "director": "Flo Ray", "writer": "Gus Orr", "genres": ["War", "Drama", "Music"]}
GENRES = "".join(f'<a href="/g">{name}</a> ' for name in ("Comedy", "Crime", "Drama", "War", "Western"))
LAYOUTS = {
    "colon": '<div class="row"><b>{}:</b> {}</div>',
    "heading": "<table><tr><th>{}</th><td>{}</td></tr></table>",
    "definition": "<dl><dt>{}</dt><dd>{}</dd></dl>",
}


def film(values, row=LAYOUTS["colon"], first=()):
    def linked(value):
        return ", ".join(
            f'<a href="/x">{each}</a>' for each in ([value] if isinstance(value, str) else value)
        )

    facts = [*first, *((name.title(), value) for name, value in values.items() if name != "title")]
    rows = "".join(row.format(label, linked(value)) for label, value in facts)
    return site(f'<p class="all">{GENRES}</p><h1>{values["title"]} <span class="y">(1999)</span></h1>{rows}')


@pytest.mark.parametrize("row", LAYOUTS.values(), ids=LAYOUTS)
def test_values_are_followed_by_their_labels(row):
    wrapper = taught(*((film(values, row), values) for values in FILMS))
    assert read(wrapper, film(NEW, row, first=[("Studio", "Big Films")])) == [NEW]
    lacking = {name: value for name, value in NEW.items() if name != "director"}
    assert read(wrapper, film(lacking, row, first=[("Studio", "Big Films")])) == [lacking]


def test_one_example_can_do():
    assert read(taught((film(FILMS[2]), FILMS[2])), film(NEW)) == [NEW]


def test_a_value_in_two_places_is_settled_by_the_other_examples():
    wrapper = taught(*((film(values), {"who": values["writer"]}) for values in FILMS[:2]))
    assert read(wrapper, film(NEW)) == [{"who": "Gus Orr"}]


def test_a_row_of_facts_is_not_taken_for_a_list():
    row = '<div class="row"><span>{}</span> {}</div>'
    wrapper = taught(*((film(values, row), {"director": values["director"]}) for values in FILMS))
    assert read(wrapper, film(NEW, row, first=[("Studio", "Big Films")])) == [{"director": "Flo Ray"}]


def test_the_wide_search_finds_a_field_that_has_moved():
    wrapper = taught(*((film(values), values) for values in FILMS))
    moved = film(NEW).replace('<div class="row"><b>Writer', '<div class="extra"><b>Writer')
    assert read(wrapper, moved) == [NEW]


def test_a_value_that_only_the_title_has():
    def page(code):
        return site("<h1>A chair</h1><p>Hand made.</p>", title=f"Model {code} - Furniture")

    wrapper = taught(*((page(code), {"model": code}) for code in ("AX one", "BY two")))
    assert read(wrapper, page("CZ")) == [{"model": "CZ"}]


def test_dates_and_measures_are_typed_and_a_street_number_is_not():
    def page(values):
        return film({"title": "A flat"} | values)

    example = {"listed": "3 May 2021", "area": "85 m²", "address": "12 Long Hill Road"}
    new = page({"listed": "14 June 2022", "area": "1,200 sq ft", "address": "7 Mill Lane"})
    values = annotation_of(taught((page(example), example)), new).records[0].values
    assert [values[name][0].typed for name in example] == ["2022-06-14", 1200, "7 Mill Lane"]
    assert "area unit" in values


def test_an_example_that_the_wrapper_cannot_give_back_is_reported():
    def page(text):
        return site(f"<h1>Notes</h1><p>{text}</p>")

    texts = {"red": "one red two", "green": "one two three green four five", "blue": "one blue two"}
    lesson = lesson_from(*((page(text), {"colour": word}) for word, text in texts.items()))
    assert [(miss.value, miss.page) for miss in lesson.unlearned] == [("green", "1.html")]


def test_every_learner_can_be_compared():
    lesson = lesson_from(*((film(values), values) for values in FILMS), compare=True)
    scores = {trial.learner: trial.f1 for trial in lesson.trials}
    assert tuple(scores) == LEARNERS
    assert scores["zero-r"] < lesson.f1 == 1


def test_lines_that_add_fields_to_each_other_are_one_record():
    lines = [{"title": "Red Hill", "director": "Di Moss"}, {"title": "Red Hill", "writer": "Ed Park"}]
    expected = {name: NEW[name] for name in ("title", "director", "writer")}
    assert read(taught((film(FILMS[2]), *lines)), film(NEW)) == [expected]


def test_labels_that_differ_only_in_a_number():
    def page(*rows):
        return site(
            "<h1>A book</h1><ul>" + "".join(f"<li><b>Code-{n}:</b> {code}</li>" for n, code in rows) + "</ul>"
        )

    wrapper = taught((page((10, "AA"), (13, "BB")), {"code": "BB"}))
    assert read(wrapper, page((13, "CC"), (10, "DD"))) == [{"code": "CC"}]
