"""Notices two fields that have changed places, where only their places tell them apart."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from math import dist, log2
from statistics import median

from deepweave.values import person_likeness
from deepweave.wrappers.grouping import Row
from deepweave.wrappers.model import Field

_FEWEST_TEXTS, _MOST_TEXTS = 4, 12
_UNLIKE = 0.4  # the least distance between two fields' traits
_NEARER = 2  # times, that each must be to the other's traits than to its own


def traits_of(texts: Sequence[str]) -> tuple[float, ...]:
    """A column's usual length, share of digits and likeness to people's names. Empty for too few texts."""
    own = [
        (log2(len(text)) / 2, sum(map(str.isdigit, text)) / len(text), person_likeness(text))
        for text in filter(None, texts[:_MOST_TEXTS])
    ]
    columns = zip(*own, strict=True) if len(own) >= _FEWEST_TEXTS else ()
    return tuple(round(median(column), 2) for column in columns)


def swapped(fields: Sequence[Field], rows: Sequence[Row]) -> tuple[Field, Field] | None:
    """Each must look like the other, since one column alone may well differ from query to query."""

    def looks_like(field: Field, other: Field) -> bool:
        now = traits_of([found.texts[0] for row in rows for found in row.found.get(field.name, ())])
        return bool(now) and _NEARER * dist(now, other.traits) < dist(now, field.traits)

    for first, second in combinations((field for field in fields if field.traits), 2):
        is_built_alike = first.source == second.source and first.paths[0][-1] == second.paths[0][-1]
        is_unlike = is_built_alike and dist(first.traits, second.traits) >= _UNLIKE
        if is_unlike and looks_like(first, second) and looks_like(second, first):
            return first, second
    return None
