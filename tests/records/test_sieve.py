from dataclasses import replace
from pathlib import Path

import pytest

from deepweave.ontology import lexicon_of, load_ontology
from deepweave.pages import parse_page, read_document
from deepweave.records import Context, fitted_ranker, rate_readings

PAGES = sorted((Path(__file__).parents[2] / "examples").glob("books/*/*.html"))


@pytest.mark.parametrize("path", PAGES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_sieve_keeps_the_winner(path):
    context = Context(parse_page(read_document(path)), lexicon_of(load_ontology("books")))
    open_sieve = {form: {"bias": 1e6} for form in fitted_ranker().sieve}
    everything = rate_readings(context, replace(fitted_ranker(), sieve=open_sieve))
    sieved = rate_readings(context, fitted_ranker())
    assert all(rated.features for rated in everything)
    assert sieved[0].reading.spans == everything[0].reading.spans
    assert sieved[0].probability == pytest.approx(everything[0].probability, abs=0.05)


def test_a_score_is_the_network_s():
    ranker = fitted_ranker()
    features = {name: place % 3 / 2 for place, name in enumerate(ranker.features)}

    def dot(weights):
        return sum(weight * value for weight, value in zip(weights, features.values(), strict=True))

    units = zip(ranker.hidden, ranker.biases, ranker.output, strict=True)
    expected = dot(ranker.linear) + sum(out * max(0, dot(weights) + bias) for weights, bias, out in units)
    assert ranker.score(features) == pytest.approx(expected)
