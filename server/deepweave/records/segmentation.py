"""Cuts runs of siblings into records, around pivots or between separators."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, count, groupby, pairwise
from operator import attrgetter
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
    marks: list[tuple[str, bool, bool]]  # of each: its tag, and whether a rule or a blank line precedes it


class Segmenter:
    def __init__(self, context: Context) -> None:
        self._pagers = sorted(context.cues["pager"] + context.cues.get("count", []))
        self._outline = context.outline
        self._siblings: dict[Node, Siblings] = {}

    def siblings(self, parent: Node) -> Siblings:
        if parent not in self._siblings:
            nodes: list[Node] = []
            gaps: list[tuple[str, ...]] = [()]
            before = self._outline.texts_before
            for child in parent.children:
                if before[child.end] > before[child.index]:
                    nodes.append(child)
                    gaps.append(())
                elif len(gaps[-1]) < 3:
                    gaps[-1] += (child.tag,)
            marks = [(node.tag, "hr" in gap, len(gap) > 1) for node, gap in zip(nodes, gaps, strict=False)]
            self._siblings[parent] = Siblings(nodes, dict(zip(nodes, count())), gaps, marks)
        return self._siblings[parent]

    def around(self, group: Group) -> Iterator[Spans]:
        """Each node alone, then with its neighbours, for every place that it could have in a record."""
        yield tuple([(node.index, node.end) for node in group])
        before = self._outline.texts_before
        if all([before[a.end] == before[b.index] for a, b in pairwise(group)]):  # noqa: C419 - quicker
            return
        rows = []
        for parent, members in groupby(group, key=attrgetter("parent")):
            if parent:
                siblings = self.siblings(parent)
                rows.append((siblings, [siblings.places[node] for node in members]))
        steps = sorted([b - a for _, places in rows for a, b in pairwise(places)])
        if not steps or steps[-1] == 1 or steps[len(steps) // 2] > _MOST_SIBLINGS:
            return
        for lead in range(min(steps[0], _MOST_LEADING_SIBLINGS)):
            if all(places[0] >= lead for _, places in rows):
                yield self._cut([(siblings, [place - lead for place in places]) for siblings, places in rows])

    def after_separators(self, parent: Node) -> Iterator[Group]:
        """The first nodes of records that only a rule, a blank line or an empty row sets apart."""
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
                    group = tuple([siblings.nodes[place] for place in opened])
                    yield from (group, group[:-1])

    def _cut(self, rows: list[tuple[Siblings, list[int]]]) -> Spans:
        """Run each record up to the next one's start, less a tail that other records lack."""
        closed = [siblings.marks[a:b] for siblings, starts in rows for a, b in pairwise(starts)]
        lengths = sorted(map(len, closed))
        usual, longest = lengths[(len(lengths) - 1) // 2], lengths[len(lengths) * 9 // 10]
        sample = closed[:12]
        seen = Counter(chain.from_iterable([set(run[1:]) for run in sample]))
        common = {mark for mark, times in seen.items() if times > 1 or len(sample) < 3}
        spans = []
        for siblings, starts in rows:
            for start, end in pairwise([*starts, min(len(siblings.nodes), starts[-1] + longest)]):
                for place in range(start + (1 if start == starts[-1] else usual), end):
                    if siblings.marks[place] not in common or self._is_pager(siblings.nodes[place]):
                        end = place
                        break
                spans.append((siblings.nodes[start].index, siblings.nodes[end - 1].end))
        return tuple(spans)

    def _is_pager(self, node: Node) -> bool:
        before, pagers = self._outline.texts_before, self._pagers
        return bisect_left(pagers, before[node.index]) < bisect_left(pagers, before[node.end])
