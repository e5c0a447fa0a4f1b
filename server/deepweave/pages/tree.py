"""The content of the tree that a browser builds, as plain Python nodes in document order."""

# ruff: noqa: SIM905
from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

TEXT = "#text"
INLINE = frozenset(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q s samp small "
    "span strike strong sub sup time tt u var wbr".split()
)
NO_CONTENT = frozenset("script style template head title link meta noembed noframes datalist".split())
OPAQUE = frozenset("svg select textarea iframe object video audio canvas map".split())
TEXT_TAG = "-text"  # as the parser calls it
SILENT = NO_CONTENT | OPAQUE | {"-comment"}  # nothing inside these is read
STRUCK_TAGS = frozenset(("s", "strike", "del"))
HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_HIDES, _STRIKES = "display:none;", "line-through"
INVISIBLE = "\u200b\u200e\u200f\u00ad\ufeff\u2060"
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_NO_ATTRS: Mapping[str, str | None] = {}
_NO_CHILDREN: list[Node] = []  # most nodes are leaves

Style = tuple[tuple[str, str], ...]  # computed properties and their values, if the page was rendered for them


class Box(NamedTuple):
    """Where a rendered node lies, in CSS pixels from the page's top left corner."""

    left: float
    top: float
    width: float
    height: float


class Node:
    """An element, or a run of text. Its subtree is `nodes[index:end]` of its page."""

    __slots__ = (
        "attrs", "box", "children", "depth", "dom_id", "end", "hidden", "index", "parent", "spaced", "struck",
        "style", "tag", "text",
    )  # fmt: skip
    depth: int
    hidden: bool
    struck: bool

    def __init__(
        self, tag: str, attrs: Mapping[str, str | None], parent: Node | None, index: int, dom_id: int = 0
    ) -> None:
        self.tag = tag
        self.attrs = attrs
        self.parent = parent
        self.index = index
        self.end = index + 1
        self.children: list[Node] = _NO_CHILDREN
        self.dom_id = dom_id  # its `mem_id` in the parser's tree
        self.text = ""
        self.spaced = True  # whether white space or a block's edge precedes this text
        self.box: Box | None = None
        self.style: Style = ()
        if parent is None:
            self.depth, self.hidden, self.struck = 0, False, False
        else:
            self.depth = parent.depth + 1
            self.hidden = parent.hidden
            self.struck = parent.struck
            if parent.children:
                parent.children.append(self)
            else:
                parent.children = [self]

    def get(self, attribute: str) -> str:
        return self.attrs.get(attribute) or ""

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def link(self) -> Node | None:
        """The link that it is or lies in."""
        return next((n for n in (self, *self.ancestors()) if n.tag == "a" and "href" in n.attrs), None)

    def __repr__(self) -> str:
        return repr(self.text) if self.tag == TEXT else f"<{self.tag} {self.get('class')}#{self.index}>"


def body_of(dom: LexborHTMLParser) -> LexborNode:
    body = dom.body or dom.root
    assert body is not None  # the parser makes a root for any text
    return body


def build_nodes(body: LexborNode, limit: int = sys.maxsize) -> list[Node]:
    """Copy a parsed tree without its scripts, comments and blank text. Stop just past `limit` nodes."""
    parent = Node(body.tag or "body", body.attributes, None, 0, body.mem_id)
    nodes = [parent]
    resume: list[LexborNode | None] = []
    spaced = True
    source = body.first_child
    while source is not None or resume:
        if source is None:
            parent.end = len(nodes)
            spaced = spaced or parent.tag not in INLINE
            parent, source = parent.parent or parent, resume.pop()
            continue
        if (raw := source.text_content) is not None:
            if raw.isspace():
                spaced = True
            elif text := tidy(raw):
                node = Node(TEXT, _NO_ATTRS, parent, len(nodes), source.mem_id)
                node.text, node.spaced = text, spaced or raw[0].isspace()
                nodes.append(node)
                spaced = raw[-1].isspace()
            elif raw:
                spaced = True
        elif (tag := source.tag or "-")[0] != "-" and tag not in NO_CONTENT:
            if (index := len(nodes)) > limit:
                break
            node = Node(tag, attrs := source.attributes, parent, index, source.mem_id)
            if "style" in attrs or "hidden" in attrs or tag in STRUCK_TAGS:
                hide_or_strike(node)
            nodes.append(node)
            spaced = spaced or tag not in INLINE
            if tag not in OPAQUE and (child := source.first_child) is not None:
                resume.append(source.next)
                parent, source = node, child
                continue
        source = source.next
    nodes[0].end = len(nodes)
    return nodes


def tidy(text: str) -> str:
    return " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())


def hide_or_strike(node: Node) -> None:
    style = style_effects(node.get("style"))
    node.hidden = node.hidden or "hidden" in node.attrs or _HIDES in style
    node.struck = node.struck or node.tag in STRUCK_TAGS or _STRIKES in style


@lru_cache(maxsize=1024)
def style_effects(style: str) -> str:
    """What of an inline style changes how a text is read."""
    style = style.lower()
    return _HIDES * bool(HIDING_STYLE.search(style)) + _STRIKES * (_STRIKES in style)


def text_of(nodes: Sequence[Node]) -> str:
    """The text of a stretch of a page's nodes, spaced as a reader sees it."""
    return "".join([" " + n.text if n.spaced else n.text for n in nodes if n.text]).lstrip()
