"""Values that do not come straight from a page: read as another kind, or typed by a user."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal

from deepweave.annotation import Value
from deepweave.errors import OntologyError
from deepweave.integration.literals import DATATYPES, LINKS, is_numeric, spelled
from deepweave.ontology import Attribute, Ontology, lexicon_of
from deepweave.values import Hints, Kind, Reading, read_column

_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]+)?")
_EXAMPLES = {Kind.DATE: "2025-03-31", Kind.TIME: "14:30", Kind.DURATION: "PT2H5M", Kind.YEAR: "2025"}


def retyped(value: Value, old: Kind, new: Kind) -> Value | None:
    """None where the value is not of the new kind."""
    if old is new or {old, new} <= LINKS:
        return value
    if is_numeric(old) and is_numeric(new):
        number = Decimal(spelled(value.typed)).normalize()
        is_possible = DATATYPES[new] == "decimal" or number == number.to_integral_value()
        return replace(value, typed=number) if is_possible else None
    reading = read_column(new, [value.shown], Hints())[0]
    return replace(value, typed=reading.value) if reading else None


def typed_by_user(
    texts: Sequence[str], attribute: Attribute, ontology: Ontology, also_given: Collection[str]
) -> dict[str, tuple[Value, ...]]:
    """The attribute's values. An amount such as "€5" sets its currency too, unless that is also given."""
    readings = {text: _reading(text, attribute, ontology) for text in map(str.strip, texts) if text}
    values = {attribute.name: tuple(Value(reading.value, text, 1.0) for text, reading in readings.items())}
    for other in ontology.attributes:
        for text, reading in readings.items():
            if reading.unit and other.unit_of == attribute.name and other.name not in also_given:
                values[other.name] = (Value(reading.unit, text, 1.0),)
    return values


def _reading(text: str, attribute: Attribute, ontology: Ontology) -> Reading:
    kind, lexicon = attribute.kind, lexicon_of(ontology)
    if is_numeric(kind) and _PLAIN_NUMBER.fullmatch(text):
        return Reading(Decimal(text))
    if kind in (Kind.CHOICE, Kind.PLACE):
        known = (
            each.instance.value for each in lexicon.instances.exact(text) if each.attribute == attribute.name
        )
        return Reading(next(known, text))
    reading = read_column(kind, [text], Hints())[0]
    # Of 01/02/2024 only the year is certain, and that is not what the user meant to say.
    is_cut = (
        kind is Kind.DATE and reading and len(re.findall(r"\d+", text)) > len(str(reading.value).split("-"))
    )
    if reading is None or is_cut:
        example = _EXAMPLES.get(kind, "1234.5" if is_numeric(kind) else None)
        fix = f"; write it like {example}" if example else ""
        raise OntologyError(f"{attribute.name} is of the kind {kind}, and {text!r} is not clearly one{fix}")
    units = (
        unit for hit in lexicon.units.find(text) for unit in hit.meanings if unit.attribute == attribute.name
    )
    return reading._replace(unit=next((unit.instance.value for unit in units), reading.unit))
