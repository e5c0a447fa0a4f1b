import json

import pytest
from click.testing import CliRunner

from deepweave.cli.app import app
from deepweave.errors import OntologyError


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def ingest(run, shop, teas_file, tmp_path):
    def pages(sites, *columns):
        for site in sites:
            (tmp_path / site).mkdir()
            (tmp_path / site / "results.html").write_text(shop(site, *columns).html)
        return run("ingest", *sites, "--domain", teas_file).stderr

    return pages


def test_ingest_says_what_it_learned_and_what_waits(run, ingest):
    said = ingest(["north", "south"], ["Packing: Caddy"], ["Harvest: Spring", "Harvest: \x1b[2JAutumn"])
    assert "teas learned 1 instance, and is now at version 2" in said
    assert "`deepweave ontology proposals teas`: 1 change (1 new attribute)" in said
    table = run("ontology", "proposals").stdout
    (listed,) = json.loads(run("ontology", "proposals", "TEAS", "--format", "json").stdout)
    assert (listed["kind"], listed["evidence"]["sources"]) == ("attribute", ["north", "south"])
    assert all(
        text in table for text in (listed["id"], "add attribute harvest", "12 records from north, south")
    )
    assert "\x1b" not in table

    assert "rejected: add attribute harvest" in run("ontology", "reject", "teas", listed["id"]).stderr
    assert "No proposal waits" in run("ontology", "proposals").stderr
    assert json.loads(run("ontology", "proposals", "--all", "-f", "jsonl").stdout)["state"] == "rejected"


def test_a_publisher_approves_all_that_is_well_supported(run, ingest):
    ingest(["north"], ["Packing: Caddy", "Packing: Brick"])
    run("ontology", "pin", "teas")
    assert "learned" not in ingest(["south"], ["Packing: Caddy"])
    assert "would be version 2" in run("ontology", "accept", "teas", "--supported", "--dry-run").stderr
    assert run("ontology", "accept", "teas", "--supported").stdout == 'packing: add instance "Caddy"\n'
    assert "Brick" in run("ontology", "proposals").stdout


def test_a_wrong_request_names_its_fault(run, ingest):
    ingest(["north"], ["Packing: Caddy"])
    known = json.loads(run("ontology", "proposals", "-f", "jsonl").stdout)["id"]
    for words, fault in (
        (["accept", "teas"], "give the id"),
        (["reject", "teas", known, "nothing"], "no proposal 'nothing'"),
        (["accept", "teas", known, "--as", "box"], "no new attribute"),
        (["accept", "teas", known, "--as", "box", "--into", "grower"], "one proposal alone"),
        (["proposals", "coffees"], "no such domain"),
    ):
        with pytest.raises(OntologyError, match=fault):
            run("ontology", *words)
    assert known in run("ontology", "proposals").stdout
