"""The second stage of evolution: observations as typed changes, each well supported or in doubt."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from deepweave.evolution.changes import AddAlias
from deepweave.evolution.learning.attributes import new_attribute
from deepweave.evolution.learning.capture import is_a_term, is_listed
from deepweave.evolution.learning.instances import Values
from deepweave.evolution.learning.observations import Observation, Sign, best_spelling, grouped, pooled
from deepweave.evolution.learning.suggestions import Suggestion, evidence_of
from deepweave.evolution.learning.support import SURE_LABEL, contested, is_sure, too_few
from deepweave.ontology import Alias, Lexicon, Ontology, lexicon_of

_FEWEST_LABELLED = 3  # records


def express(
    observations: Iterable[Observation], ontology: Ontology, min_sources: int = 2
) -> list[Suggestion]:
    """The best supported first. Sources are counted, not records, so that no one site decides."""
    lexicon = lexicon_of(ontology)
    seen = pooled(each for each in observations if _still_counts(each, lexicon))
    by_sign = grouped(sorted(seen, key=lambda each: (each.claim, each.source)), lambda each: each.sign)
    shown, labels, columns = (by_sign.get(sign, []) for sign in (Sign.VALUE, Sign.LABEL, Sign.COLUMN))
    values = Values(shown, lexicon, min_sources)
    placed = [_placed(column, values, ontology, min_sources) for column in columns]
    if more := [each for column in placed for each in _values_in(column) if is_a_term(each)]:
        values = Values(pooled((*shown, *more)), lexicon, min_sources)
    # "Paperback" before every date of a page is a value, however much it looks like a label.
    worded = [each for each in pooled((*labels, *placed)) if not values.is_value(each.words)]
    found = [*values.instances(), *values.markers(), *_from_labels(worded, ontology, min_sources)]
    return sorted(found, key=lambda suggestion: suggestion.strength, reverse=True)


def _still_counts(observation: Observation, lexicon: Lexicon) -> bool:
    """The ontology may have changed since the page was read."""
    attribute = lexicon.ontology.by_name.get(observation.attribute)
    if observation.sign is Sign.VALUE:
        return attribute is not None and is_listed(attribute)
    is_known = lexicon.aliases.exact(observation.text) or lexicon.instances.exact(observation.text)
    return not is_known and (attribute is not None or observation.sign is Sign.COLUMN)


def _placed(column: Observation, values: Values, ontology: Ontology, min_sources: int) -> Observation:
    """An unnamed column is an attribute's after all if most of its values are familiar there.

    It is then taken on the word of other sources, so one of those is not enough.
    """
    texts = set(column.sightings.values())
    shares = {
        name: sum(values.is_familiar(name, text, column.source, min_sources) for text in texts) / len(texts)
        for name, attribute in ontology.by_name.items()
        if is_listed(attribute)
    }
    name = max(shares, key=shares.__getitem__, default="")
    if not name or shares[name] < 0.5:
        return column
    return replace(column, sign=Sign.LABEL, attribute=name, confidence=SURE_LABEL)


def _values_in(column: Observation) -> Iterator[Observation]:
    for record, text in column.sightings.items() if column.attribute else ():
        yield replace(column, sign=Sign.VALUE, text=text, sightings={record: ""})


def _from_labels(labels: list[Observation], ontology: Ontology, min_sources: int) -> Iterator[Suggestion]:
    """Rule 2 or, for a label that no source puts beside a known attribute, rule 3."""
    for uses in grouped(labels, lambda each: each.words).values():
        named = [each for each in uses if each.attribute]
        for name, group in grouped(uses, lambda each: each.attribute).items():
            if (evidence := evidence_of(group)).records < _FEWEST_LABELLED:
                continue
            if name:
                rivals = [each for each in named if each.attribute != name]
                change = AddAlias(name, Alias(best_spelling(each.text for each in group)))
                yield Suggestion(change, evidence, contested(group, rivals) or too_few(group, min_sources))
            elif not any(map(is_sure, named)):
                yield Suggestion(new_attribute(group, ontology), evidence, "a new attribute")
