"""Fits the ranker, so that the right readings of each page get most of its probability."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from fit_pivots import fit_pivots
from fit_sieve import fit_sieve
from reading_examples import Example
from reading_merits import LEAST_MERIT, Contests
from reading_priors import AGAINST, DISPENSABLE, FOR, STRONG
from scipy.optimize import minimize

from deepweave.records import Ranker

HIDDEN_UNITS = 7
RUNS = 4  # each with other features blanked; averaged into one wider layer
LINEAR_PENALTY = 15.0
HIDDEN_PENALTY = 12.0
STEPS = 100
PRIOR = 0.25

BLANKED_SHARE = 0.15


def fit_ranker(examples: list[Example], without: str | None = None) -> Ranker:
    """`without` leaves out the features whose names start with it."""
    pivots = fit_pivots(examples)
    examples = [example for example in examples if max(example.merits) >= LEAST_MERIT]
    rows = [features for example in examples for features in example.features]
    names = sorted({name for row in rows for name in row if not (without and name.startswith(without))})
    raw = np.array([[row.get(name, np.nan) for name in names] for row in rows], dtype=np.float32)
    # Centred on the right readings, a missing feature says neither for nor against.
    right = raw[np.array([merit == max(e.merits) for e in examples for merit in e.merits])]
    centre = np.nansum(right, axis=0) / np.maximum(1, np.isfinite(right).sum(axis=0))
    scale = np.maximum(np.nanstd(raw, axis=0), 0.3)
    whole = np.nan_to_num((raw - centre) / scale).astype(np.float32)
    contests = Contests([example.merits for example in examples], [example.weight for example in examples])
    width = len(names)
    prior = np.zeros(width + HIDDEN_UNITS * (width + 2))
    prior[:width] = [STRONG.get(name, PRIOR * ((name in FOR) - (name in AGAINST))) for name in names]

    def with_blanks(chance: np.random.Generator) -> np.ndarray:
        values = whole.copy()
        for group in DISPENSABLE:
            blanked = (chance.random(len(examples)) < BLANKED_SHARE)[contests.owner]
            for column in (i for i, name in enumerate(names) if name.startswith(group)):
                values[blanked & np.isfinite(raw[:, column]), column] = -centre[column] / scale[column]
        return values

    def unpack(flat: np.ndarray) -> tuple[np.ndarray, ...]:
        linear, biases, output, hidden = np.split(flat, np.cumsum([width, HIDDEN_UNITS, HIDDEN_UNITS]))
        return linear, biases, output, hidden.reshape(width, HIDDEN_UNITS)

    penalties = np.repeat(
        [LINEAR_PENALTY, 0.1, HIDDEN_PENALTY], [width, HIDDEN_UNITS, HIDDEN_UNITS * (width + 1)]
    )

    bounds = [
        (0, None) if direction > 0 else (None, 0) if direction < 0 else (None, None) for direction in prior
    ]

    def loss(flat: np.ndarray, values: np.ndarray) -> tuple[float, np.ndarray]:
        linear, biases, output, hidden = unpack(flat.astype(np.float32))
        active = np.maximum(values @ hidden + biases, 0)
        cost, slope = contests.cost((values @ linear + active @ output).astype(np.float64))
        slope = slope.astype(np.float32)
        inner = np.outer(slope, output) * (active > 0)
        gradient = np.concatenate(
            [slope @ values, inner.sum(axis=0), slope @ active, (values.T @ inner).ravel()]
        )
        return cost + penalties @ (flat - prior) ** 2 / 2, gradient + penalties * (flat - prior)

    runs = []
    for chance in map(np.random.default_rng, range(RUNS)):
        start, values = chance.normal(0, 0.1, len(penalties)), with_blanks(chance)
        fitted = minimize(loss, start, (values,), "L-BFGS-B", True, bounds=bounds, options={"maxiter": STEPS})
        runs.append(unpack(fitted.x))
    linear = np.mean([run[0] for run in runs], axis=0) / scale
    biases, output = (np.concatenate([run[part] for run in runs]) for part in (1, 2))
    hidden = np.concatenate([run[3] for run in runs], axis=1) / scale[:, None]
    alive = np.abs(output) > 0.02
    parts = linear, hidden.T[alive], (biases - centre @ hidden)[alive], output[alive] / RUNS
    ranker = Ranker(
        {name: round(float(c), 4) for name, c in zip(names, centre, strict=True)},
        *(np.round(part, 4).tolist() for part in parts),
        sieve={},
        pivots=pivots,
    )
    return replace(ranker, sieve=fit_sieve(ranker, examples))
