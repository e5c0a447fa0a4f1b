"""An attribute's known values, from the columns that are matched to it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, zip_longest

from deepweave.annotation.kinds import typed_text
from deepweave.annotation.pieces import WHOLE
from deepweave.evolution.building.captions import is_stock_phrase
from deepweave.evolution.building.columns import Sheet, SiteColumn
from deepweave.evolution.building.drafts import Draft, Origin
from deepweave.evolution.building.labels import Words
from deepweave.evolution.building.openings import opening_values
from deepweave.ontology import Instance, words_of
from deepweave.values import Kind, person_likeness, split_people

MOST_INSTANCES = 300
_LISTED = (Kind.PERSON, Kind.ORGANIZATION, Kind.PLACE, Kind.CHOICE)
_LONGEST = 60
_PARTS = re.compile(r"[,;/(|]| [-–+&] ")


def instances_of(draft: Draft, drafts: list[Draft], sheets: list[Sheet]) -> tuple[Instance, ...]:
    """The examples' values, and then each source's in turn, so that no site fills the list alone."""
    given = draft.given
    if given.kind not in _LISTED or (draft.origin is Origin.STOCK and given.instances):
        return given.instances
    if any(instance.broader for instance in given.instances):
        return given.instances  # an unknown one is found by the broader value before it
    if given.kind is Kind.PERSON and given.many:
        return given.instances  # a known name would be picked out of its list
    sharing = [
        other for other in drafts if other is draft or _are_ends(draft, other) or _are_ends(other, draft)
    ]
    columns = [
        column for other in sharing for column in other.columns if _has_whole_values(column, given.kind)
    ]
    by_source: dict[str, list[str]] = defaultdict(list)
    for column in sorted(columns, key=lambda column: bool(column.label)):
        by_source[column.source] += column.texts
    if draft.opens_names:
        by_source[""] = opening_values(draft.name, sheets)
    in_turn = zip_longest(*(_values(texts, given.kind) for texts in by_source.values()))
    known = {words_of(text) for instance in given.instances for text in instance.texts}
    seeds = _values((value for other in sharing for value in other.values), given.kind)
    found: dict[Words, str] = {}
    for value in chain(seeds, filter(None, chain.from_iterable(in_turn))):
        if (words := words_of(value)) not in known and len(found) < MOST_INSTANCES:
            found.setdefault(words, value)
    if given.kind is Kind.PERSON and sum(other.given.kind is Kind.PERSON for other in drafts) == 1:
        found = {words: value for words, value in found.items() if person_likeness(value) < 0.5}
    members = {*known, *found} if given.kind is Kind.CHOICE else set()
    new = (value for value in found.values() if value in seeds or not _holds_member(value, members))
    return (*given.instances, *map(Instance, new))


def _are_ends(start: Draft, end: Draft) -> bool:
    return end.given.follows == start.name and end.given.pick == "last"


def _has_whole_values(column: SiteColumn, kind: Kind) -> bool:
    is_member = kind is Kind.PERSON and column.column.form != WHOLE and not column.label
    return bool(column.given) or (column.is_ample and not is_member)


def _values(texts: Iterable[str], kind: Kind) -> list[str]:
    """The most frequent first."""
    alone = (text for text in texts if kind is not Kind.PERSON or split_people(text) == [text])
    return [
        value
        for value, _ in Counter(alone).most_common()
        if len(value) <= _LONGEST
        and value.isprintable()
        and any(map(str.isalpha, value))
        and not value.endswith(("...", "…"))
        and not is_stock_phrase(value)
        and (kind is Kind.CHOICE or not typed_text(value))
    ]


def _holds_member(value: str, members: set[Words]) -> bool:
    """Whether it is only a member and a remark, like "Oak, oiled"."""
    parts = _PARTS.split(value)
    return len(parts) > 1 and any(words_of(part) in members for part in parts)
