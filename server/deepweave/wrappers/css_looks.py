"""Features that outlast new class names and new wrapping elements: how a node and its setting look."""

from __future__ import annotations

import re
import zlib
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import accumulate

from deepweave.pages.tree import TEXT, Node, Style
from deepweave.wrappers.css import as_flags, font_of, normalised

_OF_BOX = re.compile(r"display|float|clear|margin|padding|border|background")
_NUMBER = re.compile(r"\d[\d.,]*")
_RENAMED = ("class", "id", "style")
_NAMING = ("itemprop", "property", "role")
_LONGEST_LABEL = 30


def looks(nodes: list[Node], tags: Collection[str]) -> Iterator[tuple[Node, dict[str, float]]]:
    """The flags of each node that has one of the tags."""
    texts = [node for node in nodes if node.text]
    passed = list(accumulate((bool(node.text) for node in nodes), initial=0))
    settings: dict[Node | None, frozenset[str]] = {None: frozenset()}
    for node in nodes:
        if node.tag != TEXT:
            settings[node] = settings[node.parent].union(_marks(node))
        if node.tag not in tags:
            continue
        element = node.parent if node.parent and node.tag == TEXT else node
        first, end = passed[node.index], passed[node.end]
        flags = [f"tag={node.tag}", f"element={element.tag}", *_flags(element.style), *_marks(element)]
        flags += [f"within.{mark}" for mark in sorted(settings[element.parent])]
        flags += [state for state in ("hidden", "struck") if getattr(node, state)]
        flags.append(f"texts={min(end - first, 5)}")
        if first < end:
            flags += _text_flags(" ".join(text.text for text in texts[first : min(end, first + 5)]))
        for role, place in (("first", first), ("last", end - 1), ("before", first - 1), ("after", end)):
            if 0 <= place < len(texts):
                flags.append(f"{role}.font={font_of(texts[place].style)}")
                flags.append(f"{role}.text={_outline(texts[place].text)}")
        yield node, dict.fromkeys(flags, 1)


@lru_cache(maxsize=4096)
def _flags(style: Style) -> list[str]:
    return as_flags(normalised(style))


@lru_cache(maxsize=4096)
def _box(style: Style) -> str:
    return _checksum(" ".join(filter(_OF_BOX.match, _flags(style))))


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}"


def _marks(element: Node) -> list[str]:
    attributes = [
        f"@{name}={value}" if name in _NAMING else f"@{name}"
        for name, value in element.attrs.items()
        if name not in _RENAMED
    ]
    return [f"box={element.tag}.{_box(element.style)}", *attributes]


def _outline(text: str) -> str:
    """The same for a label with any number in it. The words stay out of a file that may be shared."""
    return _checksum(_NUMBER.sub("0", text.lower())) if len(text) <= _LONGEST_LABEL else "long"


def _text_flags(text: str) -> list[str]:
    shape = re.sub(r"[^\W\d_]+(?: [^\W\d_]+)*", "a", _NUMBER.sub("0", text))
    return [f"starts={shape[:2]}", f"ends={shape[-2:]}", f"length={len(text).bit_length()}"]
