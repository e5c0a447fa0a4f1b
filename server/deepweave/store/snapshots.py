"""Hard-linked copies of the database for readers, who must never open the one that is being written."""

from __future__ import annotations

import json
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import pyoxigraph
from filelock import FileLock

from deepweave.errors import DamagedError
from deepweave.store.disk import PARTIAL, sync_folder, write_whole
from deepweave.store.locks import is_held

MADE_AGAIN = "move it away, and it is made again"


class Snapshot(NamedTuple):
    path: Path
    prefixes: Mapping[str, str]  # of the domains that it holds


class Snapshots:
    """A reader leases a snapshot by locking a file named after it, so a reader that dies holds nothing."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._pointer = folder / "current.json"
        self._unfinished = folder / "unfinished"

    def exist(self) -> bool:
        return self._pointer.exists()

    def begin(self) -> None:
        """From now until `publish`, the database may be ahead."""
        self._folder.mkdir(exist_ok=True)
        self._unfinished.touch()

    def undo_unpublished(self, database: Path) -> None:
        """Before it is opened for a write. Hold the store's lock."""
        is_doubtful = self.is_ahead(database)
        self.begin()
        if is_doubtful and self.exist():
            published = opened(self._current().path, self._folder)
            shutil.rmtree(database, ignore_errors=True)
            published.backup(database)

    def is_ahead(self, database: Path) -> bool:
        """Whether the database may be other than the newest snapshot."""
        return self._unfinished.exists() or not (database / "CURRENT").exists()

    def publish(self, quads: pyoxigraph.Store, prefixes: Mapping[str, str]) -> None:
        """The moment at which a write counts."""
        name = secrets.token_hex(8)
        quads.backup(self._folder / name)
        write_whole(self._pointer, json.dumps({"name": name, "prefixes": prefixes}).encode())
        sync_folder(self._folder)
        self._unfinished.unlink()
        for partial in self._folder.glob(f"*{PARTIAL}"):
            partial.unlink()
        older = [lease for lease in self._folder.glob("*.lease") if not lease.name.startswith(name)]
        leased = {lease.name.partition(".")[0] for lease in older if _is_in_use(lease)}
        for snapshot in self._folder.iterdir():
            if snapshot.is_dir() and snapshot.name not in (name, *leased):
                shutil.rmtree(snapshot, ignore_errors=True)

    @contextmanager
    def lease(self) -> Iterator[Snapshot]:
        while True:
            snapshot = self._current()
            with ExitStack() as stack:
                if os.access(self._folder, os.W_OK):  # a store on a read-only disk has no writer
                    lease = self._folder / f"{snapshot.path.name}.{secrets.token_hex(8)}.lease"
                    stack.callback(lease.unlink, missing_ok=True)
                    stack.enter_context(FileLock(lease))
                # Still current now that it is leased, so no writer has begun to remove it.
                if self._current() == snapshot:
                    yield snapshot
                    return

    def _current(self) -> Snapshot:
        try:
            pointer = json.loads(self._pointer.read_bytes())
            return Snapshot(self._folder / pointer["name"], pointer["prefixes"])
        except (ValueError, KeyError, TypeError):
            raise DamagedError(str(self._folder), "it is damaged", MADE_AGAIN) from None


def opened(database: Path, folder: Path) -> pyoxigraph.Store:
    """For reading. If it cannot be, `folder` is what to give up: the other copy then replaces it."""
    try:
        return pyoxigraph.Store.read_only(str(database))
    except (RuntimeError, FileNotFoundError) as error:
        raise DamagedError(str(folder), f"it is damaged: {error}", MADE_AGAIN) from None


def _is_in_use(lease: Path) -> bool:
    if is_held(lease):
        return True
    with suppress(OSError):
        lease.unlink()
    return False
