"""The folder that holds a store: its format, its lock, its database and its saved pages."""

from __future__ import annotations

import gzip
import json
import os
import shutil
import traceback
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import pyoxigraph
from filelock import FileLock, Timeout

from deepweave.collector import collector_paused
from deepweave.errors import DamagedError, NotFoundError, SettingsError, StoreError
from deepweave.settings import Settings
from deepweave.store.disk import PARTIAL, partial_name, write_whole
from deepweave.store.failures import explained, no_store
from deepweave.store.locks import LOCK, NEXT_LOCK, Keeper, OpenDatabase, file_lock
from deepweave.store.names import Names
from deepweave.store.pages import PageFolder, page_name
from deepweave.store.sessions import Reader, Writer
from deepweave.store.snapshots import Snapshot, Snapshots, opened
from deepweave.store.versions import domain_prefixes

Result = TypeVar("Result")

FORMAT_VERSION = 1

_HEADER = "store.json"
_DEFAULT_BASE = "http://localhost:8000/"


class Store:
    """Any number of processes may share one. A writer holds the lock briefly; readers never wait for it.

    Where the settings name a server, it is an `ExternalStore`.
    """

    def __new__(cls, settings: Settings, *_: object) -> Store:
        return super().__new__(_external() if cls is Store and settings.store_url else cls)

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.path = settings.store.absolute()
        self._shown = settings.store_name
        self.pages = PageFolder(self.path / "pages")
        self.names, self.quads_folder = self._read_header()
        self._snapshots = Snapshots(self.quads_folder / "snapshots")
        self._open = lru_cache(maxsize=1)(opened)  # opening costs more than most reads
        self._keeper = Keeper(self.path)

    @staticmethod
    def exists(settings: Settings) -> bool:
        return _external().exists(settings) if settings.store_url else (settings.store / _HEADER).exists()

    @classmethod
    def create(cls, settings: Settings) -> Store:
        """Open the store, making it first if there is none."""
        if settings.store_url:
            from deepweave.store.external.founding import create

            return create(settings)
        path = settings.store
        with explained(path):
            path.mkdir(parents=True, exist_ok=True)
            contents = {entry.name for entry in path.iterdir() if entry.suffix != PARTIAL}
            if not (path / _HEADER).exists():
                if contents - {LOCK, NEXT_LOCK}:
                    raise StoreError(f"{path}: holds other files and no store; name a new or empty folder")
                header = {"format": FORMAT_VERSION, "base": base_iri(settings)}
                with file_lock(path, settings):
                    if not (path / _HEADER).exists():
                        write_whole(path / _HEADER, json.dumps(header).encode())
        return cls(settings)

    @classmethod
    @contextmanager
    def restoring(cls, settings: Settings) -> Iterator[Store]:
        """A new store to `fill`. It appears only once the block has ended well."""
        if settings.store_url:
            from deepweave.store.external.founding import restoring

            with restoring(settings) as store:
                yield store
            return
        target = settings.store.resolve()
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise StoreError(
                f"{settings.store}: is not empty, and restore overwrites nothing; name a new folder"
            )
        partial = partial_name(target)
        try:
            yield cls.create(replace(settings, store=partial))
            partial.replace(target)  # which fails if the folder has been filled meanwhile
        finally:
            shutil.rmtree(partial, ignore_errors=True)

    def fill(self, quads: Iterable[pyoxigraph.Quad]) -> None:
        """Fill a store that nobody uses yet: fast, in level memory, and in no transaction."""
        with self.writing() as writer:
            writer.load(quads)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep every writer out."""
        with explained(self._shown), file_lock(self.path, self.settings):
            if self._read_header() != (self.names, self.quads_folder):
                raise StoreError(f"{self._shown}: its base IRI has changed meanwhile; start deepweave again")
            yield

    def switch_to(self, other: Store) -> None:
        """In one write, take the base IRI and the quads of a store in a subfolder. Hold the lock."""
        header = {"format": FORMAT_VERSION, "base": other.names.base, "folder": other.path.name}
        write_whole(self.path / _HEADER, json.dumps(header).encode())

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        """Lock the store. All of the block's writes count once it has ended well, and none before."""
        with explained(self._shown), collector_paused(), ExitStack() as on_failure:
            database = self._keeper.take() or self._open_database()
            on_failure.callback(database.close)
            self._snapshots.begin()
            with closing(Writer(database.quads, self.names)) as writer:
                try:
                    yield writer
                    writer.flush()
                    self._snapshots.publish(database.quads, domain_prefixes(writer))
                except BaseException as error:
                    traceback.clear_frames(error.__traceback__)  # or they would keep the database open
                    raise
            on_failure.pop_all()
            self._keeper.keep(database)

    @contextmanager
    def staying_open(self) -> Iterator[None]:
        """For a job of many writes, which is quicker so. Other writers get their turns as usual."""
        with self._keeper.keeping():
            yield

    def _open_database(self) -> OpenDatabase:
        with ExitStack() as lock:
            lock.enter_context(self.locked())
            self._snapshots.undo_unpublished(folder := self.quads_folder / "quads")
            return OpenDatabase(folder, lock)

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        with self.snapshot() as snapshot:
            yield Reader(self._open(snapshot.path, snapshot.path.parent), self.names, snapshot.path.name)

    @contextmanager
    def at_one_moment(self, may_lock: bool) -> Iterator[Reader]:
        """Like `reading`, and sure to see no later write. On a server, that costs more."""
        with self.reading() as reader:
            yield reader

    def consistently(self, read: Callable[[], Result]) -> Result:
        """The result of a function that reads the store, and has seen all of each write or none."""
        return read()

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        """The newest snapshot, which stays on disk until the block ends."""
        if not self._snapshots.exist():
            self._read_header()  # the whole store may be gone
            if not (self.quads_folder / "quads").exists() and self.pages.names():
                raise DamagedError(self._shown, "its quads and their snapshots are gone", "restore a backup")
            with self.writing():
                pass
        with explained(self._shown, is_reading=True), self._snapshots.lease() as snapshot:
            yield snapshot

    def verify_database(self) -> None:
        """Raise a `DamagedError` if the next writer could not open it. Readers never do."""
        if os.access(self.path, os.W_OK):
            with self.locked():
                if not self._snapshots.is_ahead(database := self.quads_folder / "quads"):
                    opened(database, database)

    @contextmanager
    def annotating(self, wait: bool) -> Iterator[bool]:
        """Whether it is this caller's turn to work off the backlog. A process that dies gives up its turn."""
        with ExitStack() as turn:
            is_taken = False
            with explained(self._shown), suppress(Timeout):
                turn.enter_context(FileLock(self.path / "annotating.lock", blocking=wait))
                is_taken = True
            yield is_taken

    def save_page(self, digest: str, compressed: bytes, suffix: str = "html") -> None:
        """Keep a page's text, or another text about it, given as gzipped UTF-8."""
        with explained(self._shown):
            self.pages.put(page_name(digest, suffix), compressed)

    def saved_page(self, digest: str, suffix: str = "html") -> str:
        name = page_name(digest, suffix)
        with explained(self._shown):
            try:
                return gzip.decompress(self.pages.get(name)).decode()
            except (FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error):
                raise NotFoundError(f"{self._shown}: the saved page {name} is missing or damaged") from None

    def _read_header(self) -> tuple[Names, Path]:
        if not (self.path / _HEADER).exists():
            raise no_store(self._shown)
        try:
            with explained(self._shown):
                header = json.loads((self.path / _HEADER).read_bytes())
            check_format(header, self._shown)
            return Names(header["base"]), self.path / header.get("folder", "")
        except (ValueError, KeyError, TypeError):
            raise StoreError(f"{self._shown}: {_HEADER} is damaged; restore it from a backup") from None


def _external() -> type[Store]:
    from deepweave.store.external.store import ExternalStore  # slow to import

    return ExternalStore


def check_format(header: dict[str, Any], shown: str) -> None:
    if header["format"] > FORMAT_VERSION:
        raise StoreError(
            f"{shown}: the store has format {header['format']}, and this release reads up to "
            f"{FORMAT_VERSION}; upgrade deepweave"
        )


def base_iri(settings: Settings, name: str = "") -> str:
    base = settings.base_iri or _DEFAULT_BASE + name
    base += "" if base.endswith(("/", "#", ":")) else "/"
    try:
        Names(base).iri("record")
    except ValueError as error:
        raise SettingsError(f"base_iri {base!r} is not an IRI: {error}") from None
    return base
