"""Where a value stands in its record, in terms that hold on every page of a template."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from deepweave.annotation import AnnotatedRecord
from deepweave.pages import Node, Page
from deepweave.records.outline import NO_DIGITS
from deepweave.records.shapes import HIGHLIGHTING_TAGS

_STEPS = 3
_UP_TO_A_NUMBER = re.compile(r"^.*[0-9]\W*")  # a rank or an earlier value, which differs in each record


class Spot(NamedTuple):
    path: str  # the nearest elements around it, such as "div.offer span.price.old"
    label: str  # the text before it, if that is a label
    text: str


EMBEDDED = Spot("embedded markup", "", "")


def spots_of(page: Page, records: Sequence[AnnotatedRecord]) -> dict[int, Spot]:
    """Of the records' texts and values, by their place in `Page.nodes`."""
    nodes, spots = page.nodes, {}
    for record in records:
        start, end = record.place
        label = ""
        for node in nodes[start:end]:
            if node.text:
                spots[node.index] = Spot(_path(node.parent, start), label, node.text)
                is_label = node.text[-1] in ":：" or (node.parent and node.parent.tag in ("dt", "th"))
                label = _UP_TO_A_NUMBER.sub("", node.text) if is_label else ""
        for index in (value.node for values in record.values.values() for value in values):
            if index is not None and index not in spots:  # an attribute's value, or a heading's
                node = nodes[index]
                spots[index] = Spot(_path(node.parent if node.text else node, min(start, index)), "", "")
    return spots


def _path(node: Node | None, start: int) -> str:
    """The record's own element is left out: its classes often alternate."""
    steps: list[str] = []
    while node and node.parent and node.index > start and len(steps) < _STEPS:
        if node.tag == "td":
            steps.append(f"td:{node.parent.children.index(node) + 1}")
        elif step := _step(node.tag, node.get("class"), not steps):
            steps.append(step)
        node = node.parent
    return " ".join(reversed(steps))


@lru_cache(maxsize=1024)
def _step(tag: str, class_names: str, is_nearest: bool) -> str:
    classes = class_names.translate(NO_DIGITS).split()
    if not classes and tag in HIGHLIGHTING_TAGS:
        return ""
    return ".".join([tag, *(sorted(classes) if is_nearest else classes[:1])])
