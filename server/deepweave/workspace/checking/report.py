"""What a check of a store has found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pyoxigraph import Quad

from deepweave.errors import OntologyError
from deepweave.integration import Entry
from deepweave.store import Reader

Part = Literal["files", "versions", "provenance", "view", "shapes"]

RESTORE = "restore a backup"
# What reading the store's own JSON and ontologies raises, if they are damaged.
UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, OntologyError)


class Damage(NamedTuple):
    part: Part
    subject: str  # an IRI, a version or a file
    fault: str
    remedy: str = RESTORE


@dataclass
class CheckReport:
    faults: list[Damage] = field(default_factory=list)
    pages: int = 0
    records: int = 0  # current and history
    versions: int = 0
    waiting: int = 0  # pages that a change has yet to annotate again, which is no fault

    @property
    def passed(self) -> bool:
        return not self.faults


def ingesting_anew(entry: Entry) -> str:
    return (
        f"{RESTORE}, or remove the source {entry.source} with `deepweave remove-source` and ingest it again"
    )


def lacks(quads: Iterable[Quad], reader: Reader) -> Iterator[tuple[str, str]]:
    """Each subject of which the store does not have all these quads, and what is missing."""
    missing: dict[str, dict[str, None]] = {}
    for subject, predicate, value, graph in quads:
        if not reader.match(subject, predicate, value, graph):
            missing.setdefault(subject.value, {})[short(predicate.value, reader)] = None
    return ((subject, f"missing or wrong: {', '.join(names)}") for subject, names in missing.items())


def short(iri: str, reader: Reader) -> str:
    prefixes = reader.names.prefixes.items()
    return next(
        (f"{name}:{iri.removeprefix(start)}" for name, start in prefixes if iri.startswith(start)), iri
    )
