import pytest

from deepweave import OntologyError, StoreError
from deepweave.evolution.changes import AddAlias, RemoveAlias
from deepweave.evolution.execution import execute_learned
from deepweave.ontology import Alias

IRIS = "Dwarf Iris"


def test_a_correction_stays_through_changes_rollback_and_ingest(garden):
    record, before = garden.record(IRIS), garden.quads()
    said = garden.edits.correct(record, {"price": "€3.50", "light": "half SHADE", "grower": None})
    assert said == {"price": ["3.50"], "currency": ["EUR"], "light": ["Half shade"], "grower": []}

    garden.edits.add("plants", "soil")
    garden.edits.rename("plants", "price", "cost")
    assert (garden.column("cost")[IRIS], garden.column("soil")[IRIS]) == ("3.5", "Sandy peat")
    garden.edits.correct(record, {"cost": 3.25})
    garden.edits.rollback("plants", 1)
    assert garden.ingest(garden.folder / "a/results.html").pages[0].outcome == "unchanged"
    assert garden.column("price")[IRIS] == "3.25"
    assert IRIS not in garden.column("grower")

    assert set(garden.edits.unconfirm(record)) == {"price", "currency", "grower", "light"}
    assert garden.quads() == before


def test_a_correction_follows_its_page_to_another_source(garden):
    garden.edits.correct(garden.record(IRIS), {"grower": "Fen Bulbs"})
    garden.ingest(garden.folder / "a/results.html", source="bulbs.example")
    assert garden.column("grower")[IRIS] == "Fen Bulbs"


def test_a_retired_attribute_s_confirmed_value_returns_with_it(garden):
    garden.edits.correct(garden.record(IRIS), {"grower": "Fen Bulbs"})
    garden.edits.retire("plants", "grower")
    assert garden.column("grower") == {}
    garden.edits.rollback("plants", 1)
    assert garden.column("grower")[IRIS] == "Fen Bulbs"


def test_a_confirmed_record_stays_though_annotation_loses_it(garden, monkeypatch):
    from deepweave.annotation import Annotation

    garden.edits.confirm(garden.record(IRIS))
    monkeypatch.setattr("deepweave.integration.rereading.annotate_page", lambda *_: Annotation((), "none"))
    garden.edits.add("plants", "soil")
    assert garden.column("price") == {IRIS: "4.8"}


def test_a_change_that_misreads_a_confirmed_value_is_refused(garden, refusal):
    garden.edits.confirm(garden.record(IRIS), "grower")
    swap = [RemoveAlias("grower", Alias("grown by")), AddAlias("grower", Alias("soil"))]
    (conflict,) = refusal(garden.edits.apply, "plants", swap)
    assert (conflict.check, [record.text for record in conflict.records]) == ("confirmed", [IRIS])
    assert execute_learned(garden.workspace.store, "plants", swap, "learned").refused
    assert garden.column("grower")["Meadow Sage"] == "Old Mill Gardens"


def test_no_waiver_lets_a_confirmed_value_be_set_aside(garden, refusal):
    garden.edits.confirm(garden.record("Meadow Sage"))
    (conflict,) = refusal(garden.edits.using(despite="records").retype, "plants", "price", maximum=10)
    assert conflict.message == "a confirmed record would be invalid: price is above the maximum of 10"


def test_a_confirmed_value_is_read_as_its_attribute_s_new_kind(garden, refusal):
    garden.edits.correct(garden.record(IRIS), {"petals": "a few"})
    assert "confirmed" in [each.check for each in refusal(garden.edits.retype, "plants", "petals", "integer")]
    garden.edits.correct(garden.record(IRIS), {"petals": "12 petals"})
    garden.edits.retype("plants", "petals", "integer")
    assert garden.column("petals")[IRIS] == "12"


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"price": "cheap"}, "write it like 1234.5"),
        ({"sown": "01/02/2024"}, "write it like 2025-03-31"),
        ({"prize": "5"}, "did you mean price"),
        ({"name": None}, "name is required"),
        ({"light": ["Shade", "Full sun"]}, "takes one value"),
        ({"listPrice": 1}, "listPrice is not above price"),
        ({"url": "javascript:alert(1)"}, "not a web address"),
    ],
)
def test_an_unusable_correction_changes_nothing(garden, values, complaint):
    if "sown" in values:
        garden.edits.add("plants", "sown", "date")
    before = garden.quads()
    with pytest.raises(OntologyError, match=complaint):
        garden.edits.correct(garden.record(IRIS), values)
    assert garden.quads() == before


@pytest.mark.parametrize("record", ["nonsense", "a b-1", "http://localhost:8000/record/0123-4"])
def test_an_unknown_record_is_named(garden, record):
    with pytest.raises(StoreError, match="no such record"):
        garden.edits.confirm(record)
