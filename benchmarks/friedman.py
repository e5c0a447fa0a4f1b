"""Ranks techniques over data sets: Friedman's test, then Nemenyi's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import inf, sqrt
from typing import NamedTuple

import numpy
from scipy.stats import friedmanchisquare, rankdata, studentized_range

ALPHA = 0.05

Scores = Mapping[str, Sequence[float]]  # by technique, on each data set; higher is better


class Ranking(NamedTuple):
    ranks: dict[str, float]  # the mean rank; 1 is best
    p: float  # that all techniques are alike
    critical_difference: float  # between the mean ranks of two that differ


def rank(scores: Scores) -> Ranking:
    table = numpy.array(list(scores.values()))
    techniques, data_sets = table.shape
    ranks = rankdata(-table, axis=0).mean(axis=1)
    error = sqrt(techniques * (techniques + 1) / (12 * data_sets))
    difference = studentized_range.ppf(1 - ALPHA, techniques, inf) * error
    return Ranking(dict(zip(scores, ranks, strict=True)), friedmanchisquare(*table).pvalue, difference)


def ranked(**measures: Scores) -> str:
    """A table of mean ranks. Those that are not significantly behind the best are bold."""
    rankings = [rank(scores) for scores in measures.values()]

    def cell(ranking: Ranking, name: str) -> str:
        behind = ranking.ranks[name] - min(ranking.ranks.values())
        text = f"{ranking.ranks[name]:.1f}"
        return text if ranking.p < ALPHA and behind > ranking.critical_difference else f"**{text}**"

    rows = [["Mean rank", *measures], ["---", *["--:"] * len(measures)]]
    rows += [[name, *(cell(each, name) for each in rankings)] for name in rankings[0].ranks]
    rows.append(["Friedman's p", *(f"{each.p:.1g}" for each in rankings)])
    rows.append(["Critical difference", *(f"{each.critical_difference:.1f}" for each in rankings)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
