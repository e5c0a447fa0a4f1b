"""Fits the ranker, so that the right readings of each page get most of its probability."""

from __future__ import annotations

import numpy as np
from reading_examples import Example
from scipy.optimize import minimize

from deepweave.records import Ranker

HIDDEN_UNITS = 12
RUNS = 2  # averaged into one wider layer
LINEAR_PENALTY = 1.5
HIDDEN_PENALTY = 3.0
STEPS = 150
LEAST_MERIT = 0.75


def fit_ranker(examples: list[Example], without: str | None = None) -> Ranker:
    """`without` leaves out the features whose names start with it."""
    examples = [example for example in examples if max(example.merits) >= LEAST_MERIT]
    rows = [features for example in examples for features in example.features]
    names = sorted({name for row in rows for name in row if not (without and name.startswith(without))})
    raw = np.array([[row.get(name, 0.0) for name in names] for row in rows], dtype=np.float32)
    centre, scale = raw.mean(axis=0), np.maximum(raw.std(axis=0), 0.3)
    values = (raw - centre) / scale
    counts = np.array([len(example.features) for example in examples])
    starts, owner = np.cumsum(counts) - counts, np.repeat(np.arange(len(examples)), counts)
    merits = np.array([merit / max(example.merits) for example in examples for merit in example.merits])
    weights = np.array([example.weight for example in examples])
    width = len(names)

    def unpack(flat: np.ndarray) -> tuple[np.ndarray, ...]:
        linear, biases, output, hidden = np.split(flat, np.cumsum([width, HIDDEN_UNITS, HIDDEN_UNITS]))
        return linear, biases, output, hidden.reshape(width, HIDDEN_UNITS)

    penalties = np.repeat(
        [LINEAR_PENALTY, 0.1, HIDDEN_PENALTY], [width, HIDDEN_UNITS, HIDDEN_UNITS * (width + 1)]
    )

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        linear, biases, output, hidden = unpack(flat.astype(np.float32))
        active = np.maximum(values @ hidden + biases, 0)
        scores = (values @ linear + active @ output).astype(np.float64)
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-200
        total, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * merits, starts)
        slope = (weights[owner] * (odds / total[owner] - odds * merits / right[owner])).astype(np.float32)
        inner = np.outer(slope, output) * (active > 0)
        gradient = np.concatenate(
            [slope @ values, inner.sum(axis=0), slope @ active, (values.T @ inner).ravel()]
        )
        return weights @ np.log(total / right) + penalties @ flat**2 / 2, gradient + penalties * flat

    runs = []
    for seed in range(RUNS):
        start = np.random.default_rng(seed).normal(0, 0.1, len(penalties))
        runs.append(unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x))
    linear = np.mean([run[0] for run in runs], axis=0) / scale
    biases, output = (np.concatenate([run[part] for run in runs]) for part in (1, 2))
    hidden = np.concatenate([run[3] for run in runs], axis=1) / scale[:, None]
    alive = np.abs(output) > 0.02
    parts = linear, hidden.T[alive], (biases - centre @ hidden)[alive], output[alive] / RUNS
    return Ranker(names, *(np.round(part, 4).tolist() for part in parts))
