"""When the ranker is in doubt, its contenders are annotated on trial and the more complete ones gain."""

from __future__ import annotations

from collections.abc import Callable
from math import exp, log, log1p
from typing import NamedTuple

from deepweave.annotation.search import Naming
from deepweave.ontology import Ontology
from deepweave.records import Context, Form, Rated, Reading, best_first
from deepweave.values import DERIVED_KINDS, Kind

_SETTLED = 0.95
_LEAST_CONTENDER = 0.005
_LEAST_TABLE = 0.03
_MOST_CONTENDERS = 6
_TRIAL_RECORDS = 5
_PAR = 0.46  # the completeness that is as good as no record at all
_AMPLE = 0.65
_LENGTH_COST, _LONG_LIST = 0.1, 12
_NAME_ALONE = 0.8
_WEIGHT = 7.0
_EXPECTED = 0.6  # the probability from which an attribute is missed
_USUAL_SURPRISE = 5.0
_SURPRISE_COST = 0.1
_HANDICAP = 0.05
_AS_COMPLETE = 0.92
_SIGNS_OF_PROMOTION = (
    *("after recommendation", "holds recommendation, single", "in an advert"),
    *("close in promotion", "promoted one by one"),
)
_SIGNS_OF_THE_PAGE = {"navigation": 0.0, "controls": log1p(2), "holds results": 0.0, "holds pager": 0.0}


class Trial(NamedTuple):
    completeness: float  # the share of its attributes that an average record has, usual ones counting most
    surprise: float  # how unlikely the first record's gaps are, as a negative log probability
    name: str  # of the first record


_UNTRIED = Trial(0.0, 0.0, "")


def after_trial(readings: list[Rated], context: Context, measure: Callable[[Reading], Trial]) -> list[Rated]:
    """The readings with new probabilities, the chosen one first."""
    form = readings[0].reading.form
    if form is not Form.SINGLE and sum(r.probability for r in readings if r.reading.form is form) > _SETTLED:
        return readings
    contenders = sorted(readings, key=lambda rated: -rated.probability)[:_MOST_CONTENDERS]
    trials = {
        rated.reading: measure(rated.reading.first(_TRIAL_RECORDS))
        for rated in contenders
        if rated.probability >= _LEAST_CONTENDER and rated.reading.spans
    }

    tables = [
        rated.reading
        for rated in contenders
        if rated.reading.form is Form.LIST
        and rated.probability >= _LEAST_TABLE
        and rated.features["under a header row"]
    ]

    par = _par(context.lexicon.ontology) if context.lexicon else _PAR

    def is_promoted(rated: Rated) -> bool:
        return any(rated.features.get(sign, 0) > 0.5 for sign in _SIGNS_OF_PROMOTION)

    # Each further complete record makes it less likely that a page has none.
    complete = (
        r.reading
        for r in contenders
        if trials.get(r.reading, _UNTRIED).completeness > par and not is_promoted(r)
    )
    longest = min(_LONG_LIST, max((len(reading.spans) for reading in complete), default=1))

    def merit(rated: Rated) -> float:
        reading = rated.reading
        if reading.form is Form.EMPTY:
            return _AMPLE if "noResults" in context.cues else par - _LENGTH_COST * log(longest)
        if reading.form is Form.SINGLE and any(_holds(reading, table) for table in tables):
            return 0.0  # its values are those of several rows
        completeness, surprise, _ = trials.get(reading, _UNTRIED)
        # A summary of the search has a route and a date, but no times. A list has its regularity to show.
        gaps = _SURPRISE_COST * max(0.0, surprise - _USUAL_SURPRISE) * (reading.form is not Form.LIST)
        # Recommendations and adverts are as complete as results.
        most = par - _HANDICAP if is_promoted(rated) else _AMPLE
        # A whole page always shows more attributes than one of its blocks.
        return min(completeness, most) - gaps - _HANDICAP * (reading.form is Form.DETAIL)

    odds = [rated.probability and rated.probability * exp(_WEIGHT * merit(rated)) for rated in readings]
    total = sum(odds)
    ranked = best_first(
        [Rated(r.reading, r.features, odd / total) for r, odd in zip(readings, odds, strict=True)], context
    )
    return _tightest_first(ranked, trials) if ranked[0].reading.form is Form.SINGLE else ranked


def _par(ontology: Ontology) -> float:
    """Where no attribute but the name is expected, a name alone is better than nothing."""
    weights = _weights(ontology)
    expected = [a for a in ontology.attributes if a.name in weights and a.probability >= _EXPECTED]
    if [a.kind for a in expected] != [Kind.NAME]:
        return _PAR
    return min(_PAR, _NAME_ALONE * weights[expected[0].name] / sum(weights.values()))


def _weights(ontology: Ontology) -> dict[str, float]:
    return {a.name: a.probability**2 for a in ontology.attributes if a.kind not in DERIVED_KINDS}


def _holds(outer: Reading, inner: Reading) -> bool:
    return outer.extent[0] <= inner.extent[0] and inner.extent[1] <= outer.extent[1]


def _tightest_first(ranked: list[Rated], trials: dict[Reading, Trial]) -> list[Rated]:
    """A block within the chosen one that has all its values is the record without the page around it."""
    chosen = ranked[0].reading
    is_loose = any(ranked[0].features[sign] > most for sign, most in _SIGNS_OF_THE_PAGE.items())
    whole = trials.get(chosen) if is_loose else None
    inside = [
        rated
        for rated in ranked
        if rated.reading.form is Form.SINGLE
        and _holds(chosen, rated.reading)
        and rated.reading.size < 0.6 * chosen.size
        and whole
        and (part := trials.get(rated.reading))
        and part.name == whole.name
        and part.completeness > _AS_COMPLETE * whole.completeness
    ]
    return sorted(ranked, key=lambda rated: rated is not inside[0]) if inside else ranked


def judge_trial(namings: list[list[Naming]], ontology: Ontology) -> Trial:
    weights = _weights(ontology)
    rows = [{naming.option.attribute.name: naming.confidence for naming in row} for row in namings]
    found = sum(weights.get(name, 0.0) * confidence for row in rows for name, confidence in row.items())
    names = [
        n.option.column.by_record[0].piece.text for n in namings[0] if n.option.attribute.kind is Kind.NAME
    ]
    surprise = sum(
        -log(1 - min(a.probability, 0.95)) * max(0.0, 1 - 1.5 * rows[0].get(a.name, 0.0))
        for a in ontology.attributes
        if a.name in weights and a.probability >= _EXPECTED
    )
    return Trial(found / len(rows) / sum(weights.values()) if found else 0.0, surprise, "".join(names))
