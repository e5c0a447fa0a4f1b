"""What some values have in common, to compare them with those of another site."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import sqrt
from statistics import fmean, median

from deepweave.evolution.building.labels import Words
from deepweave.ontology import words_of
from deepweave.values import person_likeness, split_people

_MOST_VALUES = 60
_LONGEST_VALUE = 200
_TOKEN = re.compile(r"\d+|[^\W\d_]+|\S")


@lru_cache(maxsize=20_000)
def members(text: str) -> tuple[str, ...]:
    """The people of a credit, else the text alone."""
    return tuple(split_people(text)) if person_likeness(text) > 0.3 else (text,)


@lru_cache(maxsize=20_000)
def _shape(text: str) -> str:
    """ "AB-1234 Oak" gives "A-4a": a digit counts digits, and words in a row count as one."""
    return re.sub(r"([Aa])\1+", r"\1\1", "".join(map(_mark, _TOKEN.findall(text))))


def _mark(token: str) -> str:
    if token.isdigit():
        return str(min(len(token), 9))
    if token.isalpha():
        return "A" if token.isupper() else "a"
    return token


@dataclass
class Profile:
    values: Counter[Words] = field(default_factory=Counter)  # in how many columns
    words: set[str] = field(default_factory=set)
    shapes: Counter[str] = field(default_factory=Counter)  # shares, which add up to 1 for each column
    widths: list[float] = field(default_factory=list)
    personal: list[float] = field(default_factory=list)
    listed: list[float] = field(default_factory=list)  # the share of values that name several people

    @classmethod
    def of(cls, texts: Sequence[str]) -> Profile:
        distinct = list(dict.fromkeys(text[:_LONGEST_VALUE] for text in texts))[:_MOST_VALUES]
        parts = [part for text in distinct for part in members(text) or (text,)]
        values = {words_of(part) for part in parts}
        shapes = Counter(map(_shape, parts))
        return cls(
            Counter(values),
            {word for value in values for word in value if len(word) > 2 and not word.isdigit()},
            Counter({shape: count / len(parts) for shape, count in shapes.items()}),
            [median(map(len, parts))],
            [fmean(map(person_likeness, distinct))],
            [fmean(len(members(text)) > 1 for text in distinct)],
        )

    @classmethod
    def joined(cls, profiles: Iterable[Profile]) -> Profile:
        whole = cls()
        for profile in profiles:
            whole.values.update(profile.values)
            whole.words |= profile.words
            whole.shapes.update(profile.shapes)
            whole.widths += profile.widths
            whole.personal += profile.personal
            whole.listed += profile.listed
        return whole

    def share_of_values_in(self, other: Profile) -> float:
        """A value that several columns have counts a little more."""
        return fmean(1 - 0.3 / count if (count := other.values[value]) else 0.0 for value in self.values)

    def share_with_words_in(self, other: Profile) -> float:
        """The share of an average value's words that the other's values have too."""
        worded = ([word for word in value if not word.isdigit()] for value in self.values)
        shares = [fmean(word in other.words for word in words) if words else 0.0 for words in worded]
        return fmean(shares)

    def shape_likeness(self, other: Profile) -> float:
        """A shape with digits and letters says more than one of words alone."""
        return sum(
            share * min(1.0, sqrt(2 * other.shapes[shape] / len(other.widths))) * _rarity(shape)
            for shape, share in self.shapes.items()
            if shape in other.shapes
        )

    def width_ratio(self, other: Profile) -> float:
        """How many times longer or shorter its values are than any column of the other's: 1 or more."""
        width = self.widths[0] + 3
        return max(1.0, width / (max(other.widths) + 3), (min(other.widths) + 3) / width)


def _rarity(shape: str) -> float:
    return 1.0 if any(map(str.isdigit, shape)) and len(shape) > 1 else 0.4
