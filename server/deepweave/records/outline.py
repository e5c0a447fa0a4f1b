"""What the search for records needs to know about a page, counted once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

from deepweave.pages import Node, Page

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_CONTROLS = frozenset(("input", "select", "button", "textarea"))
# One long text must not outweigh a list of short ones.
_LONGEST_COUNTED = 300
NO_DIGITS = str.maketrans("", "", "0123456789")

Span = tuple[int, int]  # a stretch of `Page.nodes`


Spans = tuple[Span, ...]


def running(amounts: Iterable[float]) -> list[float]:
    """Running totals from zero, so that any stretch's sum is one subtraction."""
    return list(accumulate(amounts, initial=0))


def style_of(node: Node) -> str:
    """An element's first class, without the digits that tell one row from the next."""
    classes = node.attrs.get("class")
    return _first_class(classes) if classes else ""


@lru_cache(maxsize=10_000)
def _first_class(classes: str) -> str:
    return "".join(classes.split()[:1]).translate(NO_DIGITS)


@lru_cache(maxsize=10_000)
def _mark(parent: str, tag: str, classes: str | None) -> str:
    return f"{parent} {tag} {_first_class(classes or '')}"


class Outline:
    """A page's texts in order, each node's tag path, and running totals over both."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.nodes = nodes = page.nodes
        self.paths = paths = [0] * len(nodes)  # equal for nodes with equal tags from the root down
        self.links: list[Node | None] = [None] * len(nodes)  # the link around each node
        self.headings: list[Node | None] = [None] * len(nodes)
        self.marks = marks = [""] * len(nodes)  # equal for nodes of one tag and class, wherever they are
        path_ids: dict[tuple[int, str], int] = {}
        links, headings = self.links, self.headings
        for node in nodes:
            if parent := node.parent:
                at, up, tag = node.index, parent.index, node.tag
                paths[at] = path_ids.setdefault((paths[up], tag), len(path_ids) + 1)
                marks[at] = _mark(parent.tag, tag, node.attrs.get("class"))
                links[at] = node if tag == "a" and "href" in node.attrs else links[up]
                headings[at] = node if tag in HEADINGS else headings[up]
        self.texts = texts = [node for node in nodes if node.text]
        self.strings = [node.text for node in texts]
        self.texts_before = list(accumulate([node.text != "" for node in nodes], initial=0))
        self.text_paths = [paths[node.index] for node in texts]
        self.texts_by_path = Counter(self.text_paths)
        sizes = [size if size < _LONGEST_COUNTED else _LONGEST_COUNTED for size in map(len, self.strings)]
        self.size = running(sizes)
        self.linked = running([size if links[t.index] else 0 for t, size in zip(texts, sizes, strict=True)])
        self.hidden = running([size if t.hidden else 0 for t, size in zip(texts, sizes, strict=True)])
        self.headed = running([headings[node.index] is not None for node in texts])
        self.images = running([node.tag == "img" for node in nodes])
        self.anchors = running([link is not None for link in links])
        self.controls = running([node.tag in _CONTROLS and node.get("type") != "hidden" for node in nodes])

    def has_text(self, node: Node) -> bool:
        return self.texts_before[node.end] > self.texts_before[node.index]

    def text_range(self, span: Span) -> Span:
        """The stretch of `texts` that a stretch of nodes holds."""
        return self.texts_before[span[0]], self.texts_before[span[1]]

    def size_of(self, span: Span) -> float:
        return self.size[self.texts_before[span[1]]] - self.size[self.texts_before[span[0]]]

    def enclosing(self, span: Span) -> Node:
        """The smallest element that holds a stretch of nodes."""
        node = self.nodes[span[0]]
        while node.parent and (node.end < span[1] or node.text):
            node = node.parent
        return node
