"""Groups offers into entities. The result depends on the offers alone, and not on their order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from itertools import combinations, product

from deepweave.integration.entities.profiles import Profile, candidates, compare

SPLIT, JOIN = "split", "join"  # how a user's decision begins


class _Groups:
    def __init__(self, offers: Iterable[str]) -> None:
        self.of = {offer: [offer] for offer in offers}
        self.reasons: dict[str, str] = {}

    def unite(self, offers: list[str], reason: str) -> None:
        """An offer keeps the first reason that it is given."""
        if len(offers) < 2:
            return
        for offer in offers[1:]:
            smaller, larger = sorted((self.of[offer], self.of[offers[0]]), key=len)
            if smaller is not larger:
                larger += smaller
                self.of.update(dict.fromkeys(smaller, larger))
        for offer in offers:
            self.reasons.setdefault(offer, reason)


def is_split(decisions: Collection[str]) -> bool:
    return any(decision.startswith(SPLIT) for decision in decisions)


def reason_of(identifier: tuple[str, str]) -> str:
    return "same " + " ".join(identifier)


def clusters_of(
    profiles: Mapping[str, Profile], decisions: Mapping[str, Collection[str]], crowded: Container[str] = ()
) -> list[dict[str, str]]:
    """For each entity its offers, each with the reason why it is there, or with none if it is alone.

    `crowded` are the blocks that are too large, by offers that are not given.
    """
    groups = _Groups(sorted(profiles))
    decided, identified = defaultdict[str, list[str]](list), defaultdict[tuple[str, str], list[str]](list)
    holders = defaultdict[Profile, list[str]](list)
    for offer in groups.of:
        said = decisions.get(offer, ())
        for decision in said:
            decided[decision].append(offer)
        if not is_split(said):
            holders[profiles[offer]].append(offer)
            for identifier in profiles[offer].identifiers:
                identified[identifier].append(offer)
    for identifier, offers in sorted(identified.items()):
        groups.unite(offers, reason_of(identifier))
    for one, other in _alike(holders, groups, crowded):
        mine, theirs = groups.of[holders[one][0]], groups.of[holders[other][0]]
        if mine is theirs or not _differ(mine, theirs, profiles):
            offers = sorted({*holders[one], *holders[other]})
            groups.unite(offers, "alike in " + ", ".join(compare(one, other).alike_in))
    for decision, offers in sorted(decided.items(), reverse=True):
        groups.unite(offers, "")
        if decision.startswith(SPLIT) or len(offers) > 1:
            reason = "split off by a user" if decision.startswith(SPLIT) else "joined by a user"
            groups.reasons.update(dict.fromkeys(offers, reason))
    clusters = {id(group): group for group in groups.of.values()}.values()
    return [{offer: groups.reasons.get(offer, "") for offer in sorted(group)} for group in clusters]


def _differ(these: list[str], those: list[str], profiles: Mapping[str, Profile]) -> bool:
    pairs = product({profiles[offer] for offer in these}, {profiles[offer] for offer in those})
    return any(compare(*pair).differ for pair in pairs)


def _alike(
    holders: Mapping[Profile, list[str]], groups: _Groups, crowded: Container[str]
) -> list[tuple[Profile, Profile]]:
    """The pairs that may be joined, the best supported first."""

    def are_identified(one: Profile, other: Profile) -> bool:
        return bool(one.identifiers) and groups.of[holders[one][0]] is groups.of[holders[other][0]]

    pairs = [(a, b) for a, b in candidates(holders, crowded) if a is not b or len(holders[a]) > 1]
    unsettled = {profile for pair in pairs if not are_identified(*pair) for profile in pair}
    near = defaultdict[Profile, set[Profile]](set)
    for one, other in pairs if unsettled else ():
        if (one in unsettled or other in unsettled) and compare(one, other).alike_in:
            near[one].add(other)
            near[other].add(one)

    def are_two_things(one: Profile, other: Profile) -> bool:
        if are_identified(one, other):
            return False
        return one.has_twin or other.has_twin or compare(one, other).differ

    # What fits two editions belongs to neither.
    clear = {
        profile
        for profile, others in near.items()
        if profile in unsettled
        and not (profile.has_twin and not profile.identifiers)
        and not any(are_two_things(*pair) for pair in combinations(sorted(others | {profile}), 2))
    }
    pairs = [(one, other) for one in clear for other in near[one] & clear if one <= other]
    return sorted(pairs, key=lambda pair: (-len(compare(*pair).alike_in), pair))
