"""A new attribute that says what the ontology already says: a synonym, or one that follows from others."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest

from deepweave.annotation import AnnotatedRecord, Value
from deepweave.evolution.checks.relations import Row, dependence_of, synonym_of
from deepweave.evolution.checks.report import Check, Conflict
from deepweave.evolution.checks.transition import Transition, pages_with
from deepweave.evolution.checks.trials import Trials
from deepweave.integration import Entry, is_numeric, telling_words
from deepweave.ontology import Attribute, Ontology, Phrases, own_labels, words_of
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
    phrases = [*own_labels(new), *new.markers, *(instance.value for instance in new.instances)]
    by_source: dict[str, list[Entry]] = defaultdict(list)
    mentioning = pages_with(filter(telling_words, phrases), step.current.name, trials.store, trials.reader)
    for entry in mentioning or ():
        if entry.records:
            by_source[entry.source].append(entry)
    entries = islice(filter(None, chain.from_iterable(zip_longest(*by_source.values()))), _MOST_PAGES)
    return [row for entry in entries for row in _rows(entry, new, step, trials)]


def _rows(entry: Entry, new: Attribute, step: Transition, trials: Trials) -> Iterator[Row]:
    """The records that show the new attribute, with any sure value that it has taken from another."""
    page = trials.read(entry, step.candidate)
    records = page.annotation.records if page else ()
    before = trials.read(entry, step.current) if any(new.name in each.values for each in records) else None
    former = {record.place: record.values for record in before.annotation.records} if before else {}
    compared = {new.name, *step.successors.values()}
    for record in records:
        if own := record.values.get(new.name) or _labelled(record, new, step.candidate):
            taken = {
                step.successors[old]: values
                for old, values in former.get(record.place, {}).items()
                if old in step.successors and _are_sure(values)
            }
            both = {**taken, **record.values, new.name: own}
            yield {
                name: [value.typed for value in values] for name, values in both.items() if name in compared
            }


def _labelled(record: AnnotatedRecord, new: Attribute, ontology: Ontology) -> Sequence[Value]:
    """The values that follow one of the new attribute's labels, though another attribute keeps them."""
    labelled = Phrases(
        (f"{label} {values[0].shown}", values)
        for label in own_labels(new)
        for name, values in record.values.items()
        # One label can lead both an amount and a percentage.
        if not is_numeric(new.kind) or ontology.by_name[name].kind is new.kind
        if _are_sure(values) and words_of(values[0].shown) and words_of(label)
    )
    return next((hit.meanings[0] for hit in labelled.among(words_of(record.text))), ())


def _are_sure(values: Sequence[Value]) -> bool:
    return bool(values) and all(value.confidence >= _SURE for value in values)


def _with_same_instances(new: Attribute, step: Transition, rows: list[Row]) -> str | None:
    """Two attributes may share a list, as an origin and a destination do, if a record can have both."""
    own = {words_of(instance.value) for instance in new.instances}
    own |= {words_of(value) for row in rows for value in row[new.name] if isinstance(value, str)}
    for name in dict.fromkeys(step.successors.values()) if len(own) >= _FEWEST_SHARED else ():
        other = step.candidate.by_name[name]
        known = {words_of(text) for each in other.instances for text in each.texts}
        are_apart = new.follows == name or other.follows == new.name
        are_apart = are_apart or any(_differ(row, name, new.name) for row in rows)
        if not are_apart and 3 * len(own & known) >= max(2 * len(own), 3 * _FEWEST_SHARED):
            return name
    return None


def _differ(row: Row, one: str, other: str) -> bool:
    return bool(row.get(one)) and row[one] != row[other]
