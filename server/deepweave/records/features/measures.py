"""The small statistics that features are made of."""

from __future__ import annotations

from collections.abc import Sequence
from math import dist, sqrt

from deepweave.records.outline import Span

Features = dict[str, float]
_MOST_SAMPLED = 12


def mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else 0.0


def spread(values: Sequence[float]) -> float:
    """The standard deviation as a share of the mean."""
    middle = mean(values)
    return min(2.0, dist(values, [middle] * len(values)) / sqrt(len(values)) / (middle or 1))


def sample_of(spans: Sequence[Span]) -> Sequence[Span]:
    return spans[:: 1 + (len(spans) - 1) // _MOST_SAMPLED]


def share_with(totals: list[float], stretches: Sequence[Span]) -> float:
    """The share of some stretches over which a running total grows."""
    if not totals[-1]:
        return 0.0
    return [totals[last] > totals[first] for first, last in stretches].count(True) / len(stretches)


def nearness(distance: int | None, reach: int) -> float:
    return 0.0 if distance is None else reach / (reach + distance)
