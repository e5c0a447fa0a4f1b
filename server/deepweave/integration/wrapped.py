"""What a wrapper read on a page, in the wrapper's own terms.

The store keeps it beside the records. A later ontology version names and types these same values, so it
needs no wrapper and no browser, and annotation never guesses in their place.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from typing import TYPE_CHECKING, NamedTuple

from pyoxigraph import Literal, Quad

from deepweave.annotation import AnnotatedRecord, Annotation, Value
from deepweave.errors import OntologyError
from deepweave.integration.details import compact_json, details_of, record_from
from deepweave.integration.literals import LINKS, is_numeric
from deepweave.integration.retyping import retyped, typed_by_user
from deepweave.ontology import Attribute, Ontology, attributes_called, respelled
from deepweave.store import Reader, dw, lexical
from deepweave.values import Kind

if TYPE_CHECKING:
    from deepweave.wrappers import Wrapper

_Values = dict[str, tuple[Value, ...]]


class Wrapped(NamedTuple):
    wrapper: str  # its id
    reading: str  # JSON

    @classmethod
    def of(cls, wrapper: Wrapper, wrapper_id: str, annotation: Annotation) -> Wrapped:
        reading = {
            "fields": {each.name: (each.kind, each.unit) for each in wrapper.fields},
            "records": [details_of(record) for record in annotation.records],
            "why_empty": annotation.why_empty,
        }
        return cls(wrapper_id, compact_json(reading))

    def records(self) -> list[AnnotatedRecord]:
        """With the wrapper's fields, and without their units."""
        reading = json.loads(self.reading)
        return [
            replace(
                record, values={name: own for name, own in record.values.items() if name in reading["fields"]}
            )
            for record in map(record_from, reading["records"])
        ]

    def in_domain(self, ontology: Ontology) -> Annotation:
        """A value whose field is none of the domain's attributes is left over, until a version has one."""
        reading = json.loads(self.reading)
        attributes = attributes_for(reading["fields"], ontology)
        fields = [
            _Field(name, Kind(kind), unit, attributes.get(name))
            for name, (kind, unit) in reading["fields"].items()
        ]
        records = (_in_domain(record_from(each), fields, ontology) for each in reading["records"])
        return Annotation(tuple(records), reading["why_empty"])


class _Field(NamedTuple):
    name: str
    kind: Kind
    unit: str | None
    attribute: Attribute | None


def wrapped_quads(key: str, reader: Reader) -> list[Quad]:
    return reader.match(reader.names.iri("page", key), dw("wrapperReading"), None, reader.names.details)


def wrapped_quad(key: str, wrapped: Wrapped, reader: Reader) -> Quad:
    names = reader.names
    return Quad(names.iri("page", key), dw("wrapperReading"), Literal(json.dumps(wrapped)), names.details)


def stored_wrapped(key: str, reader: Reader) -> Wrapped | None:
    return next((Wrapped(*json.loads(lexical(quad.object))) for quad in wrapped_quads(key, reader)), None)


def attributes_for(fields: Iterable[str], ontology: Ontology) -> dict[str, Attribute]:
    """As `attributes_called`, but a field follows its attribute when that is renamed or retired.

    An alias counts only for an attribute that no other field has.
    """
    successors = ontology.successors
    terms = {field: respelled(field, successors) for field in fields}
    found = {field: name for field, own in terms.items() if own and (name := successors[own[-1]])}
    for field in (field for field, own in terms.items() if not own):
        meant = set(attributes_called(field, ontology))
        if len(meant) == 1 and meant.isdisjoint(found.values()):
            found[field] = meant.pop()
    return {field: ontology.by_name[name] for field, name in found.items()}


def _in_domain(record: AnnotatedRecord, fields: list[_Field], ontology: Ontology) -> AnnotatedRecord:
    values: _Values = {}
    units: _Values = {}
    leftover = list(record.leftover)
    for name, kind, unit, attribute in fields:
        own = record.values.get(name, ())
        if attribute is None:
            leftover += (f"{name}: {value.shown}" for value in own)
        elif own and (attribute.many or attribute.name not in values):  # merged attributes have two fields
            if unit and unit in record.values and (holder := ontology.unit(attribute.name)):
                units.setdefault(holder.name, record.values[unit])
            for read in _read_as(attribute, own, kind, ontology):
                values[attribute.name] = (*values.get(attribute.name, ()), *read.pop(attribute.name))
                units = read | units
    values |= units
    ordered = {name: values[name] for name in ontology.by_name if name in values}
    return replace(record, values=ordered, leftover=tuple(leftover))


def _read_as(
    attribute: Attribute, values: Iterable[Value], kind: Kind, ontology: Ontology
) -> Iterator[_Values]:
    """Each value with any unit that it shows. One of another kind stays, for validation to report."""
    kinds = {kind, attribute.kind}
    is_typed = all(map(is_numeric, kinds)) or kinds <= LINKS or (len(kinds) == 1 and not attribute.instances)
    for value in values:
        read: _Values = {}
        with suppress(OntologyError, InvalidOperation):
            if is_typed:
                exact = replace(value, typed=Decimal(value.typed)) if is_numeric(kind) else value
                read = {attribute.name: (retyped(exact, kind, attribute.kind) or exact,)}
            else:
                typed = typed_by_user(
                    [str(value.typed) if len(kinds) == 1 else value.shown], attribute, ontology, ()
                )
                read = {name: (replace(value, typed=own[0].typed),) for name, own in typed.items() if own}
        yield read or {attribute.name: (value,)}
