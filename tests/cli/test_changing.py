"""The commands that change an ontology or a record, as a user runs them."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from deepweave import Workspace
from deepweave.cli import app
from deepweave.resources import ONTOLOGY

SHOP = Path(__file__).parents[1] / "workspace" / "shop.html"
BOOKS = (ONTOLOGY / "books.ttl").read_text("utf-8")
# Dies as the Nth write to the store ends, before readers are shown it.
KILLED = """
import os, signal, sys
from deepweave.cli import main
from deepweave.store.snapshots import Snapshots
left, publish = iter(range(int(sys.argv.pop(1)), -1, -1)), Snapshots.publish
Snapshots.publish = lambda *given: publish(*given) if next(left) else os.kill(os.getpid(), signal.SIGKILL)
main()
"""


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def values(attribute):
    with Workspace() as workspace:
        return [row["v"] for row in workspace.query(f"SELECT ?v {{ [] books:{attribute} ?v }} ORDER BY ?v")]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))  # without Java, which takes a second a change
    return tmp_path


@pytest.fixture
def prices():
    assert run("ingest", SHOP, "--domain", "books").exit_code == 0
    return values("price")


def test_an_edit_says_what_it_did_and_a_rollback_undoes_it(prices):
    done = run("ontology", "rename", "Books", "price", "cost")
    assert done.stdout == "rename attribute price to cost\n"
    assert done.stderr.splitlines() == [
        "not checked: consistency, since HermiT needs Java and none is on PATH",
        "books is now at version 2; 1 page annotated again.",
    ]
    assert (values("cost"), values("price")) == (prices, [])
    assert "would be version 3" in run("ontology", "rollback", "books", 1, "--dry-run").stderr
    assert "now at version 3" in run("ontology", "rollback", "books", 1).stderr
    assert (values("cost"), values("price")) == ([], prices)


def test_a_refusal_lists_the_records_and_the_way_round(prices):
    done = run("ontology", "retype", "books", "price", "--maximum", "0.5")
    _, conflict, *records, hint = [line for line in done.stderr.splitlines() if "Java" not in line]
    assert (done.exit_code, len(records), hint) == (1, 3, "If you mean it, add --despite records.")
    assert conflict == "records: price is above the maximum of 0.5; it would break 3 records"


def test_a_built_in_domain_can_be_changed_before_any_ingest():
    for words in [
        "add books weight --kind quantity --unit kg --alias heaviness",
        "alias books weight Masse --language de",
        "instance books format Scroll --spelling Rolle",
        "instance books format rolle --remove",
        "pin books",
    ]:
        assert run("ontology", *words.split()).exit_code == 0
    books = Workspace().ontology("books")
    assert books.by_name["weightUnit"].unit_of == "weight"
    assert books.by_name["weight"].aliases == (("heaviness", ""), ("Masse", "de"))
    assert [each.spellings for each in books.by_name["format"].instances if each.value == "Scroll"] == [()]
    assert Workspace().edits.is_pinned("books")


def test_check_needs_no_store_and_tells_by_its_status(folder):
    (folder / "good.ttl").write_text(BOOKS, "utf-8")
    (folder / "clash.ttl").write_text(BOOKS + '<urn:deepweave:books:seller> skos:altLabel "ISBN" .', "utf-8")
    (folder / "broken.ttl").write_text("no Turtle")
    statuses = {
        "good.ttl": 0,
        "good.ttl --strict": 2,
        "broken.ttl": 2,
        "clash.ttl": 1,
        "clash.ttl --against clash.ttl": 0,
    }
    assert {words: run("ontology", "check", *words.split()).exit_code for words in statuses} == statuses
    report = json.loads(run("ontology", "check", "clash.ttl", "--format", "json").stdout)
    assert (report["passed"], report["conflicts"][0]["check"]) == (False, "aliases")
    assert not (folder / ".deepweave").exists()


def test_a_record_is_corrected_by_its_iri(prices):
    with Workspace() as workspace:
        record = workspace.query("SELECT ?r { ?r books:price ?p } ORDER BY ?p")[0]["r"]
    done = run("correct", record, "price=0.25", "author=A One", "author=B Two", "isbn=")
    assert done.stdout == "price: 0.25\nauthor: A One; B Two\nisbn: (no value)\n"
    assert values("price")[0] == 0.25
    assert "price: 0.25" in run("confirm", record.rpartition("/")[2]).stdout
    run("confirm", record, "--undo")
    assert values("price") == prices


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
@pytest.mark.parametrize("writes", [0, 1])
def test_a_killed_change_is_finished_by_running_it_again(prices, writes):
    words = ["ontology", "rename", "books", "price", "cost"]
    killed = subprocess.run([sys.executable, "-c", KILLED, str(writes), *words])
    assert killed.returncode == -signal.SIGKILL
    assert run(*words).exit_code == 0
    assert (Workspace().versions.get("books").number, values("cost")) == (2, prices)
