"""When the ranker is in doubt, its contenders are annotated on trial and the more complete ones gain."""

from __future__ import annotations

from collections.abc import Callable
from math import exp, inf, log, log1p
from typing import NamedTuple

from deepweave.annotation.search import Naming
from deepweave.ontology import Ontology
from deepweave.records import Context, Form, Rated, Reading, best_first, support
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
_CLEAR_LEAD = 4  # times; a rival that is spared its trial keeps its share of the values' confidence


class Trial(NamedTuple):
    completeness: float  # the share of its attributes that an average record has, usual ones counting most
    surprise: float  # how unlikely the first record's gaps are, as a negative log probability
    name: str  # of the first record


_UNTRIED, _PERFECT = Trial(0.0, 0.0, ""), Trial(1.0, 0.0, "")


def after_trial(readings: list[Rated], context: Context, measure: Callable[[Reading], Trial]) -> list[Rated]:
    """The readings with new probabilities, the chosen one first."""
    form = readings[0].reading.form
    if form is not Form.SINGLE and sum(r.probability for r in readings if r.reading.form is form) > _SETTLED:
        return readings
    contest = _Contest(readings, context, measure)
    odds = contest.odds()
    total = sum(odds)
    ranked = best_first(
        [Rated(r.reading, r.features, odd / total) for r, odd in zip(readings, odds, strict=True)], context
    )
    return contest.tightest_first(ranked) if ranked[0].reading.form is Form.SINGLE else ranked


class _Contest:
    def __init__(self, readings: list[Rated], context: Context, measure: Callable[[Reading], Trial]) -> None:
        likeliest = sorted(readings, key=lambda rated: -rated.probability)[:_MOST_CONTENDERS]
        self._readings = readings
        self._likeliest = likeliest
        self._contenders = {
            r.reading: r for r in likeliest if r.probability >= _LEAST_CONTENDER and r.reading.spans
        }
        self._tables = [
            rated.reading
            for rated in likeliest
            if rated.reading.form is Form.LIST
            and rated.probability >= _LEAST_TABLE
            and rated.features["under a header row"]
        ]
        self._par = _par(context.lexicon.ontology) if context.lexicon else _PAR
        self._is_denied = "noResults" in context.cues
        self._context = context
        self._measure = measure
        self._trials: dict[Reading, Trial] = {}

    def odds(self) -> list[float]:
        """Contenders are tried in turn, until those that wait would stay far behind even together."""
        waiting = dict(self._contenders)
        while True:
            judged = (rated for rated in self._likeliest if rated.reading not in waiting)
            leader = max(judged, key=self._odds, default=None)
            if leader and self._odds(leader) >= sum(self._threat(each, leader) for each in waiting.values()):
                break
            self._trial(waiting.pop(next(iter(waiting))).reading)
        # One that was spared its trial has neither gained on the leader nor lost by it.
        most = self._merit(leader)
        return [self._odds(rated, most if rated.reading in waiting else inf) for rated in self._readings]

    def _threat(self, rival: Rated, leader: Rated) -> float:
        """Its odds at best. They count more as far as its records are not the leader's."""
        agreement = support(leader.reading, [rival], self._context) / rival.probability
        return self._odds(rival) * (agreement + _CLEAR_LEAD * (1 - agreement))

    def _trial(self, reading: Reading) -> Trial:
        if reading not in self._trials:
            self._trials[reading] = self._measure(reading.first(_TRIAL_RECORDS))
        return self._trials[reading]

    def _at_best(self, reading: Reading) -> Trial:
        return self._trials.get(reading, _PERFECT if reading in self._contenders else _UNTRIED)

    def _odds(self, rated: Rated, most_merit: float = inf) -> float:
        return rated.probability and rated.probability * exp(_WEIGHT * min(self._merit(rated), most_merit))

    def _merit(self, rated: Rated) -> float:
        reading = rated.reading
        if reading.form is Form.EMPTY:
            return _AMPLE if self._is_denied else self._par - _LENGTH_COST * log(self._longest())
        if reading.form is Form.SINGLE and any(_holds(reading, table) for table in self._tables):
            return 0.0  # its values are those of several rows
        completeness, surprise, _ = self._at_best(reading)
        # A summary of the search has a route and a date, but no times. A list has its regularity to show.
        gaps = _SURPRISE_COST * max(0.0, surprise - _USUAL_SURPRISE) * (reading.form is not Form.LIST)
        # Recommendations and adverts are as complete as results.
        most = self._par - _HANDICAP if _is_promoted(rated) else _AMPLE
        # A whole page always shows more attributes than one of its blocks.
        return min(completeness, most) - gaps - _HANDICAP * (reading.form is Form.DETAIL)

    def _longest(self) -> int:
        """Each further complete record makes it less likely that a page has none."""
        lengths = (
            len(reading.spans)
            for reading, rated in self._contenders.items()
            if self._at_best(reading).completeness > self._par and not _is_promoted(rated)
        )
        return min(_LONG_LIST, max(lengths, default=1))

    def tightest_first(self, ranked: list[Rated]) -> list[Rated]:
        """A block within the chosen one that has all its values is the record without the page around it."""
        chosen = ranked[0].reading
        is_loose = any(ranked[0].features[sign] > most for sign, most in _SIGNS_OF_THE_PAGE.items())
        for rated in ranked if is_loose and chosen in self._contenders else ():
            block = rated.reading
            is_inside = block.form is Form.SINGLE and _holds(chosen, block) and block.size < 0.6 * chosen.size
            if is_inside and block in self._contenders:
                whole, part = self._trial(chosen), self._trial(block)
                if part.name == whole.name and part.completeness > _AS_COMPLETE * whole.completeness:
                    return sorted(ranked, key=lambda other: other is not rated)
        return ranked


def _is_promoted(rated: Rated) -> bool:
    return any(rated.features.get(sign, 0) > 0.5 for sign in _SIGNS_OF_PROMOTION)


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
