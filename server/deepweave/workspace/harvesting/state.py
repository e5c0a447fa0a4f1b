"""What the store keeps of a search: how far it has come, and what it gave the last time."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from deepweave.forms import Condition, Query, Taken
from deepweave.harvest.notes import read_note, write_note
from deepweave.integration.marks import is_changeable
from deepweave.store import Reader, Writer

WATCHLIST = "watchlist "  # and its file's name make a job's name


@dataclass
class Progress:
    """Kept after each page, until the whole harvest has ended."""

    started: float  # a Unix time
    limit: int
    setup: str  # a hash of the source as the file has it
    keys: list[str] = field(default_factory=list)  # of the stored pages
    number: int = 0  # of the last page; a page that grows counts each time
    listed: int = 0
    seen: list[str] = field(default_factory=list)
    taken: dict[str, Taken] = field(default_factory=dict)  # how the form took each condition
    status: str = ""  # once it has ended
    message: str = ""
    new: int | None = None
    notes: list[str] = field(default_factory=list)


@dataclass
class LastRun:
    """Records are named by the last part of their IRIs, so later versions of the domain read them too."""

    records: list[str]  # the latest of each offer that matched and is not yet gone
    limit: int
    harvested: int  # the yield that the next run is held against


class SearchKey(NamedTuple):
    domain: str
    source: str
    query: str
    details: bool  # records with and without them are not compared
    job: str  # each has its own last run, so that none is told another's changes

    def progress(self, reader: Reader) -> Progress | None:
        note = read_note(reader, *self._topic("progress"))
        return Progress(**note) if note else None

    def last_run(self, reader: Reader) -> LastRun | None:
        notes = (read_note(reader, *key._topic("last run")) for key in self._with_fallback())
        return next((LastRun(**note) for note in notes if note), None)

    def pages(self, reader: Reader) -> list[str]:
        """The keys of those that no complete run, of any job, has outlived."""
        return list((read_note(reader, *self._replace(job="")._topic("pages")) or {}).get("keys", ()))

    def keep_progress(self, writer: Writer, progress: Progress | None) -> None:
        write_note(writer, *self._topic("progress"), vars(progress) if progress else None)

    def keep_run(self, writer: Writer, run: LastRun) -> None:
        for key in self._with_fallback():
            write_note(writer, *key._topic("last run"), vars(run))

    def keep_pages(self, writer: Writer, keys: list[str]) -> None:
        write_note(writer, *self._replace(job="")._topic("pages"), {"keys": keys} if keys else None)

    def _with_fallback(self) -> list[SearchKey]:
        """A watchlist under a new name goes on from the last run of any watchlist."""
        return [self, self._replace(job=WATCHLIST)] if self.job.startswith(WATCHLIST) else [self]

    def _topic(self, what: str) -> tuple[str, str, str]:
        return self.domain, self.source, f"{what}{' with details' * self.details} [{self.job}]: {self.query}"


class Searched(NamedTuple):
    key: SearchKey
    query: Query
    progress: Progress
    resumed: bool
    wider: Searched | None = None  # the same without its limits, to look for the offers that it has lost

    @property
    def limits(self) -> list[Condition]:
        """The conditions that the form took, and that an offer can cease to meet."""
        return [
            each
            for each in self.query.conditions
            if each.attribute and is_changeable(each.attribute)
            if self.progress.taken.get(str(each), "not") != "not"
        ]
