from collections import Counter

import pytest

from deepweave import OntologyError, make_document
from deepweave.annotation.kinds import kind_of
from deepweave.evolution.building import header_of
from deepweave.evolution.building.instances import MOST_INSTANCES
from deepweave.evolution.naming import attribute_name
from deepweave.ontology import Alias, Attribute, Instance, words_of
from deepweave.values import Kind

HEATING = ["Gas", "Oil", "Wood", "Gas", "Solar", "Oil"]
OWNERS = ["Anna Keller", "Peter Young", "Maria Rossi", "James Baker", "Laura Moore", "David Novak"]


def aliases(result, name):
    return {alias.text for alias in result.ontology.by_name[name].aliases}


def test_columns_are_matched_by_label_and_by_shared_values(site, built, values):
    pages = [
        site("a", lambda n: f"<p>Heating: {HEATING[n]}</p><p>${500 + n}.00</p>"),
        site("b", lambda n: f"<p>Heating: {HEATING[n - 1]}</p><p>${600 + n}.00</p>"),
        site("c", lambda n: f"<p>Fuel: {HEATING[n - 2]}</p><p>${700 + n}.00</p>"),
        site("d", lambda n: f"<p>${800 + n}.00</p><span>{[*HEATING[:5], 'Peat'][n]}</span>"),
    ]
    result = built(pages)
    assert list(result.ontology.by_name) == ["title", "price", "currency", "url", "image", "heating"]
    assert result.ontology.by_name["heating"].kind is Kind.CHOICE
    assert aliases(result, "heating") == {"Fuel"}
    assert values(result, pages[3], "heating") == [*HEATING[:5], "Peat"]


def test_probability_is_the_share_of_records(site, built):
    pages = [site(host, lambda n: f"<p>Heating: {HEATING[n]}</p><p>$5{n}.00</p>") for host in "ab"]
    pages += [site(host, lambda n: f"<p>$5{n}.00</p>") for host in "cd"]
    assert built(pages).ontology.by_name["heating"].probability == 0.5


def test_labels_of_one_record_stay_apart_and_others_of_a_kind_join(site, built):
    pages = [
        site("a", lambda n: f"<p>Listed: 2024-03-1{n}</p><p>Vacant from: 2024-08-1{n}</p>"),
        site("b", lambda n: f"<p>Listed: 2024-04-1{n}</p>"),
        site("c", lambda n: f"<p>Posted: 2024-05-1{n}</p>"),
    ]
    result = built(pages)
    assert [a.name for a in result.ontology.attributes if a.kind is Kind.DATE] == ["listed", "vacantFrom"]
    assert aliases(result, "listed") == {"Posted"}


def test_stock_attributes_come_only_where_pages_show_them(site, built, values):
    page = site("a", lambda n: f"<p><s>${90 + n}.00</s> ${60 + n}.00</p><p>You save: $30.00</p>")
    result = built([page])
    assert {"price", "listPrice", "saving"} <= result.ontology.by_name.keys()
    assert not {"shipping", "ratingValue", "seller", "color"} & result.ontology.by_name.keys()
    assert "UVP" in aliases(result, "listPrice")
    assert values(result, page, "listPrice") == [90, 91, 92, 93, 94, 95]


def test_the_main_amount_is_called_what_pages_call_it(site, built):
    result = built([site(host, lambda n: f"<p>Rent: ${500 + n}</p>") for host in "ab"])
    assert result.ontology.by_name["currency"].unit_of == "rent"
    assert result.ontology.by_name["rent"].maps_to == ()


def test_a_quantity_gets_the_units_of_its_measure(site, built, values):
    result = built([site("a", lambda n: f"<p>$5{n}0.00</p><p>{70 + n} m²</p>")])
    unseen = site("b", lambda n: f"<p>{900 + n} sq ft</p><p>$6{n}0.00</p>")
    assert values(result, unseen, "area")[:2] == [900, 901]
    assert set(values(result, unseen, "areaUnit")) == {"ft²"}


@pytest.mark.parametrize(
    "markup",
    [
        "<dl><dt>Heating</dt><dd>{0}</dd><dt>Owner</dt><dd>{1}</dd></dl>",
        "<div><b>{0}</b><small>Heating</small></div><div><b>{1}</b><small>Owner</small></div>",
        "<p><span>Heating</span> <span>{0}</span> <span>Owner</span> <span>{1}</span></p>",
    ],
)
def test_markup_pairs_a_label_with_its_value(site, built, markup):
    attributes = built([site("a", lambda n: markup.format(HEATING[n], OWNERS[n]))]).ontology.by_name
    assert (attributes["heating"].kind, attributes["owner"].kind) == (Kind.CHOICE, Kind.PERSON)


def test_a_column_of_codes_is_named_by_its_header(built):
    rows = "".join(
        f"<tr><td>HT-104{n}2</td><td><a href='/{n}'>{heating} stove, model {n}</a></td><td>$5{n}.00</td></tr>"
        for n, heating in enumerate(HEATING)
    )
    page = make_document(
        f"<table><tr><th>Part No.</th><th>Item</th><th>Price</th></tr>{rows}</table>", "a.html"
    )
    assert built([page]).ontology.by_name["partNo"].kind is Kind.CODE


def test_the_start_of_names_is_no_label(site, built):
    titles = "|".join(f"Sea View: {name} House" for name in ["Old", "New", "Red", "Far", "Low", "Big"])
    result = built([site("a", lambda n: f"<p>$5{n}0.00</p>", titles)])
    assert not any("Sea View" in aliases(result, name) for name in result.ontology.by_name)


def test_no_phrase_is_an_alias_of_two_attributes(site, built):
    page = site("a", lambda n: f"<p><s>$9{n}.00</s> $6{n}.00</p><p>You save: $30.00 ({33 - n}%)</p>")
    attributes = built([page]).ontology.attributes
    assert {"saving", "discount"} <= {attribute.name for attribute in attributes}
    claims = Counter(words for a in attributes for words in {words_of(alias.text) for alias in a.aliases})
    assert max(claims.values()) == 1


def test_instances_are_bounded_and_shared_between_sources(site, built):
    def agents(host, count):
        titles = "|".join(f"Flat number {n} to let" for n in range(count))
        return site(host, lambda n: f"<p>Seller: {host.upper()}x{n} Ltd</p><p>${n + 100}.00</p>", titles)

    instances = built([agents("a", MOST_INSTANCES + 20), agents("b", 6)]).ontology.by_name["seller"].instances
    assert len(instances) == MOST_INSTANCES
    assert sum(instance.value.startswith("B") for instance in instances) == 6


def test_a_forms_field_names_the_column_that_has_its_options(site, built, values):
    field = Attribute("energy-source", Kind.CHOICE, instances=tuple(map(Instance, ["Gas", "Oil", "Coal"])))
    page = site("a", lambda n: f"<p>$5{n}0.00</p><p>{HEATING[n]}</p>")
    result = built([page], fields=[field])
    assert values(result, page, "energy-source") == HEATING
    assert Instance("Coal") in result.ontology.by_name["energy-source"].instances


def test_pages_settle_the_kind_of_a_forms_text_box(site, built):
    field = Attribute("built", Kind.TEXT, aliases=(Alias("Completed"),))
    result = built([site("a", lambda n: f"<p>$5{n}0.00</p><p>Completed: 19{n}5</p>")], fields=[field])
    assert result.ontology.by_name["built"].kind is Kind.YEAR
    assert "completed" not in result.ontology.by_name


def test_pages_without_results_are_refused(built):
    with pytest.raises(OntologyError, match="no results"):
        built([make_document("<p>Sorry, nothing was found.</p>", "none.html")])


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        (["85 m²", "ca. 70 qm"], Kind.QUANTITY),
        (["3 rooms", "2.5 rooms"], Kind.DECIMAL),
        (["1977", "2004"], Kind.YEAR),
        (["$1 - $38", "$5.00"], Kind.MONEY),
        (["10115 Berlin", "54290 Trier"], Kind.PLACE),
        (["AB-1234", "CD-77"], Kind.CODE),
        (["004512", "004513"], Kind.CODE),
        (OWNERS, Kind.PERSON),
        (["Tern Logistics Ltd", "Oakline GmbH"], Kind.ORGANIZATION),
        (HEATING, Kind.CHOICE),
    ],
)
def test_kind_of_a_column(texts, kind):
    assert kind_of(texts) is kind


def test_a_label_settles_a_kind_that_values_leave_open():
    assert kind_of(OWNERS, "Verlag") is Kind.ORGANIZATION
    assert kind_of(["1977", "2004"], "issueDate") is Kind.DATE
    assert kind_of(["12 99", "on request", "7 50"], "price") is Kind.MONEY


def test_names():
    labels = ["Date of issue", "Item #", "2nd Wohnfläche:", "42"]
    assert list(map(attribute_name, labels)) == ["dateOfIssue", "itemNumber", "wohnfläche", "value"]
    names = ["wines", "properties", "my-jobs", "glasses", "bus"]
    assert [header_of(name).class_name for name in names] == ["Wine", "Property", "MyJob", "Glass", "Bus"]
