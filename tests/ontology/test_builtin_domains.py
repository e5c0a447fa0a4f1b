import re
from pathlib import Path

import pytest
from pyoxigraph import Literal, NamedNode, parse
from rdflib import namespace

from deepweave.ontology import PREFIXES, Instance, builtin_domains, load_cues, load_ontology
from deepweave.resources import ONTOLOGY
from deepweave.values import Kind

DOMAINS = ("airfares", "automobiles", "books", "products")
LANGUAGES = {"en", "de", "fr", "es", "pt", "it", "nl", "pl", "ja", "zh"}
CORE_ATTRIBUTES = {
    "airfares": "airline flightNumber origin destination departure arrival duration stops price",
    "automobiles": "make model year price mileage color transmission fuel",
    "books": "title author price listPrice isbn publisher published format",
    "products": "name price listPrice ratingValue reviewCount sku",
}
MANUAL = (Path(__file__).parents[2] / "docs" / "ontologies.md").read_text(encoding="utf-8")


def triples_of(stem):
    return list(parse(path=ONTOLOGY / f"{stem}.ttl"))


def annotation_properties(triples):
    declaration = NamedNode(PREFIXES["owl"] + "AnnotationProperty")
    return {triple.subject.value for triple in triples if triple.object == declaration}


def test_only_domains_are_listed():
    assert builtin_domains() == DOMAINS


def test_a_builtin_name_is_found_in_any_case_and_read_once():
    assert load_ontology("Books") is load_ontology("BOOKS") is load_ontology("books")


@pytest.mark.parametrize("domain", DOMAINS)
def test_a_copy_of_a_builtin_file_is_the_same_domain(domain, tmp_path):
    copy = tmp_path / "copy.ttl"
    copy.write_bytes((ONTOLOGY / f"{domain}.ttl").read_bytes())
    assert load_ontology(copy) == load_ontology(domain)


@pytest.mark.parametrize("domain", DOMAINS)
def test_a_domain_has_its_core_attributes_under_its_own_name(domain):
    ontology = load_ontology(domain)
    assert (ontology.name, ontology.namespace) == (domain, f"urn:deepweave:{domain}:")
    assert {*CORE_ATTRIBUTES[domain].split(), "url", "image", "currency"} <= ontology.by_name.keys()
    required = [attribute.name for attribute in ontology.attributes if attribute.required]
    assert required == {"books": ["title"], "products": ["name"]}.get(domain, [])


@pytest.mark.parametrize("domain", DOMAINS)
def test_every_attribute_is_described_and_has_aliases_in_ten_languages(domain):
    for attribute in load_ontology(domain).attributes:
        assert attribute.description, attribute.name
        if attribute.kind is not Kind.UNIT:
            assert {alias.language for alias in attribute.aliases} >= LANGUAGES, attribute.name
        assert attribute.instances or attribute.kind is not Kind.CHOICE, attribute.name
        assert attribute.units or attribute.kind is not Kind.QUANTITY, attribute.name


@pytest.mark.parametrize("domain", DOMAINS)
def test_mappings_name_real_schema_org_terms(domain):
    ontology = load_ontology(domain)
    targets = {*ontology.maps_to, *(iri for attribute in ontology.attributes for iri in attribute.maps_to)}
    assert ontology.maps_to
    assert targets - {str(term) for term in dir(namespace.SDO)} == set()


@pytest.mark.parametrize("stem", [*DOMAINS, "common", "cues"])
def test_a_file_declares_the_annotations_it_uses_and_the_vocabulary_defines_them(stem):
    triples = triples_of(stem)
    used = {triple.predicate.value for triple in triples}
    own = {iri for iri in used if iri.startswith(PREFIXES["dw"])}
    assert own | {PREFIXES["skos"] + "altLabel"} <= annotation_properties(triples)
    assert own <= annotation_properties(triples_of("dw"))


def test_every_model_stands_under_a_known_make():
    automobiles = load_ontology("automobiles").by_name
    models = automobiles["model"].instances
    assert {model.broader for model in models} <= {make.value for make in automobiles["make"].instances}
    assert {Instance("Corsa", (), "Opel"), Instance("Corsa", (), "Vauxhall")} <= set(models)


def test_both_ends_of_a_flight_know_the_same_airports():
    airfares = load_ontology("airfares").by_name
    airports = {airport.value: airport.spellings for airport in airfares["origin"].instances}
    assert airfares["destination"].instances == airfares["origin"].instances
    assert all(re.fullmatch("[A-Z]{3}", code) for code in airports)
    assert "Londres" in airports["LON"]
    assert "Heathrow" in airports["LHR"]


@pytest.mark.parametrize(
    ("domain", "name", "line", "values"),
    [
        ("books", "edition", "Paperback, 3rd Edition, 2004", {"3rd Edition"}),
        ("books", "edition", "2., überarbeitete Auflage 2019", {"2., überarbeitete Auflage"}),
        ("books", "edition", "Broché, 4e édition", {"4e édition"}),
        ("books", "edition", "入門 第2版", {"第2版"}),
        ("books", "edition", "The 3rd Eden", set()),
        ("books", "pages", "2019. 352 S. Gebunden", {"352"}),
        ("books", "pages", "100 Poems", set()),
        ("airfares", "flightNumber", "LH 400, U2 8321 and 9W12", {"LH 400", "U2 8321", "9W12"}),
        ("airfares", "flightNumber", "Delta Flight #1203", {"1203"}),
        ("airfares", "flightNumber", "ANA 241便", {"ANA 241"}),
        ("airfares", "flightNumber", "8:05 AM 11:40 PM 1 stop", set()),
        ("airfares", "flightNumber", "Airbus A320, B737, EUR 129, US 99.50", set()),
        ("airfares", "flightNumber", "Flight 2h 5m, Vol 08:45", set()),
    ],
)
def test_patterns_find_values_and_leave_their_lookalikes(domain, name, line, values):
    patterns = load_ontology(domain).by_name[name].patterns
    matches = (match for pattern in patterns for match in re.finditer(pattern, line))
    assert {match[min(match.re.groups, 1)] for match in matches} == values


def test_cues_come_in_ten_languages():
    cues = load_cues()
    kinds = {
        "noResults",
        "results",
        "recommendation",
        "advert",
        "action",
        "navigation",
        "blocked",
        "missing",
        "denial",
        "finding",
        "reviews",
    }
    assert cues.keys() == kinds
    assert "keine Treffer" in cues["noResults"]
    labels = [triple for triple in triples_of("cues") if isinstance(triple.object, Literal)]
    for kind in kinds:
        subject = NamedNode(f"urn:deepweave:cues:{kind}")
        assert {triple.object.language for triple in labels if triple.subject == subject} >= LANGUAGES


def test_the_manual_covers_every_attribute_term_kind_and_word_list():
    for domain in DOMAINS:
        assert f"| `{domain}` | {', '.join(load_ontology(domain).by_name)} |" in MANUAL
    terms = {iri.replace(PREFIXES["dw"], "dw:") for iri in annotation_properties(triples_of("dw"))}
    subjects = {triple.subject.value for triple in triples_of("common")}
    lists = {f"`{iri.rpartition(':')[2]}`" for iri in subjects if iri.startswith("urn:deepweave:common:")}
    assert {name for name in (*terms, *lists, *(f"`{kind}`" for kind in Kind)) if name not in MANUAL} == set()
