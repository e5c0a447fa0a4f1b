"""The folder that holds a store: its format, its lock, its database and its saved pages."""

from __future__ import annotations

import gzip
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import pyoxigraph
from filelock import FileLock, Timeout

from deepweave.errors import SettingsError, StoreError
from deepweave.settings import Settings
from deepweave.store.disk import PARTIAL, write_whole
from deepweave.store.names import Names
from deepweave.store.sessions import Reader, Writer
from deepweave.store.snapshots import Snapshot, Snapshots
from deepweave.store.versions import domain_prefixes

FORMAT_VERSION = 1

_HEADER = "store.json"
_LOCK = "lock"
_DEFAULT_BASE = "http://localhost:8000/"


class Store:
    """Any number of processes may share one. A writer holds the lock briefly; readers never wait for it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.path = settings.store.absolute()
        self._shown = settings.store
        self.names, self.quads_folder = self._read_header()
        self._snapshots = Snapshots(self.quads_folder / "snapshots")
        self._open = lru_cache(maxsize=1)(pyoxigraph.Store.read_only)  # opening costs more than most reads

    @staticmethod
    def exists(settings: Settings) -> bool:
        return (settings.store / _HEADER).exists()

    @classmethod
    def create(cls, settings: Settings) -> Store:
        """Open the store, making it first if there is none."""
        path = settings.store
        with _explained(path):
            path.mkdir(parents=True, exist_ok=True)
            contents = {entry.name for entry in path.iterdir() if entry.suffix != PARTIAL}
            if not (path / _HEADER).exists():
                if contents - {_LOCK}:
                    raise StoreError(f"{path}: holds other files and no store; name a new or empty folder")
                header = {"format": FORMAT_VERSION, "base": _base_iri(settings)}
                with _locked(path, settings):
                    if not (path / _HEADER).exists():
                        write_whole(path / _HEADER, json.dumps(header).encode())
        return cls(settings)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep every writer out."""
        with _explained(self._shown), _locked(self.path, self.settings):
            if self._read_header() != (self.names, self.quads_folder):
                raise StoreError(f"{self._shown}: its base IRI has changed meanwhile; start deepweave again")
            yield

    def switch_to(self, other: Store) -> None:
        """In one write, take the base IRI and the quads of a store in a subfolder. Hold the lock."""
        header = {"format": FORMAT_VERSION, "base": other.names.base, "folder": other.path.name}
        write_whole(self.path / _HEADER, json.dumps(header).encode())

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        """Lock the store. Once the block has ended, its writes are on disk and every reader sees them."""
        with self.locked():
            database = self.quads_folder / "quads"
            if self._snapshots.exist() and not (database / "CURRENT").exists():
                raise StoreError(f"{self._shown}: its quads folder is missing; restore it from a backup")
            quads = pyoxigraph.Store(database)
            writer = Writer(quads, self.names)
            try:
                yield writer
                self._snapshots.publish(quads, domain_prefixes(writer))
            finally:
                writer.close()
                del quads  # pyoxigraph closes a database when the last reference goes
            for log in database.glob("LOG.old.*"):  # RocksDB leaves 130 kB of them each time it opens
                log.unlink()

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        with self.snapshot() as snapshot:
            yield Reader(self._open(str(snapshot.path)), self.names)

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        """The newest snapshot, which stays on disk until the block ends."""
        if not self._snapshots.exist():
            self._read_header()  # the whole store may be gone
            with self.writing():
                pass
        with _explained(self._shown), self._snapshots.lease() as snapshot:
            yield snapshot

    @contextmanager
    def annotating(self, wait: bool) -> Iterator[bool]:
        """Whether it is this caller's turn to work off the backlog. A process that dies gives up its turn."""
        with ExitStack() as turn:
            is_taken = False
            with _explained(self._shown), suppress(Timeout):
                turn.enter_context(FileLock(self.path / "annotating.lock", blocking=wait))
                is_taken = True
            yield is_taken

    def save_page(self, digest: str, compressed: bytes, suffix: str = "html") -> None:
        """Keep a page's text, or another text about it, given as gzipped UTF-8."""
        path = self._page_path(digest, suffix)
        with _explained(self._shown):
            if not path.exists() or path.stat().st_size != len(compressed):
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, compressed)

    def saved_page(self, digest: str, suffix: str = "html") -> str:
        with _explained(self._shown):
            return gzip.decompress(self._page_path(digest, suffix).read_bytes()).decode()

    def delete_page(self, digest: str, suffix: str = "html") -> None:
        with _explained(self._shown):
            self._page_path(digest, suffix).unlink(missing_ok=True)

    def _page_path(self, digest: str, suffix: str) -> Path:
        return self.path / "pages" / digest[:2] / f"{digest}.{suffix}.gz"

    def _read_header(self) -> tuple[Names, Path]:
        if not (self.path / _HEADER).exists():
            raise StoreError(f"{self._shown}: there is no store here; ingest pages first, or name another")
        try:
            with _explained(self._shown):
                header = json.loads((self.path / _HEADER).read_bytes())
            if header["format"] > FORMAT_VERSION:
                raise StoreError(
                    f"{self._shown}: the store has format {header['format']}, and this release reads up to "
                    f"{FORMAT_VERSION}; upgrade deepweave"
                )
            return Names(header["base"]), self.path / header.get("folder", "")
        except (ValueError, KeyError, TypeError):
            raise StoreError(f"{self._shown}: {_HEADER} is damaged; restore it from a backup") from None


def _base_iri(settings: Settings) -> str:
    base = settings.base_iri or _DEFAULT_BASE
    base += "" if base.endswith(("/", "#", ":")) else "/"
    try:
        Names(base).iri("record")
    except ValueError as error:
        raise SettingsError(f"base_iri {base!r} is not an IRI: {error}") from None
    return base


@contextmanager
def _locked(path: Path, settings: Settings) -> Iterator[None]:
    try:
        with FileLock(path / _LOCK, timeout=settings.lock_timeout_seconds):
            yield
    except Timeout:
        raise StoreError(
            f"{path}: another process has been writing for {settings.lock_timeout_seconds:g} s; "
            "try again, or raise the setting lock_timeout_seconds"
        ) from None


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # an export's reader has left
        raise
    except FileExistsError:
        raise StoreError(f"{path}: is a file, and a store is a folder") from None
    except OSError as error:
        raise StoreError(f"{path}: cannot use the store: {error.strerror or error}") from error
    except RuntimeError as error:  # how pyoxigraph reports a corrupt database
        raise StoreError(f"{path}: the store is damaged: {error}") from error
