"""The learners by name."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from deepweave.wrappers.learners.checks import is_text, list_of
from deepweave.wrappers.learners.model import Data, Model
from deepweave.wrappers.learners.neighbours import Neighbours, fit_neighbours
from deepweave.wrappers.learners.sums import Sums, fit_bayes, fit_majority, fit_svm
from deepweave.wrappers.learners.table import Table, fit_table
from deepweave.wrappers.learners.training import NA, Sample, Training
from deepweave.wrappers.learners.trees import Trees, fit_ensemble, fit_tree

BASELINE = "zero-r"


class _Learner(NamedTuple):
    fit: Callable[[Training], Data]
    model: Callable[[str, Sequence[str], Data], Model]


# The first two run without scikit-learn, which takes longer to import than they take to learn a site.
_LEARNERS = {
    "decision-table": _Learner(fit_table, Table),
    "nearest-neighbours": _Learner(fit_neighbours, Neighbours),
    "decision-tree": _Learner(fit_tree, Trees),
    "svm": _Learner(fit_svm, Sums),
    "naive-bayes": _Learner(fit_bayes, Sums),
    "tree-ensemble": _Learner(fit_ensemble, Trees),
    BASELINE: _Learner(fit_majority, Sums),
}
LEARNERS = tuple(_LEARNERS)


def fit(learner: str, samples: Sequence[Sample]) -> Model:
    return fit_prepared(learner, prepared(samples))


def prepared(samples: Sequence[Sample]) -> Training:
    return Training(samples or [Sample({}, NA, None)])


def fit_prepared(learner: str, training: Training) -> Model:
    if len(training.labels) < 2 or not training.columns:  # there is nothing to tell apart, or no way to
        learner = BASELINE
    return _LEARNERS[learner].model(learner, training.labels, _LEARNERS[learner].fit(training))


def load_model(data: Any) -> Model:
    """The model that `Model.to_json` describes. Raises ValueError for anything else."""
    if not isinstance(data, dict) or data.get("learner") not in LEARNERS:
        raise ValueError(f"a model must name its learner, one of {', '.join(LEARNERS)}")
    labels = data.get("labels")
    if not labels or not list_of(is_text)(labels) or len(set(labels)) < len(labels):
        raise ValueError("a model's 'labels' must be a list of different names")
    return _LEARNERS[data["learner"]].model(data["learner"], labels, data)
