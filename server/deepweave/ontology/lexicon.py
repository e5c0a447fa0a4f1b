"""Finds known phrases in text, whatever their case, accents and punctuation."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from deepweave.ontology.model import Attribute, Instance, Ontology
from deepweave.ontology.patterns import Pattern
from deepweave.values import fold

Meaning = TypeVar("Meaning")

# Scripts written without spaces are matched character by character.
_UNSPACED = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
_WORD = re.compile(rf"\d+|[^\W\d_{_UNSPACED}]+|[{_UNSPACED}]")
_ASCII_WORD = re.compile(r"[0-9]+|[a-z]+")
_BRACKETED = re.compile(r"[(\[（][^()\[\]（）]*[)\]）]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_fold_word = lru_cache(maxsize=50_000)(fold)


def _words(text: str) -> tuple[str, ...]:
    if text.isascii():
        return tuple(_ASCII_WORD.findall(text.lower()))
    return tuple(map(_fold_word, _WORD.findall(text)))


words_of = lru_cache(maxsize=4096)(_words)  # each stage asks for the words of the same texts


def without_brackets(text: str) -> str:
    """Without what it adds in brackets, as "Mileage (km)" does."""
    return _BRACKETED.sub(" ", text)


def split_humps(identifier: str) -> str:
    """Make the words of `listPrice` visible."""
    return _HUMP.sub(" ", identifier)


class Hit(NamedTuple, Generic[Meaning]):
    start: int
    end: int
    meanings: tuple[Meaning, ...]


class Phrases(Generic[Meaning]):
    """Phrases and what each can mean. Of overlapping phrases, the leftmost and longest is found."""

    def __init__(self, entries: Iterable[tuple[str, Meaning]]) -> None:
        self._meanings: dict[tuple[str, ...], tuple[Meaning, ...]] = {}
        for phrase, meaning in entries:
            if (words := _words(phrase)) and meaning not in (others := self._meanings.get(words, ())):
                self._meanings[words] = (*others, meaning)
        self._longest = {words[0]: len(words) for words in sorted(self._meanings, key=len)}
        self._openings = frozenset(self._longest)

    def exact(self, text: str) -> tuple[Meaning, ...]:
        return self._meanings.get(words_of(text), ())

    def among(self, words: tuple[str, ...]) -> list[Hit[Meaning]]:
        """Hits whose positions count words."""
        hits: list[Hit[Meaning]] = []
        if self._openings.isdisjoint(words):
            return hits
        longest, resume = self._longest, 0
        for start, word in enumerate(words):
            if word in longest and start >= resume:
                for end in range(min(start + longest[word], len(words)), start, -1):
                    if meanings := self._meanings.get(words[start:end]):
                        hits.append(Hit(start, end, meanings))
                        resume = end
                        break
        return hits

    def find(self, text: str) -> list[Hit[Meaning]]:
        """Hits whose positions count characters."""
        if not (hits := self.among(words_of(text))):
            return hits
        spans = [match.span() for match in _WORD.finditer(text)]
        return [Hit(spans[hit.start][0], spans[hit.end - 1][1], hit.meanings) for hit in hits]


class Known(NamedTuple):
    attribute: str
    instance: Instance


@dataclass(frozen=True, eq=False)
class Lexicon:
    """An ontology's words, ready to be looked for. Aliases and markers mean an attribute's name."""

    ontology: Ontology
    aliases: Phrases[str]
    instances: Phrases[Known]
    units: Phrases[Known]
    markers: Phrases[str]
    patterns: tuple[tuple[str, Pattern], ...]
    ends: frozenset[str]  # the attributes that take the first and the last of a series, such as a route


def own_labels(attribute: Attribute) -> list[str]:
    """Its name is an alias too."""
    return [split_humps(attribute.name), *(alias.text for alias in attribute.aliases)]


def all_labels(ontology: Ontology) -> list[tuple[str, str]]:
    """Each with the name of its attribute. A former name still counts."""
    former = [(split_humps(term.name), term.successor) for term in ontology.retired if term.successor]
    return [(text, each.name) for each in ontology.attributes for text in own_labels(each)] + former


def _spelled(attribute: str, instances: Iterable[Instance]) -> Iterable[tuple[str, Known]]:
    for instance in instances:
        known = Known(attribute, instance)
        # A bare number is no sign of "0" stops, but "3" can be a model beside its make.
        if not instance.value.isdigit() or instance.broader:
            yield instance.value, known
        for spelling in instance.spellings:
            yield spelling, known


def attributes_called(name: str, ontology: Ontology) -> tuple[str, ...]:
    """What a user may mean: an attribute's name in any spelling, or else an alias."""
    return respelled(name, ontology.by_name) or lexicon_of(ontology).aliases.exact(split_humps(name))


def respelled(name: str, names: Collection[str]) -> tuple[str, ...]:
    """The name, or else those that differ from it only in case, accents and separators."""
    if name in names:
        return (name,)
    letters = "".join(words_of(name))
    return tuple(each for each in names if "".join(words_of(each)) == letters)


def lexicon_of(ontology: Ontology) -> Lexicon:
    return _build(_Identity(ontology))


class _Identity:
    """Keys a cache by object: hashing thousands of instances for each page is slow."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology

    def __hash__(self) -> int:
        return id(self.ontology)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.ontology is self.ontology


@lru_cache(maxsize=16)
def _build(key: _Identity) -> Lexicon:
    attributes = key.ontology.attributes
    return Lexicon(
        key.ontology,
        Phrases(all_labels(key.ontology)),
        Phrases(entry for a in attributes for entry in _spelled(a.name, a.instances)),
        Phrases(entry for a in attributes for entry in _spelled(a.name, a.units)),
        Phrases((marker, a.name) for a in attributes for marker in a.markers),
        tuple((a.name, Pattern(a.name, pattern)) for a in attributes for pattern in a.patterns),
        frozenset(name for a in attributes if a.pick == "last" and a.follows for name in (a.name, a.follows)),
    )
