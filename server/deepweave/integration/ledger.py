"""What the store remembers of each page, to decide what a later capture changes."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad

from deepweave.integration.details import compact_json
from deepweave.integration.likeness import Likeness, short_hash
from deepweave.store import Names, Reader, dw, lexical


class Capture(NamedTuple):
    """One page at one time."""

    time: datetime  # in UTC
    time_is_guess: bool  # the file's date, which copying and touching change
    file: str  # as the user gave it
    path: str | None = None  # a hash of the file's absolute path
    address: str | None = None
    address_is_exact: bool = False  # where the page was fetched, not a canonical link or a base


@dataclass(frozen=True)
class Entry:
    """One text, from one source, read in one domain. It holds no IRI, so the base IRI can change."""

    source: str
    source_is_given: bool
    digest: str
    domain: str
    version: int
    appearance: str  # the digest of what was seen beyond the text, or ""
    annotation: str  # a hash, to notice that the page now reads differently
    records: tuple[str, ...]  # the ids of those that passed validation
    likeness: Likeness  # its things are those of `records`
    captures: tuple[Capture, ...]  # oldest first
    locations: tuple[str, ...]  # where it was seen: addresses or, for lack of one, paths
    paths: tuple[str, ...]
    recaptured: frozenset[int] = frozenset()  # places in `records` that a newer capture replaces
    repeated: frozenset[str] = frozenset()  # the ids of records whose offer a newer record shows
    outlived: float = 0  # a Unix time: its search was then run again to the end, and did not give this text
    wrapper: str = ""  # the id of the one that read it

    @cached_property
    def key(self) -> str:
        return page_key(self.source, self.digest, self.domain)

    @property
    def latest(self) -> Capture:
        return self.captures[-1]

    @cached_property
    def superseded(self) -> frozenset[int]:
        """The places of the records that are history."""
        if not self.repeated:
            return self.recaptured
        return self.recaptured | {place for place, each in enumerate(self.records) if each in self.repeated}

    @property
    def current_records(self) -> int:
        return len(self.records) - len(self.superseded)

    @property
    def is_current(self) -> bool:
        return self.current_records > 0

    def seen_at(self, capture: Capture) -> Entry:
        return replace(
            self,
            locations=_with(self.locations, capture.address or capture.path),
            paths=_with(self.paths, capture.path),
        )

    @cached_property
    def listings(self) -> set[Literal]:
        """Keys that two pages share if they list one thing, at one location, for one question."""
        return {
            Literal(short_hash(self.source, self.domain, location, self.likeness.question, thing))
            for location in self.locations
            for thing in self.likeness.things
        }

    def quads(self, names: Names) -> list[Quad]:
        page = names.iri("page", self.key)
        return [
            Quad(page, dw("pageHash"), Literal(self.digest), names.details),
            self.ledger_quad(names),
            *(Quad(page, dw("lists"), listing, names.details) for listing in self.listings),
        ]

    def ledger_quad(self, names: Names) -> Quad:
        state = {each.name: getattr(self, each.name) for each in fields(self)} | {
            "likeness": self.likeness._asdict(),
            "captures": [each._asdict() | {"time": each.time.isoformat()} for each in self.captures],
            "recaptured": sorted(self.recaptured),
            "repeated": sorted(self.repeated),
        }
        return Quad(names.iri("page", self.key), dw("ledger"), Literal(compact_json(state)), names.details)


class Ledger:
    """Reads entries. It caches them, so it must not outlive a write."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._entries: dict[NamedNode, Entry] = {}

    def with_text(self, digest: str, domain: str) -> list[Entry]:
        return [entry for entry in self._find(dw("pageHash"), {Literal(digest)}) if entry.domain == domain]

    def with_key(self, key: str) -> Entry | None:
        return self._entry(self._reader.names.iri("page", key))

    def entries(self) -> Iterator[Entry]:
        quads = self._reader.match(None, dw("ledger"), None, self._reader.names.details)[::-1]
        return (_parsed(lexical(quads.pop().object)) for _ in range(len(quads)))  # each is freed once read

    def neighbours(self, entry: Entry) -> list[Entry]:
        """The other pages that may be captures of the same one."""
        return [other for other in self._find(dw("lists"), entry.listings) if other.key != entry.key]

    def _find(self, predicate: NamedNode, values: set[Literal]) -> list[Entry]:
        match, graph = self._reader.match, self._reader.names.details
        self._reader.expect_values(predicate, values, graph)
        subjects = {quad.subject for value in values for quad in match(None, predicate, value, graph)}
        pages = sorted((page for page in subjects if isinstance(page, NamedNode)), key=str)
        self._reader.expect(pages)
        return [entry for page in pages if (entry := self._entry(page))]

    def _entry(self, page: NamedNode) -> Entry | None:
        if page not in self._entries:
            for quad in self._reader.match(page, dw("ledger"), None, self._reader.names.details):
                self._entries[page] = _parsed(lexical(quad.object))
        return self._entries.get(page)


def page_key(source: str, digest: str, domain: str) -> str:
    return short_hash(source, digest, domain)


def _with(items: tuple[str, ...], item: str | None) -> tuple[str, ...]:
    return items if item is None or item in items else (*items, item)


def _parsed(text: str) -> Entry:
    state = json.loads(text)
    captures = (each | {"time": datetime.fromisoformat(each["time"])} for each in state["captures"])
    state |= {name: tuple(state[name]) for name in ("records", "locations", "paths")}
    state |= {
        "likeness": Likeness(**state["likeness"]),
        "captures": tuple(Capture(**each) for each in captures),
        "recaptured": frozenset(state["recaptured"]),
        "repeated": frozenset(state["repeated"]),
    }
    return Entry(**state)
