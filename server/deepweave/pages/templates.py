"""A page's template, as a signature that holds across queries and numbers of results.

Stores keep signatures, so a change to what goes into them is a change of the store's format.
"""

from __future__ import annotations

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from deepweave.pages.page import Page
from deepweave.pages.tree import Node

_CONTENT_AT_EACH_END = 40
_SHAPES_AT_EACH_END = 200
_FEW_SHAPES, _BARE_SHARE = 40, 0.9
_SAID_WEIGHT, _LEAST_LIKENESS = 1.25, 1.55
_LEAST_SAID = (_LEAST_LIKENESS - 1) / _SAID_WEIGHT  # even of pages that are built the same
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
        if more <= _FEW_SHAPES and shared >= _BARE_SHARE * more:
            return True  # a bare page may have no header or footer to compare
        built_alike = shared / fewer  # a page without results has a part of the shapes of one with them
        said_alike = max(self._said_in(other), other._said_in(self))
        return built_alike >= 0.4 and built_alike + _SAID_WEIGHT * said_alike >= _LEAST_LIKENESS

    def _said_in(self, other: Signature) -> float:
        """The nearer an edge, the more likely a text is the site's and not a record's."""
        said = {*other.header, *other.footer}
        weights = self.said()
        found = sum(weight for content, weight in weights if content in said)
        return found / (sum(weight for _, weight in weights) or 1)

    def said(self) -> list[tuple[int, float]]:
        edges = (self.header, self.footer)
        return [(content, 1 / rank) for edge in edges for rank, content in enumerate(edge, 1)]


class SignatureIndex:
    """Finds the oldest match among thousands, by trying only those that share something rare with a page."""

    def __init__(self) -> None:
        self._signatures: list[Signature] = []
        # Their numbers: by all that they say, by the rarest of it, and by the shapes of the bare ones.
        self._by_said, self._by_rarest, self._by_shape = (defaultdict[int, list[int]](list) for _ in range(3))

    def __len__(self) -> int:
        return len(self._signatures)

    def add(self, signature: Signature) -> None:
        for index, keys in (
            (self._by_rarest, _rarest(signature.said(), self._by_said, _LEAST_SAID)),
            (self._by_said, {*signature.header, *signature.footer}),
            (self._by_shape, _bare_shapes(signature)),
        ):
            for key in keys:
                index[key].append(len(self))
        self._signatures.append(signature)

    def first_match(self, page: Signature) -> int | None:
        shapes = [(shape, 1.0) for shape in _bare_shapes(page)]
        lookups = (
            (self._by_said, _rarest(page.said(), self._by_said, _LEAST_SAID)),
            (self._by_rarest, {*page.header, *page.footer}),
            (self._by_shape, _rarest(shapes, self._by_shape, _BARE_SHARE)),
        )
        numbers = {number for index, keys in lookups for key in keys for number in index.get(key, ())}
        return next((number for number in sorted(numbers) if self._signatures[number].matches(page)), None)


def _bare_shapes(signature: Signature) -> Iterable[int]:
    return signature.shapes if len(signature.shapes) <= _FEW_SHAPES else ()


def _rarest(weighted: list[tuple[int, float]], index: Mapping[int, list[int]], share: float) -> set[int]:
    """So many of the keys that whatever has this share of their weight has one of them."""
    rest = sum(weight for _, weight in weighted)
    needed, rarest = 0.999 * share * rest, set()
    for key, weight in sorted(weighted, key=lambda each: len(index.get(each[0], ()))):
        if rest < needed:
            break
        rarest.add(key)
        rest -= weight
    return rarest


def signature_of(page: Page) -> Signature:
    looks = [page.nodes[0].tag] * len(page.nodes)  # the body's classes tell the kind of page, not the site
    found = {(looks[0], looks[0]): None}
    for node in page.nodes:
        if not node.text and (parent := node.parent):
            attrs = node.attrs
            name = attrs.get("class") or attrs.get("id") or attrs.get("name") or " ".join(attrs)
            looks[node.index] = look = f"{node.tag} {name}"
            found[looks[parent.index], look] = None
    shapes = list(map(" > ".join, found))
    return Signature(
        frozenset(map(_hash, shapes[:_SHAPES_AT_EACH_END] + shapes[-_SHAPES_AT_EACH_END:])),
        _first_content(page.nodes),
        _first_content(reversed(page.nodes)),
    )


def _first_content(nodes: Iterable[Node]) -> tuple[int, ...]:
    found: dict[int, None] = {}
    for node in nodes:
        if content := node.text or _last_name(node):
            found[_hash(content)] = None
            if len(found) == _CONTENT_AT_EACH_END:
                break
    return tuple(found)


def _last_name(node: Node) -> str:
    """Only this lasts of a reference: its folder changes with each save, its query with each visit."""
    reference = node.attrs.get("href") or node.attrs.get("src") or node.attrs.get("action")
    return _AFTER_PATH.sub("", reference).rstrip("/").rpartition("/")[2] if reference else ""


@lru_cache(maxsize=4096)
def _hash(feature: str) -> int:
    return zlib.crc32(_SERIAL_NUMBER.sub("0", feature).encode("utf-8", "replace"))
