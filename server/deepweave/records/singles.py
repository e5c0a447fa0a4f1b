"""Proposes the blocks of a page that could be its only result."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import nlargest

from deepweave.records.context import Context
from deepweave.records.outline import Span
from deepweave.records.segmentation import Segmenter

_MOST_SINGLES = 16
MOST_RECORD_TEXTS = 90
_MOST_SINGLE_SIBLINGS = 12


def propose_singles(context: Context, segmenter: Segmenter) -> list[Span]:
    # Of blocks with the same text, the outermost comes last.
    blocks = {context.outline.text_range(span): (span, shown) for span, shown in _blocks(context, segmenter)}
    scores = [
        (record_likeness(span, shown, context), span)
        for texts, (span, shown) in blocks.items()
        if not context.holds("noResults", *texts)
    ]
    best = [span for _, span in nlargest(_MOST_SINGLES * 6, scores)]
    spans: list[Span] = []
    for span in best:
        if sum(_is_much_the_same(span, other) for other in spans) < 3:
            spans.append(span)
            if len(spans) == _MOST_SINGLES:
                break
    return spans


def record_likeness(span: Span, attributes: int, context: Context) -> float:
    """A cheap first score for one block of the page."""
    outline, evidence = context.outline, context.evidence
    first, last = outline.text_range(span)
    since_results = context.texts_since("results", first)
    return (
        evidence.coverage(attributes)
        + 0.15 * (context.query_hits[last] > context.query_hits[first])
        + 0.1 * (outline.images[span[1]] > outline.images[span[0]])
        + 0.15 * (outline.anchors[span[1]] > outline.anchors[span[0]])
        + 0.2 * (0 < evidence.money[last] - evidence.money[first] < 8)
        + 0.1 * min(1, outline.size_of(span) / 60)
        + 0.1 * context.region(outline.nodes[span[0]]).lean
        + 0.1 * (since_results is not None and since_results < 25)
        - 0.004 * (last - first)
        - 0.05 * (evidence.navigation[last] - evidence.navigation[first])
        - 0.2 * context.holds("results", first, last)
    )


def _is_much_the_same(a: Span, b: Span) -> bool:
    return min(a[1], b[1]) - max(a[0], b[0]) > 0.65 * (max(a[1], b[1]) - min(a[0], b[0]))


def _blocks(context: Context, segmenter: Segmenter) -> Iterator[tuple[Span, int]]:
    """Small elements, and runs of siblings that each add an attribute, with the attributes that they show."""
    outline = context.outline
    texts_before = outline.texts_before
    shown = [0] * len(outline.nodes)
    for node, sign in zip(outline.texts, context.evidence.signs, strict=True):
        shown[node.index] = sign.attributes
    for node in reversed(outline.nodes):
        if node.parent:
            shown[node.parent.index] |= shown[node.index]
        count = texts_before[node.end] - texts_before[node.index]
        if 1 < count <= MOST_RECORD_TEXTS:
            yield (node.index, node.end), shown[node.index]
        if count < 4 or len(node.children) < 3 or not shown[node.index]:
            continue
        children = segmenter.siblings(node).nodes
        for place, child in enumerate(children):
            first, last = outline.text_range((child.index, child.end))
            is_rich = not child.text and shown[child.index].bit_count() > 1
            if outline.linked[last] == outline.linked[first] and not is_rich:
                continue
            attributes = shown[child.index]
            for sibling in children[place + 1 : place + _MOST_SINGLE_SIBLINGS]:
                if texts_before[sibling.end] - first > MOST_RECORD_TEXTS:
                    break
                if shown[sibling.index] & ~attributes:
                    attributes |= shown[sibling.index]
                    yield (child.index, sibling.end), attributes
