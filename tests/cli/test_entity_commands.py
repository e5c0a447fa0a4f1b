import json
from pathlib import Path

from click.testing import CliRunner

from deepweave.cli import app

SHOP = Path(__file__).parents[1] / "workspace" / "shop.html"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def rows(*arguments):
    return [json.loads(line) for line in run(*arguments, "-f", "jsonl").splitlines()]


def test_a_user_splits_joins_and_removes_a_source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for source in ("north", "south"):
        run("ingest", SHOP, "-d", "books", "--source", source)
    one, other = (row["r"] for row in rows("query", "SELECT ?r { ?r a dw:Record ; dw:rank 1 }"))
    linked = run("entity", "show", one)
    assert "north" in linked
    assert "south" in linked
    assert "split off by a user" in run("entity", "split", other.rpartition("/")[2])
    assert run("entity", "join", one, other).count("joined by a user") == 2
    assert run("entity", "undo", other) == linked
    assert "Removed south: 1 page" in run("remove-source", "south")
    assert [row["source"] for row in rows("sources")] == ["north"]
