"""No command touches a store that a newer release has made."""

import json
from pathlib import Path

from click import Argument, Group
from click.testing import CliRunner

from deepweave import Workspace
from deepweave.cli import app
from deepweave.resources import ONTOLOGY
from deepweave.store import FORMAT_VERSION

SHOP = str(Path(__file__).parents[1] / "workspace" / "shop.html")
BOOKS = str(ONTOLOGY / "books.ttl")
# For the commands whose required arguments cannot all be "books".
ARGUMENTS = {
    "extract": [SHOP, "--domain=books"],
    "inspect": [SHOP, "--domain=books"],
    "ingest": [SHOP, "--domain=books"],
    "query": ["ASK {}"],
    "harvest": ["--domain=books", "--query=title=x"],
    "source add": ["other", "http://127.0.0.1/", "--domain=books"],
    "correct": ["record", "price=1"],
    "ontology rollback": ["books", "1"],
    "ontology build": ["teas", SHOP],
    "ontology retype": ["books", "price", "text"],
    "learn": ["examples.csv", "--output=wrapper.json", "--domain=books"],
    "wrapper show": ["shop"],
    "wrapper relearn": ["shop", SHOP, "--output=wrapper.json"],
    "ontology import": [BOOKS],
    "ontology check": [BOOKS],
}


def commands(group, *path):
    for name, command in group.commands.items():
        if isinstance(command, Group):
            yield from commands(command, *path, name)
        elif any(parameter.name == "store" for parameter in command.params):
            required = [each for each in command.params if isinstance(each, Argument) and each.required]
            yield (name := " ".join([*path, name])), ARGUMENTS.get(name, ["books"] * len(required))


def test_every_command_refuses_it_and_leaves_its_bytes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workspace = Workspace()
    workspace.sources.add("shop", "http://127.0.0.1/", "books")
    workspace.create()
    workspace.backup("books")
    Path("examples.csv").write_text(f"page,title\n{SHOP},Dune\n")
    folder = workspace.store.path
    (folder / "store.json").write_text(json.dumps({"format": FORMAT_VERSION + 1}))

    def files():
        return {
            path: (path.stat().st_mtime_ns, path.is_dir() or path.read_bytes()) for path in folder.rglob("*")
        }

    before, others = files(), {}
    for name, arguments in commands(app):
        result = CliRunner().invoke(app, [*name.split(), *arguments])
        if not (result.exit_code and "upgrade deepweave" in f"{result.exception} {result.output}"):
            others[name] = f"{result.exception} {result.output[-200:]}"
        assert files() == before, name
    # These two only use the sources file, and restore refuses any folder that is not empty.
    assert list(others) == ["source list", "source remove", "restore"], others
