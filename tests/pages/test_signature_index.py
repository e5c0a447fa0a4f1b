from random import Random

from deepweave.pages import Origin, SourceNamer
from deepweave.pages.templates import Signature, SignatureIndex


def test_the_index_finds_what_trying_each_signature_finds():
    random, index, known, matched = Random(1), SignatureIndex(), [], 0
    for _ in range(300):
        shapes = range(start := random.randrange(20), start + random.choice([10, 11, 40, 60]))
        header, footer = (tuple(random.sample(range(150), random.randrange(8))) for _ in range(2))
        page = Signature(frozenset(shapes), header, footer)
        first = next((number for number, each in enumerate(known) if each.matches(page)), None)
        assert index.first_match(page) == first
        matched += first is not None
        index.add(page)
        known.append(page)
    assert 100 < matched < 280


def test_a_site_among_many_is_compared_with_few(monkeypatch):
    matches, tried = Signature.matches, []
    monkeypatch.setattr(Signature, "matches", lambda *pair: tried.append(1) or matches(*pair))
    sites = [Signature(frozenset(range(90)), (n, n + 1000, 0), (n + 2000, 1)) for n in range(2, 502)]
    namer = SourceNamer()
    names = [namer.name(Origin(None, "shops", site)) for site in sites * 2]
    assert names == ["shops", *(f"shops~{number}" for number in range(2, 501))] * 2
    assert len(tried) < 2 * len(names)
