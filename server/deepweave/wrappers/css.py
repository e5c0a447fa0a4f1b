"""A node's computed style as features, normalised in the five categories of Fernández et al."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

from selectolax.lexbor import LexborNode

from deepweave.pages import Page
from deepweave.pages.tree import TEXT, Node, Style
from deepweave.wrappers.learners import Features

_LENGTHS = re.compile(r"margin|padding|width|height|spacing|indent|vertical-align|background-position")
_NUMBER = re.compile(r"-?[\d.]+(?:e[-+]?\d+)?")
# Where a number is expected, a keyword stands for one that no page would use.
_KEYWORDS = (
    "baseline",
    "sub",
    "super",
    "top",
    "text-top",
    "middle",
    "bottom",
    "text-bottom",
    "auto",
    "normal",
)
_KEYWORD_NUMBERS = {keyword: -35_000.0 - 5_000 * place for place, keyword in enumerate(_KEYWORDS)}
_OTHER_KEYWORD = -100_000.0
_FONT = ("color", "font-size", "font-weight", "font-style", "text-decoration-line", "text-transform")
# Sizes follow the content, and a border's colour mostly repeats the text's.
_INCIDENTAL = re.compile(r"(?:^|\.)(?:width$|height$|border-\w+-color)")

_styled: ContextVar[dict[int, Node] | None] = ContextVar("styled", default=None)


def css_features(node: Node) -> dict[str, float]:
    """Of the node, or of a text's element, and of that element's parent and nearest siblings."""
    element = node.parent if node.tag == TEXT and node.parent else node
    features = dict(normalised(element.style))
    for role, other in (
        ("parent", element.parent),
        ("previous", _sibling(element, -1)),
        ("next", _sibling(element, 1)),
    ):
        if other:
            features.update(normalised(other.style, f"{role}."))
    return features


@contextmanager
def styles_of(pages: Iterable[Page]) -> Iterator[None]:
    """Meanwhile `css_flags` knows these pages' elements: the parser's tree has no place for a style."""
    token = _styled.set({node.dom_id: node for page in pages if is_styled(page) for node in page.nodes})
    try:
        yield
    finally:
        _styled.reset(token)


def is_styled(page: Page) -> bool:
    return bool(page.nodes and page.nodes[0].style)


def css_flags(element: LexborNode) -> list[str]:
    node = (_styled.get() or {}).get(element.mem_id)
    return as_flags(css_features(node)) if node else []


def font_flags(element: LexborNode) -> list[str]:
    """What a reader notices first, as one flag that the many others cannot drown."""
    node = (_styled.get() or {}).get(element.mem_id)
    return [font_of(node.style)] if node else []


@lru_cache(maxsize=4096)
def font_of(style: Style) -> str:
    return " ".join(value for name, value in style if name in _FONT)


def as_flags(features: Features) -> list[str]:
    """A template repeats its numbers exactly, so that each can be a flag."""
    lasting = ((name, number) for name, number in features.items() if not _INCIDENTAL.search(name))
    return [name if "=" in name else f"{name}={number:g}" for name, number in lasting]


@lru_cache(maxsize=4096)
def normalised(style: Style, role: str = "") -> Features:
    return {
        f"{role}{feature}": number
        for name, value in style
        for feature, number in _normalised(name, value)
        if number
    }


def _normalised(name: str, value: str) -> Iterator[tuple[str, float]]:
    if name == "font-family":  # category 5; features are sparse, so no list of known families is needed
        for family in value.lower().replace('"', "").split(","):
            yield f"{name}={family.strip()}", 1
    elif name.endswith("color"):  # category 4; without opacity, no background would be a black one
        red, green, blue, opacity, *_ = *map(float, _NUMBER.findall(value)), 1.0
        yield from ((f"{name}.R", red), (f"{name}.G", green), (f"{name}.B", blue), (f"{name}.A", opacity))
    elif name == "font-size" or _LENGTHS.search(name):  # 3, whose keywords the browser has unrolled, and 2
        number = _NUMBER.match(value)
        yield name, round(float(number[0]), 1) if number else _KEYWORD_NUMBERS.get(value, _OTHER_KEYWORD)
    else:  # category 1; an image's address is not a bounded name, and may be private
        yield f"{name}={value.partition('(')[0]}", 1


def _sibling(element: Node, step: int) -> Node | None:
    siblings = element.parent.children if element.parent else [element]
    place = bisect_left(siblings, element.index, key=lambda node: node.index) + step
    while 0 <= place < len(siblings):
        if siblings[place].tag != TEXT:
            return siblings[place]
        place += step
    return None
