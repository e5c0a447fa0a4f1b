"""What a harvest is asked, and what it gives back."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from pyoxigraph import RdfFormat, Triple, serialize

from deepweave.errors import SettingsError
from deepweave.ontology import PREFIXES, Ontology
from deepweave.workspace.results import Evolution, Record, Records, Rows

_NO_FAILURES = frozenset(("complete", "page limit", "partial", "empty", "skipped"))


@dataclass(frozen=True)
class HarvestOptions:
    pages: int
    details: bool = False
    warc: Path | None = None
    fresh: bool = False
    accept: bool = False
    cover: int = 0  # pages for further queries, at each source
    job: str = ""

    def __post_init__(self) -> None:
        if self.pages < 1:
            raise SettingsError(f"pages must be 1 or more, not {self.pages}")
        if self.cover < 0:
            raise SettingsError(f"cover must be 0 or more, not {self.cover}")


@dataclass(frozen=True)
class PageHarvested:
    """A page of results is in the store."""

    source: str
    query: str
    address: str
    number: int
    records: int


@dataclass(frozen=True)
class Match:
    """A stored record."""

    record: Record
    iri: str
    offer: str
    entity: str
    marks: tuple[str, ...]
    triples: list[Triple] = field(repr=False)


@dataclass
class SearchReport:
    """One query at one source."""

    domain: str
    source: str
    query: str
    status: str  # docs/harvest.md lists them
    message: str = ""  # why, unless it is complete
    pages: int = 0
    matches: list[Match] = field(default_factory=list, repr=False)
    unjudged: list[Match] = field(default_factory=list, repr=False)  # without a value that was asked for
    others: list[Match] = field(default_factory=list, repr=False)  # listed, but no match
    applied: tuple[str, ...] = ()  # the conditions that the form did not take exactly
    notes: list[str] = field(default_factory=list)
    resumed: bool = False
    new: int | None = None  # when covering: the matches that no earlier query of this harvest had

    @property
    def listed(self) -> list[Match]:
        return [*self.others, *self.unjudged, *self.matches]

    @property
    def found(self) -> int:
        return len(self.listed)

    @property
    def failed(self) -> bool:
        return self.status not in _NO_FAILURES


@dataclass
class HarvestReport:
    searches: list[SearchReport] = field(repr=False)
    changes: Rows = field(repr=False)
    prices: Rows = field(repr=False)
    collapsed: dict[str, tuple[int, int]]  # by source: the records of its last run, and of this one
    is_first: bool  # none of its searches was run before
    ontologies: dict[str, Ontology] = field(repr=False)  # by name
    evolution: dict[str, Evolution] = field(repr=False)

    @property
    def matches(self) -> list[Match]:
        """An offer that several queries found comes once."""
        first: dict[str, SearchReport] = {}
        return [
            match
            for search in self.searches
            for match in search.matches
            if first.setdefault(match.offer, search) is search
        ]

    @property
    def records(self) -> Records:
        return Records(match.record for match in self.matches)

    @property
    def failed(self) -> bool:
        is_unasked = all(search.status == "skipped" for search in self.searches)
        return is_unasked or bool(self.collapsed) or any(search.failed for search in self.searches)

    def write_turtle(self, output: IO[bytes]) -> None:
        """The matching records, as the store has them."""
        prefixes = {name: ontology.namespace for name, ontology in self.ontologies.items()}
        prefixes |= {prefix: PREFIXES[prefix] for prefix in ("dw", "prov", "xsd")}
        triples = (triple for match in self.matches for triple in match.triples)
        serialize(triples, output, RdfFormat.TURTLE, prefixes=prefixes)


Event = PageHarvested | SearchReport | HarvestReport
