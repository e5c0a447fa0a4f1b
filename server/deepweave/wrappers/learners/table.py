"""Kohavi's decision table, which scikit-learn lacks: a few tests, and the labels seen under each outcome."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from operator import or_

from deepweave.wrappers.learners.checks import is_number, is_text, list_of, map_of, row_of
from deepweave.wrappers.learners.model import Data, Model, condition
from deepweave.wrappers.learners.training import NA, Features, Training

_MOST_TESTS = 200
_SPARE_TESTS = 8  # beyond two for each label
_LEAST_GAIN = 1e-9

# A set of samples is an integer with one bit for each.
Cell = list[tuple[int, float]]  # for each label that is present, its samples and their weight


class Table(Model):
    """An outcome that training never saw is judged without its last tests."""

    def __init__(self, learner: str, labels: Sequence[str], data: Data) -> None:
        super().__init__(learner, labels)
        is_tests = list_of(row_of(is_text, is_number))
        self._tests = self._take(data, "tests", lambda tests: is_tests(tests) and len(tests) <= _MOST_TESTS)
        is_rows = map_of(self._is_shares, lambda key: len(key) == len(self._tests) and not key.strip("01"))
        rows = self._take(data, "rows", lambda rows: is_rows(rows) and bool(rows))
        self.reads = frozenset(name for name, _ in self._tests)
        self._rows: dict[str, list[float]] = {}
        for key, weights in rows.items():
            for end in range(len(key) + 1):
                known = self._rows.get(key[:end], [0.0] * len(labels))
                self._rows[key[:end]] = [a + b for a, b in zip(known, weights, strict=True)]

    def _merits(self, features: Features) -> Sequence[float]:
        key = "".join(["1" if features.get(name, 0) > limit else "0" for name, limit in self._tests])
        while key not in self._rows:
            key = key[:-1]
        return self._rows[key]

    def _evidence(self, label: int) -> Mapping[str, float]:
        key = max(self._data["rows"], key=lambda key: self._rows[key][label])
        return {
            condition(name, limit, key[i] == "1"): _share(self._rows[key[: i + 1]], label)
            - _share(self._rows[key[:i]], label)
            for i, (name, limit) in enumerate(self._tests)
        }


def _share(weights: Sequence[float], label: int) -> float:
    return weights[label] / (sum(weights) or 1)


def fit_table(training: Training) -> Data:
    """Add the test that makes the rows purest, until none helps."""
    members = [0] * len(training.labels)
    for row, target in enumerate(training.targets):
        members[target] |= 1 << row
    candidates: dict[int, tuple[str, float]] = {}
    for passing, test in _tests(training, members):
        candidates.setdefault(passing, test)
    weighed = list(zip(members, training.label_weights, strict=True))
    cells = {"": (1 << len(training.rows)) - 1}
    tests: list[list[str | float]] = []
    while len(tests) < min(_MOST_TESTS, 2 * len(members) + _SPARE_TESTS):
        parts = [[(cell & own, weight) for own, weight in weighed if cell & own] for cell in cells.values()]
        if (best := _best_test([part for part in parts if len(part) > 1], list(candidates))) is None:
            break
        tests.append(list(candidates.pop(best)))
        sides = (("0", ~best), ("1", best))
        cells = {key + bit: cell & side for key, cell in cells.items() for bit, side in sides if cell & side}
    rows = {
        key: [round((cell & own).bit_count() * weight, 4) for own, weight in weighed]
        for key, cell in cells.items()
    }
    return {"tests": tests, "rows": rows}


def _best_test(mixed: list[Cell], candidates: list[int]) -> int | None:
    """By Gini's measure. Of equals, the first."""
    gains = [0.0] * len(candidates)
    for cell in mixed:
        everyone = sum(own for own, _ in cell)
        whole = [own.bit_count() * weight for own, weight in cell]
        before = _purity(whole)
        known = {0: 0.0, everyone: 0.0}
        for place, passing in enumerate(candidates):
            inside = passing & everyone
            if (gain := known.get(inside)) is None:
                above = [(own & inside).bit_count() * weight for own, weight in cell]
                below = [a - b for a, b in zip(whole, above, strict=True)]
                gain = known[inside] = _purity(above) + _purity(below) - before
            gains[place] += gain
    most = max(gains, default=0.0)
    if most < _LEAST_GAIN:
        return None
    return next(test for test, gain in zip(candidates, gains, strict=True) if gain > most - _LEAST_GAIN)


def _purity(weights: list[float]) -> float:
    return sum([weight * weight for weight in weights]) / sum(weights)


def _tests(training: Training, members: list[int]) -> Iterator[tuple[int, tuple[str, float]]]:
    """The samples that pass each test. A number is tested just outside the range that it has in a field."""
    for name in training.flags:
        yield sum([1 << row for row in training.columns[name]]), (name, 0.5)
    everyone = sum(members)
    fields = [own for own, label in zip(members, training.labels, strict=True) if label != NA]
    for name in training.ranges:
        having: dict[float, int] = defaultdict(int)
        for row, value in training.columns[name].items():
            having[value] |= 1 << row
        if absent := everyone - sum(having.values()):
            having[0] = absent
        values = sorted(having)
        at_most = accumulate((having[value] for value in values), or_)
        for (low, high), below in zip(pairwise(values), at_most, strict=False):
            above = everyone - below
            if any(
                (own & having[low] and not own & above) or (own & having[high] and not own & below)
                for own in fields
            ):
                yield above, (name, (low + high) / 2)
