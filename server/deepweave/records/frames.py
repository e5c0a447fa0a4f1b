"""Where the records stand on the pages of one template, and whether a further page still fits."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from deepweave.pages import Node
from deepweave.records.context import Context
from deepweave.records.outline import Outline, Span, Spans, style_of
from deepweave.records.reading import Form, Reading

Path = tuple[tuple[str, str], ...]  # tags and styles, from below the body down
_WARNINGS = ("noResults", "recommendation", "advert", "blocked")
_DOUBTFUL = 0.5  # the likeness from which something that is no known record may be one all the same
_LEEWAY = 0.9
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True)
class Frame:
    paths: frozenset[Path]  # of the records' parents
    cores: tuple[frozenset[str], ...]  # for each sibling of a record, the marks that it mostly has
    least: float = 0.0  # the likeness to those that makes a record
    doubtful: float = 0.0
    headers: frozenset[str] = frozenset()  # the texts of what is built like a record and is none
    telling: frozenset[str] = frozenset()  # marks that stand in records only
    warnings: frozenset[str] = frozenset()  # "Customers also bought" and such, where they did no harm

    def reading(self, context: Context) -> Reading | None:
        """None for a page that shows anything new around its records."""
        outline = context.outline
        spans = self._spans(outline)
        if not spans or not self.telling.isdisjoint(_marks_between(spans, outline)):
            return None
        reading = Reading(Form.LIST if len(spans) > 1 else Form.SINGLE, spans, outline)
        return reading if _warnings(reading, context) <= self.warnings else None

    def _spans(self, outline: Outline) -> Spans:
        spans: list[Span] = []
        for span, likeness in self._candidates(outline):
            if (spans and span[0] < spans[-1][1]) or likeness <= self.doubtful:
                continue
            if not (self.headers and _wording(span, outline) in self.headers):
                if likeness < self.least or outline.nodes[span[0]].hidden:
                    return ()
                spans.append(span)
        return tuple(spans)

    def _candidates(self, outline: Outline) -> Iterator[tuple[Span, float]]:
        """Each run of as many siblings as a record has, with its likeness to one."""
        parents = [parent for path in self.paths for parent in _at(path, outline.nodes[0])]
        for parent in sorted(parents, key=lambda node: node.index):
            siblings = list(filter(outline.has_text, parent.children))
            shapes = [set(outline.marks[node.index : node.end]) for node in siblings]
            for start in range(len(siblings) - len(self.cores) + 1):
                pairs = zip(shapes[start : start + len(self.cores)], self.cores, strict=True)
                likeness = min([2 * len(shape & core) / (len(shape) + len(core)) for shape, core in pairs])
                yield (siblings[start].index, siblings[start + len(self.cores) - 1].end), likeness


def learn_frame(samples: Sequence[tuple[Context, Reading]]) -> Frame | None:
    """None unless one frame finds exactly the records of every sample."""
    records = [(each.outline, _siblings(span, each.outline)) for _, each in samples for span in each.spans]
    if len({len(siblings) for _, siblings in records}) != 1:
        return None
    shapes = [[set(outline.marks[n.index : n.end]) for n in siblings] for outline, siblings in records]
    cores = tuple(map(_usual, zip(*shapes, strict=True)))
    frame = Frame(frozenset(_path_to(siblings[0]) for _, siblings in records), cores)
    if not all(cores):
        return None
    own, others = [], []
    for _, reading in samples:
        spans, inside = set(reading.spans), set(chain.from_iterable(range(*s) for s in reading.spans))
        for span, likeness in frame._candidates(reading.outline):
            if span in spans:
                own.append(likeness)
            elif span[0] not in inside:
                others.append((likeness, _wording(span, reading.outline)))
    least = _LEEWAY * min(own, default=1.0)
    outside = chain.from_iterable(_marks_between(each.spans, each.outline) for _, each in samples)
    frame = replace(
        frame,
        least=least,
        doubtful=max([_DOUBTFUL * least, *(likeness for likeness, _ in others if likeness < least)]),
        headers=frozenset(wording for likeness, wording in others if likeness >= least),
        telling=frozenset().union(*cores).difference(outside),
        warnings=frozenset().union(*(_warnings(reading, context) for context, reading in samples)),
    )
    # What only its words tell from a record must recur, or the next page has other words there.
    seen = Counter(wording for likeness, wording in others if likeness >= least)
    is_exact = all(frame._spans(reading.outline) == reading.spans for _, reading in samples)
    return frame if is_exact and all(2 * count >= len(samples) for count in seen.values()) else None


def cues_around(reading: Reading, context: Context) -> dict[str, list[int]]:
    """The cues outside the records, whose own texts are slow to read because they are new."""
    texts, edges = context.outline.texts, chain.from_iterable(reading.ranges)
    places = chain.from_iterable(map(range, *_gaps(list(edges), len(texts))))
    return context.cues_among((place, context.signs_of(texts[place])) for place in places)


def _warnings(reading: Reading, context: Context) -> set[str]:
    """Each with the side of the list that it is on."""
    cues, strings, first = cues_around(reading, context), context.outline.strings, reading.ranges[0][0]
    return {
        f"{place < first} {_NUMBER.sub('0', strings[place])}"
        for cue in _WARNINGS
        for place in cues.get(cue, ())
    }


def _gaps(edges: list[int], end: int) -> tuple[list[int], list[int]]:
    return [0, *edges[1::2]], [*edges[::2], end]


def _marks_between(spans: Spans, outline: Outline) -> Iterator[str]:
    gaps = map(slice, *_gaps(list(chain.from_iterable(spans)), len(outline.nodes)))
    return chain.from_iterable(outline.marks[gap] for gap in gaps)


def _usual(shapes: Sequence[set[str]]) -> frozenset[str]:
    counts = Counter(chain.from_iterable(shapes))
    return frozenset(mark for mark, count in counts.items() if 2 * count > len(shapes))


def _siblings(span: Span, outline: Outline) -> list[Node]:
    parent = outline.nodes[span[0]].parent
    return [node for node in outline.nodes[slice(*span)] if node.parent is parent and outline.has_text(node)]


def _path_to(record: Node) -> Path:
    return tuple((node.tag, style_of(node)) for node in record.ancestors() if node.parent)[::-1]


def _at(path: Path, body: Node) -> list[Node]:
    nodes = [body]
    for tag, style in path:
        nodes = [n for parent in nodes for n in parent.children if n.tag == tag and style_of(n) == style]
    return nodes


def _wording(span: Span, outline: Outline) -> str:
    return _NUMBER.sub("0", " ".join(outline.strings[slice(*outline.text_range(span))])[:200])
