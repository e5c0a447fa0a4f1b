"""Labelled nodes, balanced and arranged for a learner."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from numpy import float64
    from numpy.typing import NDArray

NA = ""  # the label of a node that is no field's value
MOST_OF_A_FIELD = 200
MOST_OF_NA = 1000

Features = Mapping[str, float]  # a feature that is absent is 0
Ranges = Mapping[str, Sequence[float]]


class Sample(NamedTuple):
    features: Features
    label: str
    group: Hashable  # its record or page, which cross-validation holds out whole


class Training:
    """Samples as columns, with weights under which every field counts as much as NA."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        kept = thinned(samples)
        counts = Counter(sample.label for sample in kept)
        self.labels = sorted(counts)
        self.rows = [sample.features for sample in kept]
        self.targets = [self.labels.index(sample.label) for sample in kept]
        self.label_weights = [len(kept) / (len(counts) * counts[label]) for label in self.labels]
        self.columns = _columns(kept)
        self.ranges: dict[str, Sequence[float]] = {}  # of the features that are numbers, not flags
        for name, column in self.columns.items():
            values = {*column.values(), *([0] if len(column) < len(kept) else [])}
            if values != {0, 1}:
                self.ranges[name] = [min(values), max(values)]
        self.flags = [name for name in self.columns if name not in self.ranges]

    @property
    def names(self) -> list[str]:
        """In the order of the matrix."""
        return [*self.flags, *self.ranges]

    @property
    def weights(self) -> list[float]:
        return [self.label_weights[target] for target in self.targets]

    def matrix(self, *, scale: bool) -> NDArray[float64]:
        import numpy

        matrix = numpy.zeros((len(self.rows), len(self.columns)))
        for place, name in enumerate(self.names):
            matrix[list(self.columns[name]), place] = list(self.columns[name].values())
        if scale and self.ranges:
            low, high = numpy.array(list(self.ranges.values())).T
            matrix[:, len(self.flags) :] = (matrix[:, len(self.flags) :] - low) / (high - low)
        return matrix


def scaled(features: Features, ranges: Ranges) -> list[float]:
    """The numbers among the features, each from 0 to 1 over the range that training saw."""
    shares = [(features.get(name, 0) - low) / (high - low) for name, (low, high) in ranges.items()]
    return [0.0 if share < 0 else 1.0 if share > 1 else share for share in shares]


def thinned(samples: Sequence[Sample]) -> list[Sample]:
    """Bound every class. Half of what stays of NA is what looks most like a field: the near misses."""
    by_label: dict[str, list[Sample]] = defaultdict(list)
    for sample in samples:
        by_label[sample.label].append(sample)
    others = by_label.pop(NA, [])
    if len(others) > MOST_OF_NA:
        typical = [set(found[0].features.items()) for found in by_label.values()]

        def likeness(sample: Sample) -> float:
            own = set(sample.features.items())
            return max((len(own & field) / (len(field) or 1) for field in typical), default=0)

        others.sort(key=likeness, reverse=True)
        half = MOST_OF_NA // 2
        others = others[:half] + _spread(others[half:], half)
    return [sample for found in by_label.values() for sample in _spread(found, MOST_OF_A_FIELD)] + others


def _spread(samples: list[Sample], most: int) -> list[Sample]:
    return samples if len(samples) <= most else [samples[i * len(samples) // most] for i in range(most)]


def _columns(samples: Sequence[Sample]) -> dict[str, dict[int, float]]:
    """The values by row of each feature that tells samples apart: the fields' own first, in their order."""
    columns: dict[str, dict[int, float]] = defaultdict(dict)
    places: dict[str, tuple[bool, int]] = {}
    for row, (features, label, _) in enumerate(samples):
        for place, (name, value) in enumerate(features.items()):
            if value:
                if not (column := columns[name]):
                    places[name] = (label == NA, place)
                column[row] = value

    def tells(name: str) -> bool:
        column = columns[name]
        if len(column) == len(samples):
            return len(set(column.values())) > 1
        return len(column) > 1 or not places[name][0]

    return {name: columns[name] for name in sorted(filter(tells, columns), key=places.__getitem__)}
