"""The records around the values of one field, the anchor, on a page whose structure is unknown."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from itertools import accumulate

from deepweave.pages import Node

_MOST_PIECES = 3  # texts of one record that may be mistaken for its anchor


def record_areas(anchors: list[Node], values: list[int], before: int, after: int) -> list[list[Node]]:
    """The top nodes of each record. `values` are the indexes of all fields' nodes, in order."""
    tops = _heads(anchors, values)
    areas, taken = [], 0
    for top, limit in zip(tops, [*(top.index for top in tops[1:]), float("inf")], strict=False):
        siblings = top.parent.children if top.parent else [top]
        place = bisect_left(siblings, top.index, key=lambda node: node.index)
        around = siblings[max(0, place - before) : place + after + 1]
        areas.append([node for node in around if taken <= node.index and node.end <= limit])
        taken = areas[-1][-1].end
    return areas


def _heads(anchors: list[Node], values: list[int]) -> list[Node]:
    """Around each anchor, the largest element that holds no other. A lone record ends where the values do."""
    held = Counter(ancestor for anchor in anchors for ancestor in anchor.ancestors())
    tops = []
    for top in anchors:
        while top.parent and held[top.parent] == 1 and (values[0] < top.index or top.end <= values[-1]):
            top = top.parent
        tops.append(top)
    # The new template is regular too, which mends a record in which two texts looked like the anchor.
    depths = Counter(top.depth for top in tops)
    usual = max(depths, key=depths.__getitem__, default=0)
    parents = {top.parent for top in tops if top.depth == usual}

    def mended(top: Node) -> Node:
        is_bare = bisect_left(values, top.end) - bisect_left(values, top.index) == 1
        records = (node for node in top.ancestors() if node.parent in parents and held[node] <= _MOST_PIECES)
        return next(records, top) if is_bare else top

    heads = sorted(set(map(mended, tops)), key=lambda node: node.index)
    ends = accumulate((head.end for head in heads), max, initial=0)
    return [head for head, end in zip(heads, ends, strict=False) if head.index >= end]
