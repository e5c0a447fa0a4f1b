"""The fitted model that scores readings: a linear term and one small hidden layer, behind a sieve."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import repeat
from math import dist, hypot
from operator import mul
from pathlib import Path

from deepweave.records.features import Features

WEIGHTS_FILE = Path(__file__).with_name("ranking.json")
_Unit = tuple[tuple[float, ...], float]


@dataclass(frozen=True)
class Ranker:
    features: dict[str, float]  # each with the value that stands in where a reading lacks it
    linear: list[float]
    hidden: list[list[float]]
    biases: list[float]
    output: list[float]
    sieve: dict[str, Features]  # by form, the weights of a generous estimate of the score
    pivots: Features  # the weights of how promising a group of pivots is

    def score(self, features: Features) -> float:
        if (names := tuple(features)) not in self._units:
            self._units[names] = self._units_for(names)
        values = tuple(map(float, features.values()))
        square = hypot(*values) ** 2
        # Dot products by the law of cosines: before Python 3.12, `dist` is the only such loop in C.
        units = self._units[names]
        score, *sums = [(square - dist(values, weights) ** 2) / 2 + rest for weights, rest in units]
        return score + sum([out * total for total, out in zip(sums, self.output, strict=True) if total > 0])

    @cached_property
    def _units(self) -> dict[tuple[str, ...], list[_Unit]]:
        return {}

    def _units_for(self, names: tuple[str, ...]) -> list[_Unit]:
        """Each form of reading lacks about half of the features, which then add the same to every sum."""
        lacking = list((self.features | dict.fromkeys(self.features.keys() & names, 0.0)).values())
        units = []
        for row, bias in zip((self.linear, *self.hidden), (0.0, *self.biases), strict=True):
            weights = tuple(map(dict(zip(self.features, row, strict=True)).get, names, repeat(0.0)))
            units.append((weights, bias + sum(map(mul, row, lacking)) + hypot(*weights) ** 2 / 2))
        return units

    def promise(self, features: Features) -> float:
        return _weigh(features, self.pivots)

    def estimate(self, form: str, features: Features) -> float:
        """What some of a reading's features add to the most that it can be expected to score."""
        return _weigh(features, self.sieve[form])


def _weigh(features: Features, weights: Features) -> float:
    total: float = sum(map(mul, map(weights.get, features, repeat(0.0)), features.values()))
    return total


@cache
def fitted_ranker() -> Ranker:
    return Ranker(**json.loads(WEIGHTS_FILE.read_bytes()))
