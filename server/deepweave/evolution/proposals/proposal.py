"""A change that waits for a person's word, and what people have said of such changes."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from deepweave.evolution.changes import Change
from deepweave.evolution.learning import Evidence
from deepweave.evolution.proposals.notes import Replacement, note_quad, notes_on
from deepweave.store import Reader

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


def decisions_of(reader: Reader, domain: str) -> dict[str, Decision]:
    """By the proposal's id."""
    rows = map(json.loads, notes_on(reader, domain, "decision").values())
    return {key: Decision(*decision) for key, *decision in rows}


def deciding(reader: Reader, domain: str, decisions: Mapping[str, Decision]) -> Replacement:
    old = notes_on(reader, domain, "decision")
    texts = (json.dumps([key, *decision]) for key, decision in decisions.items())
    return (
        [quad for quad, text in old.items() if json.loads(text)[0] in decisions],
        [note_quad(reader, domain, "decision", text) for text in texts],
    )
