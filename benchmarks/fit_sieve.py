"""Fits the sieve: a linear estimate of the ranker's score that errs upwards for the readings that matter."""

from __future__ import annotations

import numpy as np
from reading_examples import Example
from scipy.optimize import minimize
from scipy.special import expit

from deepweave.records import Form, Ranker

UNDERESTIMATE_COST = 8.0
PENALTY = 1e-4
STEPS = 300


def fit_sieve(ranker: Ranker, examples: list[Example]) -> dict[str, dict[str, float]]:
    examples = [example for example in examples if example.variant != "rendered"]
    scores = [_scores(ranker, example) for example in examples]
    names = ["bias", *sorted(set().union(*(example.sketched for example in examples)))]
    sieve = {}
    for form in (Form.LIST, Form.SINGLE):
        rows = [
            [score, own.max(), 1.0, *(features.get(name, 0.0) for name in names[1:])]
            for example, own in zip(examples, scores, strict=True)
            for features, score in zip(example.features, own, strict=True)
            if features[f"is {form}"]
        ]
        table = np.array(rows)
        weights = _fit(table[:, 2:], table[:, 0], table[:, 1]).round(3).tolist()
        sieve[str(form)] = {name: weight for name, weight in zip(names, weights, strict=True) if weight}
    return sieve


def _scores(ranker: Ranker, example: Example) -> np.ndarray:
    values = np.array(
        [list(map(row.get, ranker.features, ranker.features.values())) for row in example.features]
    )
    active = np.maximum(values @ np.array(ranker.hidden).T + ranker.biases, 0)
    return values @ ranker.linear + active @ ranker.output


def _fit(values: np.ndarray, scores: np.ndarray, best: np.ndarray) -> np.ndarray:
    """Underrating a contender costs accuracy; an estimate near the page's best score costs time."""
    centre = values.mean(axis=0) * (np.arange(values.shape[1]) > 0)
    scale = np.maximum(values.std(axis=0), 0.3)
    values, contends = (values - centre) / scale, UNDERESTIMATE_COST * np.exp((scores - best) / 2)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        estimates = values @ weights
        under, near = np.maximum(scores - estimates, 0), (estimates - best + 4) / 2
        cost = np.mean(contends * under**2 + np.logaddexp(0, near)) + PENALTY * weights @ weights
        return cost, (expit(near) / 2 - 2 * contends * under) @ values / len(scores) + 2 * PENALTY * weights

    start = np.zeros(values.shape[1])
    weights = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x / scale
    weights[0] -= centre @ weights
    return weights
