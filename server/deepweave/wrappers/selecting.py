"""Chooses the features that a field's learner gets.

A few examples share many features by chance. The learner gets those that name a value, and of the rest only
as many as it takes to tell the field from the candidates that it could be confused with.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from deepweave.wrappers.features import FAMILIES, family_of

NAMING = ("itemprop", "label", "header", "class", "id", "parent-class", "tag", "path")
_ORDER = {family: place for place, family in enumerate(FAMILIES)}
_MAY_COUNT_AGAINST = frozenset((*NAMING, "state", "ancestor-class", "kind", "markup"))
_MAY_NAME_A_FORM = frozenset((*NAMING, "ancestor-class"))
_NEARLY_ALL = 0.9
_INDIRECT = 0.8
_MOST_ADDED = 8


class Seen(NamedTuple):
    flags: frozenset[str]
    group: Hashable
    is_later: bool = False  # than the value in its record, which wins a tie


def select_flags(values: Sequence[Seen], rivals: Sequence[Seen], leading: set[str]) -> list[str]:
    """The flags for the learner, the most lasting first. `leading` are those that its paths go by."""
    groups = len({each.group for each in values})
    support = _support(values)
    least = _NEARLY_ALL * groups
    chosen = {
        flag
        for flag, count in support.items()
        if family_of(flag) in NAMING
        and (count >= least or flag in leading or family_of(flag) in ("label", "header"))
    }
    for _ in range(_MOST_ADDED):
        if (flag := _most_telling(values, rivals, chosen)) is None:
            break
        chosen.add(flag)
    return sorted(chosen, key=lambda flag: (_ORDER[family_of(flag)], -support[flag], flag))


def _support(seen: Sequence[Seen]) -> Counter[str]:
    return Counter(flag for flag, _ in {(flag, each.group) for each in seen for flag in each.flags})


def _gains(own: list[Seen], twins: list[Seen]) -> Iterator[tuple[str, float]]:
    """How many of the twins of some values each flag would tell from them."""
    earlier = [each for each in twins if not each.is_later]
    ours, theirs, before = (Counter(f for each in seen for f in each.flags) for seen in (own, twins, earlier))
    recurring = _support(twins)
    for flag in ours.keys() | theirs.keys():
        family = family_of(flag)
        if ours[flag] == len(own) and theirs[flag] <= (1 - _NEARLY_ALL) * len(twins):
            yield flag, len(twins) - theirs[flag]
        elif ours[flag] >= _NEARLY_ALL * len(own):  # a partial cure is only worth its risk against a loss
            yield flag, len(earlier) - before[flag] - 2 * (len(own) - ours[flag])
        elif not theirs[flag] and family in _MAY_NAME_A_FORM:
            yield flag, _INDIRECT * len(earlier) * ours[flag] / len(own)
        elif not ours[flag] and family in _MAY_COUNT_AGAINST:
            yield flag, _INDIRECT * theirs[flag]
        elif not ours[flag] and family in ("before", "starts") and recurring[flag] > 1:
            yield flag, _INDIRECT * before[flag]


def _most_telling(values: Sequence[Seen], rivals: Sequence[Seen], chosen: set[str]) -> str | None:
    cells: dict[frozenset[str], tuple[list[Seen], list[Seen]]] = {}
    for value in values:
        cells.setdefault(value.flags & chosen, ([], []))[0].append(value)
    for rival in rivals:
        cells.get(rival.flags & chosen, ([], []))[1].append(rival)
    gains: dict[str, float] = defaultdict(float)
    for own, twins in cells.values():
        for flag, gain in _gains(own, twins) if twins else ():
            gains[flag] += gain * (flag not in chosen)

    def worth(flag: str) -> tuple[float, str]:
        return gains[flag] * (1 - 0.6 * _ORDER[family_of(flag)] / len(_ORDER)), flag

    best = max(gains, key=worth, default=None)
    return best if best and gains[best] > max(0.5, len(values) / 20) else None
