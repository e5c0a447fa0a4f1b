"""The parts of a page that its markup names: menus, sidebars, promotions, results."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from deepweave.ontology import split_humps, words_of
from deepweave.pages import Node
from deepweave.records.outline import Outline

# The words with which authors of any site name the parts of a page in classes, ids and roles.
_PART_WORDS = {
    "chrome": "nav navbar navigation menu menus submenu megamenu footer foot masthead banner breadcrumb "
    "breadcrumbs dropdown flyout contentinfo toolbar tabs modal dialog popup cookie topbar",
    "aside": "aside side sidebar rail complementary widget leftnav facet facets filter filters refine "
    "refinement refinements pagination pager paging",
    "promotion": "related recommend recommended recommendation recommendations recs similar carousel slider "
    "swiper slick featured promo bestseller bestsellers popular trending recent recently upsell crosssell "
    "suggestions suggested viewed ad ads advert adverts advertisement sponsored sponsor",
    "hidden": "hidden hide invisible",
    "result": "result results searchresult searchresults serp hit hits listing listings",
    "main": "main content product products item items article list grid card",
}
_PARTS = {word: part for part, words in _PART_WORDS.items() for word in words.split()}
_WIDTH = re.compile(r"\s*(\d{1,5})\s*(%?)")


class Region(NamedTuple):
    """The parts of the page that an element lies in, each by how many levels up it was last named."""

    levels: dict[str, int]
    narrow: bool

    def nearness(self, part: str) -> float:
        return 0.8 ** self.levels[part] if part in self.levels else 0.0

    @property
    def lean(self) -> int:
        """From -3 for a menu or advert to 1 for the results."""
        levels = self.levels
        return ("result" in levels) - ("chrome" in levels) - ("aside" in levels) - ("promotion" in levels)


@lru_cache(maxsize=20_000)
def _said_by(tag: str, classes: str | None, id: str | None, role: str | None, width: str | None) -> Region:
    """The region of an element that has none around it."""
    words = words_of(split_humps(f"{tag} {classes or ''} {id or ''} {role or ''}"))
    stated = _WIDTH.match(width or "")
    narrow = bool(stated and 10 < int(stated[1]) <= (30 if stated[2] else 230))
    return Region({_PARTS[word]: 0 for word in words if word in _PARTS}, narrow)


class Regions:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._regions = {outline.nodes[0]: Region({}, narrow=False)}

    def of(self, node: Node) -> Region:
        if region := self._regions.get(node):
            return region
        unknown = []
        while node not in self._regions and node.parent:
            unknown.append(node)
            node = node.parent
        region = self._regions[node]
        total = self._outline.size[-1]
        for node in reversed(unknown):
            get = node.attrs.get
            parts, narrow = _said_by(node.tag, get("class"), get("id"), get("role"), get("width"))
            if parts or narrow or region.levels:
                levels = {part: level + 1 for part, level in region.levels.items()}
                # A class on a wrapper of the whole page ("has-sidebar") says nothing of its parts.
                if parts and self._outline.size_of((node.index, node.end)) < 0.9 * total:
                    levels |= parts
                region = Region(levels, region.narrow or narrow)
            self._regions[node] = region
        return region
