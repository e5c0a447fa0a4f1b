"""Rule 3: a labelled column that no attribute took, as a new attribute."""

from __future__ import annotations

from collections import Counter

from deepweave.annotation.kinds import kind_of, measure_of_values
from deepweave.evolution.changes import AddAttribute
from deepweave.evolution.learning.observations import Observation, best_spelling
from deepweave.evolution.naming import attribute_name, free_name
from deepweave.ontology import Alias, Attribute, Instance, Ontology
from deepweave.values import Kind

_RARE = 0.1  # so that it takes a column only on a clue, and never one that another attribute had


def new_attribute(group: list[Observation], ontology: Ontology) -> AddAttribute:
    label = best_spelling(each.text for each in group)
    values = [value for each in group for value in each.sightings.values()]
    kind = kind_of(values, label)
    members = sorted(value for value, count in Counter(values).items() if count > 1 and kind is Kind.CHOICE)
    measure = measure_of_values(values) if kind is Kind.QUANTITY else None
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
