"""Which stretches of an example page are its records, and which of them each example is."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log
from typing import NamedTuple

from deepweave.ontology import Lexicon
from deepweave.pages import Node, Page
from deepweave.records import Context, Form, Reading, detail_probability, fitted_ranker, rate_readings
from deepweave.wrappers.occurrences import Occurrence

Span = tuple[int, int]
Sought = Sequence[Sequence[Occurrence]]  # for each value of an example

# Against the logarithm of a reading's probability.
_COVERAGE_WEIGHT, _PEERS_WEIGHT, _LIKENESS_WEIGHT = 30, 3, 6
_LEAST_PROBABILITY = 1e-7
_PLAIN_LIST = 0.01  # the probability given to elements on one path
_LIKELY = 0.25
_FEWEST_PEERS = 4
_HIGHEST_BLOCK = 14


class Area(NamedTuple):
    spans: Sequence[Span]
    homes: list[Span | None]  # for each example
    coverage: float = 1  # the share of the values on the page that are in their example's record
    peers: int = 1  # records with a text in the place of most of the examples' values
    path: int = 0  # of tags from the body to an example's record, hashed
    is_likely: bool = False  # whether a single example's page looks like a list


def whole_page(page: Page, examples: int) -> Area:
    span = (0, len(page.nodes))
    return Area([span], [span] * examples)


def top_nodes(page: Page, span: Span) -> list[Node]:
    tops, index = [], span[0]
    while index < span[1]:
        tops.append(page.nodes[index])
        index = tops[-1].end
    return tops


def find_area(
    page: Page, examples: Sequence[Sought], lexicon: Lexicon | None, like: int | None
) -> Area | None:
    """The likeliest list that has each example in a record of its own, on the path `like` if it can be."""
    readings = rate_readings(context := Context(page, lexicon), fitted_ranker(), thorough=True)
    placer = _Placer(page, examples)
    lists = [
        (placer.placed(spans), r.probability) for r in readings if (spans := _as_list(r.reading, context))
    ]
    plain = [(placer.placed(spans), _PLAIN_LIST) for spans in placer.plain_lists(like)]

    def merit(area: Area, probability: float) -> float:
        fit = _COVERAGE_WEIGHT * area.coverage + _PEERS_WEIGHT * log(area.peers)
        return fit + _LIKENESS_WEIGHT * (area.path == like) + log(probability + _LEAST_PROBABILITY)

    best, _ = max(lists + plain, key=lambda pair: merit(*pair), default=(None, 0))
    if best is None or not best.coverage:
        return None
    values = [each for each in examples[0] if each]
    is_read_so = sum(probability for area, probability in lists if area.coverage == 1) >= _LIKELY
    is_built_so = len(values) > 1 and best.peers >= _FEWEST_PEERS
    is_about_one = detail_probability(readings) > 0.5
    is_about_one |= _is_headline((each for occurrences in values for each in occurrences), page)
    return best._replace(is_likely=best.coverage == 1 and (is_read_so or is_built_so) and not is_about_one)


def _as_list(reading: Reading, context: Context) -> Sequence[Span]:
    """A lone result is a list of one if it is an item, or if the page speaks of results."""
    if reading.form is not Form.SINGLE:
        return reading.spans if reading.form is Form.LIST else ()
    span = reading.spans[0]
    tops = top_nodes(context.page, span)
    # The list's own elements hold no more than the result does, so the innermost is the record.
    while len(tops) == 1 and tops[0].tag != "li" and tops[0].end > tops[0].index + 1:
        span = tops[0].index, tops[0].end
        tops = top_nodes(context.page, (span[0] + 1, span[1]))
    if len(tops) == 1 and tops[0].tag == "li":
        return [(tops[0].index, tops[0].end)]
    return [span] if context.cues.get("results") else ()


def _is_headline(occurrences: Iterable[Occurrence], page: Page) -> bool:
    headings = [node for node in page.nodes if node.tag == "h1"]
    return len(headings) < 3 and any(
        each.quality > 0.9 and heading.index < each.node.index < heading.end
        for each in occurrences
        for heading in headings
    )


def _share_a_class(first: Node, second: Node) -> bool:
    """Or have none."""
    return not set(first.get("class").split() or [""]).isdisjoint(second.get("class").split() or [""])


class _Placer:
    def __init__(self, page: Page, examples: Sequence[Sought]) -> None:
        self._nodes, self._examples = page.nodes, examples
        self._paths: dict[Node | None, int] = {None: 0}
        self._on_path: dict[int, list[Node]] = defaultdict(list)
        for node in page.nodes:
            self._paths[node] = path = hash((self._paths[node.parent], node.tag))
            self._on_path[path].append(node)

    def plain_lists(self, like: int | None) -> list[list[Span]]:
        """For a list that no reading has: the elements on the path of each block around an example."""
        rarest = min((each for values in self._examples for each in values if each), key=len, default=[])
        best = sorted(rarest, key=lambda each: -each.quality)[:2]
        blocks = [block for each in best for block in list(each.node.ancestors())[:_HIGHEST_BLOCK][::-1]]
        lists = {
            tuple((n.index, n.end) for n in self._on_path[path] if _share_a_class(n, block)): path
            for block in blocks
            if (path := self._paths.get(block))
        }
        return [list(spans) for spans, path in lists.items() if len(spans) > 1 or path == like]

    def placed(self, spans: Sequence[Span]) -> Area:
        starts = [start for start, _ in spans]

        def span_of(node: Node) -> Span | None:
            span = spans[bisect_right(starts, node.index) - 1]
            return span if span[0] <= node.index < span[1] else None

        claims = []
        for number, values in enumerate(self._examples):
            held: dict[Span, list[tuple[Occurrence, int]]] = defaultdict(list)
            for occurrences in values:
                best = {
                    span_of(each.node): each for each in sorted(occurrences, key=lambda each: each.quality)
                }
                for span in filter(None, best):
                    held[span].append((best[span], len(best)))
            # A value that few records have says most about which record is meant.
            claims += [
                (-sum(each.quality * (1 + 1 / count) for each, count in found), span, number, found)
                for span, found in held.items()
            ]
        homes: list[Span | None] = [None] * len(self._examples)
        covered: list[Occurrence] = []
        for _, span, number, found in sorted(claims, key=lambda claim: claim[:3]):
            if homes[number] is None and span not in homes:
                homes[number] = span
                covered += [each for each, _ in found]
        paths = {self._paths[each.node] for each in covered if each.node in self._paths}
        shown = Counter(
            span for path in paths for span in {span_of(node) for node in self._on_path[path]} if span
        )
        peers = sum(2 * count >= len(paths) + (len(paths) == 2) for count in shown.values())
        wanted = sum(bool(each) for values in self._examples for each in values)
        path = self._paths[self._nodes[next(filter(None, homes), spans[0])[0]]]
        return Area(spans, homes, len(covered) / (wanted or 1), peers or 1, path)
