"""Chooses a reading of a page and turns it into aligned records."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from deepweave.pages import Node, text_of
from deepweave.records.alignment import align
from deepweave.records.cells import Cell, CellReader
from deepweave.records.choice import Rated, best_first
from deepweave.records.context import Context
from deepweave.records.detail import detail_nodes
from deepweave.records.features import describe_readings
from deepweave.records.outline import Outline, Span
from deepweave.records.proposals import propose_readings
from deepweave.records.ranking import Ranker
from deepweave.records.reading import Form, Reading
from deepweave.records.tables import Tables


@dataclass(frozen=True, eq=False)
class Record:
    place: Span
    nodes: list[Node]
    cells: list[Cell]

    @property
    def text(self) -> str:
        return text_of(self.nodes)


def rate_readings(context: Context, ranker: Ranker) -> list[Rated]:
    """Every reading considered, the chosen one first."""
    readings = propose_readings(context)
    described = describe_readings(readings, context)
    return best_first(list(map(Rated, readings, described, ranker.probabilities(described))), context)


def cut_records(reading: Reading, context: Context, rated: list[Rated]) -> list[Record]:
    nodes = context.outline.nodes
    spans = _with_images(reading.spans, context.outline)
    if not spans:
        return []
    tables = Tables(context, nodes[spans[0][0]])
    if reading.form is Form.DETAIL:
        contents = [detail_nodes(context, [r.reading for r in rated])]
    else:
        contents = [
            [node for cell in tables.spanning_into(nodes[start]) for node in nodes[cell.index : cell.end]]
            + nodes[start:end]
            for start, end in spans
        ]
    reader = CellReader(context, contents)
    records = [
        Record(span, content, reader.cells(content)) for span, content in zip(spans, contents, strict=True)
    ]
    for record in records:
        if headers := tables.headers(record.nodes):
            for cell in record.cells:
                cell.header = next((headers[n] for n in cell.node.ancestors() if n in headers), "")
    align([(nodes[r.place[0]], r.cells) for r in records], reader.highlights, context.lexicon)
    return records


def _with_images(spans: tuple[Span, ...], outline: Outline) -> list[Span]:
    """Take in the textless siblings before each record, or else after it, when they hold its picture."""
    nodes = outline.nodes

    def before(span: Span, limit: int) -> Span:
        start, parent = span[0], nodes[span[0]].parent
        for _ in range(3):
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
        for _ in range(3):
            if end >= limit or nodes[end].parent is not nodes[span[0]].parent or outline.has_text(nodes[end]):
                break
            end = nodes[end].end
        return span[0], end

    def pictured(stretches: list[Span]) -> int:
        return sum(outline.images[end] > outline.images[start] for start, end in stretches)

    edges = [(0, 0), *spans, (len(nodes), len(nodes))]
    if pictured(list(spans)) == len(spans):
        return list(spans)
    leading = [before(span, above[1]) for above, span in pairwise(edges[:-1])]
    trailing = [after(span, below[0]) for span, below in pairwise(edges[1:])]
    return max([list(spans), leading, trailing], key=pictured)
