"""Labels name the right value however the markup sets them, in a domain that the models never saw."""

import pytest

FLATS = """@prefix : <https://example.org/flats#> . @prefix dw: <urn:deepweave:vocab:> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:Flat a owl:Class . :title dw:kind "name" . :rent dw:kind "money" ; dw:probability 0.9 .
:rooms dw:kind "decimal" ; skos:altLabel "Zimmer" .
:floor dw:kind "integer" ; dw:probability 0.2 ; skos:altLabel "Etage" .
:area dw:kind "quantity" ; dw:probability 0.9 ; dw:unit "m²" ; skos:altLabel "Wohnfläche" .
:plot dw:kind "quantity" ; dw:probability 0.2 ; dw:unit "m²" ; skos:altLabel "Grundstück" .
:place dw:kind "place" ; skos:altLabel "Lage" ; dw:instance "Trier" ; dw:pattern "[0-9]{5} [A-Z][a-z]+" .
:built dw:kind "year" . :free dw:kind "date" ; dw:probability 0.25 .
:owner dw:kind "person" ; dw:many true ; dw:probability 0.35 ; skos:altLabel "Eigentümer" .
:agent dw:kind "person" ; dw:many true ; dw:probability 0.35 ; dw:instance "Laura Moore" .
"""
TITLES = ["Helle Wohnung am Park", "Ruhiges Haus im Grünen", "Altbau mit Balkon", "Loft an der Mosel"]
PLACES = ["Oberau", "Talblick", "Weidenhof", "Altdorf"]


@pytest.fixture
def flats(annotated, tmp_path):
    (domain := tmp_path / "flats.ttl").write_text(FLATS, "utf-8")

    def annotate(facts):
        cards = (
            f'<div class="hit"><h3><a href="/{n}">{title}</a></h3>'
            f"{facts.format(n=n, rooms=n + 2, floor=n + 6, place=PLACES[n])}<p>{500 + 70 * n} €</p></div>"
            for n, title in enumerate(TITLES)
        )
        return annotated("".join(cards), domain, language="de")

    return annotate


@pytest.mark.parametrize(
    "pair",
    [
        "<dt>LABEL</dt><dd>VALUE</dd>",
        "<div><span>LABEL</span><b>VALUE</b></div>",
        "<div><b>VALUE</b><small>LABEL</small></div>",
        "<span>LABEL</span><b>VALUE</b>",
    ],
)
def test_a_label_without_a_colon_names_its_own_value(flats, column, pair):
    facts = {"Zimmer": "{rooms}", "Etage": "{floor}", "Lage": "{place}"}
    pairs = (pair.replace("LABEL", label).replace("VALUE", value) for label, value in facts.items())
    annotation = flats(f"<dl>{''.join(pairs)}</dl>")
    assert [column(annotation, name) for name in ("rooms", "floor", "place")] == [
        list("2345"),
        list("6789"),
        PLACES,
    ]


def test_a_slight_word_does_not_part_a_number_from_its_label(flats, column):
    annotation = flats("<p>Grundstück: ca. 40{n} m²</p><p>Wohnfläche: ca. 8{n} m²</p>")
    assert (column(annotation, "plot")[1], column(annotation, "area")[1]) == ("401", "81")


def test_an_address_is_not_cut_down_to_its_known_town(flats, column):
    assert column(flats("<p>Lage: 5429{n} Trier</p>"), "place")[1] == "54291 Trier"


def test_a_list_of_people_is_not_divided_by_a_name_known_in_another_role(flats, column):
    people = ["Anna Keller", "Peter Young", "Laura Moore"]
    annotation = flats("<p>Eigentümer: " + ", ".join(f'<a href="/p">{name}</a>' for name in people) + "</p>")
    assert (column(annotation, "owner"), column(annotation, "agent")) == ([people] * 4, [None] * 4)


def test_a_known_name_in_a_blurb_is_no_value(flats, column):
    blurb = "<p>Sie liegt in {place} und wurde im Radio von keiner anderen als Laura Moore sehr gelobt.</p>"
    assert column(flats(blurb), "agent") == [None] * 4


def test_a_raised_two_belongs_to_its_unit(flats, column):
    annotation = flats("<p>8{n} m<sup>2</sup></p>")
    assert (column(annotation, "area")[1], column(annotation, "rooms")[1]) == ("81", None)
    assert annotation.records[1].values["area"][0].shown == "81 m²"


def test_a_postal_code_is_no_quantity(flats, column):
    annotation = flats("<p>2{n}000 {place}</p>")
    assert column(annotation, "area") == [None] * 4


def test_a_bare_year_goes_to_the_year_and_not_to_a_date(flats, column):
    annotation = flats("<p>(198{n})</p>")
    assert (column(annotation, "built")[1], column(annotation, "free")[1]) == ("1981", None)
