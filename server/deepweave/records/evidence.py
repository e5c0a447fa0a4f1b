"""What each text of a page says about the domain, and the ontology relevancy Corr(D,O) built on it."""

from __future__ import annotations

from functools import cache, lru_cache
from math import sqrt
from typing import NamedTuple

from deepweave.ontology import Lexicon, Phrases, load_cues, words_of
from deepweave.records.outline import Outline, Span, running
from deepweave.values import Hints, Kind, currency_code, find_mentions

_LONGEST_READ = 160
_NO_HINTS = Hints()


class Signs(NamedTuple):
    words: tuple[str, ...]
    kinds: frozenset[Kind]
    cues: frozenset[str]
    attributes: int  # one bit for each attribute that the text names or could be a value of
    weight: float  # the highest probability among those attributes


@cache
def cue_phrases() -> Phrases[str]:
    return Phrases((phrase, cue) for cue, phrases in load_cues().items() for phrase in phrases)


@lru_cache(maxsize=16)
def _attribute_bits(lexicon: Lexicon) -> dict[str | Kind, tuple[int, float]]:
    """Bit and probability by attribute name, and by kind for the likeliest attribute of that kind."""
    attributes = sorted(lexicon.ontology.attributes, key=lambda attribute: attribute.probability)
    bits: dict[str | Kind, tuple[int, float]] = {}
    for place, attribute in enumerate(attributes):
        bits[attribute.name] = bits[f"kind {attribute.kind}"] = (1 << place, attribute.probability)
    bits.pop(f"kind {Kind.DECIMAL}", None)
    return bits


@lru_cache(maxsize=20_000)
def read_signs(text: str, lexicon: Lexicon | None) -> Signs:
    words = words_of(text)
    mentions = find_mentions(text)
    kinds = {mention.kind for mention in mentions}
    if len(text) <= 4 and currency_code(text, _NO_HINTS):
        kinds.add(Kind.MONEY)
    if any(_is_year(text[m.start : m.end]) for m in mentions):
        kinds.add(Kind.YEAR)
    cues = frozenset(cue for hit in cue_phrases().among(words) for cue in hit.meanings)
    if lexicon is None:
        return Signs(words, frozenset(kinds), cues, 0, 0.0)
    keys = [f"kind {kind}" for kind in kinds]
    for hit in lexicon.aliases.among(words):
        if hit.start == 0 and (hit.end == len(words) or ":" in text or len(words) <= 6):
            keys += hit.meanings
    if len(words) <= 12:
        for known in lexicon.instances.among(words) + (lexicon.units.among(words) if mentions else []):
            if len(words[known.start]) > 1 or known.end - known.start > 1:
                keys += [meaning.attribute for meaning in known.meanings if not meaning.instance.broader]
    bits = _attribute_bits(lexicon)
    attributes, weight = 0, 0.0
    for key in keys:
        if key in bits:
            attributes |= bits[key][0]
            weight = max(weight, bits[key][1])
    return Signs(words, frozenset(kinds), cues, attributes, weight)


def _is_year(text: str) -> bool:
    return len(text) == 4 and text.isdigit() and text[:2] in ("19", "20")


class Evidence:
    """The signs in each of a page's texts, with running totals."""

    def __init__(self, outline: Outline, lexicon: Lexicon | None) -> None:
        self.outline = outline
        self.signs = signs = [
            read_signs(node.text[:_LONGEST_READ].rstrip(), lexicon) for node in outline.texts
        ]
        attributes = lexicon.ontology.attributes if lexicon else ()
        self.probabilities = sorted(attribute.probability for attribute in attributes)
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

    def coverage(self, attributes: int) -> float:
        """The share of a typical record's attributes that a set of bits accounts for."""
        found = sum(p for place, p in enumerate(self.probabilities) if attributes >> place & 1)
        return found / sum(self.probabilities) if found else 0.0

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
