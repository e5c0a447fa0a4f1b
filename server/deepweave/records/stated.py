"""What a page states of its results can outweigh their looks: that there are none, or one or two."""

from __future__ import annotations

from deepweave.ontology import cue_phrases
from deepweave.pages import Node
from deepweave.records.choice import Rated
from deepweave.records.context import Context
from deepweave.records.reading import Form, Reading

_MOST_ROWS = 2
_FEWEST_CELLS = 3
_NEAR = 4  # texts
_PROBABILITY = 0.9


def by_denial(readings: list[Rated], context: Context) -> list[Rated]:
    """What follows "No results" is offered instead. Lesser headings may wait hidden by a style sheet."""
    outline, reading = context.outline, readings[0].reading
    denials = {outline.headings[outline.texts[place].index] for place in context.cues.get("noResults", ())}
    if not denials or reading.form not in (Form.LIST, Form.SINGLE):
        return readings
    tops = [node for node in outline.nodes if node.tag == "h1" and outline.has_text(node)]
    if len(tops) == 1 and tops[0] in denials and tops[0].end <= reading.extent[0]:
        return sorted(readings, key=lambda rated: rated.reading.form is not Form.EMPTY)
    return readings


def by_stated_count(readings: list[Rated], context: Context) -> list[Rated]:
    """A table of a row or two, in place of a page about one thing whose headline nothing else follows."""
    if readings[0].reading.form is not Form.DETAIL or not context.headline:
        return readings
    outline, start = context.outline, context.outline.texts_before[context.headline[0].end]
    told = (
        place
        for place in range(start, len(outline.texts))
        if context.evidence.signs[place].words and not outline.links[outline.texts[place].index]
    )
    place = next(told, None)
    if place is None or not _counts_results(place, context):
        return readings
    rows = _rows_after(place, context)
    if not 0 < len(rows) <= _MOST_ROWS:
        return readings
    spans = tuple((row.index, row.end) for row in rows)
    return [Rated(Reading(Form.LIST if len(rows) > 1 else Form.SINGLE, spans, outline), {}, _PROBABILITY)]


def _counts_results(place: int, context: Context) -> bool:
    """As "1 title found" and "Items that match: 1" do."""
    words = tuple(word for sign in context.evidence.signs[place : place + 2] for word in sign.words)
    return any(
        word.isdecimal() and word.strip("0")
        for hit in cue_phrases().among(words)
        if not {"results", "finding"}.isdisjoint(hit.meanings)
        for word in words[max(0, hit.start - 2) : hit.end + 1]
    )


def _rows_after(place: int, context: Context) -> list[Node]:
    """Those of the next table, if each has several cells, and a link or a price."""
    outline, money = context.outline, context.evidence.money
    following = outline.texts[place + 1 : place + 1 + _NEAR]
    above = set(outline.texts[place].ancestors())
    row = next((n for text in following for n in text.ancestors() if n.tag == "tr" and n not in above), None)

    def is_record(row: Node) -> bool:
        first, last = outline.text_range((row.index, row.end))
        is_told = money[last] > money[first] or outline.linked[last] > outline.linked[first]
        return is_told and sum(cell.tag == "td" for cell in row.children) >= _FEWEST_CELLS

    rows = row.parent.children if row and row.parent else []
    return list(rows) if all(map(is_record, rows)) else []
