"""Fits the maximum-entropy model that names columns."""

from __future__ import annotations

from collections import Counter

import numpy as np
from attribute_examples import Example
from attribute_priors import PRIORS
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from deepweave.annotation.model import ANY_ROLE, Model

SHARED_PENALTY = 0.25
ROLE_PENALTY = 0.4
STEPS = 200
KEPT_SHARE = 0.5


def fit_model(examples: list[Example]) -> Model:
    priors = {(role, name): weight for role, own in PRIORS.items() for name, weight in own.items()}
    index = {key: place for place, key in enumerate(priors)}
    cells: list[float] = []
    columns: list[int] = []
    row_starts = [0]
    for example in examples:
        for role, traits, clues in example.options:
            for name, value in (traits | clues).items():
                if value:
                    # How a column looks means something else for each role; a clue means much the same.
                    owners = (ANY_ROLE, role) if name not in traits or name in PRIORS[ANY_ROLE] else (role,)
                    columns += (index.setdefault((owner, name), len(index)) for owner in owners)
                    cells += [value] * len(owners)
            row_starts.append(len(cells))
    values = csr_matrix((cells, columns, row_starts), shape=(len(row_starts) - 1, len(index)))
    counts = np.array([len(example.options) for example in examples])
    starts, owner = np.cumsum(counts) - counts, np.repeat(np.arange(len(examples)), counts)
    right = np.array([is_right for example in examples for is_right in example.right])
    empty = np.array([not any(example.right) for example in examples])
    weights = _site_weights(examples)
    prior = np.array([priors.get(key, 0.0) for key in index])
    bounds = [_bounds(priors.get(key), priors.get((ANY_ROLE, key[1]))) for key in index]
    penalties = np.array([SHARED_PENALTY if role == ANY_ROLE else ROLE_PENALTY for role, _ in index])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(values @ flat, -60, 60))
        total, wanted = 1 + np.add.reduceat(odds, starts), empty + np.add.reduceat(odds * right, starts)
        slope = weights[owner] * odds * (1 / total[owner] - right / wanted[owner])
        misfit = weights @ np.log(total / wanted)
        return misfit + penalties @ (flat - prior) ** 2 / 2, values.T @ slope + penalties * (flat - prior)

    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": STEPS}).x
    by_role: dict[str, dict[str, float]] = {}
    for (role, name), weight in sorted(zip(index, fitted, strict=True)):
        if abs(weight) >= 0.01:
            by_role.setdefault(role, {})[name] = round(float(weight), 2)
    return Model(by_role)


def _bounds(own: float | None, shared: float | None) -> tuple[float | None, float | None]:
    """The fit may halve or double a prior but not reverse it, not even through a role's own weight."""
    if own is None and shared is None:
        return None, None
    limits = (KEPT_SHARE * own, 2 * own) if own else (-KEPT_SHARE * (shared or 0) / 2, (shared or 0) / 2)
    return min(limits), max(limits)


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
