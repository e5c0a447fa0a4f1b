"""The second stage of evolution: observations as typed changes, each well supported or in doubt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from deepweave.evolution.changes import AddAlias, AddInstance, AddMarker
from deepweave.evolution.learning.capture import LISTED_KINDS
from deepweave.evolution.learning.columns import as_label, new_attribute
from deepweave.evolution.learning.observations import Observation, Sign, best_spelling, pooled
from deepweave.evolution.learning.suggestions import Suggestion, evidence_of
from deepweave.ontology import Alias, Instance, Lexicon, Ontology, Phrases, lexicon_of
from deepweave.values import Kind

_SURE = 0.7
_FEWEST_LABELLED = 3  # records
_FEWEST_MARKED = 3  # names


def express(
    observations: Iterable[Observation], ontology: Ontology, min_sources: int = 2
) -> list[Suggestion]:
    """The best supported first. Sources are counted, never records, so no one site decides."""
    lexicon = lexicon_of(ontology)
    news = (each for each in observations if _is_news(each, lexicon))
    claims = _Claims(sorted(pooled(news), key=lambda each: (each.claim, each.source)), lexicon, min_sources)
    found = [*claims.instances(), *claims.markers(), *claims.aliases(), *claims.attributes()]
    return sorted(found, key=lambda suggestion: suggestion.strength, reverse=True)


def _is_news(observation: Observation, lexicon: Lexicon) -> bool:
    """The ontology may have changed since the page was read."""
    attribute = lexicon.ontology.by_name.get(observation.attribute)
    if observation.sign is Sign.VALUE:
        known = (each.attribute for each in lexicon.instances.exact(observation.text))
        return attribute is not None and attribute.kind in LISTED_KINDS and attribute.name not in known
    is_known = lexicon.aliases.exact(observation.text) or lexicon.instances.exact(observation.text)
    return not is_known and (attribute is not None or observation.sign is Sign.COLUMN)


class _Claims:
    def __init__(self, observations: list[Observation], lexicon: Lexicon, min_sources: int) -> None:
        self._lexicon, self._min_sources = lexicon, min_sources
        self._values = [
            replace(each, attribute=name)
            for each in observations
            if each.sign is Sign.VALUE
            for name in self._sharing(each.attribute)
        ]
        self._shown = Phrases((each.text, each.attribute) for each in self._values if _is_sure(each))
        # "Paperback" before every date of a page is a value, however much it looks like a label.
        worded = [
            as_label(each, self._shown, lexicon) or each
            for each in observations
            if each.sign is not Sign.VALUE and not self._shown.exact(each.text)
        ]
        self._labels = [each for each in worded if each.sign is Sign.LABEL]
        self._columns = [each for each in worded if each.sign is Sign.COLUMN]
        self._by_words: dict[tuple[Sign, tuple[str, ...]], list[Observation]] = defaultdict(list)
        for each in filter(_is_sure, (*self._values, *self._labels)):
            self._by_words[each.sign, each.words].append(each)

    def _sharing(self, name: str) -> list[str]:
        """Where one journey starts another ends, so the two attributes have one list of places."""
        ends, attributes = self._lexicon.ends, self._lexicon.ontology.by_name
        if name not in ends:
            return [name]
        return [end for end in sorted(ends) if attributes[end].kind is attributes[name].kind]

    def instances(self) -> Iterator[Suggestion]:
        """Rule 1. A value that holds a well-supported one is found by that, and needs no entry."""
        groups = _grouped(self._values)
        doubts = [self._doubt(group, self._sharing(group[0].attribute)) for group in groups]
        settled = {group[0].claim for group, doubt in zip(groups, doubts, strict=True) if not doubt}
        for group, doubt in zip(groups, doubts, strict=True):
            sign, name, words, broader = group[0].claim
            if settled.isdisjoint((sign, name, part, broader) for part in _parts(words)):
                instance = Instance(best_spelling(each.text for each in group), broader=broader or None)
                yield Suggestion(AddInstance(name, instance), evidence_of(group), doubt)

    def markers(self) -> Iterator[Suggestion]:
        """A word that ends many names of organizations, like "Press", gives away others not yet seen."""
        attributes = self._lexicon.ontology.by_name
        holders: dict[tuple[str, str], list[Observation]] = defaultdict(list)
        for each in filter(_is_sure, self._values):
            if attributes[each.attribute].kind is Kind.ORGANIZATION:
                for word in each.words[1:]:
                    holders[each.attribute, word].append(each)
        for (name, word), group in holders.items():
            is_new = len(word) > 1 and word.isalpha() and name not in self._lexicon.markers.exact(word)
            ended = {each.words[0] for each in group if each.words[-1] == word}
            if is_new and ended and len({each.words[0] for each in group}) >= _FEWEST_MARKED:
                evidence = evidence_of(group, [each.text for each in group])
                yield Suggestion(AddMarker(name, word), evidence, self._too_few(group))

    def aliases(self) -> Iterator[Suggestion]:
        """Rule 2."""
        for group in _grouped(self._labels):
            name, evidence = group[0].attribute, evidence_of(group)
            if evidence.records >= _FEWEST_LABELLED:
                alias = Alias(best_spelling(each.text for each in group))
                yield Suggestion(AddAlias(name, alias), evidence, self._doubt(group, [name]))

    def attributes(self) -> Iterator[Suggestion]:
        """Rule 3, for a label that no source puts beside a known attribute."""
        for group in _grouped(self._columns):
            evidence = evidence_of(group)
            if evidence.records >= _FEWEST_LABELLED and (Sign.LABEL, group[0].words) not in self._by_words:
                yield Suggestion(new_attribute(group, self._lexicon.ontology), evidence, "a new attribute")

    def _doubt(self, group: list[Observation], meant: list[str]) -> str | None:
        first, lexicon = group[0], self._lexicon
        if owners := [known.attribute for known in lexicon.instances.exact(first.text)]:
            return f"already a value of {owners[0]}"
        if labelled := lexicon.aliases.exact(first.text):
            return f"already an alias of {labelled[0]}"
        rivals = [each for each in self._by_words[first.sign, first.words] if each.attribute not in meant]
        if rivals and 2 * _sure_sources(rivals) >= _sure_sources(group):
            return f"{rivals[0].source} uses it for {rivals[0].attribute}"
        return self._too_few(group)

    def _too_few(self, group: list[Observation]) -> str | None:
        if _sure_sources(group) >= self._min_sources:
            return None
        if not all(map(_is_sure, group)):
            return "an unsure column"
        return "only one source" if _sure_sources(group) == 1 else f"fewer than {self._min_sources} sources"


def _is_sure(observation: Observation) -> bool:
    return observation.confidence >= _SURE


def _sure_sources(group: list[Observation]) -> int:
    return len({each.source for each in group if _is_sure(each)})


def _grouped(observations: list[Observation]) -> list[list[Observation]]:
    groups: dict[object, list[Observation]] = defaultdict(list)
    for observation in observations:
        groups[observation.claim].append(observation)
    return list(groups.values())


def _parts(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Each shorter run of the words."""
    return (words[at : at + size] for size in range(1, len(words)) for at in range(len(words) - size + 1))
