"""IBk: the label of the nearest sample. The samples are the model, so there is nothing to fit."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import dist, inf

from deepweave.wrappers.learners.checks import index_in, is_number, is_ranges, is_text, list_of, row_of
from deepweave.wrappers.learners.model import Data, Model
from deepweave.wrappers.learners.training import Features, Training, scaled

_TOUCHING = 1e-6


class Neighbours(Model):
    def __init__(self, learner: str, labels: Sequence[str], data: Data) -> None:
        super().__init__(learner, labels)
        flags = self._take(data, "flags", list_of(is_text))
        self._ranges = self._take(data, "ranges", is_ranges)
        is_sample = row_of(
            index_in(0, len(labels)), list_of(index_in(0, len(flags))), list_of(is_number, len(self._ranges))
        )
        self._places = {name: place for place, name in enumerate(flags)}
        self._samples: list[list[tuple[int, tuple[float, ...]]]] = [[] for _ in labels]
        for label, places, numbers in self._take(data, "samples", list_of(is_sample)):
            self._samples[label].append((sum(1 << place for place in set(places)), tuple(numbers)))
        self.reads = frozenset([*flags, *self._ranges])

    def _merits(self, features: Features) -> Sequence[float]:
        places = self._places
        flags = sum([1 << places[name] for name, value in features.items() if value and name in places])
        numbers = tuple(scaled(features, self._ranges))
        merits = []
        for samples in self._samples:
            nearest = inf  # the square of the distance
            for their_flags, their_numbers in samples:
                if (apart := (flags ^ their_flags).bit_count()) < nearest:
                    nearest = min(nearest, apart + dist(numbers, their_numbers) ** 2)
            merits.append(1 / (nearest + _TOUCHING))
        return merits

    def _evidence(self, label: int) -> Mapping[str, float]:
        """How much more common each flag is among the label's samples than among the others."""
        own = len(self._samples[label])
        others = len(self._data["samples"]) - own
        evidence: dict[str, float] = defaultdict(float)
        for target, places, _ in self._data["samples"]:
            for place in places:
                evidence[self._data["flags"][place]] += 1 / own if target == label else -1 / others
        return evidence


def fit_neighbours(training: Training) -> Data:
    places = {name: place for place, name in enumerate(training.flags)}
    distinct = dict.fromkeys(
        (
            target,
            tuple(sorted(places[name] for name, value in row.items() if value and name in places)),
            tuple([round(number, 4) for number in scaled(row, training.ranges)]),
        )
        for row, target in zip(training.rows, training.targets, strict=True)
    )
    samples = [[target, list(flags), list(numbers)] for target, flags, numbers in distinct]
    return {"flags": training.flags, "ranges": training.ranges, "samples": samples}
