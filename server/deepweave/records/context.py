"""A page as the search for records sees it: outline, evidence, regions, query and cues."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from deepweave.ontology import Lexicon, Ontology, lexicon_of
from deepweave.pages import Item, Node, Page, embedded_items
from deepweave.records.cues import counts_in
from deepweave.records.evidence import Evidence
from deepweave.records.headline import find_headline
from deepweave.records.outline import Outline, running
from deepweave.records.query import query_words
from deepweave.records.regions import Regions
from deepweave.records.signs import Signs, read_signs
from deepweave.values import Kind

# In a text that is a cue, and does not just mention it.
_MOST_WORDS = {"advert": 3, "reviews": 3, "recommendation": 9, "noResults": 40}


class Context:
    def __init__(self, page: Page, lexicon: Lexicon | None) -> None:
        self.page = page
        self.lexicon = lexicon
        attributes = lexicon.ontology.attributes if lexicon else ()
        self.sells = any(a.kind is Kind.MONEY and a.probability > 0.5 for a in attributes)
        self.outline = Outline(page)
        self.region = Regions(self.outline).of

    @classmethod
    def of(cls, page: Page, ontology: Ontology | None) -> Context:
        return cls(page, lexicon_of(ontology) if ontology else None)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.outline, self.lexicon)

    @cached_property
    def cues(self) -> dict[str, list[int]]:
        """The places of the texts that hold each cue."""
        cues = self.cues_among(enumerate(self.evidence.signs))
        cues["pager"] = _pagers(self.outline)
        return cues

    def cues_among(self, signs: Iterable[tuple[int, Signs]]) -> dict[str, list[int]]:
        outline = self.outline
        cues: dict[str, list[int]] = defaultdict(list)
        for place, sign in signs:
            if sign.cues and not (node := outline.texts[place]).hidden and not outline.links[node.index]:
                for cue in sign.cues:
                    if len(sign.words) <= _MOST_WORDS.get(cue, 30) and not (
                        cue == "noResults" and self.region(node).nearness("hidden") > 0.4
                    ):
                        cues[cue].append(place)
        # Beside a count of results, or said several times, "no results" is about a filter or waits hidden.
        denials = [outline.strings[place] for place in cues.get("noResults", ())]
        if "count" in cues or len(set(denials)) < len(denials) - 1:
            cues.pop("noResults", None)
        return cues

    @cached_property
    def query_words(self) -> frozenset[str]:
        return query_words(self.outline, self.cues)

    @cached_property
    def query_hits(self) -> list[float]:
        return running([not self.query_words.isdisjoint(sign.words) for sign in self.evidence.signs])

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
        return Kind.MONEY in self.signs_of(text).kinds

    def signs_of(self, text: Node) -> Signs:
        """Without reading the whole page, as `evidence` does."""
        return read_signs(text.text, self.lexicon)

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
