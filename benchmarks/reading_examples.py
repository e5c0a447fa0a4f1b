"""Training examples for the choice of a reading: corpus pages, and copies of them with few or no results."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from math import inf
from pathlib import Path
from statistics import mean

from corpus import Labelled, labelled_pages, matching

from deepweave.ontology import lexicon_of, load_cues, load_ontology
from deepweave.pages import TEXT, Node, Page, text_of
from deepweave.records import Context, Form, Reading
from deepweave.records.features import Features, describe_readings
from deepweave.records.proposals import propose_readings


@dataclass
class Example:
    source: Labelled
    variant: str
    weight: float
    features: list[Features]
    merits: list[float]  # 1 for the right readings, less for the nearly right


def examples_of(labelled: Labelled, page: Page) -> list[Example]:
    """A rendered page gives one example, since cutting results out of it would leave its boxes wrong."""
    examples = _examples(labelled, page)
    return [replace(next(examples), variant="rendered", weight=0.5)] if page.nodes[0].box else list(examples)


def _examples(labelled: Labelled, page: Page) -> Iterator[Example]:
    kind, lexicon = labelled.truth["kind"], labelled.lexicon

    largest = _largest_record(labelled)

    def example(variant: str, weight: float, context: Context, truth: list) -> tuple[Example, Reading]:
        readings = propose_readings(context)
        merits = _merits(readings, truth, kind == "detail", largest)
        best = readings[merits.index(max(merits))]
        return Example(labelled, variant, weight, describe_readings(readings, context), merits), best

    whole, best = example("as saved", 1.0, Context(page, lexicon), labelled.records)
    yield whole
    if lexicon:
        yield example("no domain", 0.3, Context(page, None), labelled.records)[0]
    # A page's results are its results even where they show little of the domain that the user named.
    if kind == "many" and labelled.domain != "products" and len(page.nodes) % 3 == 0:
        yield example(
            "another domain", 0.3, Context(page, lexicon_of(load_ontology("products"))), labelled.records
        )[0]
    if kind == "detail" and (context := Context(page, lexicon)).items:
        context.items = []
        yield example("no markup", 0.5, context, labelled.records)[0]
    if kind != "many" or len(best.spans) != len(labelled.records) or max(whole.merits) < 1:
        return
    chance = random.Random(labelled.site + str(len(page.nodes)))
    cues = load_cues()
    nothing, others = chance.choice(cues["noResults"]), chance.choice(cues["recommendation"])
    variants = [
        ("few", chance.choice((2, 2, 3, 4)), [], True),
        ("one", 1, [], True),
        ("none", 0, [nothing] * (chance.random() < 0.7 or not lexicon), False),
        ("none but others", chance.choice((1, 3, 4, 6)), [nothing, others], False),
    ]
    for variant, count, said, are_results in variants:
        if count < len(best.spans) and (lexicon or variant != "none but others" or chance.random() < 0.4):
            first = chance.randrange(len(best.spans) - count + 1)
            largest = max(best.sizes[first : first + count], default=inf)
            cut = _keeping(page, best, range(first, first + count), said)
            truth = labelled.records[first : first + count] * are_results
            yield example(
                variant, 0.4 if lexicon else 0.12 if count > 1 else 0.05, Context(cut, lexicon), truth
            )[0]


def _largest_record(labelled: Labelled) -> float:
    """The size of the records on the page that a one-result page was cut from."""
    if not (labelled.truth.get("derived") and labelled.records):
        return inf
    path = str(Path(labelled.path).with_name("page.html"))
    whole = next(other for other in labelled_pages(labelled.suite) if other.path == path)
    readings = propose_readings(Context(whole.page(), whole.lexicon))
    return max(max(readings, key=lambda reading: _judge(reading, whole.records)).sizes)


def _keeping(page: Page, reading: Reading, kept: range, said: list[str]) -> Page:
    """The page with only some of its records, and with headings where its list begins."""
    dropped = {i for n, span in enumerate(reading.spans) if n not in kept for i in range(*span)}
    area = reading.outline.enclosing(reading.extent)
    if said:  # a page that says it found nothing does not count its results
        context = Context(page, None)
        dropped |= {context.outline.texts[place].index for place in context.cues.get("count", ())}
    copies: dict[Node | None, Node | None] = {None: None}
    nodes: list[Node] = []
    for node in page.nodes:
        if node.index in dropped or node.parent not in copies:
            continue
        for text in said if node is area and node.parent else ():
            nodes.append(Node("p", {}, copies[node.parent], len(nodes)))
            nodes.append(Node(TEXT, {}, nodes[-1], len(nodes)))
            nodes[-1].text = text
        copy = copies[node] = Node(node.tag, node.attrs, copies[node.parent], len(nodes))
        for name in ("text", "spaced", "hidden", "struck", "box", "dom_id"):
            setattr(copy, name, getattr(node, name))
        nodes.append(copy)
    for node in reversed(nodes):
        if node.parent:
            node.parent.end = max(node.parent.end, node.end)
    return replace(page, nodes=nodes)


def _merits(readings: list[Reading], truth: list, is_detail: bool, largest: float = inf) -> list[float]:
    if is_detail or not truth:
        return [float(reading.form is (Form.DETAIL if is_detail else Form.EMPTY)) for reading in readings]
    judged = [
        _judge(r, truth) if max(r.sizes, default=0) < 1.3 * largest + 40 else (0.0, 0.0) for r in readings
    ]
    best_f1, best_share = max(judged)
    right = [f1 == best_f1 > 0 and share >= best_share - 0.015 for f1, share in judged]
    if len(truth) == 1 and any(right):  # the scorer would accept the whole page; a user would not
        tightest = min(reading.size for reading, is_right in zip(readings, right, strict=True) if is_right)
        right = [
            is_right and r.size <= 2 * tightest + 200 for r, is_right in zip(readings, right, strict=True)
        ]
    return [best_f1 if is_right else 0.1 * f1**6 for is_right, (f1, _) in zip(right, judged, strict=True)]


_pieces = lru_cache(maxsize=5000)(matching.pieces)
_squash = lru_cache(maxsize=5000)(matching.squash)


def _judge(reading: Reading, truth: list) -> tuple[float, float]:
    """Record F1 by the scorer's rules, pairing greedily for speed, and the share of the true text held."""
    if reading.form not in (Form.LIST, Form.SINGLE) or not 0.4 < len(reading.spans) / len(truth) < 2.5:
        return 0.0, 0.0
    texts = [_squash(text_of(reading.outline.nodes[start:end])) for start, end in reading.spans]
    shares, resume = [], 0
    for i, record in enumerate(truth):
        key, whole = _pieces(record["key"]), _pieces(record["text"])
        nearby = range(resume, min(len(texts), resume + 4 + abs(len(texts) - len(truth))))
        held = [
            (matching.share_held(whole, texts[j]), -j)
            for j in nearby
            if matching.share_held(key, texts[j]) >= 0.8
        ]
        share, place = max(held[:2], default=(0.0, 0), key=lambda pair: (round(pair[0], 1), pair[1]))
        if share >= 0.7 and not matching.holds_neighbour(truth, i, texts[-place]):
            shares.append(share)
            resume = 1 - place
    return 2 * len(shares) / (len(texts) + len(truth)), mean(shares or [0.0])
