"""Texts and names, read straight from the parser's tree."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from selectolax.lexbor import LexborNode

from deepweave.pages.tree import INLINE, NO_CONTENT, SILENT, TEXT_TAG, tidy

_PASSING = re.compile(r"\d{4}|(?:\d+[a-f]+){3}|(?<![a-z])(?:odd|even)(?![a-z])|(?:Odd|Even)(?![a-z])")
_LONGEST_NAME = 80


def text_in(nodes: Iterable[LexborNode]) -> str:
    """Spaced as a reader sees it. Raised digits stand apart, or "$32<sup>72</sup>" would be thousands."""
    parts: list[str] = []
    for top in nodes:
        resume: list[tuple[LexborNode, str]] = []
        node: LexborNode | None = top
        while True:
            if node is None:
                node, edge = resume.pop()
                parts.append(edge)
            elif (tag := node.tag) == TEXT_TAG:
                parts.append(node.text_content or "")
            elif tag not in SILENT:
                edge = "" if tag in INLINE else " "
                parts.append(" " if tag == "sup" and _is_cents(node) else edge)
                resume.append((node, edge))
                node = node.first_child
                continue
            if not resume:
                break
            node = node.next
    return tidy("".join(parts))


def _is_cents(raised: LexborNode) -> bool:
    return len(text := raised.text().strip()) == 2 and text.isdigit()


def lineage(element: LexborNode, most: int) -> list[LexborNode]:
    """The element and its nearest ancestors."""
    chain = [element]
    while len(chain) < most and (parent := chain[-1].parent) is not None and parent.is_element_node:
        chain.append(parent)
    return chain


def children_of(parent: LexborNode) -> Iterator[LexborNode]:
    """Those that are content."""
    for child in parent.iter(include_text=True):
        if child.tag == TEXT_TAG:
            if (child.text_content or "").strip():
                yield child
        elif child.is_element_node and child.tag not in NO_CONTENT:
            yield child


def names_of(element: LexborNode, attribute: str) -> tuple[str, ...]:
    """Without serial numbers, tokens and stripes, which belong to one record or one visit."""
    value = element.attrs.get(attribute)
    return _lasting(value) if value else ()


@lru_cache(maxsize=4096)
def _lasting(names: str) -> tuple[str, ...]:
    return tuple(
        name
        for name in names.split()
        if len(name) <= _LONGEST_NAME and name.isprintable() and not _PASSING.search(name)
    )
