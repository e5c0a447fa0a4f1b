from dataclasses import replace
from random import Random

import pytest

from deepweave.annotation import Method, analyse, annotate_page
from deepweave.evolution.changes import AddAttribute, apply
from deepweave.evolution.learning import Observation, Sign, express, observe, pooled
from deepweave.ontology import Attribute, Instance, lexicon_of, load_ontology
from deepweave.pages import parse_page
from deepweave.records import Context
from deepweave.values import Kind


@pytest.fixture
def observed(teas):
    def of(*documents):
        pages = map(parse_page, documents)
        return [
            observation
            for page in pages
            for observation in observe(analyse(Context(page, lexicon_of(teas)), 0.5, Method()), page.host)
        ]

    return of


@pytest.fixture
def doubts(teas, observed):
    return lambda *pages: {each.change.describe(): each.doubt for each in express(observed(*pages), teas)}


def value(source, attribute, text, broader=None):
    return Observation(source, Sign.VALUE, attribute, text, {"record": ""}, 0.9, broader)


def test_a_value_that_two_sources_show_becomes_an_instance(shop, doubts):
    assert doubts(shop("a", ["Packing: Caddy"]), shop("b", ["Packing: CADDY", "Packing: Brick"])) == {
        'packing: add instance "Caddy"': None,
        'packing: add instance "Brick"': "only one source",
    }


def test_a_label_that_two_sources_put_beside_known_values_becomes_an_alias(shop, doubts):
    column = ["Sold in: Tin", "Sold in: Pouch"]
    assert doubts(shop("a", column)) == {'packing: add alias "Sold in"': "only one source"}
    assert doubts(shop("a", column), shop("b", column)) == {'packing: add alias "Sold in"': None}


def test_words_before_every_amount_are_a_label_without_a_colon(shop, doubts):
    column = [f"Elsewhere <s>${20 + n}.00</s>" for n in range(6)]
    assert doubts(shop("a", column), shop("b", column)) == {'listPrice: add alias "Elsewhere"': None}


def test_a_value_before_every_amount_is_no_label(shop, doubts):
    column = [f"Caddy <s>${20 + n}.00</s>" for n in range(6)]
    found = doubts(shop("a", column), shop("b", column), shop("c", ["Packing: Caddy"]))
    assert list(found) == ['packing: add instance "Caddy"']


def test_a_labelled_column_that_nothing_took_is_a_new_attribute_with_evidence(shop, teas, observed):
    column = ["Steeping time: 3 min", "Steeping time: 5 min"]
    (suggestion,) = express(observed(shop("a", column), shop("b", column)), teas)
    assert (suggestion.change.attribute, suggestion.change.definition.kind) == ("steepingTime", Kind.DURATION)
    assert suggestion.doubt == "a new attribute"
    assert str(suggestion.evidence).startswith("12 records from a.example, b.example, such as")
    assert set(suggestion.evidence.examples) == {"3 min", "5 min"}


def test_an_unnamed_column_with_other_sources_values_is_that_attribute(shop, doubts):
    named, unnamed = ["Packing: Caddy", "Packing: Brick"], ["Comes as: Caddy", "Comes as: Brick"]
    found = doubts(shop("a", named), shop("b", named), shop("c", unnamed))
    assert found['packing: add alias "Comes as"'] == "only one source"


def test_one_odd_site_cannot_claim_the_columns_of_others(shop, doubts):
    harvest = ["Harvest: Spring", "Harvest: Autumn"]
    found = doubts(
        shop("odd", ["Packing: Spring", "Packing: Autumn"]), shop("a", harvest), shop("b", harvest)
    )
    assert all(found.values())
    assert any(change.startswith("add attribute harvest") for change in found)


def test_a_word_of_several_names_finds_a_name_that_was_never_seen(shop, teas, observed):
    seen = observed(
        shop("a", ["Grower: Makai Estate", "Grower: The Halmar and Sons Estate"]),
        shop("b", ["Grower: Glenburn Estate", "Grower: The Okay and Daughters Company"]),
    )
    evolved = apply(teas, [each.change for each in express(seen, teas) if not each.doubt])
    assert evolved.by_name["grower"].markers == ("estate",)
    page = parse_page(shop("c", ["Tumsong Estate", "Risheehat Estate", "Goomtee Estate"]))
    before, after = (annotate_page(page, ontology).records[0].values for ontology in (teas, evolved))
    assert "grower" not in before
    assert after["grower"][0].typed == "Tumsong Estate"


def test_a_familiar_column_vouches_for_distinctive_values_only(shop, doubts):
    column = [f"Packing: {each}" for each in ("Tin", "Pouch", "Bamboo basket", "Other")]
    assert doubts(shop("a", column)) == {
        'packing: add instance "Bamboo basket"': None,
        'packing: add instance "Other"': "only one source",
    }


def test_one_odd_site_settles_nothing_however_many_pages_it_has(shop, doubts):
    odd = [f"Packing: {each}" for each in ("Dark green", "Pale gold", "Deep red")]
    found = doubts(
        *(shop("odd", odd, ["Colour: Tin"], count=30, query=query) for query in ("leaves", "buds"))
    )
    assert found
    assert all(found.values())


def test_sources_that_disagree_settle_nothing_until_one_side_is_far_ahead(teas):
    def doubt(sources):
        seen = [value("odd", "grower", "Caddy"), *(value(each, "packing", "Caddy") for each in sources)]
        return {each.change.attribute: each.doubt for each in express(seen, teas)}

    assert doubt("ab") == {"packing": "odd uses it for grower", "grower": "a uses it for packing"}
    assert doubt("abc") == {"packing": None, "grower": "a uses it for packing"}


@pytest.mark.parametrize(("text", "doubt"), [("Tin", "a value of packing"), ("Price", "an alias of price")])
def test_a_word_with_another_use_is_in_doubt(teas, text, doubt):
    (suggestion,) = express([value(each, "grower", text) for each in "abc"], teas)
    assert suggestion.doubt == f"already {doubt}"


def test_a_person_is_learned_only_under_a_label(shop, teas):
    taster = Attribute("taster", Kind.PERSON, probability=0.9, instances=(Instance("Ada Byrne"),))
    ontology = apply(teas, [AddAttribute(taster)])

    def doubts(prefix):
        column = [prefix + name for name in ("Helen Marsh", "Peter Novak", "Maria Lind")]
        pages = {site: Context(parse_page(shop(site, column)), lexicon_of(ontology)) for site in "ab"}
        seen = [each for site, page in pages.items() for each in observe(analyse(page, 0.5, Method()), site)]
        return [each.doubt for each in express(seen, ontology)]

    assert (doubts("Taster: "), doubts("")) == ([None] * 3, ["an unsure column"] * 3)


def test_a_value_that_holds_a_known_one_needs_no_entry(teas):
    seen = [value(each, "packing", text) for each in "ab" for text in ("Gift Tin", "Caddy", "Large Caddy")]
    assert [each.change.instance.value for each in express(seen, teas)] == ["Caddy"]


@pytest.mark.parametrize(
    "text", ["Add to cart", "n/a", "Leaves", "Very fine and rather long leaf…", "x\x1b[2Jy"]
)
def test_stock_phrases_query_words_and_broken_text_are_no_values(shop, doubts, text):
    assert not doubts(*(shop(site, [f"Packing: {text}"]) for site in "ab"))


def test_a_place_seen_at_either_end_of_a_journey_is_learned_for_both():
    seen = [value("a", "origin", "Port Quillon"), value("b", "destination", "Port Quillon")]
    found = express(seen, load_ontology("airfares"))
    assert {(each.change.attribute, each.doubt) for each in found} == {
        ("origin", None),
        ("destination", None),
    }


def test_a_new_model_is_learned_under_its_make(shop):
    ontology = load_ontology("automobiles")
    columns = (
        ["Make: Honda"],
        ["Model: Quillon", "Model: Civic"],
        ["Mileage: 52,000 km", "Mileage: 8,100 km"],
    )
    analyses = {
        site: analyse(Context(parse_page(shop(site, *columns)), lexicon_of(ontology)), 0.5, Method())
        for site in "ab"
    }
    seen = [each for site, analysis in analyses.items() for each in observe(analysis, site)]
    learned = [each.change.describe() for each in express(seen, ontology) if not each.doubt]
    assert learned == ['model: add instance "Quillon" under "Honda"']


def test_order_and_repeats_change_nothing(shop, teas, observed):
    columns = (["Sold in: Tin", "Sold in: Caddy"], ["Harvest: Spring", "Harvest: Autumn"])
    seen = observed(
        *(shop(site, *columns, count=20, query=query) for site in "ab" for query in ("buds", "tips"))
    )
    mixed = Random(1).sample(seen * 2, 2 * len(seen))
    assert express(mixed, teas) == express(seen, teas) != []
    assert max(len(each.sightings) for each in pooled(mixed)) == 12


def test_a_record_counts_once_although_its_price_changes(shop, observed):
    page = shop("a", ["Packing: Caddy"], count=4)
    (observation,) = pooled(observed(page, replace(page, html=page.html.replace(".50", ".75"))))
    assert len(observation.sightings) == 4
