"""Covers a source: each further query is the value seen so far that promises the most new records."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from deepweave.ontology import Ontology, words_of
from deepweave.values import Kind

_WORDED = (Kind.NAME, Kind.TEXT, Kind.PERSON, Kind.ORGANIZATION, Kind.PLACE, Kind.CHOICE)
_SHORTEST_WORD = 3
_UNSEARCHED = 20  # misses

Texts = Mapping[str, Sequence[str]]  # a record's values, by attribute


class Term(NamedTuple):
    attribute: str  # where it was seen
    text: str
    is_keyword: bool  # one word for the keyword box, since the form has no field for the attribute


class Frontier:
    """The terms that have not been asked for yet.

    A term that many records have is likely to be common in the rest of the source too. That does not hold
    for one that nearly all results of a query share, as "Charles" after "Dickens": it finds them again.
    """

    def __init__(self, ontology: Ontology, fields: Collection[str], has_keywords: bool) -> None:
        self._worded = {each.name for each in ontology.attributes if each.kind in _WORDED}
        self._fields, self._has_keywords = fields, has_keywords
        self._promise: dict[Term, float] = defaultdict(float)
        self._asked: set[tuple[str, tuple[str, ...]]] = set()
        self._misses = Counter[str]()  # by attribute: its latest queries in a row that found nothing new

    def add(self, listed: Sequence[Texts], new: Sequence[Texts], after: Term | None = None) -> None:
        """A query's results, and those of them that it was the first to find."""
        for term, count in self._counted(new).items():
            self._promise[term] += count
        for term, count in self._counted(listed).items():
            if term in self._promise:
                self._promise[term] *= 1 - count / (len(listed) + 1)
        if after:
            # No result at all means that the site does not search that attribute.
            misses = self._misses[after.attribute] + (1 if listed else _UNSEARCHED)
            self._misses[after.attribute] = 0 if new else misses

    def take(self) -> Term | None:
        while self._promise:
            term = max(
                self._promise, key=lambda each: self._promise[each] / (1 + self._misses[each.attribute])
            )
            del self._promise[term]
            key = ("" if term.is_keyword else term.attribute, tuple(words_of(term.text)))
            if key not in self._asked:
                self._asked.add(key)
                return term
        return None

    def _counted(self, records: Sequence[Texts]) -> Counter[Term]:
        return Counter(term for record in records for term in dict.fromkeys(self._terms(record)))

    def _terms(self, record: Texts) -> Iterable[Term]:
        for attribute, texts in record.items():
            for text in texts if attribute in self._worded else ():
                if attribute in self._fields:
                    yield Term(attribute, text, False)
                elif self._has_keywords:
                    words = (word.strip('.,:;!?()"“”') for word in text.lower().split())
                    yield from (Term(attribute, word, True) for word in words if len(word) >= _SHORTEST_WORD)
