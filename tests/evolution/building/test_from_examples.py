import pytest

from deepweave import ExamplesError
from deepweave.values import Kind

TOWNS = ["Trier", "Kassel", "Fulda", "Erfurt", "Passau", "Celle"]
TITLES = "Helle Wohnung am Park|Ruhiges Haus im Grünen|Schöner Altbau|Loft am Fluss|Neubau|Dach mit Blick"


@pytest.fixture
def flats(site):
    def german(host, facts):
        return site(host, facts, TITLES, "de")

    return [
        german(
            "a",
            lambda n: (
                f"<p>5429{n} {TOWNS[n]}</p><p>Wohnfläche: {70 + n},5 m²</p><p>{n % 3 + 2} Zimmer</p>"
                f"<p>Kaltmiete: 1.{n}50,00 €</p>"
            ),
        ),
        german(
            "b",
            lambda n: (
                f"<p>Grundstück: {400 + n} qm</p><p>Fläche: {90 + n} qm</p><p>{n % 2 + 1},5 Zi.</p>"
                f"<p>Nebenkosten: 12{n} €</p><p>Miete: 8{n}0 €</p><p>0411{n} Leipzig</p>"
            ),
        ),
    ]


EXAMPLES = [
    {
        "headline": "Helle Wohnung am Park",
        "where": "54290 Trier",
        "size": "70,5",
        "rooms": "2",
        "rent": "1050",
    },
    {"headline": "Ruhiges Haus im Grünen", "where": "54291 Kassel", "size": "71,5 m²", "rooms": "3"},
]


def test_examples_fix_names_and_kinds(flats, built):
    result = built(flats, EXAMPLES)
    kinds = {name: result.ontology.by_name[name].kind for name in EXAMPLES[0]}
    assert list(kinds.values()) == [Kind.NAME, Kind.PLACE, Kind.QUANTITY, Kind.DECIMAL, Kind.MONEY]
    assert not {"title", "price", "location"} & result.ontology.by_name.keys()
    assert result.misses == []


def test_unlabelled_pages_teach_their_labels_and_decoys(flats, built, values):
    result = built(flats, EXAMPLES)
    first = {name: values(result, flats[1], name)[0] for name in ("where", "size", "rooms", "rent")}
    assert first == {"where": "04110 Leipzig", "size": 90, "rooms": 1.5, "rent": 800}
    assert values(result, flats[1], "nebenkosten")[0] == 120


def test_a_postal_shape_finds_places_on_unseen_sites(flats, site, built, values):
    unseen = site("c", lambda n: f"<p>7{n}0 €</p><p>6{n} m²</p><p>2811{n} Bremen-Nord</p>", TITLES, "de")
    assert values(built(flats, EXAMPLES), unseen, "where")[1] == "28111 Bremen-Nord"


def test_a_usual_attribute_is_found_by_elimination(site, built, values):
    others = ["Upper Weald", "Marsh End", "Kiln Green", "Eastover", "Saltings", "Northgate"]
    pages = [site(host, lambda n: f"<p>Town: {TOWNS[n]}</p><p>$5{n}0</p>") for host in "ab"]
    pages.append(site("c", lambda n: f"<p>{others[n]}</p><p>$6{n}0</p>"))
    assert values(built(pages, [{"town": "Trier"}]), pages[2], "town") == others


def test_values_that_open_names_are_learned_from_their_neighbours(site, built, values):
    titles = "2019 Tern Link D8|2020 Kona Rove ST|2021 Tern Verge X11|2018 Orbea Vibe H10|2022 Kona Sutra LTD"
    pages = [site(host, lambda n: f"<p>$9{n}0.00</p>", titles) for host in "ab"]
    result = built(pages, [{"make": "Tern", "model": "Link"}, {"make": "Kona", "model": "Rove"}])
    assert values(result, pages[1], "make") == ["Tern", "Kona", "Tern", "Orbea", "Kona"]
    assert values(result, pages[1], "model")[2:] == ["Verge", "Vibe", "Sutra"]


def test_no_added_attribute_takes_an_examples_values(site, built, values):
    pages = [site(host, lambda n: f"<p>(19{n}5)</p><p>Listed: 2024-03-1{n}</p>") for host in "ab"]
    pages += [site(host, lambda n: f"<p>(19{n}7)</p><p>$5{n}0</p>") for host in "cd"]
    assert values(built(pages, [{"year": "1905"}]), pages[3], "year")[:2] == [1907, 1917]


def test_the_later_of_two_times_is_the_last(site, built):
    page = site("a", lambda n: f"<p>0{n + 1}:15</p><p>1{n}:45</p>")
    result = built([page], [{"opens": "01:15", "closes": "10:45"}, {"opens": "02:15", "closes": "11:45"}])
    closes = result.ontology.by_name["closes"]
    assert (closes.follows, closes.pick) == ("opens", "last")


def test_corrected_output_can_be_fed_back(site, built):
    page = site("a", lambda n: f"<p>{n + 13} March 2024</p><p>$1,2{n}0.50</p>")
    row = {"name": "Corner House", "listed": "2024-03-18", "price": "1250.5", "currency": "USD"}
    result = built([page], [row | {"link": "https://a.example/item/5"}])
    assert result.misses == []
    kinds = [result.ontology.by_name[name].kind for name in ("listed", "currency", "link")]
    assert kinds == [Kind.DATE, Kind.UNIT, Kind.LINK]


@pytest.mark.parametrize("given", [["Anna Keller", "Peter Young"], "Anna Keller; Peter Young"])
def test_several_values_make_an_attribute_many(site, built, values, given):
    page = site("a", lambda n: f"<p>Hosts: Anna Keller and Peter Young</p><p>$5{n}0</p>")
    result = built([page], [{"Host names": given}])
    assert result.misses == []
    assert values(result, page, "hostNames")[0] == ["Anna Keller", "Peter Young"]


def test_a_missing_value_is_reported_with_its_field_page_and_nearest_text(flats, built):
    (miss,) = built(flats, [EXAMPLES[0] | {"where": "54290 Tier"}]).misses
    assert (miss.field, miss.page, miss.nearest) == ("where", "a.html", "54290 Trier")


def test_a_number_is_not_found_inside_another(flats, built):
    (miss,) = built(flats, [{"headline": "Helle Wohnung am Park", "floor": "50"}]).misses
    assert miss.field == "floor"


def test_examples_of_which_nothing_is_found_are_refused(flats, built):
    with pytest.raises(ExamplesError, match=r'a\.html: name "Penthouse"'):
        built(flats, [{"name": "Penthouse"}])
