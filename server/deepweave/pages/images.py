"""The picture that an <img> shows, or will show once the page's scripts have loaded it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from deepweave.pages.tree import Node

_LAZY_NAME = re.compile(r"(?:.*[-_:])?(?:src|lazy|lazyload|lazysrc|original)(?:[-_](?:url|img|image))?")
_LOOSER_NAME = re.compile(r"data-(?:url|img|image|echo|defer)(?:[-_]?url)?")
_OTHER_PICTURE = re.compile(r"fallback|error|hover|placeholder|default|alt")
# A file name or a path, unlike the "true" of data-lazy="true" or an unfilled "{width}".
_REFERENCE = re.compile(r"(?=.*[/.])[^{}<>]+", re.DOTALL)
# An address runs to white space and may hold commas; its descriptor runs to a comma.
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,|\s+(?:([0-9]+(?:\.[0-9]+)?)[wx])?[^,]*|$)")


def image_references(image: Node) -> Iterator[str]:
    """Best first. While a lazy-loading attribute is present, `src` is mostly a placeholder."""
    for name, is_set in _naming_attributes(tuple(image.attrs)):
        value = image.get(name)
        if is_set:
            yield _largest(value)
        elif name == "src" or _REFERENCE.fullmatch(value):
            yield value
    if image.parent and image.parent.tag == "picture":
        for source in image.parent.children:
            yield _largest(source.get("data-srcset") or source.get("srcset"))


@lru_cache(maxsize=256)
def _naming_attributes(attributes: tuple[str, ...]) -> list[tuple[str, bool]]:
    """Those that may name the picture, each with whether it holds a set of candidates."""
    names = [name for name in attributes if name != "src" and not _OTHER_PICTURE.search(name)]
    return [
        *((name, False) for name in names if _LAZY_NAME.fullmatch(name)),
        *((name, True) for name in names if name.endswith("-srcset")),
        *((name, False) for name in names if _LOOSER_NAME.fullmatch(name)),
        *((name, name == "srcset") for name in ("src", "srcset") if name in attributes),
    ]


def _largest(srcset: str) -> str:
    candidates: list[tuple[str, str]] = _CANDIDATE.findall(srcset.strip(", \t\n"))
    return max(candidates, key=lambda candidate: float(candidate[1] or 1), default=("", ""))[0]
