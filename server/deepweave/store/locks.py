"""The writers' lock, and the database that only its holder may open."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Event, Lock, Thread

import pyoxigraph
from filelock import FileLock, Timeout

from deepweave.settings import Settings
from deepweave.store.failures import busy

LOCK = "lock"
NEXT_LOCK = "next.lock"  # held by the writer that waits for the other one

_WATCH_SECONDS = 0.05


@contextmanager
def file_lock(path: Path, settings: Settings) -> Iterator[None]:
    """A writer that has just let go cannot get ahead of one that waits."""
    seconds, start = settings.lock_timeout_seconds, time.monotonic()
    lock = FileLock(path / LOCK, thread_local=False)
    try:
        with FileLock(path / NEXT_LOCK, timeout=seconds):
            lock.acquire(max(0, start + seconds - time.monotonic()))
        yield
    except Timeout:
        raise busy(settings.store_name, seconds) from None
    finally:
        lock.release()


def is_held(lock: Path) -> bool:
    try:
        with FileLock(lock, blocking=False):
            return False
    except Timeout:
        return True


class OpenDatabase:
    """It holds the lock until it is closed."""

    def __init__(self, folder: Path, lock: ExitStack) -> None:
        self.quads = pyoxigraph.Store(folder)
        self._folder, self._lock = folder, lock.pop_all()

    def close(self) -> None:
        with self._lock:
            del self.quads  # pyoxigraph closes a database when the last reference goes
            for log in self._folder.glob("LOG.old.*"):  # RocksDB leaves 130 kB of them each time it opens
                log.unlink()


class Keeper:
    """Keeps the database open from one write to the next, until another writer wants the lock.

    RocksDB merges its files in the background, and gives up a merge when it is closed. In a large store
    many merges outlast a write, and would be begun again and again.
    """

    def __init__(self, path: Path) -> None:
        self._next = path / NEXT_LOCK
        self._kept: OpenDatabase | None = None
        self._jobs = 0
        self._guard = Lock()

    @contextmanager
    def keeping(self) -> Iterator[None]:
        is_over = Event()
        with self._guard:
            self._jobs += 1
        try:
            Thread(target=self._watch, args=[is_over], daemon=True).start()
            yield
        finally:
            is_over.set()
            with self._guard:
                self._jobs -= 1
                self._close()

    def keep(self, database: OpenDatabase) -> None:
        """Or close it, outside `keeping`."""
        with self._guard:
            self._kept = database
            if not self._jobs:
                self._close()

    def take(self) -> OpenDatabase | None:
        with self._guard:
            self._give_way()
            database, self._kept = self._kept, None
        return database

    def _watch(self, is_over: Event) -> None:
        while not is_over.wait(_WATCH_SECONDS):
            with self._guard:
                self._give_way()

    def _give_way(self) -> None:
        if self._kept and is_held(self._next):
            self._close()

    def _close(self) -> None:
        database, self._kept = self._kept, None
        if database:
            database.close()
