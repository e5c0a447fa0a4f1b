"""Models that add up weights for each label: the SVM, Naive Bayes and ZeroR."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import exp, log, pi
from operator import mul
from typing import Any
from warnings import catch_warnings

from deepweave.wrappers.learners.checks import is_ranges, map_of
from deepweave.wrappers.learners.model import Data, Model
from deepweave.wrappers.learners.training import Features, Training, scaled

# A template gives a field the same style every time. Without this, a variance of 0 would decide alone.
VARIANCE_SMOOTHING = 0.05
COUNT_SMOOTHING = 0.1


class Sums(Model):
    """A label's bias, plus a weight for each feature and one for each number's square."""

    def __init__(self, learner: str, labels: Sequence[str], data: Data) -> None:
        super().__init__(learner, labels)
        self._bias = self._take(data, "bias", self._is_by_label)
        self._ranges = self._take(data, "ranges", is_ranges)
        self._weights = self._take(data, "weights", map_of(self._is_by_label))
        squares = self._take(data, "squares", map_of(self._is_by_label))
        self.reads = frozenset([*self._weights, *self._ranges])
        self._flags = {name: row for name, row in self._weights.items() if name not in self._ranges}
        nothing = [0.0] * len(labels)
        rows = [table.get(name, nothing) for table in (self._weights, squares) for name in self._ranges]
        self._of_numbers = [[row[label] for row in rows] for label in range(len(labels))]

    def _merits(self, features: Features) -> Sequence[float]:
        numbers = scaled(features, self._ranges)
        numbers += [number * number for number in numbers]
        rows = [self._flags[name] for name, value in features.items() if value and name in self._flags]
        rows += [self._bias, [sum(map(mul, numbers, weights)) for weights in self._of_numbers]]
        sums = [sum(column) for column in zip(*rows, strict=True)]
        most = max(sums)
        return [exp(total - most) for total in sums]

    def _evidence(self, label: int) -> Mapping[str, float]:
        return {name: row[label] - sum(row) / len(row) for name, row in self._flags.items()}


def fit_svm(training: Training) -> Data:
    """With a linear kernel and numbers scaled from 0 to 1, as the paper's toolkit has it."""
    import numpy
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    with catch_warnings(action="ignore", category=ConvergenceWarning):  # cross-validation judges the result
        svm = LinearSVC(dual=False).fit(training.matrix(scale=True), training.targets, training.weights)
    bias, weights = svm.intercept_, svm.coef_
    if len(training.labels) == 2:  # one boundary, with a label on each side
        bias, weights = numpy.hstack([-bias, bias]), numpy.vstack([-weights, weights])
    return _data(training, bias, weights.T)


def fit_bayes(training: Training) -> Data:
    """Flags are Bernoulli variables and numbers are normal ones. Equal priors do the balancing."""
    import numpy
    from sklearn.naive_bayes import BernoulliNB, GaussianNB

    flags, numbers = numpy.hsplit(training.matrix(scale=True), [len(training.flags)])
    bias = numpy.zeros(len(training.labels))
    weights: list[Any] = []
    squares = ()
    if training.flags:
        present = BernoulliNB(alpha=COUNT_SMOOTHING).fit(flags, training.targets).feature_log_prob_
        absent = numpy.log1p(-numpy.exp(present))
        bias += absent.sum(axis=1)
        weights += list((present - absent).T)
    if training.ranges:
        normal = GaussianNB(var_smoothing=VARIANCE_SMOOTHING).fit(numbers, training.targets)
        mean, variance = normal.theta_, normal.var_
        bias -= (numpy.log(2 * pi * variance) + mean**2 / variance).sum(axis=1) / 2
        weights += list((mean / variance).T)
        squares = (-0.5 / variance).T
    return _data(training, bias, weights, squares)


def fit_majority(training: Training) -> Data:
    """ZeroR, the baseline: always the most common label."""
    bias = [log(training.targets.count(label)) for label in range(len(training.labels))]
    return {"bias": bias, "ranges": {}, "weights": {}, "squares": {}}


def _data(training: Training, bias: Any, weights: Iterable[Any], squares: Iterable[Any] = ()) -> Data:
    def by_name(names: Iterable[str], rows: Iterable[Any]) -> dict[str, list[float]]:
        return {name: row.round(6).tolist() for name, row in zip(names, rows, strict=False)}

    return {
        "bias": bias.round(6).tolist(),
        "ranges": training.ranges,
        "weights": by_name(training.names, weights),
        "squares": by_name(training.ranges, squares),
    }
