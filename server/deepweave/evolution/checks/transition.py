"""The step from one ontology to another, as the checks need it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from deepweave.evolution.changes import Change, MergeAttribute, RenameAttribute, diff
from deepweave.integration import Entry, Ledger, telling_words
from deepweave.ontology import Attribute, Instance, Ontology
from deepweave.store import Reader, Store, word_index


@dataclass(frozen=True)
class Transition:
    current: Ontology
    candidate: Ontology

    @cached_property
    def changes(self) -> list[Change]:
        return diff(self.current, self.candidate)

    @cached_property
    def successors(self) -> dict[str, str]:
        """For each current attribute whose values live on, the candidate's attribute that holds them."""
        found = {name: name for name in self.current.by_name if name in self.candidate.by_name}
        for change in () if self.is_wording else self.changes:
            match change:
                case RenameAttribute(old, new) | MergeAttribute(old, new):
                    found[old] = new
        return found

    @cached_property
    def added(self) -> list[Attribute]:
        return [each for each in self.candidate.attributes if each.name not in self.successors.values()]

    @cached_property
    def is_wording(self) -> bool:
        """Whether only aliases, instances, markers and descriptions change."""
        return without_words(self.current) == without_words(self.candidate)

    def reach(self, store: Store, reader: Reader) -> list[Entry]:
        """The stored pages that may read differently. The word index must be complete."""
        name = self.current.name
        if self.is_wording and _lists(self.current) == _lists(self.candidate):
            pairs = zip(self.current.attributes, self.candidate.attributes, strict=True)
            phrases = {phrase for old, new in pairs if old != new for phrase in _changed_phrases(old, new)}
            if (entries := pages_with(phrases, name, store, reader)) is not None:
                return entries
        return [entry for entry in Ledger(reader).entries() if entry.domain == name]


def pages_with(phrases: Iterable[str], domain: str, store: Store, reader: Reader) -> list[Entry] | None:
    """The stored pages on which one of the phrases could be found. None if that could be any page."""
    wanted = {frozenset(telling_words(phrase)) for phrase in phrases}
    if frozenset() in wanted:
        return None
    with word_index(store) as index:
        digests = {digest for words in wanted for digest in index.holding(words)}
    ledger = Ledger(reader)
    return [entry for digest in sorted(digests) for entry in ledger.with_text(digest, domain)]


def without_words(ontology: Ontology) -> Ontology:
    bare = (replace(a, aliases=(), instances=(), markers=(), description="") for a in ontology.attributes)
    return replace(ontology, attributes=tuple(bare), description="")


def _changed_phrases(old: Attribute, new: Attribute) -> Iterator[str]:
    yield from (alias.text for alias in set(old.aliases) ^ set(new.aliases))
    yield from set(old.markers) ^ set(new.markers)
    for instance in set(old.instances) ^ set(new.instances):
        yield from instance.texts


def _lists(ontology: Ontology) -> list[object]:
    """What annotation asks of a list of instances besides its words: is there one, nested, shared?"""
    lists = [attribute.instances for attribute in ontology.attributes]
    return [(lists.index(instances), _nesting(instances)) for instances in lists]


def _nesting(instances: tuple[Instance, ...]) -> object:
    nested = {instance.broader is not None for instance in instances}
    return instances if len(nested) > 1 else nested  # a mixed list is judged by its first entries
