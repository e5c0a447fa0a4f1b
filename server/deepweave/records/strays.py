"""What is built like a list's records, and so ranks well among them, but is shown to be something else."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import replace

from deepweave.records.choice import Rated
from deepweave.records.context import Context
from deepweave.records.outline import Outline, Spans
from deepweave.records.reading import Form, Reading

_MANY_CELLS = 4
_USUAL_ROWS = 0.7


def without_strays(readings: list[Rated], context: Context) -> list[Rated]:
    chosen, outline = readings[0], context.outline
    if chosen.reading.form is not Form.LIST:
        return readings
    spans = _without_banners(_before_suggestions(chosen.reading.spans, context), outline)
    if len(spans) == len(chosen.reading.spans):
        return readings
    form = Form.LIST if len(spans) > 1 else Form.SINGLE
    return [replace(chosen, reading=Reading(form, spans, outline)), *readings[1:]]


def _before_suggestions(spans: Spans, context: Context) -> Spans:
    """Up to a heading such as "You may also like", if the rest is one list of its own."""
    outline = context.outline
    for place in context.cues.get("recommendation", ()):
        heading = outline.headings[outline.texts[place].index]
        above = bisect_left(spans, (heading.end, 0)) if heading else 0
        if heading and 0 < above < len(spans) and spans[above - 1][1] <= heading.index:
            before, first, last = (
                outline.nodes[spans[number][0]].parent for number in (above - 1, above, -1)
            )
            if first is last and first is not before:
                return spans[:above]
    return spans


def _without_banners(spans: Spans, outline: Outline) -> Spans:
    """A few rows of one cell, in a table of many columns, advertise something or head a group."""
    rows = [(outline.nodes[start], end) for start, end in spans]
    cells = [len(row.children) if row.tag == "tr" and row.end == end else 0 for row, end in rows]
    if sum(count >= _MANY_CELLS for count in cells) < _USUAL_ROWS * len(spans):
        return spans
    return tuple([span for span, count in zip(spans, cells, strict=True) if count != 1])
