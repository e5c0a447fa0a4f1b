"""What the store keeps of a search: how far it has come, and what it gave the last time."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from deepweave.forms import Query, Taken
from deepweave.harvest.notes import read_note, write_note
from deepweave.store import Reader, Writer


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
    keys: list[str]  # of the pages that no complete run has outlived
    limit: int
    harvested: int  # the yield that the next run is held against


class SearchKey(NamedTuple):
    domain: str
    source: str
    query: str
    details: bool  # records with and without them are not compared

    def progress(self, reader: Reader) -> Progress | None:
        note = read_note(reader, *self._topic("progress"))
        return Progress(**note) if note else None

    def last_run(self, reader: Reader) -> LastRun | None:
        note = read_note(reader, *self._topic("last run"))
        return LastRun(**note) if note else None

    def keep_progress(self, writer: Writer, progress: Progress | None) -> None:
        write_note(writer, *self._topic("progress"), vars(progress) if progress else None)

    def keep_run(self, writer: Writer, run: LastRun) -> None:
        write_note(writer, *self._topic("last run"), vars(run))

    def _topic(self, what: str) -> tuple[str, str, str]:
        return self.domain, self.source, f"{what}{' with details' * self.details}: {self.query}"


class Searched(NamedTuple):
    key: SearchKey
    query: Query
    progress: Progress
    resumed: bool
