import json
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import pytest
from pyoxigraph import Literal, NamedNode, Quad

from deepweave.errors import StoreError
from deepweave.store import FORMAT_VERSION, Store
from deepweave.store.locks import is_held

EXTRA = Quad(NamedNode("urn:extra"), NamedNode("urn:is"), Literal("extra"))
WRITER = """
import os, sys
from pyoxigraph import Literal, NamedNode, Quad
from deepweave.settings import load_settings
from deepweave.store import Store

store = Store.create(load_settings(store=sys.argv[1]))
for n in range(5):
    with store.writing() as writer:
        writer.replace((), [Quad(NamedNode("urn:" + sys.argv[2]), NamedNode("urn:is"), Literal(n))])
        if sys.argv[2] == "dies":
            os._exit(9)
"""


def size(store):
    with store.reading() as reader:
        return len(reader.select("SELECT * { ?s ?p ?o }")[1])


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_newer_format_is_refused_untouched(store, settings):
    (store.path / "store.json").write_text(json.dumps({"format": FORMAT_VERSION + 1}))
    before = files(store.path)
    for open_store in (Store, Store.create):
        with pytest.raises(StoreError, match="upgrade deepweave"):
            open_store(settings)
    assert files(store.path) == before


def test_what_is_not_a_store_is_named_and_left_alone(settings, tmp_path):
    with pytest.raises(StoreError, match="no store here"):
        Store(settings)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(StoreError, match="holds other files"):
        Store.create(replace(settings, store=tmp_path))
    with pytest.raises(StoreError, match="is a file"):
        Store.create(replace(settings, store=tmp_path / "notes.txt"))
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_write_that_did_not_end_never_counts(store):
    with pytest.raises(KeyboardInterrupt), store.writing() as writer:
        writer.replace(writer.match(NamedNode("urn:n:1"), None, None, EXTRA.graph_name), [])
        raise KeyboardInterrupt
    with store.writing() as writer:
        writer.replace((), [EXTRA])
    assert size(store) == 101


@pytest.mark.parametrize("folder", ["quads", "snapshots"])
def test_the_database_and_its_snapshot_each_replace_the_other(store, folder):
    shutil.rmtree(store.path / folder)
    with store.writing() as writer:
        writer.replace((), [EXTRA])
    assert size(store) == 101


def test_damage_is_reported_and_not_overwritten(store, settings):
    (store.path / "snapshots" / "current.json").write_text("[")
    with pytest.raises(StoreError, match="made again"):
        size(store)
    (store.path / "store.json").write_text("[")
    with pytest.raises(StoreError, match="damaged"):
        Store(settings)


def test_the_base_iri_is_fixed_when_the_store_is_made(settings):
    Store.create(replace(settings, base_iri="https://data.example/books"))
    assert Store.create(settings).names.source("a b").value == "https://data.example/books/source/a%20b"


def test_readers_see_a_write_once_it_has_ended_and_never_wait(store):
    with store.writing() as writer:
        writer.replace((), [EXTRA])
        assert size(store) == 100
    assert size(store) == 101
    with store.writing() as writer:
        writer.replace([EXTRA], ())
    assert size(store) == 100


def test_a_snapshot_stays_only_while_it_is_read(store):
    with store.snapshot() as snapshot:
        with store.writing():
            pass
        assert snapshot.path.is_dir()
    with store.writing():
        pass
    assert not snapshot.path.exists()
    assert len(list((store.path / "snapshots").iterdir())) == 2  # the current one and its pointer


def test_a_writer_that_waits_too_long_is_told_why(store, settings):
    impatient = Store(replace(settings, lock_timeout_seconds=0))
    with store.writing(), pytest.raises(StoreError, match="lock_timeout_seconds"), impatient.writing():
        pass


def add(store, number):
    with store.writing() as writer:
        writer.replace((), [Quad(EXTRA.subject, EXTRA.predicate, Literal(number))])


def test_a_job_keeps_the_database_open_until_another_writer_wants_it(store, settings):
    before, lock = size(store), store.path / "lock"
    with store.staying_open():
        add(store, 1)
        assert is_held(lock)
        add(Store(settings), 2)
        add(store, 3)
        with store.locked():
            assert size(store) == before + 3
        add(store, 4)
    assert not is_held(lock)
    assert size(store) == before + 4


def test_a_write_that_fails_in_a_job_is_undone(store):
    before = size(store)
    with store.staying_open():
        add(store, 1)
        with suppress(ZeroDivisionError), store.writing() as writer:
            writer.replace((), [EXTRA])
            writer.flush()
            raise ZeroDivisionError
        add(store, 2)
    assert size(store) == before + 2


def test_processes_make_and_write_one_store_at_once_while_one_dies(settings):
    names = ("a", "b", "c", "dies")
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, settings.store, name]) for name in names]
    assert [writer.wait() for writer in writers] == [0, 0, 0, 9]
    with Store(settings).reading() as reader:
        assert len(reader.select("SELECT * { ?s ?p ?o FILTER (?s != <urn:dies>) }")[1]) == 15
