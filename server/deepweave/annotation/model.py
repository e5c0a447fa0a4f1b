"""The maximum-entropy model of a column having an attribute, given the columns named before."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import repeat
from operator import mul
from pathlib import Path

from deepweave.annotation.traits import Features

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
ANY_ROLE = "any"
_ZEROS = repeat(0.0)


@dataclass(frozen=True)
class Model:
    """An option's log odds against leaving its attribute empty are a weighted sum of features."""

    weights: dict[str, dict[str, float]]  # by role and feature; those of any role count for all

    @cached_property
    def _totals(self) -> dict[str, dict[str, float]]:
        shared = self.weights[ANY_ROLE]
        return {
            role: shared | {name: weight + shared.get(name, 0.0) for name, weight in own.items()}
            for role, own in self.weights.items()
            if role != ANY_ROLE
        }

    def log_odds(self, role: str, *groups: Features) -> float:
        weight = self._totals.get(role, self.weights[ANY_ROLE]).get
        return sum([sum(map(mul, map(weight, features, _ZEROS), features.values())) for features in groups])


@cache
def fitted_model() -> Model:
    return Model(json.loads(WEIGHTS_FILE.read_bytes()))
