"""Proposes the readings of a page that are worth a closer look."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from heapq import nlargest
from statistics import median_low

from deepweave.pages import Node
from deepweave.records.context import Context
from deepweave.records.features import Features
from deepweave.records.features.pivots import pivot_features
from deepweave.records.outline import Spans
from deepweave.records.pivots import Group, Matters, recurring_groups
from deepweave.records.ranking import Ranker
from deepweave.records.reading import Form, Reading
from deepweave.records.segmentation import Segmenter
from deepweave.records.singles import propose_singles

_AMPLE_SIZE, _LEAST_SHARE = 250, 0.04
_LARGE_SHARE = 0.1  # of the page's text
_FEW_LISTS, _USUAL_LISTS, _LONGER_LISTS = 12, 24, 4
_FAR_BEHIND = 4.5  # in log odds
_LARGEST_SHORT_LIST = 4000  # characters; two or three larger blocks are the page's layout


class Proposer:
    """Few groups of pivots are worth cutting a list around, so they are put in order first."""

    def __init__(self, context: Context, ranker: Ranker) -> None:
        self._context, self._ranker = context, ranker
        self._segmenter = Segmenter(context)
        self.groups: dict[Group, Features] = {}
        self._promise: dict[Group, float] = {}
        self.cuts: dict[Group, list[Reading]] = {}
        self._lists: dict[Spans, Reading] = {}  # by their stretches of texts
        self.empty = Reading(Form.EMPTY, (), context.outline)

    def leading_lists(self) -> list[Reading]:
        """The most promising of the lists that take up much of the page."""
        self._gather(_takes_much(self._context))
        least = max(self._promise.values(), default=0.0) - _FAR_BEHIND
        return self._cut([group for group, promise in self._promise.items() if promise > least], _FEW_LISTS)

    def all_readings(self) -> list[Reading]:
        """The leading lists, further ones, and the readings with one record or none."""
        context, outline = self._context, self._context.outline
        self._gather(_could_be_results(context))
        # An even part of an uneven list looks better than the whole.
        for part in nlargest(2, self._promise, key=self._promise.__getitem__):
            self._cut(_holding(part, self._promise), len(self._lists) + _LONGER_LISTS)
        spans = propose_singles(context, self._segmenter)
        readings = self.lists(_USUAL_LISTS) + [Reading(Form.SINGLE, (span,), outline) for span in spans]
        if context.headline:
            readings.append(Reading(Form.DETAIL, ((0, len(outline.nodes)),), outline))
        return [*readings, self.empty]

    def lists(self, count: float) -> list[Reading]:
        """About so many, with those that were proposed before."""
        return self._cut(self._promise, count)

    def _gather(self, matters: Matters) -> None:
        context = self._context
        groups = recurring_groups(context.outline, context.evidence, matters)
        for node in context.outline.nodes:
            if len(node.children) > 4 and matters(node.children):
                for group in filter(matters, self._segmenter.after_separators(node)):
                    groups.setdefault(group, False)
        for group, is_plain in groups.items():
            if group not in self.groups:
                self.groups[group] = pivot_features(group, is_plain, context)
                self._promise[group] = self._ranker.promise(self.groups[group])

    def _cut(self, groups: Iterable[Group], count: float) -> list[Reading]:
        """The most promising first, until the page has so many lists."""
        for group in sorted(groups, key=self._promise.__getitem__, reverse=True):
            if len(self._lists) >= count:
                break
            if group not in self.cuts:
                cuts = self._segmenter.around(group)
                self.cuts[group] = [each for spans in cuts for each in self._variants(spans)]
        return list(self._lists.values())

    def _variants(self, spans: Spans) -> list[Reading]:
        """A list, and the same without what may be no records."""
        outline = self._context.outline
        if len(spans) <= 3 and sum(map(outline.size_of, spans)) >= _LARGEST_SHORT_LIST:
            return []
        whole = self._list_of(spans)
        trimmed = _without_outliers(whole), _without_adverts(whole, self._context)
        return [whole, *(self._list_of(fewer) for fewer in trimmed if 1 < len(fewer) < len(spans))]

    def _list_of(self, spans: Spans) -> Reading:
        before = self._context.outline.texts_before
        ranges = tuple([(before[start], before[end]) for start, end in spans])
        if ranges not in self._lists:
            self._lists[ranges] = Reading(Form.LIST, spans, self._context.outline)
        return self._lists[ranges]


def _takes_much(context: Context) -> Matters:
    size, before = context.outline.size, context.outline.texts_before
    least = _LARGE_SHARE * size[-1]
    return lambda group: len(group) > 2 and size[before[group[-1].end]] - size[before[group[0].index]] > least


def _could_be_results(context: Context) -> Matters:
    size, money, before = context.outline.size, context.evidence.money, context.outline.texts_before
    ample = min(_AMPLE_SIZE, _LEAST_SHARE * size[-1])

    def matters(group: Sequence[Node]) -> bool:
        """Whether the stretch of the nodes' parents is large enough, or shows prices."""
        if len(group) < 2:
            return False
        start, end = before[(group[0].parent or group[0]).index], before[(group[-1].parent or group[-1]).end]
        return size[end] - size[start] > ample or money[end] - money[start] > 1

    return matters


def _holding(part: Group, groups: Iterable[Group]) -> list[Group]:
    first, last, nodes = part[0].index, part[-1].index, set(part)
    wider = [group for group in groups if group[0].index <= first and last <= group[-1].index]
    return [group for group in wider if len(group) > len(part) and nodes.issubset(group)]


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
