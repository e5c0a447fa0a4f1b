"""What one text says by itself: its words, kinds of value, cues, and the attributes that it shows."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import NamedTuple

from deepweave.ontology import Attribute, Lexicon, words_of
from deepweave.records.cues import find_cues
from deepweave.values import Kind, currency_code, find_mentions, is_year

_LONGEST_READ = 160
_BARE_AMOUNT = re.compile(r"\d{1,4}[.,](?:\d\d|[-–])|\d{1,3}[.,]\d{3}(?:[.,]\d\d)?")
_TELLING = frozenset(Kind) - {Kind.DECIMAL}
_NO_KINDS = frozenset[Kind]()
_DATES = frozenset((Kind.DATE, Kind.YEAR))


class Signs(NamedTuple):
    words: tuple[str, ...]
    kinds: frozenset[Kind]
    cues: frozenset[str]
    attributes: int = 0  # one bit for each attribute that the text names or could be a value of
    values: int = 0  # the latter alone
    weight: float = 0.0  # the highest probability among those attributes
    stop: str = ""  # an instance that two attributes share, as the ends of a route do

    @property
    def is_dated(self) -> bool:
        return not self.kinds.isdisjoint(_DATES)


@lru_cache(maxsize=16)
def ranked_attributes(lexicon: Lexicon) -> list[Attribute]:
    """An attribute's place here is its bit."""
    return sorted(lexicon.ontology.attributes, key=lambda attribute: attribute.probability)


@lru_cache(maxsize=16)
def attribute_bits(lexicon: Lexicon) -> tuple[dict[str, int], dict[Kind, int]]:
    """By attribute name, and by kind for the likeliest attribute of each kind that a text can show."""
    ranked = list(enumerate(ranked_attributes(lexicon)))
    return {a.name: 1 << place for place, a in ranked}, {
        a.kind: 1 << place for place, a in ranked if a.kind in _TELLING
    }


@lru_cache(maxsize=4096)
def read_signs(text: str, lexicon: Lexicon | None) -> Signs:
    text = text[:_LONGEST_READ].rstrip()
    words = words_of(text)
    kinds = _kinds(text)
    cues = find_cues(text, words)
    if lexicon is None:
        return Signs(words, kinds, cues)
    by_name, by_kind = attribute_bits(lexicon)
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
    weight = (
        ranked_attributes(lexicon)[(named | values).bit_length() - 1].probability if named | values else 0.0
    )
    return Signs(words, kinds, cues, named | values, values, weight, stop)


@cache
def _shared(kinds: frozenset[Kind]) -> frozenset[Kind]:
    """Thousands of texts have the same few sets."""
    return kinds


def _kinds(text: str) -> frozenset[Kind]:
    if not (mentions := find_mentions(text)) and len(text) > 4:
        return _NO_KINDS
    kinds = {mention.kind for mention in mentions}
    if (len(text) <= 4 and currency_code(text)) or (mentions and _BARE_AMOUNT.fullmatch(text)):
        kinds.add(Kind.MONEY)
    if any(is_year(text[m.start : m.end]) for m in mentions):
        kinds.add(Kind.YEAR)
    return _shared(frozenset(kinds))
