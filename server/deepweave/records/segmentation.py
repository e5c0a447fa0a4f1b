"""Cuts runs of siblings into records, around pivots or between separators."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from deepweave.pages import Node
from deepweave.records.context import Context
from deepweave.records.outline import Spans
from deepweave.records.pivots import Group

_MOST_LEADING_SIBLINGS = 5
_MOST_SIBLINGS = 40


class Siblings(NamedTuple):
    """The children of one element that have text, and what lies between them."""

    nodes: list[Node]
    places: dict[Node, int]
    gaps: list[tuple[str, ...]]  # the tags of the textless siblings before each, and after the last


class Run(NamedTuple):
    siblings: Siblings
    start: int
    end: int


class Segmenter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._outline = context.outline
        self._siblings: dict[Node, Siblings] = {}

    def siblings(self, parent: Node) -> Siblings:
        if parent not in self._siblings:
            nodes: list[Node] = []
            gaps: list[tuple[str, ...]] = [()]
            for child in parent.children:
                if self._outline.has_text(child):
                    nodes.append(child)
                    gaps.append(())
                elif len(gaps[-1]) < 3:
                    gaps[-1] += (child.tag,)
            self._siblings[parent] = Siblings(nodes, {node: i for i, node in enumerate(nodes)}, gaps)
        return self._siblings[parent]

    def around(self, group: Group) -> Iterator[Spans]:
        """Each node alone, then with its neighbours, for every place that it could have in a record."""
        yield tuple([(node.index, node.end) for node in group])
        rows = []
        for parent, members in groupby(group, key=lambda node: node.parent):
            if parent:
                siblings = self.siblings(parent)
                rows.append((siblings, [siblings.places[node] for node in members]))
        steps = sorted(b - a for _, places in rows for a, b in pairwise(places))
        if not steps or steps[-1] == 1 or steps[len(steps) // 2] > _MOST_SIBLINGS:
            return
        for lead in range(min(steps[0], _MOST_LEADING_SIBLINGS)):
            if all(places[0] >= lead for _, places in rows):
                yield self._cut([(siblings, [place - lead for place in places]) for siblings, places in rows])

    def between_separators(self, parent: Node) -> Iterator[Spans]:
        """Records that only a rule, a blank line or an empty row sets apart."""
        siblings = self.siblings(parent)
        places: dict[object, list[int]] = defaultdict(list)
        for place, gap in enumerate(siblings.gaps[:-1]):
            if gap:
                for key in dict.fromkeys([gap, *gap, min(len(gap), 2)]):
                    places[key].append(place)
        for starts in dict.fromkeys(map(tuple, places.values())):
            steps = sorted(b - a for a, b in pairwise(starts))
            usual = steps[len(steps) // 2] if steps else min(starts[0], len(siblings.nodes) - starts[0])
            if 1 < usual <= _MOST_SIBLINGS:
                for opened in ([max(0, starts[0] - usual), *starts] if starts[0] else starts[1:], starts):
                    for chosen in (list(opened), list(opened[:-1])):
                        if len(chosen) > 1:
                            yield self._cut([(siblings, chosen)])

    def _cut(self, rows: list[tuple[Siblings, list[int]]]) -> Spans:
        """Run each record up to the next one's start, less a tail that other records lack."""
        closed = [Run(siblings, a, b) for siblings, starts in rows for a, b in pairwise(starts)]
        lengths = sorted(run.end - run.start for run in closed)
        usual, longest = lengths[(len(lengths) - 1) // 2], lengths[len(lengths) * 9 // 10]
        sample = closed[:12]
        seen = Counter(
            mark for run in sample for mark in {self._mark(run, i) for i in range(run.start + 1, run.end)}
        )
        common = {mark for mark, count in seen.items() if count > 1 or len(sample) < 3}
        spans = []
        for siblings, starts in rows:
            for start, end in pairwise([*starts, min(len(siblings.nodes), starts[-1] + longest)]):
                run = Run(siblings, start, end)
                for place in range(start + (1 if start == starts[-1] else usual), end):
                    if self._mark(run, place) not in common or self._is_pager(siblings.nodes[place]):
                        end = place
                        break
                spans.append((siblings.nodes[start].index, siblings.nodes[end - 1].end))
        return tuple(spans)

    def _is_pager(self, node: Node) -> bool:
        first, last = self._outline.text_range((node.index, node.end))
        return self._context.holds("pager", first, last) or self._context.holds("count", first, last)

    def _mark(self, run: Run, place: int) -> tuple[object, ...]:
        node, gap = run.siblings.nodes[place], run.siblings.gaps[place]
        return node.tag, "hr" in gap, len(gap) > 1
