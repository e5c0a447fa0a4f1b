"""What surrounds a data area: the query, the landmarks and the headings above it."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote_plus

from deepweave.ontology import Lexicon, split_humps, words_of
from deepweave.pages import Item, Node, Page, embedded_items, text_of
from deepweave.records.evidence import Evidence, cue_phrases
from deepweave.records.outline import Outline, running
from deepweave.values import Kind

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
_QUERY_NAME = re.compile(r"^(q|k|s|kw|qt|st|text)$|query|keyword|search|term|title", re.IGNORECASE)
_CARRIED_QUERY = re.compile(
    r"[?&](?:q|k|s|\w{0,12}(?:query|keywords?|search|term|title|text)\w{0,8})=([^&#]{3,60})", re.IGNORECASE
)
_QUOTED = re.compile(r"[\"“„«「']\s?([^\"“”„«»「」']{2,40})[\"”“»」']")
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
def _parts_named(names: str) -> frozenset[str]:
    return frozenset(_PARTS[word] for word in words_of(split_humps(names)) if word in _PARTS)


def _pagers(outline: Outline) -> list[int]:
    """The places of page numbers that count up, one of them a link."""
    texts, links = outline.texts, outline.links
    numbers = [
        (place, int(digits))
        for place, n in enumerate(texts)
        if len(n.text) < 5 and (digits := n.text.strip("[]| ")).isdecimal()
    ]
    return [
        place
        for (before, first), (place, second) in pairwise(numbers)
        if second == first + 1 and place - before <= 2 and links[texts[place].index]
    ]


class Context:
    def __init__(self, page: Page, lexicon: Lexicon | None) -> None:
        self.page = page
        self.lexicon = lexicon
        self.sells = (
            any(a.kind is Kind.MONEY and a.probability > 0.5 for a in lexicon.ontology.attributes)
            if lexicon
            else False
        )
        self.outline = outline = Outline(page)
        self.evidence = evidence = Evidence(outline, lexicon)
        self._regions = {page.nodes[0]: Region({}, narrow=False)}
        self.cues: dict[str, list[int]] = defaultdict(list)  # the texts that hold each cue
        for place, sign in enumerate(evidence.signs):
            if sign.cues and not (node := outline.texts[place]).hidden and not outline.links[node.index]:
                for cue in sign.cues - (
                    {"noResults"} if self.region(node).nearness("hidden") > 0.4 else set()
                ):
                    if len(sign.words) <= (9 if cue in ("recommendation", "advert") else 30):
                        self.cues[cue].append(place)
        if "count" in self.cues:  # then "no results" is about a filter, or waits hidden for another search
            self.cues.pop("noResults", None)
        self.cues["pager"] = _pagers(outline)
        self.query_words = query = self._query_words()
        self.query_hits = running(not query.isdisjoint(sign.words) for sign in evidence.signs)

    @cached_property
    def items(self) -> list[Item]:
        return embedded_items(self.page)

    def region(self, node: Node) -> Region:
        unknown = []
        while node not in self._regions and node.parent:
            unknown.append(node)
            node = node.parent
        region = self._regions[node]
        total = self.outline.size[-1]
        for node in reversed(unknown):
            levels = {part: level + 1 for part, level in region.levels.items()}
            # A class on a wrapper of the whole page ("has-sidebar") says nothing of its parts.
            if self.outline.size_of((node.index, node.end)) < 0.9 * total:
                names = f"{node.tag} {node.get('class')} {node.get('id')} {node.get('role')}"
                levels |= dict.fromkeys(_parts_named(names), 0)
            width = _WIDTH.match(node.get("width"))
            narrow = bool(width and 10 < int(width[1]) <= (30 if width[2] else 230))
            region = self._regions[node] = Region(levels, region.narrow or narrow)
        return region

    def is_priced(self, text: Node) -> bool:
        place = self.outline.texts_before[text.index]
        return self.evidence.money[place + 1] > self.evidence.money[place]

    def texts_since(self, cue: str, place: int) -> int | None:
        """How many texts lie between the last cue of a kind and a place among the texts."""
        places = self.cues.get(cue, [])
        count = bisect_left(places, place)
        return place - places[count - 1] - 1 if count else None

    def holds(self, cue: str, first: int, last: int) -> bool:
        distance = self.texts_until(cue, first)
        return distance is not None and distance < last - first

    def texts_until(self, cue: str, place: int) -> int | None:
        places = self.cues.get(cue, [])
        count = bisect_left(places, place)
        return places[count] - place if count < len(places) else None

    def _query_words(self) -> frozenset[str]:
        phrases = [
            node.get("value")
            for node in self.page.nodes
            if node.tag == "input" and node.get("type").lower() in ("", "text", "search")
        ]
        parameters = parse_qsl((self.page.address or "").partition("?")[2])
        phrases += [value for name, value in parameters if _QUERY_NAME.search(name)]
        carried = Counter(
            value
            for node in self.page.nodes
            if node.tag == "a" and "=" in (link := node.get("href"))
            for value in _CARRIED_QUERY.findall(link[:500])
        )  # links that page, sort or filter the results all repeat the query
        phrases += [unquote_plus(value) for value, count in carried.most_common(1) if count > 1]
        texts = self.outline.texts
        for place in (self.cues.get("results", []) + self.cues.get("noResults", []))[:6]:
            phrases += _QUOTED.findall(" ".join(node.text[:200] for node in texts[place : place + 3]))
        phrases += _QUOTED.findall(self.page.title[:200])
        queries = [words for phrase in phrases if len(words := words_of(phrase[:200])) <= 5]
        plain = (words for words in queries if not cue_phrases().among(words))
        return frozenset(
            word
            for words in plain
            for word in words
            if (len(word) > 2 and not word.isdigit()) or not word.isascii()
        )

    @cached_property
    def headline(self) -> tuple[Node, float] | None:
        """The element that says what the whole page is about, and the share of it that the title repeats."""
        title = set(words_of(self.page.title[:300]))
        outline = self.outline
        best: tuple[float, Node, float] | None = None
        for node, sign in zip(outline.texts, self.evidence.signs, strict=True):
            heading = outline.headings[node.index]
            top = heading is not None and heading.tag == "h1"
            if node.hidden or not (top or not title.isdisjoint(sign.words)):
                continue
            words = set(
                words_of(text_of(outline.nodes[heading.index : min(heading.end, heading.index + 40)]))
                if heading
                else sign.words
            )
            shared = len(words & title)
            echo = 2 * shared / (len(words) + len(title) or 1)
            score = echo + 0.35 * top + 0.1 * bool(heading) - 0.25 * bool(outline.links[node.index])
            if score > 0.3 and (best is None or score > best[0]):
                best = score, heading or node, shared / (len(words) or 1)
        return best[1:] if best else None
