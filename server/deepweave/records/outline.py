"""What the search for records needs to know about a page, counted once."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import accumulate, compress
from operator import mul

from deepweave.pages import Node, Page

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_CONTROLS = frozenset(("input", "select", "button", "textarea"))
_NOTED = HEADINGS | _CONTROLS | {"a", "img"}
# One long text must not outweigh a list of short ones.
_LONGEST_COUNTED = 300
NO_DIGITS = str.maketrans("", "", "0123456789")

Span = tuple[int, int]  # a stretch of `Page.nodes`


Spans = tuple[Span, ...]


def mostly_overlap(first: Span, second: Span) -> bool:
    """Whether two stretches share half of what they cover together."""
    (a, b), (c, d) = first, second
    return 2 * (min(b, d) - max(a, c)) >= max(b, d) - min(a, c)


def running(amounts: Iterable[float]) -> list[float]:
    """Running totals from zero, so that any stretch's sum is one subtraction."""
    return list(accumulate(amounts, initial=0))


def running_at(places: list[int], length: int) -> list[float]:
    """The running count of a few places in a row."""
    marks: list[float] = [0] * length
    for place in places:
        marks[place] = 1
    return running(marks) if places else [0, *marks]


def style_of(node: Node) -> str:
    """An element's first class, without the digits that tell one row from the next."""
    classes = node.attrs.get("class")
    return first_class(classes) if classes else ""


@lru_cache(maxsize=10_000)
def first_class(classes: str) -> str:
    return "".join(classes.split()[:1]).translate(NO_DIGITS)


@lru_cache(maxsize=10_000)
def _mark(parent: str, tag: str, classes: str | None) -> str:
    return f"{parent} {tag} {first_class(classes or '')}"


class Outline:
    """A page's texts in order, each node's tag path, and running totals over both.

    What a page of a known template does not need is counted on first use.
    """

    def __init__(self, page: Page) -> None:
        self.page = page
        self.nodes = nodes = page.nodes
        # Equal for nodes of one tag and class, wherever they are.
        self.marks = [_mark(n.parent.tag, n.tag, n.attrs.get("class")) if n.parent else "" for n in nodes]
        noted = [node for node in nodes if node.tag in _NOTED]
        self.links = self._around([node for node in noted if node.tag == "a" and "href" in node.attrs])
        self.headings = self._around([node for node in noted if node.tag in HEADINGS])
        self.images = running_at([node.index for node in noted if node.tag == "img"], len(nodes))
        self._controls = [n.index for n in noted if n.tag in _CONTROLS and n.get("type") != "hidden"]
        said = [node.text for node in nodes]
        self.texts = list(compress(nodes, said))
        self.strings = list(filter(None, said))
        self.texts_before = list(accumulate(map(bool, said), initial=0))
        self._sizes = [n if n < _LONGEST_COUNTED else _LONGEST_COUNTED for n in map(len, self.strings)]
        self.size = running(self._sizes)

    def _around(self, elements: list[Node]) -> list[Node | None]:
        """For each node, the nearest of some elements that is or holds it."""
        around: list[Node | None] = [None] * len(self.nodes)
        for element in elements:
            around[element.index : element.end] = [element] * (element.end - element.index)
        return around

    @cached_property
    def paths(self) -> list[int]:
        """Equal for nodes with equal tags from the root down."""
        paths, known = [0], dict[tuple[int, str], int]()
        for node in self.nodes:
            if parent := node.parent:
                paths.append(known.setdefault((paths[parent.index], node.tag), len(known) + 1))
        return paths

    @cached_property
    def on_paths(self) -> list[list[Node]]:
        """For each path, its nodes."""
        found: list[list[Node]] = [[] for _ in range(max(self.paths) + 1)]
        for node, path in zip(self.nodes, self.paths, strict=True):
            found[path].append(node)
        return found

    @cached_property
    def text_paths(self) -> list[int]:
        paths = self.paths
        return [paths[node.index] for node in self.texts]

    @cached_property
    def linked(self) -> list[float]:
        return running(map(mul, self._sizes, [self.links[node.index] is not None for node in self.texts]))

    @cached_property
    def hidden(self) -> list[float]:
        return running(map(mul, self._sizes, [node.hidden for node in self.texts]))

    @cached_property
    def headed(self) -> list[float]:
        return running([self.headings[node.index] is not None for node in self.texts])

    @cached_property
    def anchors(self) -> list[float]:
        return running([link is not None for link in self.links])

    @cached_property
    def controls(self) -> list[float]:
        return running_at(self._controls, len(self.nodes))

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
