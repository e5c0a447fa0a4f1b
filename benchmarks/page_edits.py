"""Copies of a page with parts taken out and words put in."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from deepweave.pages import TEXT, Node, Page

Words = Mapping[Node, Sequence[str]]


def edited(page: Page, dropped: Collection[int], above: Words, within: Words) -> Page:
    """`above` puts paragraphs before an element, and `within` puts badges at its start."""
    copies: dict[Node | None, Node | None] = {None: None}
    nodes: list[Node] = []

    def add(tag: str, texts: Sequence[str], parent: Node | None) -> None:
        for text in texts if parent else ():
            nodes.append(Node(tag, {}, parent, len(nodes)))
            nodes.append(Node(TEXT, {}, nodes[-1], len(nodes)))
            nodes[-1].text = text

    for node in page.nodes:
        if node.parent not in copies:
            continue
        add("p", above.get(node, ()), copies[node.parent])
        if node.index not in dropped:
            copy = copies[node] = Node(node.tag, node.attrs, copies[node.parent], len(nodes))
            for name in ("text", "spaced", "hidden", "struck", "box", "dom_id"):
                setattr(copy, name, getattr(node, name))
            nodes.append(copy)
            add("span", within.get(node, ()), copy.parent if copy.text else copy)
    for node in reversed(nodes):
        if node.parent:
            node.parent.end = max(node.parent.end, node.end)
    return replace(page, nodes=nodes)
