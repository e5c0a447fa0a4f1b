"""One way to read a page: as this list or that, as one record, or as none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from enum import StrEnum
from itertools import chain

from deepweave.records.outline import Outline, Span, Spans

MOST_COMPARED = 300  # records; of a longer list, these show how it is built


class Form(StrEnum):
    LIST = "list"
    SINGLE = "single"  # a list of one
    DETAIL = "detail"  # a page about one thing
    EMPTY = "empty"


class Reading:
    __slots__ = (
        "_by_mark", "_by_path", "counts", "extent", "form", "outline", "ranges", "size", "sizes", "spans",
        "usual_count", "usual_size",
    )  # fmt: skip

    def __init__(self, form: Form, spans: Spans, outline: Outline) -> None:
        self.form = form
        self.spans = spans
        self.outline = outline
        before, size, middle = outline.texts_before, outline.size, (len(spans) - 1) // 2
        self.ranges = ranges = [(before[start], before[end]) for start, end in spans]  # of `outline.texts`
        self.counts = [last - first for first, last in ranges]
        self.sizes = [size[last] - size[first] for first, last in ranges]
        self.size = sum(self.sizes)
        self.usual_count = sorted(self.counts)[middle] if spans else 0
        self.usual_size = sorted(self.sizes)[middle] if spans else 0
        self.extent: Span = (spans[0][0], spans[-1][1]) if spans else (0, 0)
        self._by_path: Likeness | None = None
        self._by_mark: Likeness | None = None

    def first(self, records: int) -> Reading:
        return Reading(self.form, self.spans[:records], self.outline) if records < len(self.spans) else self

    def total(self, running: list[float]) -> float:
        """The records' part of a running total over the page's texts."""
        if running[self.ranges[0][0]] == running[self.ranges[-1][1]]:
            return 0
        return sum([running[last] - running[first] for first, last in self.ranges])

    @property
    def whole_elements(self) -> int:
        """How many of the records are one element each."""
        nodes = self.outline.nodes
        return [nodes[start].end - end for start, end in self.spans].count(0)

    @property
    def by_path(self) -> Likeness:
        self._by_path = self._by_path or Likeness(self.outline.paths, self.spans[:MOST_COMPARED])
        return self._by_path

    @property
    def by_mark(self) -> Likeness:
        self._by_mark = self._by_mark or Likeness(self.outline.marks, self.spans)
        return self._by_mark


class Likeness:
    """How close stretches of a page are to the structure that most of a reading's records share."""

    def __init__(self, keys: Sequence[Hashable], spans: Spans) -> None:
        self._keys = keys
        shapes = [frozenset(keys[start:end]) for start, end in spans]
        core = shapes[len(shapes) // 2]
        if 2 * shapes.count(core) <= len(shapes):
            half = len(shapes) / 2
            core = frozenset([key for key, n in Counter(chain.from_iterable(shapes)).items() if n > half])
        self.core = core
        self.of_records = self._compare(shapes)
        self.mean = sum(self.of_records) / len(spans)

    def of(self, span: Span) -> float:
        return self._compare([frozenset(self._keys[span[0] : span[1]])])[0]

    def _compare(self, shapes: list[frozenset[Hashable]]) -> list[float]:
        core, size = self.core, len(self.core)
        return [2 * len(shape & core) / (len(shape) + size) for shape in shapes]
