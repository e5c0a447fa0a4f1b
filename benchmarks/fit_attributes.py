"""Fits the maximum-entropy model that names columns."""

from __future__ import annotations

from collections import Counter

import numpy as np
from attribute_examples import Example
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from deepweave.annotation.model import ANY_ROLE, Model

SHARED_PENALTY = 0.1
ROLE_PENALTY = 0.2
STEPS = 200
# What the weights are drawn towards, so that a clue which the corpus seldom shows still counts.
PRIOR = {
    "label": 4.0,
    "header": 4.0,
    "embedded as it": 4.0,
    "unit": 3.0,
    "instance": 3.0,
    "pattern": 3.0,
    "equals the embedded": 2.5,
    "label holds alias": 2.0,
    "header holds alias": 2.0,
    "alias before": 2.0,
    "alias after": 2.0,
    "class": 2.0,
    "marker": 1.5,
    "holds instance": 1.5,
    "shows its kind": 2.0,
    "earlier label": 1.0,
    "outer class": 1.0,
    "link target": 1.0,
    "other: label": -2.0,
    "other: header": -2.0,
    "other: unit": -2.0,
    "other: embedded as it": -2.0,
    "other: instance": -1.0,
    "other: class": -1.0,
    "other: alias before": -1.0,
    "other: alias after": -1.0,
    "unreadable or out of range": -3.0,
    "a stock phrase": -2.0,
    "other: is an alias": -2.0,
    "named already": -4.0,
    "named already, alike": 3.0,
    "same as its leader": -4.0,
    "after its leader": 2.0,
    "before its leader": -1.0,
}


def fit_model(examples: list[Example]) -> Model:
    index: dict[tuple[str, str], int] = {(ANY_ROLE, name): place for place, name in enumerate(PRIOR)}
    cells: list[float] = []
    columns: list[int] = []
    row_starts = [0]
    for example in examples:
        for role, features in example.options:
            for name, value in features.items():
                if value:
                    columns += (index.setdefault((owner, name), len(index)) for owner in (ANY_ROLE, role))
                    cells += (value, value)
            row_starts.append(len(cells))
    values = csr_matrix((cells, columns, row_starts), shape=(len(row_starts) - 1, len(index)))
    counts = np.array([len(example.options) for example in examples])
    starts, owner = np.cumsum(counts) - counts, np.repeat(np.arange(len(examples)), counts)
    right = np.array([is_right for example in examples for is_right in example.right])
    empty = np.array([not any(example.right) for example in examples])
    weights = _site_weights(examples)
    prior = np.array([PRIOR.get(name, 0.0) if role == ANY_ROLE else 0.0 for role, name in index])
    penalties = np.array([SHARED_PENALTY if role == ANY_ROLE else ROLE_PENALTY for role, _ in index])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(values @ flat, -60, 60))
        total, wanted = 1 + np.add.reduceat(odds, starts), empty + np.add.reduceat(odds * right, starts)
        slope = weights[owner] * odds * (1 / total[owner] - right / wanted[owner])
        misfit = weights @ np.log(total / wanted)
        return misfit + penalties @ (flat - prior) ** 2 / 2, values.T @ slope + penalties * (flat - prior)

    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x
    by_role: dict[str, dict[str, float]] = {}
    for (role, name), weight in sorted(zip(index, fitted, strict=True)):
        if abs(weight) >= 0.01:
            by_role.setdefault(role, {})[name] = round(float(weight), 2)
    return Model(by_role)


def _site_weights(examples: list[Example]) -> np.ndarray:
    """A site counts little more for having many pages, and the sites of a small suite count somewhat more."""
    pages = Counter(site for site, _ in {(e.source.site, e.source.path) for e in examples})
    sites = Counter(suite for suite, _ in {(e.source.suite, e.source.site) for e in examples})
    return np.array(
        [
            e.weight / pages[e.source.site] ** 0.7 * (50 / max(5, sites[e.source.suite])) ** 0.3
            for e in examples
        ]
    )
