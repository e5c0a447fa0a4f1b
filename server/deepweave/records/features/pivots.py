"""What shows of a list before it is cut: the features that put a page's groups of pivots in order."""

from __future__ import annotations

from math import log, log1p
from operator import sub

from deepweave.records.context import Context
from deepweave.records.features.measures import Features, nearness
from deepweave.records.features.place import after_cue
from deepweave.records.pivots import Group


def pivot_features(group: Group, is_plain: bool, context: Context) -> Features:
    """Each pivot stands for the texts up to the next one."""
    outline, evidence, count = context.outline, context.evidence, len(group)
    before, marks, head, tail = outline.texts_before, outline.marks, group[0], group[-1]
    starts = [before[node.index] for node in group]
    steps = sorted(map(sub, starts[1:], starts))
    usual, first = steps[len(steps) // 2], starts[0]
    last = max(before[tail.end], min(before[(tail.parent or tail).end], starts[-1] + usual))
    texts, size = last - first, outline.size[last] - outline.size[first]
    own_texts = sum([before[node.end] for node in group]) - sum(starts)
    anchors = outline.anchors[outline.texts[last - 1].end] - outline.anchors[head.index]
    return {
        "records": log(min(count, 40)),
        "found by path": is_plain,
        "all on its path": count == len(outline.on_paths[outline.paths[head.index]]),
        "one parent": head.parent is tail.parent,
        "one mark": marks[head.index] == marks[group[count // 2].index] == marks[tail.index],
        "whole records": own_texts > 0.97 * texts,
        "shortest step": steps[0] / usual,
        "longest step": log(steps[-1] / usual),
        "evenness": min(usual * count / texts, texts / usual / count),
        "one text": usual == 1,
        "record size": log1p(min(size / count, 200)),
        "long records": log1p(max(0, size / count - 400) / 400),
        "share of page": size / outline.size[-1],
        "link density": (outline.linked[last] - outline.linked[first]) / size,
        "with link": min(1, anchors / count / 2),
        "with money": min(1, (evidence.money[last] - evidence.money[first]) / count),
        "with date": min(1, (evidence.dated[last] - evidence.dated[first]) / count),
        "with query": min(1, (context.query_hits[last] - context.query_hits[first]) / count),
        "Corr weight": min(2, (evidence.weight[last] - evidence.weight[first]) / count),
        "after results": after_cue("results", first, context),
        "holds results": context.holds("results", first, last),
        "before pager": nearness(context.texts_until("pager", last), 8),
        "lean": context.region(head).lean,
    }
