"""A change together with what speaks for it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from deepweave.evolution.changes import Change
from deepweave.evolution.changes.base import abridged
from deepweave.evolution.learning.observations import Observation

_MOST_SHOWN = 3


@dataclass(frozen=True)
class Evidence:
    sources: tuple[str, ...] = ()
    records: int = 0  # up to a dozen for each source
    confidence: float | None = None
    examples: tuple[str, ...] = ()  # values beside a label, or that hold a marker

    def __str__(self) -> str:
        if not self.sources:
            return ""
        text = f"{self.records} record{'s' * (self.records != 1)} from {abridged(self.sources, _MOST_SHOWN)}"
        examples = abridged([f'"{example}"' for example in self.examples], _MOST_SHOWN)
        return f"{text}, such as {examples}" if examples else text


@dataclass(frozen=True)
class Suggestion:
    change: Change
    evidence: Evidence
    doubt: str | None  # why it needs a person's word; None if it is well supported

    @property
    def strength(self) -> tuple[int, int]:
        return len(self.evidence.sources), self.evidence.records


def evidence_of(observations: Sequence[Observation], examples: Sequence[str] | None = None) -> Evidence:
    if examples is None:
        examples = [value for each in observations for value in each.sightings.values() if value]
    confidence = sum(each.confidence for each in observations) / len(observations)
    return Evidence(
        tuple(sorted({each.source for each in observations})),
        len({(each.source, record) for each in observations for record in each.sightings}),
        round(confidence, 2) or None,
        tuple(dict.fromkeys(examples))[:_MOST_SHOWN],
    )
