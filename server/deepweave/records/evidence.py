"""The signs in a page's texts, and the ontology relevancy Corr(D,O) built on them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, reduce
from math import sqrt
from operator import or_
from typing import NamedTuple

from deepweave.ontology import Lexicon
from deepweave.records.outline import Outline, Span, running, running_at
from deepweave.records.signs import attribute_bits, ranked_attributes, read_signs
from deepweave.values import Kind

_ALWAYS_SHOW = (Kind.MONEY, Kind.YEAR, Kind.DATE, Kind.TIME, Kind.DURATION, Kind.ISBN)
_LARGEST_ADVERT = 40  # texts
_MOST_SETS = 4096
_PRICE_TAG = 6  # words; in more, an amount is part of a sentence


class Content(NamedTuple):
    """What a stretch of texts has of the domain's attributes."""

    shown: int  # their bits
    coverage: float
    recognised: float  # its share of those whose values show by themselves
    lacking: float  # the probability of the likeliest of those that it lacks


class _Domain:
    """What sets of attributes amount to, which is the same on every page."""

    def __init__(self, lexicon: Lexicon | None) -> None:
        ranked = ranked_attributes(lexicon) if lexicon else []
        self.probabilities = [attribute.probability for attribute in ranked]
        self._recognisable = (
            sum(attribute_bits(lexicon)[1].get(kind, 0) for kind in _ALWAYS_SHOW) if lexicon else 0
        )
        for place, attribute in enumerate(ranked):
            if attribute.units or any(not instance.broader for instance in attribute.instances[:20]):
                self._recognisable |= 1 << place
        self.coverage = lru_cache(_MOST_SETS)(self._coverage)
        self.content = lru_cache(_MOST_SETS)(self._content)

    def _coverage(self, attributes: int) -> float:
        """The share of a typical record's attributes that a set of bits accounts for."""
        return self._sum(attributes) / self._sum(-1) if attributes else 0.0

    def _content(self, shown: int, values: int) -> Content:
        lacking = self._recognisable & ~values
        return Content(
            shown,
            self.coverage(shown),
            self._sum(values & self._recognisable) / (self._sum(self._recognisable) or 1),
            self.probabilities[lacking.bit_length() - 1] if lacking else 0.0,
        )

    def _sum(self, attributes: int) -> float:
        return sum(p for place, p in enumerate(self.probabilities) if attributes >> place & 1)


_domain_of = lru_cache(maxsize=16)(_Domain)


class Evidence:
    """The signs in each of a page's texts, with running totals."""

    def __init__(self, outline: Outline, lexicon: Lexicon | None) -> None:
        self.outline = outline
        self.signs = signs = [read_signs(text, lexicon) for text in outline.strings]
        domain = _domain_of(lexicon)
        self.probabilities, self.coverage = domain.probabilities, domain.coverage
        self._content = domain.content
        self.shown = [sign.attributes for sign in signs]
        self._values = [sign.values for sign in signs]
        money = Kind.MONEY
        self.weight = running([sign.weight for sign in signs])
        self.money = running([money in sign.kinds for sign in signs])
        self.tagged = running([money in sign.kinds and len(sign.words) <= _PRICE_TAG for sign in signs])
        self.dated = running([sign.is_dated for sign in signs])
        cued = [(place, sign) for place, sign in enumerate(signs) if sign.cues]

        def saying(cue: str, most_words: int) -> list[int]:
            return [place for place, sign in cued if cue in sign.cues and len(sign.words) <= most_words]

        paid = [place for place in saying("advert", 4) if not outline.texts[place].hidden]
        self.actions = running_at(saying("action", 5), len(signs))
        self.adverts = running_at(paid, len(signs))
        self.advertised = running_at([*paid, *self._in_marked_blocks(paid)], len(signs))
        self.navigation = running_at(saying("navigation", 4), len(signs))

    def _in_marked_blocks(self, marks: list[int]) -> Iterator[int]:
        """The texts in the smallest block around each mark that offers something."""
        outline = self.outline
        for mark in marks:
            for node in outline.texts[mark].ancestors():
                first, last = outline.text_range((node.index, node.end))
                if last - first > _LARGEST_ADVERT:
                    break
                if last - first > 2 and self.money[last] > self.money[first]:
                    yield from range(first, last)
                    break

    def relevancy(self, span: Span) -> float:
        """Corr(D,O): the texts' weights over the root of (attributes × texts)."""
        first, last = self.outline.text_range(span)
        cells = len(self.probabilities) * (last - first)
        return (self.weight[last] - self.weight[first]) / sqrt(cells) if cells else 0.0

    def shown_in(self, first: int, last: int) -> int:
        """The bits of the attributes that a stretch of texts shows."""
        return reduce(or_, self.shown[first:last], 0)

    def content_of(self, texts: Span) -> Content:
        first, last = texts
        return self._content(self.shown_in(first, last), reduce(or_, self._values[first:last], 0))

    def data_area(self) -> Span:
        """Descend while a child is more relevant than its parent, then take in siblings that add to it."""
        node = self.outline.nodes[0]
        best = self.relevancy((node.index, node.end))
        while node.children:
            child = max(node.children, key=lambda c: self.relevancy((c.index, c.end)))
            if (relevancy := self.relevancy((child.index, child.end))) < best or not relevancy:
                break
            node, best = child, relevancy
        start, end = node.index, node.end
        siblings = [s for s in node.parent.children if self.outline.has_text(s)] if node.parent else []
        for side in ([s for s in siblings if s.index < start][::-1], [s for s in siblings if s.index >= end]):
            for sibling in side:
                wider = (min(start, sibling.index), max(end, sibling.end))
                if self.relevancy(wider) <= best:
                    break
                (start, end), best = wider, self.relevancy(wider)
        return start, end
