"""Rule 1: the values that sources show become instances, and the words that several share, markers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from deepweave.evolution.changes import AddInstance, AddMarker
from deepweave.evolution.learning.capture import COMMON
from deepweave.evolution.learning.observations import Observation, best_spelling, grouped
from deepweave.evolution.learning.suggestions import Suggestion, evidence_of
from deepweave.evolution.learning.support import contested, is_sure, sure_sources, too_few
from deepweave.ontology import Attribute, Instance, Lexicon, words_of
from deepweave.values import Kind

_SHORT_LIST = 100  # spellings; a longer list gains little from values that only one source shows
_MOST_VOUCHED = 20  # for one attribute, by one source


class Values:
    """What all sources show for the attributes that have lists."""

    def __init__(self, values: list[Observation], lexicon: Lexicon, min_sources: int) -> None:
        self._lexicon, self._attributes, self._min_sources = lexicon, lexicon.ontology.by_name, min_sources
        self._all = [
            replace(each, attribute=name) for each in values for name in self._sharing(each.attribute)
        ]
        self._young = {name for name, attribute in self._attributes.items() if _is_young(attribute)}
        self._by_words = grouped(self._all, lambda each: each.words)
        self._holders: dict[tuple[str, str], list[Observation]] = defaultdict(list)
        self._showing: dict[tuple[str, object], set[str]] = defaultdict(set)  # sources, by value or word
        for each in filter(is_sure, self._all):
            self._showing[each.attribute, each.words].add(each.source)
            attribute = self._attributes[each.attribute]
            if attribute.kind is Kind.ORGANIZATION and attribute.probability >= COMMON:
                for word in _telling_words(each.text):
                    self._holders[each.attribute, word].append(each)
                    self._showing[each.attribute, word].add(each.source)

    def is_value(self, words: tuple[str, ...]) -> bool:
        return any(map(is_sure, self._by_words.get(words, ())))

    def is_familiar(self, name: str, text: str, source: str, witnesses: int) -> bool:
        """Whether the ontology has this value, or so many other sources have it or a telling word of it."""
        words = words_of(text)
        shown = (self._showing.get((name, sign), set()) for sign in (words, *_telling_words(text)))
        return self._is_known(name, words) or any(len(each) - (source in each) >= witnesses for each in shown)

    def instances(self) -> Iterator[Suggestion]:
        """A value that holds a known or well-supported one is found by that, and needs no entry."""
        vouched = {each.claim for each in self._vouched()}
        new = (each for each in self._all if not self._is_known(each.attribute, each.words))
        groups = grouped(new, lambda each: each.claim)
        doubts = {claim: self._doubt(group, claim in vouched) for claim, group in groups.items()}
        settled = {claim for claim, doubt in doubts.items() if not doubt}
        for (sign, name, words, broader), group in groups.items():
            if settled.isdisjoint((sign, name, part, broader) for part in _parts(words)):
                instance = Instance(best_spelling(each.text for each in group), broader=broader or None)
                yield Suggestion(AddInstance(name, instance), evidence_of(group), doubts[group[0].claim])

    def markers(self) -> Iterator[Suggestion]:
        """A word of several names, like "Press", gives away others that were not yet seen."""
        for (name, word), group in self._holders.items():
            names = {each.words for each in group if not self._is_found(name, each.words)}
            # A marker is a common word, so nearly every stored page is annotated again for it.
            is_worth_it = len(names) >= (2 if name in self._young else 5)
            if is_worth_it and len(sure_sources(group)) >= self._min_sources:
                evidence = evidence_of(group, [each.text for each in group])
                yield Suggestion(AddMarker(name, word), evidence, None)

    def _is_found(self, name: str, words: tuple[str, ...]) -> bool:
        """Whether the ontology has what it takes already: a marker, or an entry in a long list."""
        is_marked = any(name in hit.meanings for hit in self._lexicon.markers.among(words))
        return is_marked or (name not in self._young and self._is_known(name, words))

    def _sharing(self, name: str) -> list[str]:
        """Where one journey starts another ends, so the two attributes have one list of places."""
        ends = sorted(self._lexicon.ends) if name in self._lexicon.ends else [name]
        return [end for end in ends if self._attributes[end].kind is self._attributes[name].kind]

    def _is_known(self, name: str, words: tuple[str, ...]) -> bool:
        hits = self._lexicon.instances.among(words)
        return any(known.attribute == name for hit in hits for known in hit.meanings)

    def _vouched(self) -> Iterator[Observation]:
        """A column whose values are in good part familiar vouches for its others, like a further source."""
        for (source, name), column in grouped(self._all, lambda each: (each.source, each.attribute)).items():
            if name not in self._young:
                continue
            if 3 * sum(self.is_familiar(name, each.text, source, 1) for each in column) > len(column):
                kind = self._attributes[name].kind
                new = [each for each in column if not self._is_known(name, each.words)]
                new.sort(key=lambda each: -len(each.sightings))
                yield from [each for each in new if _is_distinctive(each, kind)][:_MOST_VOUCHED]

    def _doubt(self, group: list[Observation], is_vouched: bool) -> str | None:
        first, lexicon = group[0], self._lexicon
        if owners := lexicon.instances.exact(first.text):
            return f"already a value of {owners[0].attribute}"
        if labelled := lexicon.aliases.exact(first.text):
            return f"already an alias of {labelled[0]}"
        meant = self._sharing(first.attribute)
        rivals = [each for each in self._by_words[first.words] if each.attribute not in meant]
        return contested(group, rivals) or too_few(group, max(1, self._min_sources - is_vouched))


def _is_young(attribute: Attribute) -> bool:
    """Whether it is common and its list still short."""
    spellings = sum(len(instance.texts) for instance in attribute.instances)
    return attribute.probability >= COMMON and spellings < _SHORT_LIST


def _is_distinctive(value: Observation, kind: Kind) -> bool:
    """A proper name, or a labelled choice of several words. One, like "Other", would be found everywhere."""
    words = value.text.split()
    if kind is Kind.CHOICE:
        return value.labelled and len(words) > 1
    return kind in (Kind.ORGANIZATION, Kind.PLACE) and not words[-1].islower()


def _telling_words(name: str) -> list[str]:
    """Not the "and" that a name leaves in lower case, nor the "The" that opens it."""
    words = name.split()
    kept = [word for place, word in enumerate(words) if not word.islower() and (place or len(word) > 3)]
    return [word for word in dict.fromkeys(words_of(" ".join(kept))) if len(word) > 2 and word.isalpha()]


def _parts(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Each shorter run of the words."""
    return (words[at : at + size] for size in range(1, len(words)) for at in range(len(words) - size + 1))
