"""The part of a page about one thing that is about that thing."""

from __future__ import annotations

from collections.abc import Iterator

from deepweave.pages import Node
from deepweave.records.context import Context
from deepweave.records.outline import Span
from deepweave.records.reading import Form, Reading

_TEXTS_BEFORE_HEADLINE = 25
_MOST_SIGN_UP_TEXTS = 12


def detail_nodes(context: Context, readings: list[Reading]) -> list[Node]:
    """From just above the headline to the end, without menus and lists of other things."""
    assert context.headline
    outline, headline = context.outline, context.headline[0]
    start = outline.texts[max(0, outline.texts_before[headline.index] - _TEXTS_BEFORE_HEADLINE)].index
    others: dict[int, int] = {}
    for reading in readings:
        if reading.form is Form.LIST and _lists_other_things(reading, context, headline):
            for first, end in reading.spans:
                others[first] = max(end, others.get(first, 0))
    above = set(headline.ancestors())
    for place in context.cues.get("recommendation", ()):
        text = outline.texts[place]
        heading = outline.headings[text.index] or (text.parent if text.index > headline.index else None)
        if heading and heading is not headline and heading.parent:
            section = (
                heading.parent
                if heading.parent not in above
                else outline.nodes[min(heading.end, len(outline.nodes) - 1)]
            )
            if section not in above and outline.anchors[section.end] > outline.anchors[section.index]:
                others[section.index] = section.end
    others |= {block.index: block.end for block in _site_blocks(context, headline, above)}
    kept, index = [], 0
    while index < len(outline.nodes):
        node = outline.nodes[index]
        if index in others:
            index = others[index]
        elif node not in above and (node.end <= start or (node.children and _is_elsewhere(node, context))):
            index = node.end
        else:
            kept.append(node)
            index += 1
    return kept


def _site_blocks(context: Context, headline: Node, above: set[Node]) -> Iterator[Node]:
    """What no markup names: a header by its search box, and a newsletter or log-in by its fields."""
    outline, money = context.outline, context.evidence.money
    start = outline.texts_before[headline.index]
    for field in (node for node in outline.nodes if node.tag == "input"):
        blocks = [block for block in field.ancestors() if block not in above]
        kind = field.get("type").lower() or "text"
        if field.index < headline.index and kind in ("text", "search", "password"):
            yield from blocks[-1:]
        elif kind in ("email", "password") or (kind == "text" and _asks_for_an_address(field)):
            for block in blocks:
                first, last = outline.text_range((block.index, block.end))
                has_the_price = money[start] == money[first] < money[last]
                if last - first <= _MOST_SIGN_UP_TEXTS and not has_the_price:
                    yield block


def _asks_for_an_address(field: Node) -> bool:
    said = f"{field.get('name')} {field.get('placeholder')}".lower()
    return "mail" in said or "@" in said


def _is_elsewhere(node: Node, context: Context) -> bool:
    levels = context.region(node).levels
    if node.tag in ("nav", "footer"):
        return True
    first, last = context.outline.text_range((node.index, node.end))
    linked = context.outline.linked[last] - context.outline.linked[first]
    named = levels.get("chrome") == 0 or levels.get("promotion") == 0
    return named and linked > 0.3 * context.outline.size_of((node.index, node.end))


def _lists_other_things(reading: Reading, context: Context, headline: Node) -> bool:
    """Like records that each link elsewhere under a name, and show a picture or a price."""
    outline, money = context.outline, context.evidence.money
    if reading.extent[0] <= headline.index < reading.extent[1] or reading.by_mark.mean < 0.7:
        return False

    def is_teaser(span: Span) -> bool:
        first, last = outline.text_range(span)
        shows = outline.images[span[1]] > outline.images[span[0]] or money[last] > money[first]
        return shows and outline.linked[last] - outline.linked[first] > max(6, 0.12 * outline.size_of(span))

    return sum(map(is_teaser, reading.spans)) >= 0.8 * len(reading.spans)
