from dataclasses import replace
from pathlib import Path

import pytest

from deepweave.ontology import lexicon_of, load_ontology
from deepweave.pages import parse_page, read_document
from deepweave.records import Context, fitted_ranker, rate_readings, support

PAGES = sorted((Path(__file__).parents[2] / "examples").glob("books/*/*.html"))


@pytest.mark.parametrize("path", PAGES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_short_cuts_keep_the_winner(path):
    context = Context(parse_page(read_document(path)), lexicon_of(load_ontology("books")))
    open_sieve = {form: {"bias": 1e6} for form in fitted_ranker().sieve}
    everything = rate_readings(context, replace(fitted_ranker(), sieve=open_sieve), thorough=True)
    sieved = rate_readings(context, fitted_ranker())
    assert sum(bool(r.features) for r in everything) > sum(bool(r.features) for r in sieved)
    assert sieved[0].reading.spans == everything[0].reading.spans
    backing = [support(rated[0].reading, rated, context) for rated in (sieved, everything)]
    assert backing[0] == pytest.approx(backing[1], abs=0.15)


def test_a_score_is_the_network_s():
    ranker = fitted_ranker()
    features = {name: place % 3 / 2 for place, name in enumerate(ranker.features)}

    def dot(weights):
        return sum(weight * value for weight, value in zip(weights, features.values(), strict=True))

    units = zip(ranker.hidden, ranker.biases, ranker.output, strict=True)
    expected = dot(ranker.linear) + sum(out * max(0, dot(weights) + bias) for weights, bias, out in units)
    assert ranker.score(features) == pytest.approx(expected)


def test_a_missing_feature_has_its_usual_value_and_an_unknown_one_no_weight():
    ranker = fitted_ranker()
    some = {"with link": 0.0, "records": 3.0}
    assert ranker.score(some | {"unknown": 5.0}) == pytest.approx(ranker.score(ranker.features | some))
    assert ranker.score(some) != pytest.approx(ranker.score({}))
