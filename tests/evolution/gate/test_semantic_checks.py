from dataclasses import replace
from decimal import Decimal

import pytest

from deepweave import OntologyError
from deepweave.evolution.changes import AddAlias, AddInstance, RenameAttribute, SetFacet, apply
from deepweave.evolution.checks import check, dependence_of, shared_aliases
from deepweave.evolution.execution import execute_learned
from deepweave.ontology import Alias, Instance, builtin_domains, load_ontology


@pytest.mark.parametrize("name", builtin_domains())
def test_the_built_in_domains_pass(name):
    assert check(None, None, load_ontology(name), reasoner=False).conflicts == ()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (AddAlias("grower", Alias("--")), "grower: an alias is a phrase"),
        (AddAlias("grower", Alias("by", "not a tag")), "cannot be written as RDF"),
        (AddInstance("light", Instance("Sun", ("x" * 300,))), "light: an alias, instance or marker"),
        (AddInstance("light", Instance("Sun\x1b[2J", broader="Sky")), "light: an alias, instance or marker"),
        (SetFacet("grower", "minimum", Decimal(1)), "grower: only a number"),
        (SetFacet("grower", "probability", 1.5), "grower: a probability"),
        (SetFacet("grower", "exceeds", "price"), "grower: dw:exceeds compares two numbers"),
        (SetFacet("price", "exceeds", "listPrice"), "both above and below"),
        (SetFacet("currency", "unit_of", "grower"), "neither money nor a quantity"),
        (SetFacet("grower", "patterns", ("(",)), "not a Python regular expression"),
    ],
)
def test_the_changed_ontology_must_pass_its_shapes(bare, change, complaint):
    current = load_ontology(bare.domain_file)
    conflict, *_ = check(None, current, apply(current, [change]), reasoner=False).conflicts
    assert conflict.check == "shapes"
    assert complaint in conflict.message


def test_a_flaw_that_was_there_does_not_stop_another_change(bare):
    current = load_ontology(bare.variant(":grower dw:minimum 1 ."))
    assert check(None, current, apply(current, [SetFacet("light", "many", True)]), reasoner=False).passed
    assert not check(None, None, current, reasoner=False).passed


def test_only_a_new_claim_on_an_alias_is_a_conflict(bare):
    current = load_ontology(bare.variant(':light skos:altLabel "now" .'))
    assert shared_aliases(current, apply(current, [RenameAttribute("light", "exposure")])) == []
    (conflict,) = shared_aliases(current, apply(current, [AddAlias("grower", Alias("List-Price"))]))
    assert conflict.message == '"list-price" would name both listPrice and grower'
    assert len(shared_aliases(None, current)) == 1


def test_a_saving_follows_from_two_prices_whatever_it_is_called(garden, refusal):
    garden.ingest(garden.page("b/results.html", "<p>Vorteil: ${saving:.2f}</p>"))
    (conflict,) = refusal(garden.edits.add, "plants", "gain", "money", aliases="Vorteil")
    assert (conflict.check, conflict.message[-17:]) == ("dependence", "listPrice - price")
    assert garden.version.number == 1

    outcome = garden.edits.using(despite="dependence").add("plants", "gain", "money", aliases="Vorteil")
    assert outcome.report.waived == (conflict.summary,)
    assert garden.column("gain")["Dwarf Iris"] == "1.3"


def test_an_amount_of_its_own_is_no_dependence_even_if_called_a_saving(garden):
    garden.ingest(garden.page("b/results.html", "<p>You save: ${6}.15</p>"))
    garden.edits.add("plants", "bonus", "money", aliases="You save")
    assert garden.column("bonus")["Dwarf Iris"] == "6.15"


@pytest.mark.parametrize(
    ("compute", "formula"),
    [
        (lambda a, b: round(100 * (b - a) / b), "100 × (b - a) / b"),
        (lambda a, b: a + b, "a + b"),
        (lambda a, b: round(a * Decimal("1.19"), 2), "1.19 × a"),
        (lambda a, b: int(b * 100) % 7 + 1, None),
        (lambda a, b: 5, None),
    ],
)
def test_formulas_are_found_to_the_precision_shown(bare, compute, formula):
    pairs = [(Decimal(str(row[1])), Decimal(str(row[2]))) for row in bare.plants]
    assert dependence_of("new", [{"a": [a], "b": [b], "new": [compute(a, b)]} for a, b in pairs]) == formula


def test_an_attribute_that_repeats_another_is_a_synonym(garden, refusal):
    garden.ingest(garden.page("b/results.html", "<p>Supplier: {3}</p>"))
    (conflict,) = refusal(garden.edits.add, "plants", "supplier", "organization")
    assert (conflict.check, conflict.message[:31]) == ("synonymy", "supplier is a synonym of grower")


def test_an_attribute_that_is_labelled_like_another_s_column_is_a_synonym(bare, no_java, refusal):
    page = bare.page("a.html")
    page.write_text(page.read_text().replace("Now:", "Cost:"))
    bare.ingest(page)
    (conflict,) = refusal(bare.edits.add, "plants", "cost", "money")
    assert "cost is a synonym of price" in conflict.message


def test_an_attribute_with_another_s_instances_is_a_synonym(garden, refusal):
    (conflict,) = refusal(garden.edits.add, "plants", "exposure", "choice", instances=["full sun", "shade"])
    assert "synonym of light" in conflict.message


def test_a_refusal_names_the_records_that_would_break(garden, refusal):
    before = garden.quads()
    (conflict,) = refusal(garden.edits.retype, "plants", "price", maximum=10)
    assert {(record.iri, record.text) for record in conflict.records} == {
        (garden.record(name), name) for name in ("Creeping Phlox", "Meadow Sage")
    }
    assert "price is above the maximum of 10; it would break 2 records" in str(conflict)
    assert (garden.version.number, garden.quads()) == (1, before)

    garden.edits.using(despite="records").retype("plants", "price", maximum=10)
    assert set(garden.column("price")) == {"Alpine Aster", "Dwarf Iris", "Wood Anemone"}


def test_a_required_attribute_passes_only_if_annotation_fills_it_everywhere(garden, refusal):
    garden.edits.using(dry_run=True).add("plants", "soil", required=True)
    garden.ingest(garden.page("b/results.html", ""))
    (conflict,) = refusal(garden.edits.add, "plants", "soil", required=True)
    assert [record.page[-14:] for record in conflict.records] == ["b/results.html"] * 5


def test_a_new_kind_must_fit_the_stored_values(garden, refusal):
    (conflict,) = refusal(garden.edits.retype, "plants", "grower", "integer")
    assert (conflict.message, len(conflict.records)) == ("grower cannot be read as integer", 5)
    garden.edits.retype("plants", "petals", "integer")
    assert garden.rows("SELECT (SUM(?petals) AS ?sum) { [] :petals ?petals }") == [("56",)]


def test_attributes_that_one_record_has_both_of_cannot_merge(garden, refusal):
    (conflict,) = refusal(garden.edits.merge, "plants", "listPrice", "price")
    assert (conflict.check, len(conflict.records)) == ("records", 5)


def test_only_judgements_can_be_waived(garden):
    with pytest.raises(OntologyError, match="no check that can be waived"):
        garden.edits.using(despite="confirmed").add("plants", "soil")


def test_a_learned_batch_goes_ahead_without_its_refused_changes(garden):
    good = [AddAlias("grower", Alias("raised at")), AddInstance("light", Instance("Dappled"))]
    bad = [
        AddAlias("light", Alias("was")),
        AddAlias("gone", Alias("x")),
        AddAlias("light", Alias("raised at")),
    ]
    outcome = execute_learned(garden.workspace.store, "plants", [bad[0], *good, *bad[1:]], "learned")
    assert {change: found[0].check for change, found in outcome.refused.items()} == dict(
        zip(bad, ["aliases", "shapes", "aliases"], strict=True)
    )
    assert (outcome.version.number, set(outcome.changes)) == (2, set(good))
    assert not execute_learned(garden.workspace.store, "plants", [*good, *bad], "learned").is_new


def test_a_domain_keeps_its_namespace(garden):
    current = garden.version.ontology
    report = check(garden.workspace.store, current, replace(current, namespace="urn:other:"))
    assert "has the namespace <https://example.org/plants#>" in report.conflicts[0].message
