"""Turns a reading of a page into aligned records."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from deepweave.pages import Node, text_of
from deepweave.records.alignment import align
from deepweave.records.cells import Cell, CellReader
from deepweave.records.choice import Rated
from deepweave.records.context import Context
from deepweave.records.detail import detail_nodes
from deepweave.records.outline import Outline, Span
from deepweave.records.reading import Form, Reading
from deepweave.records.tables import Tables

MOST_PICTURE_SIBLINGS = 3


@dataclass(frozen=True, eq=False)
class Record:
    place: Span
    nodes: list[Node]
    cells: list[Cell]

    @property
    def text(self) -> str:
        return text_of(self.nodes)


def cut_records(reading: Reading, context: Context, rated: list[Rated]) -> list[Record]:
    """With their cells aligned."""
    if not reading.spans:
        return []
    nodes = context.outline.nodes
    spans = with_pictures(reading.spans, context.outline)
    tables = Tables(context, nodes[spans[0][0]])
    if reading.form is Form.DETAIL:
        contents = [detail_nodes(context, [r.reading for r in rated])]
    else:
        contents = [tables.spanning_into(nodes[start]) + nodes[start:end] for start, end in spans]
    reader = CellReader(context.outline, contents, context.query_words)
    records = [
        Record(span, content, reader.cells(content)) for span, content in zip(spans, contents, strict=True)
    ]
    for record in records:
        if headers := tables.headers(record.nodes):
            for cell in record.cells:
                holder = cell.node.parent
                while holder and holder not in headers:
                    holder = holder.parent
                cell.header = headers[holder] if holder else ""
    align([(record.place, record.cells) for record in records], reader.highlights, context)
    return records


def with_pictures(spans: tuple[Span, ...], outline: Outline) -> list[Span]:
    """Take in the textless siblings before each record, or else after it, when they hold its picture."""
    nodes = outline.nodes

    def before(span: Span, limit: int) -> Span:
        start, parent = span[0], nodes[span[0]].parent
        for _ in range(MOST_PICTURE_SIBLINGS):
            sibling = nodes[start - 1]
            while sibling.parent and sibling.depth > nodes[start].depth:
                sibling = sibling.parent
            if (
                not parent
                or sibling.parent is not parent
                or sibling.index < limit
                or outline.has_text(sibling)
            ):
                break
            start = sibling.index
        return start, span[1]

    def after(span: Span, limit: int) -> Span:
        end = span[1]
        for _ in range(MOST_PICTURE_SIBLINGS):
            if end >= limit or nodes[end].parent is not nodes[span[0]].parent or outline.has_text(nodes[end]):
                break
            end = nodes[end].end
        return span[0], end

    def pictured(stretches: list[Span]) -> int:
        return sum(outline.images[end] > outline.images[start] for start, end in stretches)

    within = [outline.images[end] - outline.images[start] for start, end in spans]
    if all(within) or sum(within) == outline.images[-1]:
        return list(spans)
    edges = [(0, 0), *spans, (len(nodes), len(nodes))]
    leading = [before(span, above[1]) for above, span in pairwise(edges[:-1])]
    trailing = [after(span, below[0]) for span, below in pairwise(edges[1:])]
    return max([list(spans), leading, trailing], key=pictured)
