import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from deepweave import OntologyError, Workspace, make_document
from deepweave.annotation import annotate_page
from deepweave.evolution import changes as c
from deepweave.evolution.checks import RefusedError
from deepweave.evolution.execution import commands, execute_learned
from deepweave.integration import Ledger, copy_of, telling_words
from deepweave.integration.copies import restored_page
from deepweave.ontology import Alias, Attribute, Instance, load_ontology
from deepweave.pages import Renderer, parse_page, read_document
from deepweave.store import backlog
from deepweave.values import Kind

EXAMPLES = Path(__file__).parents[3] / "examples"
CAPTURED = '<link rel="canonical" href="https://plants.example/search?q=aster">'
RAISED = c.AddAlias("grower", Alias("raised at"))


def learn(garden, *changes):
    return execute_learned(garden.workspace.store, "plants", changes, "learned")


def test_a_new_attribute_fills_in_for_current_and_superseded_records(bare, no_java):
    bare.ingest(bare.page("old.html", head=CAPTURED), captured="2025-01-01")
    cheaper = [(name, price - 1, *rest) for name, price, *rest in bare.plants]
    bare.ingest(bare.page("new.html", plants=cheaper, head=CAPTURED), captured="2025-02-01")
    captures = {quad for quad in bare.quads() if "/capture/" in quad.subject.value}
    shutil.move(bare.folder / "old.html", bare.folder / "elsewhere")

    outcome = bare.edits.add("plants", "host", "organization", aliases="soil")
    assert (outcome.version.number, outcome.pages) == (2, 2)
    query = "SELECT ?price ?host { %s { [] :name 'Dwarf Iris' ; :price ?price ; :host ?host } }"
    assert bare.rows(query % "") == [("3.8", "Sandy peat")]
    assert bare.rows(query % "GRAPH dwg:history") == [("4.8", "Sandy peat")]
    assert {quad for quad in bare.quads() if "/capture/" in quad.subject.value} == captures


def test_doing_it_again_makes_no_version(garden):
    for edit, *arguments in [
        (garden.edits.add, "soil"),
        (garden.edits.rename, "soil", "ground"),
        (garden.edits.add_aliases, "ground", "earth"),
        (garden.edits.merge, "ground", "petals"),
        (garden.edits.retire, "petals"),
        (garden.edits.rollback, 1),
    ]:
        edit = getattr(garden.edits.using(despite="records"), edit.__name__)
        assert [edit("plants", *arguments).is_new for _ in range(2)] == [True, False]


def test_new_words_reach_only_the_pages_that_hold_them(garden):
    garden.ingest(garden.page("b/results.html", "<p>Rai<b>sed</b> at: {3}</p>"))
    assert learn(garden, RAISED).pages == 1
    assert learn(garden, c.AddInstance("light", Instance("Moonlight"))).pages == 0
    (garden.workspace.store.path / "words.sqlite").unlink()
    assert garden.edits.remove_aliases("plants", "grower", "Raised At").pages == 1
    assert learn(garden, c.AddInstance("grower", Instance("Far Away Farm"))).pages == 2  # its first list


@pytest.mark.parametrize("domain", ["books", "automobiles", "airfares", "products"])
def test_words_that_a_page_lacks_do_not_change_how_it_is_read(domain):
    """Skipping pages rests on this."""
    ontology = load_ontology(domain)
    for path in sorted((EXAMPLES / domain).glob("*/results.html"))[:3]:
        page = parse_page(read_document(str(path)))
        words = copy_of(page).words
        absent = [
            c.RemoveAlias(attribute.name, alias)
            for attribute in ontology.attributes
            for alias in attribute.aliases
            if not telling_words(alias.text) <= words
        ]
        assert len(absent) > 100
        assert annotate_page(page, c.apply(ontology, absent)) == annotate_page(page, ontology)


def looks(page):
    return page.address, page.base, [(node.struck, node.hidden, node.box) for node in page.nodes]


@pytest.mark.parametrize(
    "render",
    [
        False,
        pytest.param(True, marks=pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")),
    ],
)
def test_a_stored_page_keeps_what_its_style_sheet_and_the_browser_showed(bare, render):
    path = bare.page("a.html", '<i class="old">$1</i>', head='<link rel="stylesheet" href="shop.css">')
    (bare.folder / "shop.css").write_text(".old { text-decoration: line-through } nav { display: none }")
    document = read_document(str(path))
    if render:
        with Renderer() as renderer:
            seen = renderer.render(document)
    else:
        seen = parse_page(document)
    bare.ingest(path, render=render)
    (bare.folder / "shop.css").unlink()
    with bare.workspace.store.reading() as reader:
        (entry,) = Ledger(reader).entries()
    assert looks(restored_page(bare.workspace.store, entry)) == looks(seen) != looks(parse_page(document))


def test_links_stay_absolute_where_only_the_caller_knew_the_address(bare, no_java):
    bare.ingest(make_document(bare.page("a.html").read_text(), "a.html", address="https://plants.example/"))
    bare.edits.add("plants", "soil")
    assert bare.column("url")["Dwarf Iris"] == "https://plants.example/plant/1006"


def test_the_next_command_finishes_an_interrupted_change(garden, monkeypatch, caplog):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    garden.ingest(garden.page("b/results.html", "<p>Soil: {5}</p><p>New</p>"))
    monkeypatch.setattr("deepweave.integration.batching._RECORDS", 1)
    with pytest.raises(KeyboardInterrupt):
        garden.edits.using(progress=interrupt).add("plants", "soil")
    filled = "SELECT ?record { ?record :soil [] }"
    assert len(garden.rows(filled)) == 5
    Workspace(settings=garden.workspace.settings).counts()
    assert len(garden.rows(filled)) == 10
    assert "pages left to annotate again: 1" in caplog.text


def test_a_page_whose_copy_is_lost_costs_only_itself(garden):
    lost = list((garden.workspace.store.path / "pages").rglob("*.html.gz"))
    garden.ingest(garden.page("b/results.html", "<p>Soil: {5}</p><p>New</p>"))
    lost[0].write_bytes(lost[0].read_bytes()[:40])
    outcome = garden.edits.add("plants", "soil")
    assert (outcome.pages, len(garden.rows("SELECT * { [] :name ?name }"))) == (1, 10)
    assert "a/results.html: its copy in the store is missing or damaged" in str(outcome.failures[0])
    garden.ingest(garden.folder / "a/results.html")
    assert garden.edits.rename("plants", "soil", "ground").failures == ()


def test_a_change_that_is_overtaken_is_checked_again(garden, monkeypatch):
    check = commands.check

    def overtaken(*arguments, **options):
        monkeypatch.setattr(commands, "check", check)
        report = check(*arguments, **options)
        garden.edits.add_aliases("plants", "light", "raised at")
        return report

    monkeypatch.setattr(commands, "check", overtaken)
    with pytest.raises(RefusedError, match="would name both light and grower"):
        garden.edits.apply("plants", [RAISED])


def test_changes_at_once_are_all_kept(garden):
    words = ["soil", "ground", "earth"]
    with ThreadPoolExecutor(3) as threads:
        outcomes = threads.map(lambda word: garden.edits.add_aliases("plants", "petals", word), words)
    assert sorted(outcome.version.number for outcome in outcomes) == [2, 3, 4]
    assert {alias.text for alias in garden.version.ontology.by_name["petals"].aliases} == set(words)


def test_a_page_ingested_during_a_change_catches_up(garden):
    page = garden.page("b/results.html", "<p>Soil: {5}</p><p>New</p>")
    edits = [partial(garden.edits.add, "plants", "soil")]
    garden.ingest(page, progress=lambda *_: edits and edits.pop()())
    assert len(garden.rows("SELECT ?record { ?record :soil [] }")) == 10


def test_what_is_undone_is_not_learned_again_until_a_person_wants_it(garden):
    learn(garden, RAISED)
    garden.edits.rollback("plants", 1)
    outcome = learn(garden, RAISED)
    assert (outcome.is_new, outcome.refused[RAISED][0].check) == (False, "undone")
    garden.edits.rename("plants", "grower", "nursery")
    assert learn(garden, c.AddAlias("nursery", RAISED.alias)).refused
    garden.edits.rollback("plants", 2)
    assert not learn(garden, RAISED).refused


def test_a_pinned_domain_takes_only_a_person_s_changes(garden):
    garden.edits.pin("plants")
    assert learn(garden, RAISED).refused[RAISED][0].check == "pinned"
    with pytest.raises(OntologyError, match="is pinned"):
        garden.workspace.ingest(garden.page("b.html"), garden.variant(':soil dw:kind "text" .'))
    assert garden.edits.import_file(garden.folder / "variant.ttl").is_new
    garden.edits.unpin("plants")
    assert learn(garden, RAISED).is_new


def test_a_file_named_at_each_ingest_counts_only_when_it_changes(garden, refusal):
    page = garden.folder / "a/results.html"
    learn(garden, RAISED)
    assert garden.workspace.ingest(page, garden.domain_file).version == 2

    strict = garden.variant(":price dw:maximum 10 .")
    assert refusal(garden.workspace.ingest, page, strict)[0].check == "records"
    assert (
        garden.workspace.ingest(garden.page("b.html", ""), garden.variant(':soil dw:kind "text" .')).version
        == 3
    )
    assert garden.column("soil")["Dwarf Iris"] == "Sandy peat"
    assert RAISED.alias in garden.version.ontology.by_name["grower"].aliases

    garden.edits.rollback("plants", 2)
    assert garden.workspace.ingest(page, garden.folder / "variant.ttl").version == 4


def test_a_term_that_an_imported_file_lacks_stays_deprecated(garden):
    garden.edits.import_file(garden.variant(old=":grower", new=":nursery"))
    assert garden.version.ontology.retired == (("grower", Kind.ORGANIZATION, "nursery"),)
    assert garden.column("nursery")["Dwarf Iris"] == "Greenacre Growers"


NAMES = st.sampled_from(["name", "price", "listPrice", "grower", "light", "petals", "soil"])
CHANGES = st.one_of(
    st.builds(c.AddAlias, NAMES, st.builds(Alias, st.sampled_from(["soil", "now", "nowhere"]))),
    st.builds(c.AddInstance, NAMES, st.builds(Instance, st.sampled_from(["Clay", "Dwarf Iris", "7"]))),
    st.builds(
        c.AddAttribute, st.builds(Attribute, st.just("soil"), st.sampled_from([Kind.TEXT, Kind.PLACE]))
    ),
    st.builds(c.RenameAttribute, NAMES, st.just("other")),
    st.builds(c.MergeAttribute, NAMES, NAMES),
    st.builds(c.RetireAttribute, NAMES),
    st.builds(c.SetFacet, NAMES, st.just("kind"), st.sampled_from([Kind.INTEGER, Kind.TEXT, Kind.CODE])),
    st.builds(c.SetFacet, NAMES, st.sampled_from(["required", "many"]), st.just(True)),
)


@settings(max_examples=8, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(CHANGES, min_size=2, max_size=4), st.data())
def test_rollback_restores_the_ontology_and_the_annotations(new_garden, no_java, changes, data):
    with tempfile.TemporaryDirectory() as folder:
        garden = new_garden(Path(folder))
        garden.ingest(garden.page("old.html", head=CAPTURED), captured="2025-01-01")
        garden.ingest(garden.page("new.html", "", garden.plants[1:], CAPTURED), captured="2025-02-01")
        garden.edits.correct(garden.record("Dwarf Iris"), {"petals": "3"})
        edits = garden.edits.using(despite=["aliases", "synonymy", "dependence", "records"])
        states = {1: (garden.version.ontology, garden.quads())}
        for change in changes:
            with suppress(OntologyError):
                version = edits.apply("plants", [change]).version
                states[version.number] = (version.ontology, garden.quads())
        assume(len(states) > 1)

        number = data.draw(st.sampled_from(sorted(states)[:-1]))
        edits.rollback("plants", number)
        assert (garden.version.ontology, garden.quads()) == states[number]
        assert all(garden.workspace.ontology("plants", each) == state[0] for each, state in states.items())
        with garden.workspace.store.reading() as reader:
            assert backlog(reader) == []
