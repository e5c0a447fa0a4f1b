"""What pages show that the ontology does not know."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import TypeVar

from deepweave.ontology import words_of

Key = TypeVar("Key", bound=Hashable)

MOST_SIGHTINGS = 12


class Sign(StrEnum):
    VALUE = "value"  # of an attribute, and none of its instances
    LABEL = "label"  # beside an attribute's values, and none of its aliases
    COLUMN = "column"  # a label beside values that no attribute took


@dataclass(frozen=True)
class Observation:
    source: str
    sign: Sign
    attribute: str  # empty for a column
    text: str  # the value or the label
    sightings: dict[str, str]  # the value beside a label, by a fingerprint of the record that shows it
    confidence: float = 0.0  # that the values are the attribute's
    broader: str | None = None  # the record's value for the attribute that this one follows
    labelled: bool = False  # whether the page itself says whose value it is

    @cached_property
    def words(self) -> tuple[str, ...]:
        return words_of(self.text)

    @property
    def claim(self) -> tuple[Sign, str, tuple[str, ...], str]:
        """Equal where sources say the same."""
        return self.sign, self.attribute, self.words, self.broader or ""


def grouped(
    observations: Iterable[Observation], key: Callable[[Observation], Key]
) -> dict[Key, list[Observation]]:
    groups = defaultdict(list)
    for observation in observations:
        groups[key(observation)].append(observation)
    return dict(groups)


def pooled(observations: Iterable[Observation]) -> list[Observation]:
    """One observation for each claim of each source. Neither order nor repeats change what it says."""
    groups = grouped(observations, lambda each: (each.source, each.claim))
    return [group[0] if len(group) == 1 else _joined(group) for group in groups.values()]


def best_spelling(texts: Iterable[str]) -> str:
    return min(texts, key=lambda text: (text.isupper(), text.islower(), sum(map(str.isupper, text)), text))


def _joined(group: list[Observation]) -> Observation:
    sightings = dict(sorted(sighting for each in group for sighting in each.sightings.items()))
    return replace(
        group[0],
        text=best_spelling({each.text for each in group}),
        sightings=dict(list(sightings.items())[:MOST_SIGHTINGS]),
        confidence=max(each.confidence for each in group),
        labelled=any(each.labelled for each in group),
    )
