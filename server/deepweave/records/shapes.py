"""A list of one or two says little about itself. The shape of its site's records, if known, finds them."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import takewhile
from operator import and_

from deepweave.pages import Node
from deepweave.records.choice import Rated
from deepweave.records.context import Context
from deepweave.records.outline import NO_DIGITS, Spans
from deepweave.records.reading import Form, Reading

_PLAIN_LIST = 3  # records
HIGHLIGHTING_TAGS = frozenset(("b", "em", "mark", "strong"))  # around a query's words, on some pages


def shape_of(reading: Reading) -> str | None:
    """As JSON: where a plain list's records stand, the siblings that make one, and the elements in all."""
    nodes = reading.outline.nodes
    if len(reading.spans) < _PLAIN_LIST:
        return None
    runs = [[n for n in nodes[start:end] if n.parent is nodes[start].parent] for start, end in reading.spans]
    [(tags, count)] = Counter(tuple(node.tag for node in run) for run in runs).most_common(1)
    usual = [run for run in runs if tuple(node.tag for node in run) == tags]
    if 2 * count < len(runs) or len({_place(run[0]) for run in usual}) > 1:
        return None
    parts = reduce(and_, (_parts(run, nodes) for run in usual))
    is_telling = parts.total() + len(tags) > 2
    return json.dumps([_place(usual[0][0]), tags, parts], sort_keys=True) if is_telling else None


def by_known_shape(readings: list[Rated], context: Context) -> list[Rated]:
    """Unless the page has a list of its own accord, or says that nothing was found."""
    shape, nodes = context.page.document.record_shape, context.outline.nodes
    if not shape or readings[0].reading.form is Form.LIST or context.cues.get("noResults"):
        return readings
    place, tags, parts = json.loads(shape)
    runs = (
        node.children[start : start + len(tags)]
        for node in nodes
        for start, child in enumerate(node.children)
        if child.tag == place[0] and not child.hidden and _place(child) == tuple(place)
    )
    spans: Spans = ()
    for run in runs:
        fits = [node.tag for node in run] == tags and _parts(run, nodes) >= Counter(parts)
        if fits and any(map(context.outline.has_text, run)) and (not spans or spans[-1][1] <= run[0].index):
            spans += ((run[0].index, run[-1].end),)
    if not spans:
        return readings
    return [Rated(Reading(Form.LIST if len(spans) > 1 else Form.SINGLE, spans, context.outline), {}, 1.0)]


def _place(record: Node) -> tuple[str, ...]:
    """The record's own classes are left out, since they often alternate. So are the body's."""
    around = takewhile(lambda node: node.tag != "body", record.ancestors())
    return record.tag, *map(_name, around)


def _parts(run: Sequence[Node], nodes: list[Node]) -> Counter[str]:
    inside = (node for top in run for node in nodes[top.index + 1 : top.end])
    return Counter(_name(node) for node in inside if not node.text and node.tag not in HIGHLIGHTING_TAGS)


def _name(node: Node) -> str:
    return ".".join([node.tag, *node.get("class").translate(NO_DIGITS).split()[:1]])
