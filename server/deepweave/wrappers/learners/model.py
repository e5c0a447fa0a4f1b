"""What every fitted classifier offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from heapq import nlargest
from typing import Any

from deepweave.wrappers.learners.checks import Check, is_number, list_of
from deepweave.wrappers.learners.training import Features

Data = dict[str, Any]
_EXPLAINED = 6


class Model(ABC):
    """A subclass is built from its JSON alone, so a model that was loaded is the model that was fitted."""

    reads: frozenset[str]  # no other feature changes a prediction

    def __init__(self, learner: str, labels: Sequence[str]) -> None:
        self.learner = learner
        self.labels = list(labels)
        self._data: Data = {}

    def predict(self, features: Features) -> str:
        merits = self._merits(features)
        return self.labels[merits.index(max(merits))]

    def scores(self, features: Features) -> dict[str, float]:
        """Each label's share of the belief."""
        merits = self._merits(features)
        total = sum(merits) or 1.0
        return {label: merit / total for label, merit in zip(self.labels, merits, strict=True)}

    def explain(self, label: str) -> list[str]:
        """What speaks most for a label."""
        evidence = self._evidence(self.labels.index(label)) if label in self.labels else {}
        return nlargest(_EXPLAINED, (name for name in evidence if evidence[name] > 0), evidence.__getitem__)

    def to_json(self) -> Data:
        return {"learner": self.learner, "labels": self.labels, **self._data}

    def _take(self, data: Data, part: str, check: Check) -> Any:
        if not check(data.get(part)):
            raise ValueError(f"the {self.learner} model's {part!r} is missing or malformed")
        self._data[part] = data[part]
        return data[part]

    def _is_by_label(self, value: Any) -> bool:
        return list_of(is_number, len(self.labels))(value)

    def _is_shares(self, value: Any) -> bool:
        return self._is_by_label(value) and min(value) >= 0

    @abstractmethod
    def _merits(self, features: Features) -> Sequence[float]:
        """One number for each label, none below 0."""

    @abstractmethod
    def _evidence(self, label: int) -> Mapping[str, float]: ...


def condition(name: str, threshold: float, above: bool) -> str:
    """A test on a feature, in words. A flag is tested between 0 and 1."""
    if 0 <= threshold < 1:
        return name if above else f"not {name}"
    return f"{name} {'>' if above else '<='} {threshold:g}"
