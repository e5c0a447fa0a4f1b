from dataclasses import replace
from decimal import Decimal
from itertools import chain, product

import pyoxigraph
import pyshacl
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, Quad

from deepweave.integration import Validator, rdf_value, shapes_turtle
from deepweave.integration.literals import as_stored
from deepweave.integration.probes import violations_of
from deepweave.integration.shapes import shapes_of
from deepweave.integration.validation import _judge_of
from deepweave.integration.value_classes import ValueClasses
from deepweave.ontology import Attribute, Ontology
from deepweave.store import dw, prov, term
from deepweave.values import Kind

NAMESPACE = "https://trips.example/"
TRIPS = Ontology(
    "trips",
    NAMESPACE,
    NAMESPACE,
    "Trip",
    (
        Attribute("title", Kind.NAME, required=True),
        Attribute("guide", Kind.PERSON, many=True),
        Attribute("price", Kind.MONEY, minimum=Decimal(0)),
        Attribute("was", Kind.MONEY, exceeds="price"),
        Attribute("seats", Kind.INTEGER, maximum=Decimal(9)),
        Attribute("day", Kind.DATE),
        Attribute("start", Kind.TIME),
        Attribute("length", Kind.DURATION),
        Attribute("url", Kind.LINK),
    ),
)
PROVENANCE = [
    (term("rdf", "type"), dw("Record")),
    (term("rdf", "type"), NamedNode(NAMESPACE + "Trip")),
    (dw("source"), NamedNode("urn:test:source")),
    (prov("wasDerivedFrom"), NamedNode("urn:test:capture")),
    (dw("annotatedWith"), NamedNode("urn:test:version")),
    (dw("rank"), Literal(1)),
]
SAMPLES = {
    "title": ["Alps", "Baltic", ""],
    "guide": ["Ann", "Bo"],
    "price": [Decimal("19.90"), Decimal(30), Decimal(-1), "free"],
    "was": [Decimal("19.9"), Decimal(25)],
    "seats": [1, 10, Decimal("1.5")],
    "day": ["2025", "2025-13", "2025-02-28", "2025-02-30", "soon"],
    "start": ["08:45:00", "25:00:00"],
    "length": ["PT26H", "long"],
    "url": ["https://trips.example/a", "a/b:c", "data:text/html,x"],
}
VALUES = [(name, value) for name, values in SAMPLES.items() for value in values]


def statements(values):
    terms = [
        (NamedNode(NAMESPACE + name), rdf_value(value, TRIPS.by_name[name].kind)) for name, value in values
    ]
    return PROVENANCE + terms


def conforms(*records):
    """What pyshacl says of whole records, after a store has made their literals canonical."""
    store = pyoxigraph.Store()
    store.extend(
        Quad(NamedNode(f"urn:test:{n}"), *each) for n, record in enumerate(records) for each in record
    )
    data = rdflib.Graph().parse(data=store.dump(format=pyoxigraph.RdfFormat.N_QUADS), format="nt")
    return pyshacl.validate(data, shacl_graph=rdflib.Graph().parse(data=shapes_turtle(TRIPS)))[0]


@pytest.mark.parametrize(
    "name, value, reason",
    [
        ("price", Decimal(-1), "price is below the minimum of 0"),
        ("price", "free", "price is not a number"),
        ("seats", 10, "seats is above the maximum of 9"),
        ("seats", Decimal("1.5"), "seats is not a whole number"),
        ("day", "2025-13", "day is not a date"),
        ("day", "2025-02-30", "day is not a date"),
        ("start", "25:00:00", "start is not a time of day"),
        ("length", "long", "length is not a duration"),
        ("url", "data:text/html,x", "url is not a web address"),
        ("title", "Baltic", "title takes one value, and the record has several"),
    ],
)
def test_a_bad_value_does_not_cost_its_record(name, value, reason, caplog):
    *good, bad = statements([("title", "Alps"), (name, value)])
    (verdict,) = Validator(TRIPS).check([[*good, bad]])
    assert verdict.accepted
    assert (verdict.statements, verdict.faults) == (good, [(reason, bad)])
    assert not caplog.records


def test_records_that_share_a_value_are_judged_each_by_its_own_pair():
    records = [statements([("title", "Alps"), ("price", price), ("was", 25)]) for price in (20, 25, 30)]
    reasons = [[fault.reason for fault in verdict.faults] for verdict in Validator(TRIPS).check(records)]
    assert reasons == [[], ["was is not above price"], ["was is not above price"]]


@pytest.mark.parametrize(
    "record, reason",
    [
        (statements([("title", ""), ("price", 1)]), "title is required and missing"),
        (statements([]), "no attribute has a value"),
        (
            [each for each in statements([("title", "Alps")]) if each[0] != dw("source")],
            "a record has one source",
        ),
    ],
)
def test_a_record_without_what_it_needs_is_set_aside(record, reason):
    (verdict,) = Validator(TRIPS).check([record])
    assert not verdict.accepted
    assert (reason, None) in verdict.faults


@pytest.mark.filterwarnings("ignore")
@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.lists(st.sampled_from(VALUES), max_size=4, unique=True), min_size=1, max_size=5))
def test_the_shortcuts_agree_with_validating_whole_records(batch):
    records = [
        statements([*values, ("title", "Alps")] if n % 4 else values) for n, values in enumerate(batch, 1)
    ]
    verdicts = Validator(TRIPS).check(records)
    assert [not verdict.faults for verdict in verdicts] == [conforms(record) for record in records]
    assert conforms(*(verdict.statements for verdict in verdicts if verdict.accepted))


def test_a_value_gets_the_verdict_that_pyshacl_gives_it_alone():
    numbers = [
        "0",
        "-0",
        "0.0",
        "9",
        "9.0",
        "10",
        "8",
        "-1",
        "-0.01",
        "1.5",
        "1e3",
        "٣",
        "1_0",
        " 4",
        "9" * 40,
        "",
    ]
    days = [
        f"{year}{rest}"
        for year in ("0000", "1900", "2024")
        for rest in ("", "-02", "-13", "-02-28", "-02-29")
    ]
    links = [
        "http://a.example/",
        "HTTPS://a b",
        "https:/a",
        "httpx://a",
        "a",
        "a/b:c",
        "a:b/c",
        "?a:b",
        ":",
        "",
    ]
    cases = {"price": numbers, "seats": numbers, "day": days, "url": links, "title": ["", " ", "Alps"]}
    values = statements([(name, text) for name, texts in cases.items() for text in texts])[len(PROVENANCE) :]
    alone = violations_of(shapes_of(TRIPS).values, {value: [value] for value in values})
    assert 20 < len(alone) < len(values) - 20
    for ordered in (values, values[::-1]):
        _judge_of.cache_clear()
        verdicts = Validator(TRIPS).check([*PROVENANCE, value] for value in ordered)
        found = {value: reason for verdict in verdicts for reason, value in verdict.faults if value}
        assert found == {value: violations[0].reason for value, violations in alone.items()}


@pytest.mark.parametrize("required", [True, False])
def test_records_of_one_class_get_one_verdict_on_their_counts(required):
    trips = replace(
        TRIPS, attributes=(replace(TRIPS.attributes[0], required=required), *TRIPS.attributes[1:])
    )
    choices = (
        [[(name, str(n)) for n in range(count)] for count in range(3)] for name in ("title", "guide", "day")
    )
    records = [statements(chain(*values)) for values in product(*choices)]
    found = violations_of(shapes_of(trips).counts, dict(enumerate(records)))
    classes = list(map(ValueClasses(trips).of_counts, records))
    reasons = [tuple(each.reason for each in found.get(number, ())) for number in range(len(records))]
    assert len(set(zip(classes, reasons, strict=True))) == len(set(classes)) < len(records) / 2


def test_pyshacl_is_not_asked_about_records_like_earlier_ones(monkeypatch):
    def trip(n):
        prices = [("price", Decimal(f"{n}.50")), ("was", Decimal(f"{n}.95"))]
        return statements(
            [("title", f"Trip {n}"), *prices, ("day", f"20{n}"), ("url", f"https://a.example/{n}")]
        )

    validator = Validator(TRIPS)
    validator.check([trip(10)])
    monkeypatch.delattr(pyshacl, "validate")
    assert [verdict.faults for verdict in validator.check(map(trip, range(11, 40)))] == [[]] * 29


@pytest.mark.parametrize(
    "value, kind",
    [
        *((Decimal(text), Kind.MONEY) for text in ("19.90", "20.00", "100", "0.0", "-0.50", "1E+25")),
        ("PT90M", Kind.DURATION),
        ("08:45:00.0", Kind.TIME),
        ("1.50", Kind.TEXT),
        ("a b", Kind.LINK),
    ],
)
def test_a_value_at_hand_reads_as_it_does_from_the_store(value, kind):
    store, name = pyoxigraph.Store(), NamedNode(NAMESPACE)
    store.add(Quad(name, name, rdf_value(value, kind)))
    assert [as_stored(rdf_value(value, kind))] == [quad.object.value for quad in store]
