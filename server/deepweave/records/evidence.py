"""What each text of a page says about the domain, and the ontology relevancy Corr(D,O) built on it."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from math import sqrt
from typing import NamedTuple

from deepweave.ontology import Attribute, Lexicon, Phrases, load_cues, words_of
from deepweave.records.outline import Outline, Span, running
from deepweave.values import Hints, Kind, currency_code, find_mentions, is_year

_LONGEST_READ = 160
_BARE_AMOUNT = re.compile(r"\d{1,4}[.,]\d\d|\d{1,3}[.,]\d{3}(?:[.,]\d\d)?")
# "1-20 of 345" and "21 to 40 von 345", in any language.
_RANGE = re.compile(
    r"(?<![\d.,])(\d{1,4}) ?(?:[-–~]|[^\W\d]{1,3}) ?(\d{1,4}) \(?[^\W\d]{1,7} (?:[^\W\d]{1,9} )?\d"
)
_POSITIVE = re.compile(r"(?<![\w.,$])[1-9][\d.,]* [^\W\d]")
_TELLING = frozenset(Kind) - {Kind.DECIMAL}
_ALWAYS_SHOW = (Kind.MONEY, Kind.YEAR, Kind.DATE, Kind.TIME, Kind.DURATION, Kind.ISBN)
_NO_HINTS = Hints()


class Signs(NamedTuple):
    words: tuple[str, ...]
    kinds: frozenset[Kind]
    cues: frozenset[str]
    attributes: int = 0  # one bit for each attribute that the text names or could be a value of
    values: int = 0  # the latter alone
    weight: float = 0.0  # the highest probability among those attributes
    stop: str = ""  # an instance that two attributes share, as the ends of a route do


@cache
def cue_phrases() -> Phrases[str]:
    return Phrases((phrase, cue) for cue, phrases in load_cues().items() for phrase in phrases)


@lru_cache(maxsize=16)
def _ranked(lexicon: Lexicon) -> list[Attribute]:
    """An attribute's place here is its bit."""
    return sorted(lexicon.ontology.attributes, key=lambda attribute: attribute.probability)


@lru_cache(maxsize=16)
def _bits(lexicon: Lexicon) -> tuple[dict[str, int], dict[Kind, int]]:
    """By attribute name, and by kind for the likeliest attribute of each kind that a text can show."""
    ranked = list(enumerate(_ranked(lexicon)))
    return {a.name: 1 << place for place, a in ranked}, {
        a.kind: 1 << place for place, a in ranked if a.kind in _TELLING
    }


@lru_cache(maxsize=20_000)
def read_signs(text: str, lexicon: Lexicon | None) -> Signs:
    words = words_of(text)
    kinds = _kinds(text)
    cues = frozenset([cue for hit in cue_phrases().among(words) for cue in hit.meanings])
    if (
        kinds
        and len(words) < 24
        and (_counts_results(text) or ("results" in cues and _POSITIVE.search(text)))
    ):
        cues |= {"results"} if "noResults" in cues and not _POSITIVE.search(text) else {"results", "count"}
    if lexicon is None:
        return Signs(words, kinds, cues)
    by_name, by_kind = _bits(lexicon)
    named = values = 0
    stop = ""
    for kind in kinds:
        values |= by_kind.get(kind, 0)
    for hit in lexicon.aliases.among(words):
        if hit.start == 0 and (hit.end == len(words) or ":" in text or len(words) <= 6):
            for name in hit.meanings:
                named |= by_name[name]
    if len(words) <= 12:
        for known in lexicon.instances.among(words) + (lexicon.units.among(words) if kinds else []):
            if len(words[known.start]) > 1 or known.end - known.start > 1:
                names = {meaning.attribute for meaning in known.meanings if not meaning.instance.broader}
                values |= sum(by_name[name] for name in names)
                if not stop and len(names & lexicon.ends) > 1:
                    stop = known.meanings[0].instance.value
    if len(words) <= 3:
        values |= sum({by_name[name] for name, pattern in lexicon.patterns if pattern.fullmatch(text)})
    weight = _ranked(lexicon)[(named | values).bit_length() - 1].probability if named | values else 0.0
    return Signs(words, kinds, cues, named | values, values, weight, stop)


def _counts_results(text: str) -> bool:
    found = _RANGE.search(text)
    return bool(
        found and int(found[1]) % 10 in (0, 1) and int(found[1]) <= int(found[2]) <= int(found[1]) + 250
    )


def _kinds(text: str) -> frozenset[Kind]:
    mentions = find_mentions(text)
    kinds = {mention.kind for mention in mentions}
    if (len(text) <= 4 and currency_code(text, _NO_HINTS)) or (mentions and _BARE_AMOUNT.fullmatch(text)):
        kinds.add(Kind.MONEY)
    if any(is_year(text[m.start : m.end]) for m in mentions):
        kinds.add(Kind.YEAR)
    return frozenset(kinds)


class Evidence:
    """The signs in each of a page's texts, with running totals."""

    def __init__(self, outline: Outline, lexicon: Lexicon | None) -> None:
        self.outline = outline
        self.signs = signs = [
            read_signs(node.text[:_LONGEST_READ].rstrip(), lexicon) for node in outline.texts
        ]
        ranked = _ranked(lexicon) if lexicon else []
        self.probabilities = [attribute.probability for attribute in ranked]
        self._recognisable = sum(_bits(lexicon)[1].get(kind, 0) for kind in _ALWAYS_SHOW) if lexicon else 0
        for place, attribute in enumerate(ranked):
            if attribute.units or any(not instance.broader for instance in attribute.instances[:20]):
                self._recognisable |= 1 << place
        self._sum = cache(self._total_probability)
        self.weight = running(sign.weight for sign in signs)
        self.money = running(Kind.MONEY in sign.kinds for sign in signs)
        self.dated = running(Kind.DATE in sign.kinds or Kind.YEAR in sign.kinds for sign in signs)
        self.actions = running("action" in sign.cues and len(sign.words) < 6 for sign in signs)
        self.navigation = running("navigation" in sign.cues and len(sign.words) < 5 for sign in signs)

    def relevancy(self, span: Span) -> float:
        """Corr(D,O): the texts' weights over the root of (attributes × texts)."""
        first, last = self.outline.text_range(span)
        cells = len(self.probabilities) * (last - first)
        return (self.weight[last] - self.weight[first]) / sqrt(cells) if cells else 0.0

    def shown_in(self, first: int, last: int) -> int:
        """The bits of the attributes that a stretch of texts shows."""
        attributes = 0
        for sign in self.signs[first:last]:
            attributes |= sign.attributes
        return attributes

    def coverage(self, attributes: int) -> float:
        """The share of a typical record's attributes that a set of bits accounts for."""
        return self._sum(attributes) / self._sum(-1) if attributes else 0.0

    def recognised(self, first: int, last: int) -> tuple[float, float]:
        """Of the attributes whose values show by themselves: the share that a stretch holds, and the likeliest lacking."""
        values = 0
        for sign in self.signs[first:last]:
            values |= sign.values
        lacking = self._recognisable & ~values
        share = self._sum(values & self._recognisable) / (self._sum(self._recognisable) or 1)
        return share, self.probabilities[lacking.bit_length() - 1] if lacking else 0.0

    def _total_probability(self, attributes: int) -> float:
        return sum(p for place, p in enumerate(self.probabilities) if attributes >> place & 1)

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
