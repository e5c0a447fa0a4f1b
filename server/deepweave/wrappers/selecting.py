"""Chooses the features that a field's learner gets.

A few examples share many features by chance. The learner gets those that name a value, and of the rest only
as many as it takes to tell the field from the candidates that it could be confused with.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from deepweave.wrappers.features import FAMILIES, family_of

NAMING = ("itemprop", "label", "header", "class", "id", "parent-class", "tag", "path")
_ORDER = {family: place for place, family in enumerate(FAMILIES)}
# Content changes from record to record, so that a word counts against a field only in these.
_MAY_COUNT_AGAINST = frozenset((*NAMING, "state", "ancestor-class", "kind", "markup", "before", "starts"))
_NEARLY_ALL = 0.9
_MOST_ADDED = 8


class Seen(NamedTuple):
    flags: frozenset[str]
    group: Hashable


def select_flags(values: Sequence[Seen], rivals: Sequence[Seen]) -> list[str]:
    """The flags for the learner, the most lasting first."""
    groups = len({each.group for each in values})
    support = _support(values)
    least = groups if groups <= 3 else 2
    chosen = {
        flag
        for flag, count in support.items()
        if family_of(flag) in NAMING and (count >= least or family_of(flag) in ("label", "header", "tag"))
    }
    for _ in range(_MOST_ADDED):
        if (flag := _most_telling(values, rivals, chosen)) is None:
            break
        chosen.add(flag)
    return sorted(chosen, key=lambda flag: (_ORDER[family_of(flag)], -support[flag], flag))


def _support(seen: Sequence[Seen]) -> Counter[str]:
    return Counter(flag for flag, _ in {(flag, each.group) for each in seen for flag in each.flags})


def _most_telling(values: Sequence[Seen], rivals: Sequence[Seen], chosen: set[str]) -> str | None:
    cells: dict[frozenset[str], tuple[list[Seen], list[Seen]]] = {}
    for value in values:
        cells.setdefault(value.flags & chosen, ([], []))[0].append(value)
    for rival in rivals:
        cells.get(rival.flags & chosen, ([], []))[1].append(rival)
    gains: Counter[str] = Counter()
    for own, twins in (cell for cell in cells.values() if cell[1]):
        ours, theirs = (Counter(flag for each in seen for flag in each.flags) for seen in (own, twins))
        recurring = _support(twins)
        for flag in (ours.keys() | theirs.keys()) - chosen:
            if ours[flag] >= _NEARLY_ALL * len(own):
                gains[flag] += len(twins) - theirs[flag] - 2 * (len(own) - ours[flag])
            elif not ours[flag] and family_of(flag) in _MAY_COUNT_AGAINST:
                is_template = family_of(flag) not in ("before", "starts") or recurring[flag] > 1
                gains[flag] += theirs[flag] * is_template * 4 // 5 or is_template * (
                    family_of(flag) == "state"
                )

    def worth(flag: str) -> tuple[float, str]:
        return gains[flag] * (1 - 0.6 * _ORDER[family_of(flag)] / len(_ORDER)), flag

    best = max(gains, key=worth, default=None)
    return best if best and gains[best] > len(values) // 20 else None
