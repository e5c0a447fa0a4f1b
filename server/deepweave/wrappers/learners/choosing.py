"""Cross-validation, and the choice of a learner by it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from time import process_time

from deepweave.wrappers.learners.catalogue import LEARNERS, fit, fit_prepared, prepared
from deepweave.wrappers.learners.model import Model
from deepweave.wrappers.learners.training import NA, Sample, Training

FOLDS = 3

Judge = Callable[[Model, Sequence[Sample]], Sequence[str]]  # the labels that a model gives held-out samples


@dataclass(frozen=True)
class Trial:
    """How a learner did on the fields of records that it had not seen."""

    learner: str
    precision: float
    recall: float
    f1: float
    seconds: float  # of processor time, to build one model


def each_alone(model: Model, samples: Sequence[Sample]) -> list[str]:
    return [model.predict(sample.features) for sample in samples]


def compare(samples: Sequence[Sample], judge: Judge = each_alone) -> list[Trial]:
    import sklearn.ensemble
    import sklearn.naive_bayes  # noqa: F401  (so that no learner's time includes an import)

    return list(_trials(samples, judge, LEARNERS))


def choose(
    samples: Sequence[Sample],
    judge: Judge = each_alone,
    *,
    among: Sequence[str] = LEARNERS,
    enough: float = 1,
) -> tuple[Model, Trial]:
    """The best learner's model of all samples; of equals, the first. An F1 of `enough` ends the search."""
    trials = []
    for trial in _trials(samples, judge, among):
        trials.append(trial)
        if trial.f1 >= enough:
            break
    best = max(trials, key=lambda trial: trial.f1)
    return fit(best.learner, samples), best


def _trials(samples: Sequence[Sample], judge: Judge, learners: Sequence[str]) -> Iterator[Trial]:
    folds = list(_folds(samples))
    for learner in learners:
        right = given = wanted = 0
        seconds = 0.0
        for training, held_out in folds:
            start = process_time()
            model = fit_prepared(learner, training)
            seconds += process_time() - start
            for sample, label in zip(held_out, judge(model, held_out), strict=True):
                # No learner can find a field whose only examples are held out.
                if sample.label == NA or sample.label in training.labels:
                    right += label == sample.label != NA
                    given += label != NA
                    wanted += sample.label != NA
        f1 = 2 * right / (given + wanted) if given + wanted else 1.0
        yield Trial(learner, right / (given or 1), right / (wanted or 1), f1, seconds / len(folds))


def _folds(samples: Sequence[Sample]) -> Iterator[tuple[Training, Sequence[Sample]]]:
    """Groups are dealt out in turn, those with fields first. A lone group can only be scored on itself."""
    with_fields = dict.fromkeys(sample.group for sample in samples if sample.label != NA)
    count = min(FOLDS, len(with_fields))
    if count < 2:
        yield prepared(samples), samples
        return
    groups = dict.fromkeys([*with_fields, *(sample.group for sample in samples)])
    fold_of = {group: place % count for place, group in enumerate(groups)}
    for fold in range(count):
        held_out = [sample for sample in samples if fold_of[sample.group] == fold]
        yield prepared([sample for sample in samples if fold_of[sample.group] != fold]), held_out
