"""Chooses among rated readings. Near-equal variants share their probability, so they back each other."""

from __future__ import annotations

from dataclasses import dataclass, field

from deepweave.records.context import Context
from deepweave.records.features import Features
from deepweave.records.outline import mostly_overlap
from deepweave.records.reading import Form, Reading

_CERTAIN = 0.6
_MOST_CANDIDATES = 8
_WEAKEST = 0.15  # of the likeliest
_NEGLIGIBLE = 0.002
_OWN_SHARE = 0.1  # settles which of several variants is taken
_SAME_SUBJECT = 0.9


@dataclass(frozen=True)
class Rated:
    reading: Reading
    features: Features = field(default_factory=dict)  # none for a reading that was hopeless at first sight
    probability: float = 0.0


def best_first(rated: list[Rated], context: Context) -> list[Rated]:
    """First the reading whose records the likely ones agree with most, then the rest by probability."""
    ranked = sorted(rated, key=lambda each: -each.probability)
    if ranked[0].probability > _CERTAIN:
        return ranked
    best = max(
        (each for each in ranked[:_MOST_CANDIDATES] if each.probability >= _WEAKEST * ranked[0].probability),
        key=lambda each: support(each.reading, ranked, context, 2) + _OWN_SHARE * each.probability,
    )
    if best.reading.form is Form.SINGLE:  # a wider block agrees with more, but is no better
        best = next(each for each in ranked if _agreement(best.reading, each.reading, context) == 1)
    return sorted(ranked, key=lambda each: each is not best)


def support(reading: Reading, rated: list[Rated], context: Context, strictness: int = 1) -> float:
    """The probability of the readings, each as far as it has the same records."""
    return sum(
        other.probability * _agreement(reading, other.reading, context) ** strictness
        for other in rated
        if other.probability > _NEGLIGIBLE
    )


def _agreement(first: Reading, second: Reading, context: Context) -> float:
    if first is second:
        return 1.0
    if first.form is Form.DETAIL and second.form is Form.SINGLE and context.headline:
        return _SAME_SUBJECT * (second.extent[0] <= context.headline[0].index < second.extent[1])
    if {first.form, second.form} & {Form.DETAIL, Form.EMPTY}:
        return 0.0
    ours, theirs = first.ranges, second.ranges
    own = other = shared = 0
    while own < len(ours) and other < len(theirs):
        same, ends_first = mostly_overlap(ours[own], theirs[other]), ours[own][1] <= theirs[other][1]
        shared += same
        own, other = own + (same or ends_first), other + (same or not ends_first)
    return 2 * shared / (len(ours) + len(theirs))
