"""Which saved pages hold which words. It is only an index: without its file, it is made again."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager

from deepweave.errors import StoreError
from deepweave.store.store import Store, no_room

_SCHEMA = """
CREATE TABLE IF NOT EXISTS pages (id INTEGER PRIMARY KEY, digest TEXT UNIQUE);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(tokens, content='', detail=none, columnsize=0);
"""
_HOLDING = """
SELECT digest FROM words JOIN pages ON pages.id = words.rowid WHERE words MATCH ? AND digest NOT NULL
"""


class WordIndex:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    @property
    def is_complete(self) -> bool:
        """Whether the pages that were stored before this file was made are in it too."""
        return bool(self._database.execute("PRAGMA user_version").fetchone()[0])

    def mark_complete(self) -> None:
        self._database.execute("PRAGMA user_version = 1")

    def has(self, digest: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM pages WHERE digest = ?", [digest]).fetchone())

    def add(self, pages: Iterable[tuple[str, Collection[str]]]) -> None:
        """Keep the words of each page, given by its digest."""
        with self._database:
            for digest, words in pages:
                added = self._database.execute("INSERT OR IGNORE INTO pages (digest) VALUES (?)", [digest])
                if added.rowcount:
                    row = [added.lastrowid, _tokens(words)]
                    self._database.execute("INSERT INTO words (rowid, tokens) VALUES (?, ?)", row)

    def forget(self, digests: Iterable[str]) -> None:
        """SQLite cannot delete from an index without content, so the words stay, and lead to no page."""
        with self._database:
            self._database.executemany("UPDATE pages SET digest = NULL WHERE digest = ?", zip(digests))

    def holding(self, words: Collection[str]) -> set[str]:
        """The digests of the pages that hold all these words."""
        return {digest for (digest,) in self._database.execute(_HOLDING, [_tokens(words)])}


@contextmanager
def word_index(store: Store) -> Iterator[WordIndex]:
    path = store.path / "words.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=store.settings.lock_timeout_seconds)) as database:
            database.executescript(_SCHEMA)
            yield WordIndex(database)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):
            raise no_room(store.path, str(error)) from error
        raise StoreError(f"{path}: {error}; if it is damaged, delete it, and it is made again") from error


def _tokens(words: Iterable[str]) -> str:
    """In hexadecimal, so that SQLite neither splits a word nor takes it for an operator."""
    return " ".join([word.encode(errors="replace").hex() for word in words])
