"""Proposes the ways in which a page could be read: as this list or that, as one record, as none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from heapq import nlargest
from itertools import chain
from math import sqrt
from statistics import median_low

from deepweave.records.context import Context
from deepweave.records.outline import Outline, Span
from deepweave.records.pivots import recurring_groups
from deepweave.records.segmentation import Segmenter, Spans

_MOST_LISTS = 44
_MOST_SHORT_LISTS = 6
_MOST_PER_AREA = 16
_MOST_TEXTS = 250  # in one record of a list
_MOST_SINGLES = 16
_MOST_SINGLE_TEXTS = 90
_MOST_SINGLE_SIBLINGS = 12


class Form(StrEnum):
    LIST = "list"
    SINGLE = "single"  # a list of one
    DETAIL = "detail"  # a page about one thing
    EMPTY = "empty"


@dataclass(frozen=True, eq=False)
class Reading:
    form: Form
    spans: Spans
    outline: Outline

    @cached_property
    def ranges(self) -> list[Span]:
        return [self.outline.text_range(span) for span in self.spans]

    @cached_property
    def sizes(self) -> list[float]:
        size = self.outline.size
        return [size[last] - size[first] for first, last in self.ranges]

    @cached_property
    def size(self) -> float:
        return sum(self.sizes)

    @cached_property
    def extent(self) -> Span:
        return self.spans[0][0], self.spans[-1][1]

    @cached_property
    def by_path(self) -> Likeness:
        return Likeness(self.outline.paths, self.spans)

    @cached_property
    def by_mark(self) -> Likeness:
        return Likeness(self.outline.marks, self.spans)


class Likeness:
    """How close stretches of a page are to the structure that most of a reading's records share."""

    def __init__(self, keys: list[int], spans: Spans) -> None:
        self._keys = keys
        shapes = [set(keys[start:end]) for start, end in spans]
        counts = Counter(chain.from_iterable(shapes))
        self.core = {key for key, count in counts.items() if 2 * count > len(spans)}
        self.of_records = [self._compare(shape) for shape in shapes]
        self.mean = sum(self.of_records) / len(spans)

    def of(self, span: Span) -> float:
        return self._compare(set(self._keys[span[0] : span[1]]))

    def _compare(self, shape: set[int]) -> float:
        return 2 * len(shape & self.core) / (len(shape) + len(self.core))


def propose_readings(context: Context) -> list[Reading]:
    outline = context.outline
    segmenter = Segmenter(context)
    readings = _lists(context, segmenter)
    readings += [Reading(Form.SINGLE, (span,), outline) for span in _singles(context, segmenter)]
    if context.headline:
        readings.append(Reading(Form.DETAIL, ((0, len(outline.nodes)),), outline))
    return [*readings, Reading(Form.EMPTY, (), outline)]


def _lists(context: Context, segmenter: Segmenter) -> list[Reading]:
    outline = context.outline
    cuts = chain(
        chain.from_iterable(map(segmenter.around, recurring_groups(outline, context.evidence))),
        chain.from_iterable(segmenter.between_separators(n) for n in outline.nodes if len(n.children) > 4),
    )
    proposed = [Reading(Form.LIST, spans, outline) for spans in dict.fromkeys(cuts) if len(spans) > 1]
    proposed = [reading for reading in proposed if max(b - a for a, b in reading.ranges) <= _MOST_TEXTS]
    proposed.sort(key=lambda reading: _promise(reading, context), reverse=True)
    # A short list of results loses to long menus on size, so the richest in the domain's words come first.
    proposed[:0] = nlargest(
        _MOST_SHORT_LISTS, (r for r in proposed if len(r.spans) <= 5), key=lambda r: _richness(r, context)
    )
    kept: dict[tuple[Span, ...], Reading] = {}
    crowding: Counter[int] = Counter()
    for reading in proposed:
        # The variants of one big area must leave room for a short list elsewhere.
        area = outline.enclosing(reading.extent).index
        if crowding[area] < _MOST_PER_AREA and kept.setdefault(tuple(reading.ranges), reading) is reading:
            crowding[area] += 1
            if len(kept) == _MOST_LISTS:
                break
    for reading in list(kept.values()):
        if trimmed := _without_outliers(reading):
            kept.setdefault(tuple(trimmed.ranges), trimmed)
    return list(kept.values())


def _promise(reading: Reading, context: Context) -> float:
    """A cheap first score: much text in records of even size, rich in the domain's words."""
    counts = [last - first for first, last in reading.ranges]
    usual_size, usual_count = median_low(reading.sizes), median_low(counts)
    size = sum([min(size, 2 * usual_size) for size in reading.sizes])
    evenness = sum([min(c, usual_count) / max(c, usual_count) for c in counts]) / len(counts)
    weight = context.evidence.weight
    relevance = sum([weight[last] - weight[first] for first, last in reading.ranges])
    richness = min(usual_count + 1, 4) * min(usual_size + 10, 60)
    return (size + 30 * relevance) * evenness**2 * sqrt(richness * min(len(counts), 8))


def _richness(reading: Reading, context: Context) -> float:
    counts = [last - first for first, last in reading.ranges]
    if not 1 < min(counts) <= max(counts) <= min(_MOST_SINGLE_TEXTS, 3 * min(counts)):
        return -9.0
    shown = context.evidence.shown_in
    records = zip(reading.spans, reading.ranges, strict=True)
    return min(_record_likeness(span, shown(*texts), context) for span, texts in records) + 0.03 * len(counts)


def _record_likeness(span: Span, attributes: int, context: Context) -> float:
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


def _without_outliers(reading: Reading) -> Reading | None:
    """The same list without the headers, adverts and pagers that stand among its records."""
    likeness = reading.by_mark.of_records
    usual, usual_size = median_low(likeness), median_low(reading.sizes)
    spans = tuple(
        span
        for span, like, size in zip(reading.spans, likeness, reading.sizes, strict=True)
        if like >= 0.62 * usual and size >= 0.12 * usual_size
    )
    return Reading(Form.LIST, spans, reading.outline) if 1 < len(spans) < len(reading.spans) else None


def _singles(context: Context, segmenter: Segmenter) -> list[Span]:
    # Of blocks with the same text, the outermost comes last.
    blocks = {context.outline.text_range(span): (span, shown) for span, shown in _blocks(context, segmenter)}
    scores = [(_record_likeness(span, shown, context), span) for span, shown in blocks.values()]
    best = [span for _, span in nlargest(_MOST_SINGLES * 6, scores)]
    spans: list[Span] = []
    for span in best:
        if sum(_is_much_the_same(span, other) for other in spans) < 3:
            spans.append(span)
    return spans[:_MOST_SINGLES]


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
        if 1 < count <= _MOST_SINGLE_TEXTS:
            yield (node.index, node.end), shown[node.index]
        if count < 4 or len(node.children) < 3 or not shown[node.index]:
            continue
        children = segmenter.siblings(node).nodes
        for place, child in enumerate(children):
            first, last = outline.text_range((child.index, child.end))
            if outline.linked[last] == outline.linked[first]:
                continue
            attributes = shown[child.index]
            for sibling in children[place + 1 : place + _MOST_SINGLE_SIBLINGS]:
                if texts_before[sibling.end] - first > _MOST_SINGLE_TEXTS:
                    break
                if shown[sibling.index] & ~attributes:
                    attributes |= shown[sibling.index]
                    yield (child.index, sibling.end), attributes
