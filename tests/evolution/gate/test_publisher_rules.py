import pyshacl
import pytest
import rdflib

from deepweave import OntologyError
from deepweave.integration import shapes_turtle

ON_PLANTS = ":Rule a sh:NodeShape ; sh:targetClass :Plant ; "
# Each value is fine by itself: only the two together are at fault.
SHADE_IS_CHEAP = (
    ON_PLANTS
    + """sh:message "a shade plant costs under 10" ;
    sh:or ( [ sh:not [ sh:path :light ; sh:hasValue "Shade" ] ] [ sh:path :price ; sh:maxExclusive 10 ] ) ."""
)


def test_a_rule_across_attributes_is_checked_versioned_and_enforced_at_ingest(garden, refusal):
    file = garden.file("rules.ttl", SHADE_IS_CHEAP)
    (conflict,) = refusal(garden.edits.set_rules, "plants", file)
    assert (conflict.message, [record.text for record in conflict.records]) == (
        "a shade plant costs under 10",
        ["Creeping Phlox"],
    )
    garden.edits.using(despite="records").set_rules("plants", file)
    assert garden.ingest(garden.page("b/results.html", "")).records_set_aside == 1
    assert [row["reason"] for row in garden.workspace.set_aside()] == [conflict.message] * 2

    garden.edits.rollback("plants", 1)
    assert garden.workspace.set_aside() == []


def test_what_is_stored_passes_the_rules_even_after_a_value_is_set_aside(garden):
    rules = (
        ON_PLANTS
        + """sh:property [ sh:path :grower ; sh:pattern "^[^O]" ], [ sh:path :price ; sh:pattern "[^0]$" ],
        [ sh:path :light ; sh:in ( "Shade" ) ; sh:severity sh:Warning ] .
        :Known a sh:PropertyShape ; sh:targetSubjectsOf :light ; sh:path :grower ; sh:minCount 1 ."""
    )
    garden.edits.using(despite="records").set_rules("plants", garden.file("rules.ttl", rules))
    assert [(row["shown"], row["reason"]) for row in garden.workspace.set_aside()] == [
        ("Old Mill Gardens", "grower fails the rule sh:pattern ^[^O]"),
        (None, "grower fails the rule sh:minCount 1"),
    ]
    stored = "".join(f"{quad} .\n" for quad in garden.quads() if str(quad.graph_name) == "DEFAULT")
    shapes = rdflib.Graph().parse(data="\n".join(rule.shacl for rule in garden.version.ontology.rules))
    assert pyshacl.validate(rdflib.Graph().parse(data=stored), shacl_graph=shapes, allow_warnings=True)[0]
    assert "^[^O]" in shapes_turtle(garden.version.ontology)


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        (ON_PLANTS + 'sh:sparql [ sh:select "SELECT $this {}" ] .', "sh:sparql is not accepted"),
        (ON_PLANTS + 'sh:js [ sh:jsFunctionName "f" ] .', "sh:js is not accepted"),
        (ON_PLANTS + "sh:property [ sh:path [ sh:inversePath :url ] ; sh:maxCount 1 ] .", "sh:inversePath"),
        (ON_PLANTS + "sh:property [ sh:path ( :url :name ) ; sh:maxCount 1 ] .", "sequence path"),
        (ON_PLANTS + "sh:property [ sh:path :price ; sh:mincount 1 ] .", "did you mean sh:minCount"),
        (ON_PLANTS + "sh:property [ sh:path :prize ; sh:maxCount 1 ] .", "no attribute of plants"),
        (ON_PLANTS + "sh:node :Elsewhere .", "is not defined"),
        (ON_PLANTS + 'sh:property [ sh:path :price ; sh:minCount "one" ] .', "not well-formed"),
        (ON_PLANTS + 'sh:property [ sh:path :name ; sh:pattern "(" ] .', "not well-formed"),
        (":Rule sh:targetClass :Tree ; sh:closed true .", "no record is a"),
        (":Rule sh:property [ sh:path :price ; sh:minCount 1 ] .", "applies to nothing"),
    ],
)
def test_a_rule_that_could_fetch_run_code_or_never_fail_is_refused(bare, no_java, rule, complaint):
    assert complaint in str(bare.edits.check(bare.variant(rule)).conflicts)


def test_such_a_rule_cannot_come_in_with_a_first_ingest(bare):
    file = bare.variant(ON_PLANTS + 'sh:sparql [ sh:select "SELECT $this {}" ] .')
    with pytest.raises(OntologyError, match=r"variant\.ttl: rule Rule: sh:sparql"):
        bare.workspace.ingest(bare.page("a.html"), file)
    assert bare.rows("SELECT * { GRAPH ?graph { ?s ?p ?o } }") == []


def test_rules_follow_a_rename_and_hold_back_a_retirement(garden, refusal):
    rule = ON_PLANTS + "sh:property [ sh:path :grower ; sh:minCount 1 ] ."
    garden.edits.set_rules("plants", garden.file("rules.ttl", rule))
    garden.edits.set_rules("plants", garden.file("rules.ttl", rule.replace("minCount", "maxCount")))
    garden.edits.rename("plants", "grower", "nursery")
    (conflict,) = refusal(garden.edits.retire, "plants", "nursery")
    assert "rule Rule: <https://example.org/plants#nursery> is no attribute" in conflict.message
    garden.edits.set_rules("plants", remove="Rule")
    assert garden.edits.retire("plants", "nursery").is_new
