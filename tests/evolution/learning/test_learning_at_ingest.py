from dataclasses import replace
from itertools import product

import pytest

from deepweave.errors import OntologyError
from deepweave.evolution.changes import AddAlias, AddAttribute, AddInstance, RemoveAlias, SetFacet, apply
from deepweave.evolution.checks import RefusedError
from deepweave.evolution.learning import Observation, Sign
from deepweave.evolution.proposals import add_evidence, evidence, stored_evidence
from deepweave.ontology import Alias, Attribute, Instance, load_ontology
from deepweave.values import Kind

CADDY = ["Packing: Caddy"]
HARVEST = ["Harvest: Spring", "Harvest: Autumn"]
ADD_CADDY = 'packing: add instance "Caddy"'


@pytest.fixture
def ingest(workspace, teas_file):
    return lambda *pages, **options: workspace.ingest(list(pages), teas_file, **options).evolution


def learned(evolution):
    return [change.describe() for change in evolution.learned]


def evidence_in(workspace):
    with workspace.store.reading() as reader:
        return sorted(stored_evidence(reader, "teas"), key=lambda each: (each.source, each.claim))


def values(workspace, attribute):
    return [row["v"] for row in workspace.query(f"SELECT ?v {{ ?record teas:{attribute} ?v }} ORDER BY ?v")]


def test_evidence_adds_up_over_ingests_and_old_records_gain(workspace, ingest, shop):
    first = ingest(shop("bare", ["Caddy"], count=3), shop("a", CADDY))
    assert (first.version, [each.summary for each in first.waiting]) == (1, [ADD_CADDY])
    second = ingest(shop("b", CADDY))
    assert (second.version, learned(second), second.waiting) == (2, [ADD_CADDY], ())
    assert values(workspace, "packing").count("Caddy") == 15
    (change,) = workspace.versions.log("teas")[-1].changes
    assert change.evidence == "12 records from a.example, b.example"


def test_an_ingest_makes_one_version_and_repeating_it_none(workspace, ingest, shop):
    pages = [shop(site, CADDY, ["Grower: Makai Hills"]) for site in "ab"]
    assert len(ingest(*pages).learned) == 2
    before = evidence_in(workspace)
    assert (ingest(*pages).version, evidence_in(workspace)) == (2, before)


def test_a_page_is_no_second_source_under_another_name(ingest, shop):
    ingest(shop("a", CADDY), source="one")
    assert ingest(shop("a", CADDY), source="two").waiting[0].evidence.sources == ("one",)


def test_what_was_learned_is_no_evidence(workspace, ingest, shop):
    ingest(shop("a", CADDY), shop("b", CADDY))
    ingest(*(shop(site, ["Caddy", "Caddy", "Caddy", "Sold out soon"]) for site in "cd"))
    assert values(workspace, "packing").count("Caddy") > 12
    assert {each.source for each in evidence_in(workspace)} == {"a.example", "b.example"}


def test_evidence_is_in_no_public_graph(workspace, ingest, shop):
    ingest(shop("a", HARVEST))
    graphs = 'SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } FILTER CONTAINS(STR(?o), "Autumn") }'
    assert [row["g"].rpartition("/")[2] for row in workspace.query(graphs)] == ["details"]
    assert not workspace.ask('ASK { ?s ?p ?o FILTER CONTAINS(STR(?o), "Autumn") }')


def test_evidence_is_bounded_and_an_endless_list_crowds_out_no_label(workspace, ingest, shop, monkeypatch):
    monkeypatch.setattr(evidence, "MOST_SOURCES", 2)
    ingest(shop("a", HARVEST))
    endless = [
        Observation("", Sign.VALUE, "grower", f"Farm {n}", {"1": "", "2": ""}, 0.9) for n in range(900)
    ]
    label = Observation("", Sign.LABEL, "price", "Yours for", {"1": "$2"}, 0.9)
    with workspace.store.writing() as writer:
        add_evidence(
            writer, "teas", [replace(each, source=name) for name in "xy" for each in (*endless, label)]
        )
    kept = evidence_in(workspace)
    assert len(kept) == 2 * evidence.MOST_OF_A_SOURCE
    assert [each.source for each in kept if each.sign is not Sign.VALUE] == ["x", "y"]


def test_a_full_list_takes_only_a_far_better_value(workspace_with, teas_file, shop):
    workspace = workspace_with(max_learned_terms=1)

    def ingest(text, sites):
        workspace.ingest([shop(site, [f"Packing: {text}"]) for site in sites], teas_file)
        return {each.value for each in workspace.ontology("teas").by_name["packing"].instances} - {
            "Tin",
            "Pouch",
        }

    assert ingest("Caddy", "ab") == ingest("Brick", "cde") == {"Caddy"}
    assert [each.doubt for each in workspace.proposals.waiting()] == ["past max_learned_terms"]
    assert ingest("Brick", "f") == ingest("Brick", "g") == {"Brick"}


def test_only_a_few_doubtful_values_are_listed(ingest, shop):
    column = [f"Packing: Box{a}{b}" for a, b in product("bcdfg", repeat=2)]
    assert len(ingest(shop("a", column, count=75)).waiting) == 20


def test_learning_can_be_off_or_trust_one_source(workspace_with, teas_file, shop):
    off = workspace_with(learn=False)
    assert off.ingest([shop(site, CADDY) for site in "ab"], teas_file).evolution.version == 1
    assert evidence_in(off) == []
    assert learned(workspace_with(min_sources=1).ingest(shop("c", CADDY), teas_file).evolution) == [ADD_CADDY]


def test_a_rejection_is_remembered_until_it_is_accepted(workspace, ingest, shop):
    (proposal,) = ingest(shop("a", CADDY)).waiting
    workspace.proposals.reject("teas", proposal.id)
    after = ingest(shop("b", ["Packing: CADDY"]), shop("c", CADDY))
    assert (after.version, after.waiting, workspace.proposals.waiting()) == (1, (), [])
    assert [each.state for each in workspace.proposals.waiting("teas", decided=True)] == ["rejected"]
    assert workspace.proposals.accept("teas", proposal.id).version.number == 2
    assert not workspace.proposals.accept("teas", proposal.id).is_new


def test_a_rejection_outlasts_a_rename(workspace, ingest, shop):
    workspace.proposals.reject("teas", ingest(shop("a", CADDY)).waiting[0].id)
    workspace.edits.rename("teas", "packing", "container")
    assert ingest(shop("b", CADDY), shop("c", CADDY)).version == 2
    assert [each.state for each in workspace.proposals.waiting(decided=True)] == ["rejected"]


@pytest.mark.parametrize("undo", ["rollback", "removal", "removal and rename"])
def test_what_was_undone_does_not_come_back(workspace, ingest, shop, undo):
    ingest(shop("a", CADDY), shop("b", CADDY))
    if undo == "rollback":
        outcome = workspace.edits.rollback("teas", 1)
    else:
        outcome = workspace.edits.remove_instances("teas", "packing", "Caddy")
    if "rename" in undo:
        outcome = workspace.edits.rename("teas", "packing", "container")
    after = ingest(shop("c", CADDY), shop("d", CADDY))
    assert (after.version, after.waiting) == (outcome.version.number, ())


def test_in_a_pinned_domain_everything_waits(workspace, ingest, shop):
    ingest(shop("a", CADDY))
    workspace.edits.pin("teas")
    pinned = ingest(shop("b", CADDY))
    assert (pinned.version, [(each.summary, each.doubt) for each in pinned.waiting]) == (
        1,
        [(ADD_CADDY, None)],
    )
    workspace.edits.unpin("teas")
    assert learned(ingest(shop("b", CADDY))) == [ADD_CADDY]


def test_a_change_that_the_checks_refuse_waits_with_the_reason(workspace, ingest, shop):
    ingest(shop("bare", ["Caddy"]))
    record = workspace.query("SELECT ?r { ?r a teas:Tea }")[0]["r"]
    workspace.edits.correct(record, {"packing": None})
    after = ingest(*(shop(site, CADDY, ["Grower: Makai Hills"]) for site in "ab"))
    assert learned(after) == ['grower: add instance "Makai Hills"']
    (proposal,) = workspace.proposals.waiting()
    assert proposal == after.waiting[0]
    assert proposal.doubt.startswith("confirmed:")
    assert record in proposal.doubt


def test_a_renamed_new_attribute_fills_in_and_stays_away_after_a_rollback(workspace, ingest, shop):
    (proposal,) = ingest(shop("a", HARVEST), shop("b", HARVEST)).waiting
    assert workspace.proposals.accept("teas", proposal.id, name="season").version.number == 2
    assert values(workspace, "season") == ["Autumn"] * 6 + ["Spring"] * 6
    workspace.edits.rollback("teas", 1)
    assert ingest(shop("c", HARVEST)).waiting == ()


def test_a_new_attribute_can_go_into_one_that_is_there(workspace, ingest, shop):
    (proposal,) = ingest(shop("a", ["Comes as: Brick", "Comes as: Cake"])).waiting
    with pytest.raises(OntologyError, match="no attribute 'packaging'; did you mean packing"):
        workspace.proposals.accept("teas", proposal.id, into="packaging")
    workspace.proposals.accept("teas", proposal.id, into="packing")
    assert values(workspace, "packing") == ["Brick"] * 3 + ["Cake"] * 3
    assert workspace.proposals.waiting() == []


def test_an_amount_that_follows_from_others_is_flagged_and_refused(workspace, ingest, shop):
    higher = [f"List price: ${13 + 2 * n}.50" for n in range(6)]
    ingest(shop("a", higher, [f"You keep: ${3 + n}.00" for n in range(6)]))
    (proposal,) = workspace.proposals.waiting()
    assert "follows from other attributes" in proposal.doubt
    with pytest.raises(RefusedError, match="listPrice - price"):
        workspace.proposals.accept("teas", proposal.id)
    assert workspace.proposals.waiting() == [proposal]


def test_a_newer_release_is_offered_and_keeps_what_the_store_changed(workspace, shop, monkeypatch):
    def release(*changes):
        ontology = apply(load_ontology("products"), changes)
        monkeypatch.setattr("deepweave.evolution.proposals.release.load_ontology", lambda _: ontology)

    workspace.edits.apply(
        "products", [AddAlias("brand", Alias("crafted by")), SetFacet("brand", "description", "Ours.")]
    )
    workspace.edits.rename("products", "color", "shade")
    assert workspace.proposals.waiting() == []
    dropped = load_ontology("products").by_name["sku"].aliases[0]
    first = (
        AddInstance("color", Instance("Quillon")),
        RemoveAlias("sku", dropped),
        SetFacet("brand", "description", "Theirs."),
        AddAttribute(Attribute("warranty", Kind.DURATION, probability=0.1)),
    )
    release(*first)
    report = workspace.ingest(shop("a"), "products")
    (proposal,) = report.evolution.waiting
    assert (report.evolution.version, proposal.kind, len(proposal.changes)) == (3, "release", 3)

    merged = workspace.proposals.accept("products", proposal.id).version.ontology.by_name
    assert (merged["brand"].description, dropped in merged["sku"].aliases) == ("Ours.", False)
    assert Alias("crafted by") in merged["brand"].aliases
    assert Instance("Quillon") in merged["shade"].instances
    assert "warranty" in merged

    workspace.edits.remove_instances("products", "shade", "Quillon")
    assert workspace.proposals.waiting() == []
    release(*first, AddAlias("warranty", Alias("cover")))
    assert workspace.proposals.waiting()[0].changes == (AddAlias("warranty", Alias("cover")),)
