"""Every place on a page where an example's value stands."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from deepweave.annotation.finding import Finder, Stretch, squashed
from deepweave.pages import TEXT, Node, Page
from deepweave.pages.tree import tidy
from deepweave.values import Hints

ADDRESS_ATTRIBUTES = ("href", "src", "data-src", "data-original", "data-lazy-src", "data-href", "data-url")
_TEXT_ATTRIBUTES = ("content", "datetime", "title", "alt", "aria-label", "value")
_MOST_TEXTS = 40  # that one value runs over
_IN_AN_ATTRIBUTE = 0.35
_RESPELLED = 0.8


class Occurrence(NamedTuple):
    node: Node  # the text in which it starts, or the element whose attribute it is in
    start: int
    shown: str
    quality: float  # 1 for a text that is the value and nothing else


def dom_nodes(page: Page) -> dict[int, LexborNode]:
    """The parser's nodes by `Node.dom_id`."""
    root = page.dom.root
    return {node.mem_id: node for node in root.traverse(include_text=True)} if root is not None else {}


def readable_attributes(attributes: dict[str, str | None]) -> list[str]:
    """Those that hold what a person may see or copy. Data attributes come last."""
    named = [name for name in (*_TEXT_ATTRIBUTES, *ADDRESS_ATTRIBUTES) if attributes.get(name)]
    data = [n for n, value in attributes.items() if n.startswith("data-") and value and n not in named]
    return named + data


class Occurrences:
    def __init__(self, page: Page) -> None:
        self.page = page
        self._nodes = [node for node in page.nodes if node.text] + _title_of(page)
        self.texts = [node.text for node in self._nodes]
        self._hints = Hints(page.language, page.host)
        self._finder = Finder(self.texts, self._hints)
        self._attributes = [
            (node, name, tidy(value))
            for node in page.nodes
            for name in _TEXT_ATTRIBUTES
            if node.attrs and (value := node.attrs.get(name)) and node.get("type") != "hidden"
        ]
        self._attribute_finder = Finder([text for *_, text in self._attributes], self._hints)

    def of(self, value: str) -> list[Occurrence]:
        spelled = [each for each in self._finder.spelled(value) if each.last - each.first < _MOST_TEXTS]
        found = [self._in_text(each, value, 1) for each in spelled]
        taken = {stretch.first for stretch in spelled}
        for stretch in self._finder.typed(value):
            if stretch.first not in taken:
                found.append(self._in_text(stretch, self._finder.text_of(stretch), _RESPELLED))
        for stretch in self._attribute_finder.spelled(value):
            if stretch.first == stretch.last:
                node, _, text = self._attributes[stretch.first]
                found.append(Occurrence(node, 0, value, _IN_AN_ATTRIBUTE * _fill(value, text)))
        if not found or ("/" in value and " " not in value):
            found += [Occurrence(node, 0, raw, 0.5) for node, raw in self._references.get(value, [])]
        return found

    def _in_text(self, stretch: Stretch, shown: str, weight: float) -> Occurrence:
        around = " ".join(self.texts[stretch.first : stretch.last + 1])
        node = self._nodes[stretch.first]
        quality = _fill(shown, around) * (1 if shown in around else 0.95) * (0.4 if node.hidden else 1)
        return Occurrence(node, stretch.start, shown, weight * quality)

    @cached_property
    def _references(self) -> dict[str, list[tuple[Node, str]]]:
        """Addresses and data attributes, as written and as a browser copies them."""
        found: dict[str, list[tuple[Node, str]]] = defaultdict(list)
        for node in self.page.nodes:
            for name in node.attrs:
                if (name in ADDRESS_ATTRIBUTES or name.startswith("data-")) and (raw := tidy(node.get(name))):
                    resolved = self.page.resolve(raw) if name in ADDRESS_ATTRIBUTES else None
                    for spelling in {raw, resolved or raw}:
                        found[spelling].append((node, raw))
        return found


def _title_of(page: Page) -> list[Node]:
    """The text of the tab, as a node outside the page. Like hidden text, it is taken for want of better."""
    title = page.dom.css_first("head > title")
    if title is None or title.first_child is None or not page.title:
        return []
    holder = Node("title", {}, None, 0)
    text = Node(TEXT, {}, holder, 0)
    holder.dom_id, text.dom_id = title.mem_id, title.first_child.mem_id
    text.text, text.hidden = page.title, True
    return [text]


def _fill(value: str, text: str) -> float:
    return 0.5 + 0.5 * min(1, (len(squashed(value)) + 1) / (len(squashed(text)) + 1))
