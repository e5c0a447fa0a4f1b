from dataclasses import replace
from decimal import Decimal

import pytest

from deepweave.errors import OntologyError
from deepweave.evolution.changes import (
    AddAlias,
    AddAttribute,
    AddInstance,
    AddMarker,
    AddRule,
    ForgetTerm,
    MergeAttribute,
    RemoveAlias,
    RenameAttribute,
    RetireAttribute,
    SetFacet,
    apply,
    breakages,
    diff,
    keeping_terms,
)
from deepweave.ontology import (
    Alias,
    Attribute,
    Instance,
    Ontology,
    Retired,
    lexicon_of,
    normalised,
    parse_rules,
)
from deepweave.values import Kind

BOATS = Ontology(
    "boats",
    "urn:boats",
    "urn:boats:",
    "Boat",
    (
        Attribute("name", Kind.NAME),
        Attribute("price", Kind.MONEY, minimum=Decimal(10)),
        Attribute("currency", Kind.UNIT, unit_of="price"),
        Attribute("hull", Kind.CHOICE, aliases=(Alias("material"),), instances=(Instance("Wood"),)),
        Attribute(
            "make", Kind.TEXT, follows="hull", instances=(Instance("Steel"), Instance("Wood", ("Oak",)))
        ),
    ),
)


def rules(attribute):
    shape = f"<urn:boats:Short> <http://www.w3.org/ns/shacl#path> <urn:boats:{attribute}> ."
    return parse_rules(shape, BOATS.namespace)


def test_a_rename_takes_references_and_rules_along_and_the_old_name_stays_an_alias():
    renamed = apply(BOATS, [AddRule(*rules("hull")), RenameAttribute("hull", "build")])
    assert list(renamed.by_name) == ["name", "price", "currency", "build", "make"]
    assert renamed.by_name["make"].follows == "build"
    assert renamed.rules == rules("build")
    assert renamed.retired == (Retired("hull", Kind.CHOICE, "build"),)
    assert lexicon_of(renamed).aliases.exact("Hull") == ("build",)


def test_a_merge_unites_the_words_and_earlier_terms_follow():
    merged = apply(BOATS, [RenameAttribute("hull", "build"), MergeAttribute("build", "make")])
    make = merged.by_name["make"]
    assert (make.aliases, make.instances) == ((Alias("material"),), BOATS.by_name["make"].instances)
    assert make.follows is None
    assert [(term.name, term.successor) for term in merged.retired] == [("build", "make"), ("hull", "make")]


def test_an_amount_retires_with_its_unit_and_a_name_can_come_back():
    retired = apply(BOATS, [RetireAttribute("price")])
    assert [term.name for term in normalised(retired).retired] == ["currency", "price"]
    revived = apply(retired, [AddAttribute(Attribute("price", Kind.MONEY))])
    assert [term.name for term in revived.retired] == ["currency"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (AddAlias("hul", Alias("x")), "no attribute 'hul'; did you mean hull"),
        (RenameAttribute("hull", "make"), "already has an attribute make"),
        (MergeAttribute("hull", "hull"), "into itself"),
        (RenameAttribute("hull", "hull type"), "must start with a letter"),
        (RenameAttribute("hull", "Boat"), "two terms have this name"),
        (SetFacet("price", "maximum", Decimal(1)), "above dw:maximum"),
        (AddAlias("hull", Alias("x", "not a tag")), "cannot be written as RDF"),
    ],
)
def test_an_unsound_change_is_refused(change, message):
    with pytest.raises(OntologyError, match=message):
        normalised(apply(BOATS, [change]))


@pytest.mark.parametrize(
    "change",
    [
        RenameAttribute("hull", "build"),
        MergeAttribute("hull", "make"),
        RetireAttribute("make"),
        AddAlias("hull", Alias("Rumpf", "de")),
        AddMarker("make", "Yachts"),
        AddInstance("hull", Instance("Steel", ("Stahl",))),
        SetFacet("hull", "many", True),
    ],
)
def test_a_diff_finds_the_one_change_that_was_made(change):
    assert diff(BOATS, apply(BOATS, [change])) == [change]


def test_an_undone_rename_and_one_made_in_an_editor_are_renames():
    renamed = apply(BOATS, [RenameAttribute("hull", "build")])
    assert diff(renamed, BOATS) == [RenameAttribute("build", "hull"), ForgetTerm("build")]
    assert keeping_terms(BOATS, replace(renamed, retired=())) == renamed


def test_a_key_ignores_what_the_lexicon_ignores():
    assert (
        AddInstance("make", Instance("Nord-Werft")).key
        == AddInstance("make", Instance("NORD WERFT", ("x",))).key
    )
    assert AddAlias("make", Alias("yard")).key != RemoveAlias("make", Alias("yard")).key


@pytest.mark.parametrize(
    ("change", "data", "queries"),
    [
        (AddAlias("hull", Alias("x")), False, False),
        (AddAttribute(Attribute("berths", Kind.INTEGER)), False, False),
        (AddAttribute(Attribute("berths", Kind.INTEGER, required=True)), True, False),
        (SetFacet("price", "minimum", Decimal(0)), False, False),
        (SetFacet("price", "minimum", Decimal(20)), True, False),
        (SetFacet("make", "kind", Kind.ORGANIZATION), True, False),
        (SetFacet("make", "kind", Kind.INTEGER), True, True),
        (SetFacet("make", "many", True), False, True),
        (SetFacet("build", "required", True), True, False),
        (RetireAttribute("make"), True, True),
    ],
)
def test_what_a_change_breaks(change, data, queries):
    renaming, broken = breakages([RenameAttribute("hull", "build"), change], BOATS)
    assert renaming.queries == "boats:hull must become boats:build"
    assert (bool(broken.data), bool(broken.queries)) == (data, queries)
