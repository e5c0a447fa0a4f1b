"""A stretch of a page without its values. Records with one skeleton are read in one way."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from deepweave.pages import INLINE, TEXT, Node
from deepweave.pages.flat import Flat, Stretch
from deepweave.pages.tree import SILENT, TEXT_TAG, hide_or_strike, style_effects
from deepweave.records.cells import CAPTIONS
from deepweave.records.outline import NO_DIGITS, style_of

Look = tuple[str, str, frozenset[str]]  # an element's classes, its style, and the names of some attributes
Mark = tuple[str, str, str]  # its parent's tag, its tag and its first class
VALUE = " "  # in place of a text that is not the template's own

_Token = tuple[Any, ...]
_telling_names = frozenset(("href", "hidden", *CAPTIONS)).intersection
_PLAIN: Look = ("", "", frozenset())
_MOST_REMEMBERED_TOKENS = 2000


@dataclass(frozen=True, eq=False)
class Skeleton:
    """A node's `index` counts from the stretch's first node, and its `dom_id` from its first flat entry."""

    nodes: list[Node]
    marks: frozenset[Mark]
    has_text: bool
    depth: int


def skeleton_of(flat: Flat, stretch: Stretch, parent_tag: str, constants: Mapping[str, str]) -> Skeleton:
    """Of some siblings. It is made from their tokens alone, so remembering it changes no result."""
    part = slice(*stretch)
    tokens = tuple(
        [
            (tag, source.next is None, source.first_child is None, look_of(source.attributes))
            if text is None
            else (constants.get(text), source.next is None, raw[0].isspace(), raw[-1].isspace(), None)
            if text
            else (tag, source.next is None)
            for source, tag, text, raw in zip(
                flat.sources[part], flat.tags[part], flat.texts[part], flat.raw_texts[part], strict=True
            )
        ]
    )
    return (_remembered if len(tokens) <= _MOST_REMEMBERED_TOKENS else _from_tokens)(parent_tag, tokens)


def marks_of(nodes: list[Node]) -> frozenset[Mark]:
    return frozenset([(node.parent.tag, node.tag, style_of(node)) for node in nodes if node.parent])


def look_of(attrs: Mapping[str, str | None]) -> Look:
    if not attrs:
        return _PLAIN
    style = attrs.get("style")
    return _without_digits(attrs.get("class")), style_effects(style) if style else "", _telling_names(attrs)


@lru_cache(maxsize=4096)
def _without_digits(classes: str | None) -> str:
    return (classes or "").translate(NO_DIGITS)


def stand_in(tag: str, look: Look, parent: Node | None, index: int = 0, position: int = 0) -> Node:
    classes, style, names = look
    node = Node(tag, {**dict.fromkeys(names), "class": classes, "style": style}, parent, index, position)
    hide_or_strike(node)
    return node


def _from_tokens(parent_tag: str, tokens: tuple[_Token, ...]) -> Skeleton:
    nodes: list[Node] = []
    open_elements = [(Node(parent_tag, {}, None, -1), False)]  # each with whether it is a last child
    spaced = True
    for position, token in enumerate(tokens):
        parent, is_last = open_elements[-1][0], token[1]
        match token:
            case tag, _:
                spaced = spaced or tag == TEXT_TAG
            case constant, _, opens_spaced, closes_spaced, None:
                nodes.append(node := Node(TEXT, {}, parent, len(nodes), position))
                node.text, node.spaced, spaced = constant or VALUE, spaced or opens_spaced, closes_spaced
            case tag, _, is_empty, look:
                nodes.append(node := stand_in(tag, look, parent, len(nodes), position))
                spaced = spaced or tag not in INLINE
                if not is_empty and tag not in SILENT:
                    open_elements.append((node, is_last))
                    continue
        while is_last and len(open_elements) > 1:
            closed, is_last = open_elements.pop()
            closed.end, spaced = len(nodes), spaced or closed.tag not in INLINE
    depth = max((node.depth for node in nodes), default=0)
    return Skeleton(nodes, marks_of(nodes), any(node.text for node in nodes), depth)


_remembered = lru_cache(maxsize=512)(_from_tokens)
