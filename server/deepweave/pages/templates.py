"""A page's template, as a signature that holds across queries and numbers of results."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from deepweave.pages.page import Page
from deepweave.pages.tree import Node

# Stored signatures are compared with new ones: a change to what goes into them needs a new version.
SIGNATURE_VERSION = 1
_CONTENT_AT_EACH_END = 40
_SHAPES_AT_EACH_END = 200
_FEW_SHAPES = 40
_SERIAL_NUMBER = re.compile(r"\d{3,}")
_AFTER_PATH = re.compile(r"[?#;].*", re.DOTALL)


class Signature(NamedTuple):
    """Hashes of how a page is built, and of what it says at its top and bottom, from the edge inwards."""

    shapes: frozenset[int]
    header: tuple[int, ...]
    footer: tuple[int, ...]

    def matches(self, other: Signature) -> bool:
        """Whether two pages are one site's. Shops on one platform share shapes, but not what they say."""
        shared = len(self.shapes & other.shapes)
        fewer, more = sorted((len(self.shapes), len(other.shapes)))
        if more <= _FEW_SHAPES and shared >= 0.9 * more:
            return True  # a bare page may have no header or footer to compare
        built_alike = shared / fewer  # a page without results has a part of the shapes of one with them
        said_alike = max(self._said_in(other), other._said_in(self))
        return built_alike >= 0.4 and built_alike + 1.25 * said_alike >= 1.55

    def _said_in(self, other: Signature) -> float:
        """The nearer an edge, the more likely a text is the site's and not a record's."""
        said = {*other.header, *other.footer}
        weights = [
            (1 / rank, content in said)
            for edge in (self.header, self.footer)
            for rank, content in enumerate(edge, 1)
        ]
        return sum(weight for weight, found in weights if found) / (sum(weight for weight, _ in weights) or 1)


def signature_of(page: Page) -> Signature:
    looks = {node: _look(node) for node in page.nodes if not node.text}
    shapes = list(dict.fromkeys([(looks[node.parent or node], look) for node, look in looks.items()]))
    shapes = shapes[:_SHAPES_AT_EACH_END] + shapes[-_SHAPES_AT_EACH_END:]
    return Signature(
        frozenset(_hash(" > ".join(shape)) for shape in shapes),
        _first_content(page.nodes),
        _first_content(reversed(page.nodes)),
    )


def _look(node: Node) -> str:
    if not node.parent:
        return node.tag  # the body's classes tell the kind of page, not the site
    attrs = node.attrs
    return f"{node.tag} {attrs.get('class') or attrs.get('id') or attrs.get('name') or ' '.join(attrs)}"


def _first_content(nodes: Iterable[Node]) -> tuple[int, ...]:
    found: dict[int, None] = {}
    for node in nodes:
        # Only a reference's last name lasts: its folder changes with each save, its query with each visit.
        reference = node.get("href") or node.get("src") or node.get("action")
        if content := node.text or _AFTER_PATH.sub("", reference).rstrip("/").rpartition("/")[2]:
            found[_hash(content)] = None
            if len(found) == _CONTENT_AT_EACH_END:
                break
    return tuple(found)


@lru_cache(maxsize=4096)
def _hash(feature: str) -> int:
    return zlib.crc32(_SERIAL_NUMBER.sub("0", feature).encode("utf-8", "replace"))
