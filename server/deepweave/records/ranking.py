"""The fitted model that scores readings: a linear term and one small hidden layer."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache
from math import exp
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

    def score(self, features: Features) -> float:
        values = list(map(features.get, self.features, self.features.values()))
        score: float = sum(map(mul, values, self.linear))
        for weights, bias, output in zip(self.hidden, self.biases, self.output, strict=True):
            score += output * max(0.0, sum(map(mul, values, weights), bias))
        return score

    def probabilities(self, described: list[Features]) -> list[float]:
        scores = [self.score(features) for features in described]
        best = max(scores)
        odds = [exp(score - best) for score in scores]
        total = sum(odds)
        return [odd / total for odd in odds]


@cache
def fitted_ranker() -> Ranker:
    return Ranker(**json.loads(WEIGHTS_FILE.read_bytes()))
