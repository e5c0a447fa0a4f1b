"""Rates the readings of a page: a few lists first, and all the rest only if none of those is evident."""

from __future__ import annotations

from collections.abc import Iterable
from math import exp, inf

from deepweave.records.choice import Rated, best_first
from deepweave.records.context import Context
from deepweave.records.features import Describer, Features
from deepweave.records.proposals import Proposer
from deepweave.records.ranking import Ranker
from deepweave.records.reading import Form, Reading

_HOPELESS = 3.5  # log odds behind the best reading, by an estimate that errs upwards
_EVIDENT = 5.5  # log odds ahead of no record; beside a lone result or a page's subject, lists stay below
_OWN_SHARE, _NEAR = 0.75, 0.3
_MOST_LISTS = 32
_PERHAPS = 0.05

Scored = dict[Reading, tuple[float, Features]]


def rate_readings(context: Context, ranker: Ranker, *, thorough: bool = False) -> list[Rated]:
    """Every reading considered, the chosen one first. A `thorough` search never stops early."""
    proposer, describer = Proposer(context, ranker), Describer(context)
    is_rendered = context.outline.nodes[0].box is not None  # the estimates know nothing of layout
    if not (thorough or is_rendered):
        readings = [*proposer.leading_lists(), proposer.empty]
        least = ranker.score(describer.describe(proposer.empty)) + _EVIDENT
        scored = _score(readings, describer, ranker, _HOPELESS, least)
        score, features = max(scored.values(), key=lambda each: each[0])
        if score > least and not _is_suspect(features):
            return _rated(readings, scored, context)
    readings = proposer.all_readings()
    scored = _score(readings, describer, ranker, inf if is_rendered else _HOPELESS)
    rated = _rated(readings, scored, context)
    # The lists of other things are left out of a page about one thing, so they must be known.
    if thorough or detail_probability(rated) > _PERHAPS:
        rated += [Rated(each) for each in proposer.lists(_MOST_LISTS) if each not in describer.sketches]
    return rated


def detail_probability(readings: Iterable[Rated]) -> float:
    """That the page is about one thing."""
    return sum(each.probability for each in readings if each.reading.form is Form.DETAIL)


def _is_suspect(features: Features) -> bool:
    """A list under "Also bought" may be an aside, and texts elsewhere on its paths may be its rest."""
    is_introduced = max(features["after recommendation"], features["after advert"]) > _NEAR
    return is_introduced or features["own share of its paths"] <= _OWN_SHARE


def _score(
    readings: list[Reading], describer: Describer, ranker: Ranker, margin: float, best: float = -inf
) -> Scored:
    """Describing a reading is slow, so those whose estimate is far below the best score are left."""
    describer.consider(readings)
    estimates = dict.fromkeys(readings, inf)
    of_page = {form: ranker.estimate(form, describer.of_page | {"bias": 1}) for form in ranker.sieve}
    for reading, sketch in describer.sketches.items():
        estimates[reading] = of_page[reading.form] + ranker.estimate(reading.form, sketch)
    scored: Scored = {}
    for reading in sorted(readings, key=estimates.__getitem__, reverse=True):
        if estimates[reading] < best - margin:
            break
        features = describer.describe(reading)
        scored[reading] = ranker.score(features), features
        best = max(best, scored[reading][0])
    return scored


def _rated(readings: list[Reading], scored: Scored, context: Context) -> list[Rated]:
    best = max(score for score, _ in scored.values())
    total = sum(exp(score - best) for score, _ in scored.values())
    rated = [
        Rated(each, scored[each][1], exp(scored[each][0] - best) / total) if each in scored else Rated(each)
        for each in readings
    ]
    return best_first(rated, context)
