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


@dataclass(frozen=True)
class Ranker:
    features: dict[str, float]  # each with the value that stands in where a reading lacks it
    linear: list[float]
    hidden: list[list[float]]
    biases: list[float]
    output: list[float]
    sieve: dict[str, Features]  # by form, the weights of a generous estimate of the score

    def score(self, features: Features) -> float:
        values = tuple(map(float, map(features.get, self.features, self.features.values())))
        square = hypot(*values) ** 2
        # Dot products by the law of cosines: before Python 3.12, `dist` is the only such loop in C.
        score, *sums = [(square + own - dist(values, weights) ** 2) / 2 for weights, own in self._rows]
        for total, bias, output in zip(sums, self.biases, self.output, strict=True):
            score += output * max(0.0, total + bias)
        return score

    @cached_property
    def _rows(self) -> list[tuple[tuple[float, ...], float]]:
        return [(tuple(weights), hypot(*weights) ** 2) for weights in (self.linear, *self.hidden)]

    def estimate(self, form: str, features: Features) -> float:
        """What some of a reading's features add to the most that it can be expected to score."""
        weights = map(self.sieve[form].get, features, repeat(0.0))
        estimate: float = sum(map(mul, weights, features.values()))
        return estimate


@cache
def fitted_ranker() -> Ranker:
    return Ranker(**json.loads(WEIGHTS_FILE.read_bytes()))
