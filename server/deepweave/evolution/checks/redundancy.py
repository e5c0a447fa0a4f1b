"""A new attribute that says what the ontology already says: a synonym, or one that follows from others."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from deepweave.evolution.checks.relations import Row, dependence_of, synonym_of
from deepweave.evolution.checks.report import Check, Conflict
from deepweave.evolution.checks.transition import Transition, pages_with
from deepweave.evolution.checks.trials import Trials
from deepweave.integration import Entry, telling_words
from deepweave.ontology import Attribute, split_humps, words_of
from deepweave.values import Kind

_MOST_PAGES = 8  # for each new attribute
_FEWEST_SHARED = 2
_SURE = 0.9  # a less certain value may have been the new attribute's all along


def redundancies(step: Transition, trials: Trials | None) -> Iterator[Conflict]:
    for new in step.added:
        if new.kind is Kind.UNIT:  # amounts in one record mostly have one currency
            continue
        rows = _sample(new, step, trials) if trials else []
        if other := synonym_of(new.name, rows):
            yield _synonym(new, other, "it has the same values in stored records")
        elif formula := dependence_of(new.name, rows):
            message = f"{new.name} follows from other attributes: in stored records it is {formula}"
            yield Conflict(Check.DEPENDENCE, message)
        elif other := _with_same_instances(new, step, rows):
            yield _synonym(new, other, "most of its values are instances there")


def _synonym(new: Attribute, other: str, why: str) -> Conflict:
    return Conflict(Check.SYNONYMY, f"{new.name} is a synonym of {other}: {why}; make it an alias of {other}")


def _sample(new: Attribute, step: Transition, trials: Trials) -> list[Row]:
    """Records under the candidate, from pages that mention the attribute, the sources taking turns."""
    phrases = [split_humps(new.name), *(alias.text for alias in new.aliases), *new.markers]
    phrases += [instance.value for instance in new.instances]
    by_source: dict[str, list[Entry]] = defaultdict(list)
    mentioning = pages_with(filter(telling_words, phrases), step.current.name, trials.store, trials.reader)
    for entry in mentioning or ():
        if entry.records:
            by_source[entry.source].append(entry)
    entries = islice(filter(None, chain.from_iterable(zip_longest(*by_source.values()))), _MOST_PAGES)
    return [row for entry in entries for row in _rows(entry, new.name, step, trials)]


def _rows(entry: Entry, name: str, step: Transition, trials: Trials) -> Iterator[Row]:
    """The records that have the new attribute, with any sure value that it has taken from another."""
    page = trials.read(entry, step.candidate)
    records = [record for record in page.annotation.records if name in record.values] if page else []
    before = trials.read(entry, step.current) if records else None
    former = {record.place: record.values for record in before.annotation.records} if before else {}
    compared = {name, *step.successors.values()}
    for record in records:
        sure = {
            step.successors[old]: values
            for old, values in former.get(record.place, {}).items()
            if old in step.successors and all(value.confidence >= _SURE for value in values)
        }
        both = sure | dict(record.values)
        yield {each: [value.typed for value in values] for each, values in both.items() if each in compared}


def _with_same_instances(new: Attribute, step: Transition, rows: list[Row]) -> str | None:
    """Two attributes may share a list, as an origin and a destination do, if a record can have both."""
    own = {words_of(instance.value) for instance in new.instances}
    own |= {words_of(value) for row in rows for value in row[new.name] if isinstance(value, str)}
    for name in dict.fromkeys(step.successors.values()) if len(own) >= _FEWEST_SHARED else ():
        other = step.candidate.by_name[name]
        known = {words_of(text) for each in other.instances for text in (each.value, *each.spellings)}
        are_apart = new.follows == name or other.follows == new.name
        are_apart = are_apart or any(_differ(row, name, new.name) for row in rows)
        if not are_apart and 3 * len(own & known) >= max(2 * len(own), 3 * _FEWEST_SHARED):
            return name
    return None


def _differ(row: Row, one: str, other: str) -> bool:
    return bool(row.get(one)) and row[one] != row[other]
