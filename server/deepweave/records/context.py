"""A page as the search for records sees it: outline, evidence, regions, query and cues."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from itertools import pairwise

from deepweave.ontology import Lexicon
from deepweave.pages import Item, Node, Page, embedded_items
from deepweave.records.cues import counts_in
from deepweave.records.evidence import Evidence
from deepweave.records.headline import find_headline
from deepweave.records.outline import Outline, running
from deepweave.records.query import query_words
from deepweave.records.regions import Regions
from deepweave.values import Kind

_MOST_WORDS = {
    "advert": 3,
    "reviews": 3,
    "recommendation": 9,
    "noResults": 40,
}  # in a text that is a cue and does not just mention it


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
        self.region = Regions(outline).of
        self.cues: dict[str, list[int]] = defaultdict(list)  # the texts that hold each cue
        for place, sign in enumerate(evidence.signs):
            if sign.cues and not (node := outline.texts[place]).hidden and not outline.links[node.index]:
                for cue in sign.cues - (
                    {"noResults"} if self.region(node).nearness("hidden") > 0.4 else set()
                ):
                    if len(sign.words) <= _MOST_WORDS.get(cue, 30):
                        self.cues[cue].append(place)
        # Beside a count of results, or said several times, "no results" is about a filter or waits hidden.
        denials = [outline.texts[place].text for place in self.cues.get("noResults", ())]
        if "count" in self.cues or len(set(denials)) < len(denials) - 1:
            self.cues.pop("noResults", None)
        self.cues["pager"] = _pagers(outline)
        self.query_words = query = query_words(
            outline, self.cues.get("results", []) + self.cues.get("noResults", [])
        )
        self.query_hits = running([not query.isdisjoint(sign.words) for sign in evidence.signs])

    @cached_property
    def items(self) -> list[Item]:
        return embedded_items(self.page)

    @cached_property
    def headline(self) -> tuple[Node, float] | None:
        return find_headline(self.outline, self.evidence)

    @cached_property
    def stated_counts(self) -> set[int]:
        """How many results the page may show, going by the numbers around its headings of results."""
        signs = self.evidence.signs
        return {
            count
            for place in self.cues.get("results", [])[:8]
            for count in counts_in(
                [
                    word
                    for sign in signs[max(0, place - 4) : place + 6]
                    if len(sign.words) < 24
                    for word in sign.words
                ]
            )
        }

    def is_priced(self, text: Node) -> bool:
        place = self.outline.texts_before[text.index]
        return self.evidence.money[place + 1] > self.evidence.money[place]

    def texts_since(self, cue: str, place: int) -> int | None:
        """How many texts lie between the last cue of a kind and a place among the texts."""
        places = self.cues.get(cue, [])
        count = bisect_left(places, place)
        return place - places[count - 1] - 1 if count else None

    def times(self, cue: str, first: int, last: int) -> int:
        places = self.cues.get(cue, [])
        return bisect_left(places, last) - bisect_left(places, first)

    def holds(self, cue: str, first: int, last: int) -> bool:
        return self.times(cue, first, last) > 0

    def texts_until(self, cue: str, place: int) -> int | None:
        places = self.cues.get(cue, [])
        count = bisect_left(places, place)
        return places[count] - place if count < len(places) else None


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
