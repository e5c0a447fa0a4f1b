"""Fits the order in which groups of pivots are cut, so that one with the right list comes early."""

from __future__ import annotations

import numpy as np
from reading_examples import Example
from reading_merits import LEAST_MERIT, Contests
from scipy.optimize import minimize

PENALTY = 0.5


def fit_pivots(examples: list[Example]) -> dict[str, float]:
    examples = [example for example in examples if any(merit >= LEAST_MERIT for _, merit in example.pivots)]
    names = list(examples[0].pivots[0][0])
    values = np.array([list(features.values()) for example in examples for features, _ in example.pivots])
    contests = Contests([[merit for _, merit in e.pivots] for e in examples], [e.weight for e in examples])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        cost, slope = contests.cost(values @ weights)
        return cost + PENALTY * weights @ weights, slope @ values + 2 * PENALTY * weights

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, weights.round(3).tolist(), strict=True))
