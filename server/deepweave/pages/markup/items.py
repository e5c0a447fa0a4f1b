"""Items: the same shape, whichever syntax they were written in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from deepweave.pages.tree import Node

Syntax = Literal["json-ld", "microdata", "rdfa", "opengraph"]

MAX_NESTING = 16
# Items that refer to each other can unfold into a tree of any size.
_MAX_REPEATED_VALUES = 100_000


@dataclass(slots=True)
class Item:
    types: tuple[str, ...]  # local names, such as "Product"
    properties: Mapping[str, tuple[str | Item, ...]]  # by local name
    syntax: Syntax
    node: Node | None = None  # the element that holds a microdata or RDFa item


@dataclass(eq=False)
class Draft:
    """An item while it is read. Drafts may refer to each other in circles."""

    types: list[str] = field(default_factory=list)
    properties: dict[str, list[str | Draft]] = field(default_factory=dict)
    node: Node | None = None
    identifier: str = ""

    def add(self, name: str, value: str | Draft) -> None:
        if name and value:
            self.properties.setdefault(name, []).append(value)


@lru_cache(maxsize=1024)
def local_name(term: str) -> str:
    return re.split(r"[/#:]", term.strip().rstrip("/"))[-1]


def finish(drafts: Iterable[Draft], syntax: Syntax) -> list[Item]:
    """Unfold drafts into trees. Where a reference cannot be followed, its identifier stands in."""
    unfolded: set[Draft] = set()
    repeated = 0

    def item(draft: Draft, path: tuple[Draft, ...]) -> Item:
        nonlocal repeated
        if draft in unfolded:
            repeated += 1 + sum(map(len, draft.properties.values()))
        unfolded.add(draft)
        path = (*path, draft)
        properties = {
            name: kept
            for name, values in draft.properties.items()
            if (kept := tuple(filter(None, [value_of(value, path) for value in dict.fromkeys(values)])))
        }
        # Many sites write a type in lower case.
        types = dict.fromkeys(name[0].upper() + name[1:] for name in draft.types if name)
        return Item(tuple(types), properties, syntax, draft.node)

    def value_of(value: str | Draft, path: tuple[Draft, ...]) -> str | Item:
        if isinstance(value, str):
            return value
        spent = value in unfolded and repeated > _MAX_REPEATED_VALUES
        if not value.properties or value in path or len(path) >= MAX_NESTING or spent:
            return value.identifier
        return item(value, path)

    return [item(draft, ()) for draft in dict.fromkeys(drafts) if draft.properties]
