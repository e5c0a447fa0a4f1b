"""A list of one or two says little about itself. The shape of its site's records, if known, finds them."""

from __future__ import annotations

import json
from collections import Counter
from functools import reduce
from itertools import takewhile
from operator import and_

from deepweave.pages import Node
from deepweave.records.choice import Rated
from deepweave.records.context import Context
from deepweave.records.reading import Form, Reading

_PLAIN_LIST = 3  # records
_NO_DIGITS = dict.fromkeys(map(ord, "0123456789"))
_EMPHASIS = frozenset(("b", "em", "mark", "strong"))  # around the query's words, on some pages only


def shape_of(reading: Reading) -> str | None:
    """Where the records of a plain list stand, and the elements that all of them hold, as JSON."""
    nodes = reading.outline.nodes
    records = [nodes[start] for start, end in reading.spans if nodes[start].end == end]
    if len(records) < max(len(reading.spans), _PLAIN_LIST) or len(set(map(_place, records))) > 1:
        return None
    parts = reduce(and_, (_parts(record, nodes) for record in records))
    return json.dumps([_place(records[0]), parts], sort_keys=True) if parts.total() > 1 else None


def by_known_shape(readings: list[Rated], context: Context) -> list[Rated]:
    """Unless the page has a list of its own accord, or says that nothing was found."""
    shape, nodes = context.page.document.record_shape, context.outline.nodes
    if not shape or readings[0].reading.form is Form.LIST or context.cues.get("noResults"):
        return readings
    place, parts = json.loads(shape)
    spans = tuple(
        (node.index, node.end)
        for node in nodes
        if node.tag == place[0] and not node.hidden and context.outline.has_text(node)
        if _place(node) == tuple(place) and _parts(node, nodes) >= Counter(parts)
    )
    if not spans:
        return readings
    return [Rated(Reading(Form.LIST if len(spans) > 1 else Form.SINGLE, spans, context.outline), {}, 1.0)]


def _place(record: Node) -> tuple[str, ...]:
    """The record's own classes are left out, since they often alternate. So are the body's."""
    around = takewhile(lambda node: node.tag != "body", record.ancestors())
    return record.tag, *map(_name, around)


def _parts(record: Node, nodes: list[Node]) -> Counter[str]:
    inside = nodes[record.index + 1 : record.end]
    return Counter(_name(node) for node in inside if not node.text and node.tag not in _EMPHASIS)


def _name(node: Node) -> str:
    return ".".join([node.tag, *node.get("class").translate(_NO_DIGITS).split()[:1]])
