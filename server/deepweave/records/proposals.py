"""Proposes the readings of a page that are worth a closer look."""

from __future__ import annotations

from bisect import insort
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import inf, log2, sqrt
from statistics import median_low

from deepweave.pages import Node
from deepweave.records.context import Context
from deepweave.records.outline import Span, Spans
from deepweave.records.pivots import recurring_groups
from deepweave.records.reading import Form, Reading
from deepweave.records.segmentation import Segmenter
from deepweave.records.singles import MOST_RECORD_TEXTS, propose_singles, record_likeness

_MOST_LISTS = 36
_MOST_SHORT_LISTS = 6
_MOST_ALIKE = 7
_AMPLE_SIZE, _LEAST_SHARE = 250, 0.04
_LARGEST_SHORT_LIST = 4000  # characters; two or three larger blocks are the page's layout


def propose_readings(context: Context) -> list[Reading]:
    outline = context.outline
    segmenter = Segmenter(context)
    readings = _lists(context, segmenter)
    readings += [Reading(Form.SINGLE, (span,), outline) for span in propose_singles(context, segmenter)]
    if context.headline:
        readings.append(Reading(Form.DETAIL, ((0, len(outline.nodes)),), outline))
    return [*readings, Reading(Form.EMPTY, (), outline)]


def _lists(context: Context, segmenter: Segmenter) -> list[Reading]:
    outline = context.outline
    size, money, before = outline.size, context.evidence.money, outline.texts_before
    ample = min(_AMPLE_SIZE, _LEAST_SHARE * size[-1])

    def matters(group: Sequence[Node]) -> bool:
        """Whether the stretch of some nodes' parents is large enough to be the results, or shows prices."""
        start, end = before[(group[0].parent or group[0]).index], before[(group[-1].parent or group[-1]).end]
        return size[end] - size[start] > ample or money[end] - money[start] > 1

    groups = recurring_groups(outline, context.evidence, matters)
    parents = [node for node in outline.nodes if len(node.children) > 4 and matters(node.children)]
    cuts = chain(
        chain.from_iterable(map(segmenter.around, groups)),
        chain.from_iterable(map(segmenter.between_separators, parents)),
    )
    proposed = [Reading(Form.LIST, spans, outline) for spans in dict.fromkeys(cuts) if len(spans) > 1]
    proposed = [
        reading for reading in proposed if len(reading.spans) > 3 or reading.size < _LARGEST_SHORT_LIST
    ]
    proposed.sort(key=lambda reading: _promise(reading, context), reverse=True)
    # A short list of results loses to long menus on size, so the richest in the domain's words come first.
    proposed[:0] = _richest([reading for reading in proposed if len(reading.spans) <= 5], context)
    kept: dict[tuple[Span, ...], Reading] = {}
    crowding: Counter[tuple[int, int]] = Counter()
    for reading in proposed:
        # Variants of one cut must leave room for a coarser cut, and for a short list elsewhere.
        area = outline.enclosing(reading.extent).index, round(2 * log2(len(reading.spans)))
        if crowding[area] < _MOST_ALIKE and kept.setdefault(tuple(reading.ranges), reading) is reading:
            crowding[area] += 1
            if len(kept) == _MOST_LISTS:
                break
    for reading in list(kept.values()):
        for spans in (_without_outliers(reading), _without_adverts(reading, context)):
            if 1 < len(spans) < len(reading.spans):
                trimmed = Reading(Form.LIST, spans, outline)
                kept.setdefault(tuple(trimmed.ranges), trimmed)
    return list(kept.values())


def _promise(reading: Reading, context: Context) -> float:
    """A cheap first score: much text in records of even size, rich in the domain's words."""
    counts, usual, most = reading.counts, reading.usual_count, 2 * reading.usual_size
    size = sum([size if size < most else most for size in reading.sizes])
    evenness = sum([count / usual if count < usual else usual / count for count in counts]) / len(counts)
    relevance = reading.total(context.evidence.weight)
    richness = min(usual + 1, 4) * min(reading.usual_size + 10, 60)
    whole_elements = reading.whole_elements == len(counts)
    return (
        (size + 30 * relevance) * evenness**2 * sqrt(richness * min(len(counts), 20)) * (1 + whole_elements)
    )


def _richest(readings: list[Reading], context: Context) -> list[Reading]:
    """A list is as rich as its poorest record, so most are out after their first."""
    richest: list[tuple[float, Reading]] = []
    for reading in readings:
        bar = richest[-1][0] if len(richest) == _MOST_SHORT_LISTS else -inf
        insort(richest, (_richness(reading, bar, context), reading), key=lambda each: -each[0])
        del richest[_MOST_SHORT_LISTS:]
    return [reading for _, reading in richest]


def _richness(reading: Reading, bar: float, context: Context) -> float:
    counts = reading.counts
    if not 1 < min(counts) <= max(counts) <= min(MOST_RECORD_TEXTS, 3 * min(counts)):
        return -9.0
    least, shown = inf, context.evidence.shown_in
    for span, texts in zip(reading.spans, reading.ranges, strict=True):
        least = min(least, record_likeness(span, shown(*texts), context) + 0.03 * len(counts))
        if least <= bar:
            break
    return least


def _without_outliers(reading: Reading) -> Spans:
    """The same list without the headers, adverts and pagers that stand among its records."""
    likeness = reading.by_mark.of_records
    usual, usual_size = median_low(likeness), reading.usual_size
    records = zip(reading.spans, likeness, reading.sizes, strict=True)
    return tuple([span for span, like, size in records if like >= 0.62 * usual and size >= 0.12 * usual_size])


def _without_adverts(reading: Reading, context: Context) -> Spans:
    adverts = context.evidence.adverts
    if not reading.total(adverts):
        return reading.spans
    return tuple(
        span for span, (a, b) in zip(reading.spans, reading.ranges, strict=True) if adverts[a] == adverts[b]
    )
