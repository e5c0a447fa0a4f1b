"""Which saved pages hold which words. It is only an index: without its file, it is made again."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager

from deepweave.errors import DamagedError, StoreError
from deepweave.store.failures import no_room
from deepweave.store.snapshots import MADE_AGAIN
from deepweave.store.store import Store

_FILE = "words.sqlite"
_SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS pages (id INTEGER PRIMARY KEY, digest TEXT UNIQUE);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(tokens, content='', detail=none, columnsize=0);
"""
_HOLDING = "SELECT digest FROM words JOIN pages ON pages.id = words.rowid WHERE words MATCH ?"
_FORGETTING = """
CREATE TEMP TABLE IF NOT EXISTS gone (id INTEGER PRIMARY KEY);
CREATE VIRTUAL TABLE IF NOT EXISTS temp.places USING fts5vocab(main, words, instance);
"""
# An index without content has to be told a row's words to delete it, and drops them only when it merges.
_FORGET = (
    """INSERT INTO words (words, rowid, tokens)
    SELECT 'delete', doc, group_concat(term, ' ') FROM places WHERE +doc IN gone GROUP BY doc""",
    "INSERT INTO words (words) VALUES ('optimize')",
    "DELETE FROM pages WHERE id IN gone",
    "DELETE FROM gone",
)


class WordIndex:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    @property
    def is_complete(self) -> bool:
        """Whether the pages that were stored before this file was made are in it too."""
        return bool(self._database.execute("PRAGMA user_version").fetchone()[0])

    def mark_complete(self) -> None:
        self._database.execute("PRAGMA user_version = 1")

    def verify(self) -> None:
        if (verdict := self._database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)

    def has(self, digest: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM pages WHERE digest = ?", [digest]).fetchone())

    def digests(self) -> set[str]:
        return {digest for (digest,) in self._database.execute("SELECT digest FROM pages")}

    def add(self, pages: Iterable[tuple[str, Collection[str]]]) -> None:
        """Keep the words of each page, given by its digest."""
        with self._database:
            for digest, words in pages:
                added = self._database.execute("INSERT OR IGNORE INTO pages (digest) VALUES (?)", [digest])
                if added.rowcount:
                    row = [added.lastrowid, _tokens(words)]
                    self._database.execute("INSERT INTO words (rowid, tokens) VALUES (?, ?)", row)

    def forget(self, digests: Iterable[str]) -> None:
        """Leave none of their words in the file."""
        database = self._database
        database.executescript(_FORGETTING)
        with database:
            database.executemany("INSERT INTO gone SELECT id FROM pages WHERE digest = ?", zip(digests))
            for statement in _FORGET:
                database.execute(statement)

    def holding(self, words: Collection[str]) -> set[str]:
        """The digests of the pages that hold all these words."""
        return {digest for (digest,) in self._database.execute(_HOLDING, [_tokens(words)])}


@contextmanager
def word_index(store: Store) -> Iterator[WordIndex]:
    path = store.path / _FILE
    try:
        with closing(sqlite3.connect(path, timeout=store.settings.lock_timeout_seconds)) as database:
            database.executescript(_SCHEMA)
            yield WordIndex(database)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):
            raise no_room(store.path, str(error)) from error
        if isinstance(error, sqlite3.OperationalError):
            raise StoreError(f"{path}: {error}") from error
        raise DamagedError(str(path), f"it is damaged: {error}", MADE_AGAIN) from error


def verify_index(store: Store) -> None:
    if (store.path / _FILE).exists():
        with word_index(store) as index:
            index.verify()


def _tokens(words: Iterable[str]) -> str:
    """In hexadecimal, so that SQLite neither splits a word nor takes it for an operator."""
    return " ".join([word.encode(errors="replace").hex() for word in words])
