import io
import json
import subprocess
import sys
from zipfile import ZipFile

import pytest

from deepweave import SettingsError, StoreError, Workspace
from deepweave.store import Reader

OLD, NEW = "http://localhost:8000/", "https://data.example/books/"
SALT = '?it books:title "The Salt Road"'


def quads(workspace):
    with workspace.store.reading() as reader:
        return set(map(str, reader.scan()))


def pages(workspace):
    folder = workspace.store.path / "pages"
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.gz")}


def rewritten(backup, path, change):
    with ZipFile(backup) as old, ZipFile(path, "w") as new:
        members = {name: old.read(name) for name in old.namelist()}
        change(members)
        for name, content in members.items():
            new.writestr(name, content)
    return path


@pytest.fixture(scope="module")
def backup(shops, tmp_path_factory):
    file = tmp_path_factory.mktemp("backup") / "shops.zip"
    shops.backup(file)
    return file


def test_a_restored_store_is_the_same_and_keeps_its_corrections(own, one, tmp_path):
    record = one(own, SALT)
    own.edits.correct(record, {"author": "Thomas Read"})
    (own.store.path / "notes").mkdir()
    (own.store.path / "notes" / "mine.txt").write_text("kept")
    own.backup(tmp_path / "all.zip")

    with Workspace(tmp_path / "deep" / "again", settings=own.settings) as again:
        again.restore(tmp_path / "all.zip")
        assert quads(again) == quads(own)
        assert pages(again) == pages(own) != {}
        assert (again.store.path / "notes" / "mine.txt").read_text() == "kept"
        assert again.edits.unconfirm(record) == ["author"]  # which reads the saved page again
        assert again.ask(f'ASK {{ <{record}> books:author "Tomas Reed" }}')


def test_a_backup_waits_for_no_writer_and_holds_nothing_unfinished(own, tmp_path):
    before = quads(own)
    with own.store.writing() as writer:
        writer.replace(writer.match(None, None, None, writer.names.details), [])
        own.backup(tmp_path / "all.zip")
    again = Workspace(tmp_path / "again", settings=own.settings)
    again.restore(tmp_path / "all.zip")
    assert quads(again) == before != quads(own)


def test_a_backup_that_fails_leaves_the_older_one_and_nothing_that_restores(shops, tmp_path, monkeypatch):
    def fail(*_):
        raise StoreError("the disk is gone")

    monkeypatch.setattr(Reader, "scan", fail)
    (tmp_path / "all.zip").write_text("older")
    piped = io.BytesIO()
    for target in (tmp_path / "all.zip", piped):
        with pytest.raises(StoreError, match="disk is gone"):
            shops.backup(target)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["older"]
    (tmp_path / "all.zip").write_bytes(piped.getvalue())
    with pytest.raises(StoreError, match="not a whole deepweave backup"):
        Workspace(tmp_path / "again").restore(tmp_path / "all.zip")


def test_restore_overwrites_nothing(shops, backup):
    with pytest.raises(StoreError, match="overwrites nothing"):
        shops.restore(backup)


def with_manifest(**changes):
    def change(members):
        manifest = json.loads(members["deepweave-backup.json"]) | changes
        members["deepweave-backup.json"] = json.dumps(manifest)

    return change


def with_page_named(name):
    def change(members):
        members[name] = members.pop(next(iter(members)))

    return change


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (with_manifest(backup=99), "upgrade deepweave"),
        (with_manifest(format=99), "upgrade deepweave"),
        (with_manifest(files=1000), "of its 1000 files"),
        (with_page_named("files/../outside"), "no file of a store"),
        (with_page_named("files/pages/../../outside"), "no file of a store"),
        (with_page_named("files/store.json"), "no file of a store"),
        (lambda members: members.pop("quads.nq"), "not a whole"),
        (lambda members: members.update({"quads.nq": members["quads.nq"][:-20]}), "not a whole"),
    ],
)
def test_a_damaged_backup_is_refused_and_leaves_nothing(backup, tmp_path, change, cause):
    file = rewritten(backup, tmp_path / "bad.zip", change)
    with pytest.raises(StoreError, match=f"bad.zip: .*{cause}"):
        Workspace(tmp_path / "again").restore(file)
    assert list(tmp_path.iterdir()) == [file]


def test_rebase_moves_every_iri_and_the_store_works_on(own, one, tmp_path):
    own.edits.correct(one(own, SALT), {"author": "Thomas Read"})
    before, other = quads(own), Workspace(settings=own.settings)
    assert len(other.counts()) == 2

    own.rebase(NEW.rstrip("/"))

    assert quads(own) == {quad.replace(OLD, NEW) for quad in before}
    assert one(own, SALT).startswith(f"{NEW}record/")
    assert next(own.table("books").rows()).record.startswith(NEW)
    assert own.ingest(tmp_path / "private-folder" / "a.html", "books").pages[0].outcome == "unchanged"
    with pytest.raises(StoreError, match="base IRI has changed"), other.store.writing():
        pass
    own.backup(tmp_path / "all.zip")
    again = Workspace(tmp_path / "again", settings=own.settings)
    again.restore(tmp_path / "all.zip")
    assert (again.store.names.base, quads(again)) == (NEW, quads(own))


def test_rebase_leaves_the_links_of_a_site_under_the_old_base(make_shops, one, tmp_path):
    with make_shops(tmp_path, base_iri="https://lantern.example/") as workspace:
        workspace.rebase(NEW)
        assert one(workspace, "[] books:url ?it") == "https://lantern.example/book/0"
        assert one(workspace, "[] dw:address ?it") == "https://lantern.example/search?q=sea"
        assert one(workspace, "[] dw:source ?it").startswith(NEW)


@pytest.mark.parametrize(
    "base", ["", "localhost:8000", "https://a.example/x y", "https://a.example/?x", "data"]
)
def test_rebase_refuses_what_is_no_base(shops, base):
    with pytest.raises(SettingsError, match="cannot be a base IRI"):
        shops.rebase(base)


@pytest.mark.parametrize(("step", "base"), [("pass", OLD), ("switch(*stores)", NEW)])
def test_a_killed_rebase_loses_nothing_and_a_second_run_finishes(own, step, base):
    before = quads(own)
    script = (
        "import os, sys, deepweave\nfrom deepweave.store import Store\nswitch = Store.switch_to\n"
        f"def die(*stores):\n    {step}\n    os._exit(9)\n"
        f"Store.switch_to = die\ndeepweave.Workspace(sys.argv[1]).rebase({NEW!r})"
    )
    assert subprocess.run([sys.executable, "-c", script, own.store.path], check=False).returncode == 9
    after = Workspace(settings=own.settings)
    assert quads(after) == {quad.replace(OLD, base) for quad in before}
    after.rebase(NEW)
    assert quads(after) == {quad.replace(OLD, NEW) for quad in before}
    assert list(own.store.path.glob("**/quads")) == [after.store.quads_folder / "quads"]
