"""Labels the records that were not given, by their likeness to those that were.

They are no counter-examples. They show which features belong to a field and which to one record, and the
forms that the examples happen to lack, such as a price that is not reduced.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from deepweave.values import Kind
from deepweave.wrappers.candidates import Candidate
from deepweave.wrappers.features import family_of, flags_of, is_struck
from deepweave.wrappers.model import Labelled, Meaning
from deepweave.wrappers.sightings import Sightings
from deepweave.wrappers.specimens import Specimens

Labels = dict[Labelled, list[Candidate]]

_WEIGHTS = {
    "itemprop": 5, "label": 5, "header": 5, "class": 4, "id": 3, "parent-class": 2, "tag": 2, "path": 2,
    "state": 4, "ancestor-class": 1.5, "kind": 3, "markup": 1.5, "before": 2, "starts": 1.5, "ends": 1,
    "link": 1.5, "previous": 1, "after": 1, "next": 0.5, "place": 3, "depth": 1, "length": 0.5,
    "font": 4, "css": 2,
}  # fmt: skip
_SHARED_IN_FAMILY = frozenset(("class", "parent-class", "ancestor-class", "place", "markup", "css"))
_NAMES = ("itemprop", "label", "header", "class", "id")
_LEAST_LIKENESS = 0.5
_LEAST_UNNAMED = 0.7
_LEAST_FOR_AN_AMOUNT = 0.2
_FIRST_AMONG_EQUALS = 0.08
_TWIN = 0.9

Profile = dict[str, float]


class _Claim(NamedTuple):
    likeness: float
    name: str
    candidate: Candidate


class _Field:
    def __init__(
        self, sightings: Sightings, meaning: Meaning, records: Sequence[Labelled], specimens: Specimens
    ) -> None:
        self.meaning, self.sightings = meaning, sightings
        self.pool = {record: specimens.inside(record, sightings) for record in records}
        self._flags = specimens.flags
        # What only one record has is its content, not the template.
        seen = Counter(f for pool in self.pool.values() for f in {f for c in pool for f in self._flags(c)})
        least = min(2, len(records)) if len(records) < 10 else 3
        self._recurring = {flag for flag, count in seen.items() if count >= least}
        self._profiles: dict[frozenset[str], Profile] = {}
        self._known: dict[frozenset[str], tuple[float, float]] = {}
        self.shown = self._distinct([c for found in sightings.candidates.values() for c in found])
        self._passed_over: list[Profile] = []
        for record in (record for record in records if record.given):
            own = {each.key for each in sightings.candidates.get(record, ())}
            texts = {tuple(sightings.cut(each.text)) for each in sightings.candidates.get(record, ())}
            others = [each for each in self.pool[record] if each.key not in own]
            self._passed_over += [
                profile
                for each in others
                for profile in self._distinct([each])
                if (own and tuple(sightings.cut(each.text)) not in texts)
                or _nearest(profile, self.shown) < _TWIN
            ]

    def _distinct(self, candidates: list[Candidate]) -> list[Profile]:
        return [self._profile(key) for key in dict.fromkeys(map(self._key, candidates))]

    def _key(self, candidate: Candidate) -> frozenset[str]:
        return frozenset(self._recurring.intersection(self._flags(candidate)))

    def _profile(self, flags: frozenset[str]) -> Profile:
        if flags not in self._profiles:
            families = {flag: family_of(flag) for flag in flags}
            sizes = Counter(family for family in families.values() if family in _SHARED_IN_FAMILY)
            self._profiles[flags] = {flag: _WEIGHTS[f] / (sizes[f] or 1) for flag, f in families.items()}
        return self._profiles[flags]

    def least_likeness(self, candidate: Candidate) -> float:
        """More is asked of a candidate that lacks the examples' names."""
        flags = self._key(candidate)
        names = [{flag for flag in profile if family_of(flag) in _NAMES} for profile in self.shown]
        return (
            _LEAST_LIKENESS if any(2 * len(flags & each) >= len(each) for each in names) else _LEAST_UNNAMED
        )

    def likeness(self, candidate: Candidate) -> tuple[float, float]:
        """To the nearest example, and to the nearest text that an example passed over."""
        if (key := self._key(candidate)) not in self._known:
            profile = self._profile(key)
            self._known[key] = _nearest(profile, self.shown), _nearest(profile, self._passed_over)
        return self._known[key]


def _nearest(profile: Profile, others: list[Profile]) -> float:
    size = sum(profile.values())
    return max(
        (
            sum([profile[flag] + other[flag] for flag in profile.keys() & other.keys()])
            / (size + sum(other.values()) or 1)
            for other in others
        ),
        default=0.0,
    )


def spread(
    records: Sequence[Labelled],
    sightings: Mapping[str, Sightings],
    meanings: Mapping[str, Meaning],
    specimens: Specimens,
) -> dict[str, Labels]:
    """For each field, its candidates in every record."""
    fields = {name: _Field(each, meanings[name], records, specimens) for name, each in sightings.items()}
    given = [record for record in records if record.given]
    sharing = {
        (first, second)
        for first in fields
        for second in fields
        for record in given
        if _keys(sightings[first].candidates.get(record, []))
        & _keys(sightings[second].candidates.get(record, []))
    }
    always = {name for name in fields if all(record in sightings[name].candidates for record in given)}
    labels = {name: dict(each.candidates) for name, each in sightings.items()}
    for record in records:
        row = {name: labels[name][record] for name in fields if record in labels[name]}
        _fill(row, record, fields, sharing, always)
        for name, candidates in row.items():
            labels[name][record] = candidates
    return labels


def _keys(candidates: list[Candidate]) -> set[int]:
    tops = [node for candidate in candidates for node in candidate.nodes]
    inner = (each for node in tops if node.is_element_node for each in node.traverse(include_text=True))
    return {node.mem_id for node in (*tops, *inner)}


def _fill(
    row: dict[str, list[Candidate]],
    record: Labelled,
    fields: Mapping[str, _Field],
    sharing: set[tuple[str, str]],
    always: set[str],
) -> None:
    def is_free(name: str, candidate: Candidate) -> bool:
        own = _keys([candidate])
        return not any(own & _keys(row[other]) for other in row if (name, other) not in sharing)

    claims, long_shots = [], []
    for name, field in fields.items():
        own: list[_Claim] = []
        for candidate in field.pool[record] if name not in row else ():
            like, unlike = field.likeness(candidate)
            if like >= max(unlike, _TWIN if record.given else field.least_likeness(candidate)):
                own.append(_Claim(like - _FIRST_AMONG_EQUALS * bool(own), name, candidate))
            elif name in always and field.meaning.kind is Kind.MONEY and like >= _LEAST_FOR_AN_AMOUNT:
                long_shots.append(_Claim(like - unlike / 2, name, candidate))
        claims += own
    for like, name, candidate in sorted(claims, key=lambda claim: -round(claim.likeness, 6)):
        is_further = (
            name in row and fields[name].meaning.many and like + _FIRST_AMONG_EQUALS >= _LEAST_UNNAMED
        )
        if (name not in row or is_further) and is_free(name, candidate):
            row.setdefault(name, []).append(candidate)
    for name, field in fields.items():
        lower = field.meaning.exceeds
        if name in row and lower in fields and lower not in row and lower and not record.given:
            alone = _keys(row[name])
            long_shots += [
                _Claim(1, lower, each) for each in fields[lower].pool[record] if _keys([each]) & alone
            ]
            if not any(claim.name == lower for claim in long_shots):
                continue
            if not is_struck(row[name][0]):
                del row[name]
    for _, name, candidate in sorted(long_shots, key=lambda claim: -claim.likeness):
        if name not in row and is_free(name, candidate) and flags_of(candidate, ["kind"]) == ["kind=money"]:
            row[name] = [candidate]
