"""Which stretches of an example page are its records, and which of them each example is."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from deepweave.ontology import Lexicon
from deepweave.pages import Node, Page
from deepweave.records import Context, Form, fitted_ranker, rate_readings
from deepweave.wrappers.occurrences import Occurrence

Span = tuple[int, int]
Sought = Sequence[Sequence[Occurrence]]  # for each value of an example

_COVERAGE_WEIGHT = 30  # against the logarithm of a reading's probability
_LEAST_PROBABILITY = 1e-7
_LIKELY_LIST = 0.25
_MOST_VALUES = 0.75


class Area(NamedTuple):
    spans: Sequence[Span]
    homes: list[Span | None]  # for each example
    coverage: float  # the share of the values on the page that are in their example's record
    is_likely: bool = True  # whether the page looks like a list by itself


def whole_page(page: Page, examples: int) -> Area:
    span = (0, len(page.nodes))
    return Area([span], [span] * examples, 1, False)


def find_area(page: Page, examples: Sequence[Sought], lexicon: Lexicon | None) -> Area | None:
    """The likeliest list that has each example in a record of its own."""
    readings = rate_readings(Context(page, lexicon), fitted_ranker())
    areas = [
        (_placed(rated.reading.spans, examples), rated.probability)
        for rated in readings
        if rated.reading.form is Form.LIST
    ]
    if len(examples) > 1:
        areas += [(_placed(spans, examples), 0) for spans in _siblings_of_examples(page, examples)]
    fitting = [(area, probability) for area, probability in areas if area.coverage > 0]
    if not fitting:
        return None
    best, _ = max(
        fitting, key=lambda pair: _COVERAGE_WEIGHT * pair[0].coverage + log(pair[1] + _LEAST_PROBABILITY)
    )
    belief = sum(probability for area, probability in fitting if area.coverage >= _MOST_VALUES)
    return best._replace(is_likely=best.coverage >= _MOST_VALUES and belief >= _LIKELY_LIST)


def _placed(spans: Sequence[Span], examples: Sequence[Sought]) -> Area:
    starts = [start for start, _ in spans]
    claims = []
    for number, values in enumerate(examples):
        held: dict[Span, list[tuple[float, float]]] = defaultdict(list)
        for occurrences in values:
            best: dict[Span, float] = {}
            for each in occurrences:
                span = spans[bisect_right(starts, each.node.index) - 1]
                if span[0] <= each.node.index < span[1]:
                    best[span] = max(best.get(span, 0), each.quality)
            for span, quality in best.items():
                held[span].append((quality, 1 / len(best)))
        # A value that few records have says most about which record is meant.
        claims += [(len(v), sum(q * (1 + rare) for q, rare in v), number, span) for span, v in held.items()]
    homes: list[Span | None] = [None] * len(examples)
    covered = 0
    for count, _, number, span in sorted(claims, key=lambda claim: (-claim[1], claim[3])):
        if homes[number] is None and span not in homes:
            homes[number] = span
            covered += count
    return Area(spans, homes, covered / (sum(bool(each) for values in examples for each in values) or 1))


def _siblings_of_examples(page: Page, examples: Sequence[Sought]) -> list[list[Span]]:
    """For a list that no reading has: the elements on the same path as each block around an example."""
    rarest = min((each for values in examples for each in values if each), key=len, default=None)
    if not rarest:
        return []
    paths: dict[Node | None, int] = {None: 0}
    for node in page.nodes:
        paths[node] = hash((paths[node.parent], node.tag))
    blocks = list(max(rarest, key=lambda each: each.quality).node.ancestors())[:12]
    return [[(n.index, n.end) for n in page.nodes if paths[n] == paths[block]] for block in reversed(blocks)]


def top_nodes(page: Page, span: Span) -> list[Node]:
    tops, index = [], span[0]
    while index < span[1]:
        tops.append(page.nodes[index])
        index = tops[-1].end
    return tops
