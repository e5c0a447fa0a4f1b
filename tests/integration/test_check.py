"""`check` finds each kind of damage, and what it advises mends it."""

import gzip
import json
import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner
from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad

from deepweave import StoreError, Workspace
from deepweave.cli import app
from deepweave.integration import Ledger
from deepweave.store import backlog_quad, dw, prov, term

BOOKS = "urn:deepweave:books:"
DUNE = {"title": "Dune", "author": "Frank Herbert", "isbn": "9780441013593", "price": 9.90}
EMMA = {"title": "Emma", "author": "Jane Austen", "price": -4}  # whose price is set aside
TYPE, CURRENT = term("rdf", "type"), DefaultGraph()


@pytest.fixture
def stocked(workspace, list_in):
    """It has history, a value that is set aside, an entity with two offers, and two versions."""
    list_in("a", DUNE, EMMA)
    list_in("a", DUNE | {"price": 8}, EMMA, day=2)
    list_in("b", DUNE)
    workspace.edits.add_aliases("books", "price", ["yours for"])
    return workspace


def found(workspace):
    return [f"{each.part}: {each.fault}" for each in workspace.check().faults]


def command(workspace, *words):
    return CliRunner().invoke(app, [*words, "--store", str(workspace.store.path)])


def contents(workspace):
    return {path: path.read_bytes() for path in workspace.store.path.rglob("*") if path.is_file()}


def first(writer, predicate, value=None, graph=CURRENT):
    return min(writer.match(None, predicate, value, graph), key=str)


def without(predicate, value=None, graph=None):
    return lambda w: ([first(w, predicate, value, getattr(w.names, graph) if graph else CURRENT)], [])


def changed(predicate, value, graph=None):
    def change(writer):
        (old,), _ = without(predicate, None, graph)(writer)
        return [old], [Quad(old.subject, predicate, value, old.graph_name)]

    return change


def revived(writer):
    record = first(writer, TYPE, dw("Record"), writer.names.history).subject
    return [], [Quad(*quad.triple) for quad in writer.match(record, None, None, writer.names.history)]


def lost_record(writer):
    return writer.match(first(writer, TYPE, dw("Record")).subject, None, None, CURRENT), []


def forgotten(name):
    def forget(writer):
        entry = next(each for each in Ledger(writer).entries() if getattr(each, name))
        return entry.quads(writer.names), replace(entry, **{name: frozenset()}).quads(writer.names)

    return forget


def in_version(number, predicate=None, value=None):
    return lambda w: (w.match(None, predicate, value, w.names.version("books", number)), [])


def added(kind):
    return lambda w: ([], [Quad(w.names.iri(kind.lower(), "x"), TYPE, dw(kind))])


def dead_end(writer):
    old, new = (writer.names.iri("entity", name) for name in "xy")
    return [], [Quad(old, term("dcterms", "isReplacedBy"), new)]


DAMAGE = {
    "shapes: price is not a number": changed(NamedNode(BOOKS + "price"), Literal("cheap")),
    "shapes: a record has one rank": without(dw("rank")),
    "provenance: not as it was read from its page: title": changed(NamedNode(BOOKS + "title"), Literal("X")),
    "provenance: not as it was read from its page: isbn": without(NamedNode(BOOKS + "isbn")),
    "provenance: missing or wrong: prov:wasDerivedFrom": changed(prov("wasDerivedFrom"), NamedNode("urn:x")),
    "provenance: missing or wrong: dw:annotatedWith": changed(dw("annotatedWith"), NamedNode("urn:x")),
    "provenance: missing or wrong: dw:pageHash": changed(dw("pageHash"), Literal("00")),
    "provenance: missing or wrong: dw:details": without(dw("details"), graph="details"),
    "provenance: missing or wrong: rdf:type": without(TYPE, dw("Entity")),
    "provenance: missing or wrong: dw:lastSeen": without(dw("lastSeen")),
    "provenance: missing or wrong: dw:entity": changed(dw("entity"), NamedNode("urn:x")),
    "provenance: it has not one offer and one entity": without(dw("offer")),
    "provenance: no offer has it": without(dw("sightings"), graph="details"),
    "provenance: its sightings cannot be read": changed(dw("sightings"), Literal("["), "details"),
    "provenance: its ledger cannot be read": changed(dw("ledger"), Literal("{}"), "details"),
    "provenance: what is stored of it cannot be read": changed(dw("details"), Literal("{}"), "details"),
    "provenance: it names a record that is not stored": without(dw("ledger"), graph="details"),
    "provenance: it redirects to no entity": dead_end,
    "provenance: it was annotated with books 1, which the store lacks": in_version(1),
    "view: it is missing from the current view": lost_record,
    "view: it is current, and no stored page says so": revived,
    "view: its current records are not those": forgotten("recaptured"),
    "view: its current records are not its newest": forgotten("repeated"),
    "view: the table's values are not those": changed(dw("cells"), Literal("{}"), "details"),
    "view: no record shows this offer": added("Offer"),
    "view: this entity has no offer": added("Entity"),
    "view: it is current": added("Capture"),
    "versions: its graph is missing or is no ontology": in_version(2),
    "versions: missing or wrong: owl:priorVersion": in_version(2, term("owl", "priorVersion")),
    "versions: it is not version 1 with its logged changes": in_version(1, dw("required")),
    "versions: the catalog does not list it": without(dw("number"), Literal(2), "catalog"),
}


def test_a_sound_store_passes_and_stays_as_it_is(stocked):
    with stocked.store.writing() as writer:
        key = next(Ledger(writer).entries()).key
        writer.replace((), [backlog_quad(key, "books", writer.names)])
    before = contents(stocked)
    result = command(stocked, "check")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "1 page left to annotate" in result.stderr
    assert "3 pages, 5 records, 2 versions, 0 faults" in result.stderr
    assert contents(stocked) == before


def test_each_kind_of_damage_is_found(stocked):
    old = new = []
    for fault, damage in DAMAGE.items():
        with stocked.store.writing() as writer:
            writer.replace(new, old)
            old, new = damage(writer)
            writer.replace(old, new)
        assert any(each.startswith(fault) for each in found(stocked)), (fault, found(stocked))


def test_a_fault_is_printed_with_a_remedy_that_works(stocked, list_in):
    with stocked.store.writing() as writer:
        record = first(writer, dw("source"), writer.names.source("b")).subject
        writer.replace(writer.match(record, NamedNode(BOOKS + "price"), None, CURRENT), ())
    result = command(stocked, "check")
    assert result.exit_code == 1
    assert f"provenance: {record.value}: not as it was read from its page: price\n" in result.stdout
    assert "remove the source b" in json.loads(command(stocked, "check", "-f", "jsonl").stdout)["remedy"]
    stocked.sources.remove("b")
    list_in("b", DUNE)
    assert found(stocked) == []


@pytest.mark.parametrize("suffix", ["html", "json"])
def test_a_saved_page_that_is_damaged_is_found_and_mended(workspace, save, suffix):
    page = save("shop.html", [DUNE])
    workspace.ingest(page, "books")
    (copy,) = workspace.store.path.glob(f"pages/*/*.{suffix}.gz")
    for spoil in (copy.unlink, lambda: copy.write_bytes(gzip.compress(b"{}")), lambda: flip(copy)):
        spoil()
        assert found(workspace) == ["files: its saved copy is missing, or has another hash"]
        workspace.ingest(page, "books")
        assert found(workspace) == []


def flip(file):
    file.write_bytes(bytes(byte ^ 1 for byte in file.read_bytes()))


def test_a_damaged_file_is_named_and_made_again(stocked, tmp_path):
    for number, pattern in enumerate(["words.sqlite", "snapshots/*/CURRENT", "quads/MANIFEST*"]):
        for file in stocked.store.path.glob(pattern):
            flip(file)
        (fault,) = stocked.check().faults
        assert (fault.subject, fault.remedy) == (
            str(stocked.store.path / pattern.partition("/")[0]),
            "move it away, and it is made again",
        )
        shutil.move(fault.subject, tmp_path / str(number))
        assert (found(stocked), stocked.check().records) == ([], 5)
    shutil.rmtree(stocked.store.path / "snapshots")
    assert found(stocked) == ["files: its quads and their snapshots are gone"]


def test_there_must_be_a_store(tmp_path):
    with pytest.raises(StoreError, match="no store here"):
        Workspace(tmp_path / "none").check()


def test_a_removal_that_is_killed_leaves_a_sound_store_and_can_be_run_again(stocked, monkeypatch):
    for step in ("link_pages", "keep_only"):
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(f"deepweave.integration.sources.{step}", lambda *_: 1 / 0)
            stocked.sources.remove("a")
        assert found(stocked) == []
    stocked.sources.remove("a")
    assert (len(list(stocked.store.path.glob("pages/*/*.html.gz"))), stocked.check().records) == (1, 1)
