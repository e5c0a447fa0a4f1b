"""One way to read a page: as this list or that, as one record, or as none."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import chain

from deepweave.records.outline import Outline, Span, Spans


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
