"""A change that waits for a person's word, and what people have said of such changes."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

import pyoxigraph

from deepweave.evolution.changes import Change
from deepweave.evolution.learning import Evidence
from deepweave.store import Reader, dw, lexical

State = Literal["waiting", "accepted", "rejected", "undone"]


@dataclass(frozen=True)
class Proposal:
    id: str  # stays the same as its evidence grows
    domain: str
    kind: str  # "instance", "alias", "marker", "attribute", "correction" or "release"
    summary: str
    changes: tuple[Change, ...]
    evidence: Evidence
    doubt: str | None  # None if it is well supported
    state: State = "waiting"

    @property
    def why(self) -> str:
        """Why it is not applied."""
        return (self.doubt or "well supported") if self.state == "waiting" else self.state

    def as_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "domain": self.domain,
            "kind": self.kind,
            "summary": self.summary,
            "state": self.state,
            "well_supported": self.doubt is None,
            "doubt": self.doubt,
            "evidence": asdict(self.evidence),
            "changes": [change.as_dict() for change in self.changes],
        }


class Decision(NamedTuple):
    state: State
    refusal: str | None = None  # of the checks, which leaves the proposal waiting


Replacement = tuple[list[pyoxigraph.Quad], list[pyoxigraph.Quad]]  # the quads to remove, and those to add


def decisions_of(reader: Reader, domain: str) -> dict[str, Decision]:
    """By the proposal's id."""
    return dict(_stored(reader, domain).values())


def deciding(reader: Reader, domain: str, decisions: Mapping[str, Decision]) -> Replacement:
    subject, graph = reader.names.domain(domain), reader.names.details
    texts = (json.dumps([key, *decision]) for key, decision in decisions.items())
    return (
        [quad for quad, (key, _) in _stored(reader, domain).items() if key in decisions],
        [pyoxigraph.Quad(subject, dw("decision"), pyoxigraph.Literal(text), graph) for text in texts],
    )


def _stored(reader: Reader, domain: str) -> dict[pyoxigraph.Quad, tuple[str, Decision]]:
    quads = reader.match(reader.names.domain(domain), dw("decision"), None, reader.names.details)
    rows = {quad: json.loads(lexical(quad.object)) for quad in quads}
    return {quad: (key, Decision(*decision)) for quad, (key, *decision) in rows.items()}
