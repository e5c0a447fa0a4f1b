"""Compares labels with attributes' names."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from deepweave.ontology import Attribute, own_labels, split_humps, words_of

Words = tuple[str, ...]


@lru_cache(maxsize=50_000)
def label_words(label: str) -> Words:
    return words_of(split_humps(label))


def names_of(attribute: Attribute) -> set[Words]:
    return set(map(label_words, own_labels(attribute)))


@lru_cache(maxsize=50_000)
def _akin(first: str, second: str) -> bool:
    """Whether two words share a stem, or one is the other's compound or abbreviation."""
    short, long = sorted((first, second), key=len)
    stem = next((place for place, letter in enumerate(short) if letter != long[place]), len(short))
    return (stem >= max(4, len(short) - 2) and len(long) - stem <= 6) or (len(short) > 3 and short in long)


def name_likeness(label: Words, names: Iterable[Words], is_abbreviated: bool = False) -> float:
    """1 for one of the names, less for a label that holds one or a word akin to it."""
    best = 0.0
    for name in names:
        if name == label:
            return 1.0
        if (
            is_abbreviated
            and len(name) == len(label)
            and all(map(str.startswith, name, label))
            and len(label[0]) > 1
        ):
            best = max(best, 0.6)
        elif name and all(any(_akin(word, other) for other in label) for word in name):
            best = max(best, 0.7 if sum(len(word) > 2 for word in label) <= len(name) else 0.4)
    return best
