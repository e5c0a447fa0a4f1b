import copy
import json
import random
import subprocess
import sys

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from deepweave.wrappers.learners import LEARNERS, NA, Sample, choose, compare, fit, load_model, sums, trees
from deepweave.wrappers.learners.training import MOST_OF_NA, Training, scaled, thinned

REAL_LEARNERS = [learner for learner in LEARNERS if learner != "zero-r"]


def shop(records=6):
    samples = []
    for record in range(records):
        samples.append(Sample({"tag=a": 1, "size": 18, "length": 20 + record}, "name", record))
        samples.append(Sample({"tag=b": 1, "size": 14, "length": 5}, "price", record))
        samples.append(Sample({"tag=b": 1, "struck": 1, "size": 11, "length": 5}, NA, record))
        samples += [Sample({"tag=p": 1, "size": 12, "length": 9 + n}, NA, record) for n in range(20)]
    return samples


def noisy(seed, labels=(NA, NA, "name", "price")):
    chance = random.Random(seed)
    samples = []
    for group in range(120):
        label = chance.choice(labels)
        features = {f"flag{n}": 1 for n in range(8) if chance.random() < (0.7 if n == len(label) else 0.3)}
        features |= {"size": chance.gauss(len(label), 3), "depth": chance.randrange(5)}
        samples.append(Sample(features, label, group))
    return samples


def through_json(model):
    return load_model(json.loads(json.dumps(model.to_json(), allow_nan=False)))


def scikit_learn_says(learner, training, rows):
    scale = learner not in ("decision-tree", "tree-ensemble")
    known, targets = training.matrix(scale=scale), training.targets
    flags = [[row.get(name, 0) for name in training.flags] for row in rows]
    numbers = [scaled(r, training.ranges) if scale else [r.get(n, 0) for n in training.ranges] for r in rows]
    new = numpy.hstack([flags, numbers])
    if learner == "naive-bayes":
        cut, even = len(training.flags), [1 / len(training.labels)] * len(training.labels)
        bernoulli = BernoulliNB(alpha=sums.COUNT_SMOOTHING, class_prior=even).fit(known[:, :cut], targets)
        normal = GaussianNB(var_smoothing=sums.VARIANCE_SMOOTHING, priors=even).fit(known[:, cut:], targets)
        return (bernoulli.predict_joint_log_proba(flags) + normal.predict_joint_log_proba(numbers)).argmax(1)
    return {
        "nearest-neighbours": lambda: KNeighborsClassifier(1).fit(known, targets),
        "zero-r": lambda: DummyClassifier().fit(known, targets),
        "svm": lambda: LinearSVC(dual=False).fit(known, targets, training.weights),
        "decision-tree": lambda: DecisionTreeClassifier(
            criterion="entropy", class_weight="balanced", random_state=0
        ).fit(known, targets),
        "tree-ensemble": lambda: ExtraTreesClassifier(
            trees.ENSEMBLE_SIZE, class_weight="balanced", random_state=0
        ).fit(known, targets),
    }[learner]().predict(new)


@pytest.mark.parametrize("labels", [(NA, NA, "name", "price"), (NA, NA, "name")])
@pytest.mark.parametrize("learner", [learner for learner in LEARNERS if learner != "decision-table"])
def test_a_loaded_model_predicts_as_scikit_learn_does(learner, labels):
    samples, rows = noisy(1, labels), [sample.features for sample in noisy(2, labels)]
    training = Training(samples)
    model = through_json(fit(learner, samples))
    expected = [training.labels[target] for target in scikit_learn_says(learner, training, rows)]
    assert [model.predict(row) for row in rows] == expected


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_model_needs_only_the_features_that_it_reads(learner):
    model = fit(learner, noisy(1))
    for features, _, _ in noisy(2):
        read = {name: value for name, value in features.items() if name in model.reads}
        assert model.scores(read) == model.scores(features | {"unheard of": 1})
        assert sum(model.scores(read).values()) == pytest.approx(1)


@pytest.mark.parametrize("learner", REAL_LEARNERS)
def test_one_example_of_a_field_is_not_drowned_by_na(learner):
    model = fit(learner, [*shop(), Sample({"tag=i": 1, "size": 9, "length": 3}, "rating", 0)])
    assert model.predict({"tag=i": 1, "size": 9, "length": 3}) == "rating"
    assert model.predict({"tag=p": 1, "size": 12, "length": 15}) == NA
    assert model.explain("rating")


def test_thinning_keeps_the_near_misses():
    near = Sample({"tag=b": 1, "bold": 1, "struck": 1}, NA, 0)
    others = [Sample({"tag=p": 1, "length": n}, NA, 0) for n in range(3 * MOST_OF_NA)]
    kept = thinned([Sample({"tag=b": 1, "bold": 1}, "price", 0), *others[:7], near, *others[7:]])
    assert near in kept
    assert len(kept) == MOST_OF_NA + 1


def test_the_table_takes_the_first_of_equal_features_and_no_more_than_it_needs():
    samples = [Sample({"first": 1, "second": 1, "length": 4}, "name", 0), Sample({"length": 9}, NA, 0)]
    model = fit("decision-table", samples)
    assert model.reads == {"first"}
    assert model.explain("name") == ["first"]


def test_the_table_judges_a_new_outcome_by_its_earlier_tests():
    rows = {"00": [5, 0], "01": [5, 0], "10": [0, 5]}
    data = {"learner": "decision-table", "labels": [NA, "name"], "tests": [["a", 0.5], ["b", 0.5]]}
    assert load_model(data | {"rows": rows}).predict({"a": 1, "b": 1}) == "name"


def test_compare_scores_every_learner():
    trials = {trial.learner: trial for trial in compare(shop())}
    assert tuple(trials) == LEARNERS
    assert all(trials[learner].precision == trials[learner].recall == 1 for learner in REAL_LEARNERS)
    assert trials["zero-r"].recall == 0


def test_what_only_tells_one_record_apart_does_not_survive_cross_validation():
    samples = [Sample({f"id={n}": 1}, "name", n) for n in range(6)]
    samples += [Sample({}, NA, n) for n in range(6)]
    assert choose(samples, among=["decision-table"])[1].recall == 0


def test_a_later_learner_wins_where_it_is_better():
    samples = noisy(3)
    model, trial = choose(samples)
    assert trial.f1 == max(trial.f1 for trial in compare(samples))
    assert model.learner == trial.learner != LEARNERS[0]


def test_an_easy_site_is_learned_and_any_model_applied_without_scikit_learn():
    program = f"""
import json, sys
from deepweave.wrappers.learners import Sample, choose, load_model
assert choose({shop(3)!r})[1].f1 == 1
assert [load_model(data).predict({{}}) for data in json.load(sys.stdin)]
assert not {{"sklearn", "numpy"}} & set(sys.modules)
"""
    models = json.dumps([fit(learner, shop()).to_json() for learner in LEARNERS])
    subprocess.run([sys.executable, "-c", program], input=models, text=True, check=True)


@pytest.mark.parametrize("samples", [[], shop()[:1], [Sample({}, "name", 0), Sample({}, NA, 0)]])
@pytest.mark.parametrize("learner", LEARNERS)
def test_samples_that_cannot_be_told_apart_give_the_baseline(learner, samples):
    assert through_json(fit(learner, samples)).learner == "zero-r"


MODELS = [fit(learner, shop(2)).to_json() for learner in LEARNERS]
JUNK = [None, True, -1, 0, 10**400, float("nan"), float("inf"), "", "x", [], [[]], {}, {"x": 1}]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(MODELS), st.sampled_from(JUNK), st.data())
def test_a_damaged_model_is_refused_or_still_works(model, junk, data):
    holder = [copy.deepcopy(model)]
    part, key = holder, 0
    for _ in range(data.draw(st.integers(0, 6))):
        if not (isinstance(part[key], list | dict) and part[key]):
            break
        part = part[key]
        key = data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
    part[key] = junk
    try:
        loaded = load_model(holder[0])
    except ValueError as error:
        assert "model" in str(error)
        return
    for features, label, _ in shop(1)[:4]:
        assert loaded.predict(features) in loaded.labels
        assert all(0 <= score <= 1 for score in loaded.scores(features).values())
        assert all(isinstance(reason, str) for reason in loaded.explain(label))


def test_a_tree_with_a_loop_is_refused():
    with pytest.raises(ValueError, match="'trees' is missing or malformed"):
        load_model({"learner": "decision-tree", "labels": [NA], "trees": [[["a", 0.5, 0, 0]]]})
