"""What a record is compared by, and whether two such profiles are alike, differ, or leave it open."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from deepweave.integration.likeness import LASTING
from deepweave.values import Kind

LARGEST_BLOCK = 100  # distinct profiles; a name that so many things share tells nothing
_TELLING_WORDS = 4  # a name this long seldom fits two things
_DATED = (Kind.DATE, Kind.YEAR)


class Trait(NamedTuple):
    attribute: str
    kind: str
    values: tuple[str, ...]
    unit: str = ""
    is_main: bool = False
    is_in_name: bool = False  # as an edition is in "Big Java, 2nd Edition"


class Profile(NamedTuple):
    identifiers: tuple[tuple[str, str], ...]  # what each is called, and its value
    blocks: tuple[str, ...]  # none if a main key is missing
    traits: tuple[Trait, ...]
    has_twin: bool = False  # its page lists another record that the keys cannot tell from it


class Comparison(NamedTuple):
    differ: bool = False
    alike_in: tuple[str, ...] = ()  # the attributes that agree, if they are enough


@lru_cache(maxsize=1 << 13)  # more than the pairs of the largest block
def compare(one: Profile, other: Profile) -> Comparison:
    called = {name for name, _ in one.identifiers} & {name for name, _ in other.identifiers}
    if called and set(one.identifiers).isdisjoint(other.identifiers):
        return Comparison(differ=True)
    theirs = {trait.attribute: trait for trait in other.traits}
    pairs = [(trait, theirs[trait.attribute]) for trait in one.traits if trait.attribute in theirs]
    pairs = [(a, b) for a, b in pairs if (a.kind, a.unit) == (b.kind, b.unit)]
    if not all(any(_agree(x, y, a.kind) for x in a.values for y in b.values) for a, b in pairs):
        return Comparison(differ=True)
    return Comparison(alike_in=tuple(a.attribute for a, _ in pairs) if _is_enough(one, other, pairs) else ())


def candidates(
    profiles: Iterable[Profile], crowded: Container[str] = ()
) -> Iterator[tuple[Profile, Profile]]:
    """The pairs that share a block, each profile with itself among them. `crowded` ones do not count."""
    blocks = defaultdict[str, list[Profile]](list)
    for profile in profiles:
        for block in profile.blocks:
            blocks[block].append(profile)
    for block, members in blocks.items():
        if len(members) <= LARGEST_BLOCK and block not in crowded:
            yield from combinations_with_replacement(sorted(members), 2)


def _is_enough(one: Profile, other: Profile, pairs: list[tuple[Trait, Trait]]) -> bool:
    """Many things share a format or a colour, so only a lasting value bears a name out."""
    support = [a.kind for a, _ in pairs if not a.is_main and a.kind in LASTING]
    names = [(set(a.values[0].split()), set(b.values[0].split())) for a, b in pairs if a.kind == Kind.NAME]
    shared = {a.attribute for a, _ in pairs}
    is_unmatched = any(t.is_in_name and t.attribute not in shared for t in (*one.traits, *other.traits))
    if is_unmatched or any(mine != theirs for mine, theirs in names):
        # A subtitle or an edition that only one gives may well be what sets them apart.
        return len(support) > 1 and any(kind in (*_DATED, Kind.CODE) for kind in support)
    return bool(support) or any(len(mine) >= _TELLING_WORDS for mine, _ in names)


def _agree(one: str, other: str, kind: str) -> bool:
    if one == other:
        return True
    if kind == Kind.DATE:
        return one.startswith(other) or other.startswith(one)
    fewer, more = sorted((set(one.split()), set(other.split())), key=len)
    if kind == Kind.PERSON:  # "Sierra, K" is "Kathy Sierra"
        rest = more - fewer
        fits = all(any(w.startswith(v) or v.startswith(w) for v in rest) for w in fewer - more)
        return fits and any(len(word) > 1 or not word.isascii() for word in fewer & more)
    return fewer <= more and (kind != Kind.TEXT or not any(map(str.isdigit, more - fewer)))
