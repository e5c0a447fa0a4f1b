"""What a labelled column that no attribute took may be: a known attribute after all, or a new one."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from deepweave.evolution.changes import AddAttribute
from deepweave.evolution.kinds import kind_of, typed_text
from deepweave.evolution.learning.observations import Observation, Sign, best_spelling
from deepweave.evolution.naming import attribute_name, free_name
from deepweave.evolution.stock import measure_of
from deepweave.ontology import Alias, Attribute, Instance, Lexicon, Ontology, Phrases
from deepweave.values import Kind

_RARE = 0.1  # so that it takes a column only on a clue, and never one that another attribute had


def as_label(observation: Observation, shown: Phrases[str], lexicon: Lexicon) -> Observation | None:
    """A column's label as an attribute's, if most of its values are known or shown as that attribute's."""
    if observation.sign is not Sign.COLUMN:
        return None
    owners = Counter(
        name
        for value in observation.sightings.values()
        for name in sorted(
            {*shown.exact(value), *(each.attribute for each in lexicon.instances.exact(value))}
        )
    )
    for name, count in owners.most_common(1):
        if (share := count / len(observation.sightings)) >= 0.5:
            return replace(observation, sign=Sign.LABEL, attribute=name, confidence=round(share, 3))
    return None


def new_attribute(group: list[Observation], ontology: Ontology) -> AddAttribute:
    label = best_spelling(each.text for each in group)
    values = [value for each in group for value in each.sightings.values()]
    kind = kind_of(values, label)
    members = sorted(value for value, count in Counter(values).items() if count > 1 and kind is Kind.CHOICE)
    measures = (measure_of(typed.after) for value in values if (typed := typed_text(value)))
    measure = next(filter(None, measures), None) if kind is Kind.QUANTITY else None
    taken = {*ontology.by_name, *(term.name for term in ontology.retired), ontology.class_name}
    return AddAttribute(
        Attribute(
            free_name(attribute_name(label), taken),
            kind,
            aliases=(Alias(label),),
            probability=_RARE,
            instances=tuple(map(Instance, members)),
            units=measure.units if measure else (),
        )
    )
