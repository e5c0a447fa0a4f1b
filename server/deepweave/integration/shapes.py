"""The SHACL shapes of a domain: those in shapes/, and those that its ontology implies."""

from __future__ import annotations

from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from deepweave.integration.literals import DATATYPES, LINKS
from deepweave.integration.rules import rules_turtle
from deepweave.ontology import PREFIXES, Attribute, Ontology
from deepweave.resources import SHAPES
from deepweave.values import Kind

_HEADER = "".join(f"@prefix {prefix}: <{PREFIXES[prefix]}> .\n" for prefix in ("dw", "sh", "xsd"))
_NOUNS = {
    "decimal": "a number",
    "integer": "a whole number",
    "time": "a time of day",
    "duration": "a duration",
}


class Shapes(NamedTuple):
    """Turtle documents, by what their constraints look at. `Validator` is sound only while that holds."""

    values: str  # one value at a time, and of it only what `ValueClasses` tells apart
    counts: str  # a record's classes, and how many values each of its properties has
    order: str  # the values of an attribute and of the one that it exceeds


def shapes_of(ontology: Ontology) -> Shapes:
    def path(name: str) -> NamedNode:
        return NamedNode(ontology.namespace + name)

    values, counts, order = [], [], []
    for attribute in ontology.attributes:
        own = path(attribute.name)
        for constraint, message in _value_constraints(attribute):
            values.append(_shape(f"sh:targetSubjectsOf {own}", own, constraint, message))
        for constraint, message in _count_constraints(attribute):
            counts.append(_shape(f"sh:targetClass {path(ontology.class_name)}", own, constraint, message))
        if lower := attribute.exceeds:
            message = f"{attribute.name} is not above {lower}"
            order.append(_shape(f"sh:targetSubjectsOf {own}", path(lower), f"sh:lessThan {own}", message))
    any_attribute = " ".join(str(path(attribute.name)) for attribute in ontology.attributes)
    if len(ontology.attributes) > 1:
        any_attribute = f"[ sh:alternativePath ( {any_attribute} ) ]"
    target = f"sh:targetClass {path(ontology.class_name)}"
    counts.append(_shape(target, any_attribute, "sh:minCount 1", "no attribute has a value"))
    any_values, any_counts = _shipped()
    return Shapes(
        values=any_values + _HEADER + "".join(values),
        counts=any_counts + _HEADER + "".join(counts),
        order=_HEADER + "".join(order),
    )


def shapes_turtle(*ontologies: Ontology) -> str:
    """Every shape that the stored records of these domains have passed, as one document."""
    values, counts = _shipped()
    parts = [values, counts]
    for ontology in ontologies:
        own = shapes_of(ontology)
        parts += [own.values.removeprefix(values), own.counts.removeprefix(counts), own.order]
        parts.append(rules_turtle(ontology))
    return "\n".join(parts)


def _shipped() -> tuple[str, str]:
    return (SHAPES / "values.ttl").read_text("utf-8"), (SHAPES / "record.ttl").read_text("utf-8")


def _shape(target: str, path: NamedNode | str, constraint: str, message: str) -> str:
    parts = ("[] a sh:PropertyShape", target, f"sh:path {path}", constraint, f"sh:message {Literal(message)}")
    return " ; ".join(parts) + " .\n"


def _value_constraints(attribute: Attribute) -> list[tuple[str, str]]:
    name, datatype = attribute.name, DATATYPES.get(attribute.kind)
    if attribute.kind in LINKS:
        # A page with no address leaves its links relative.
        return [
            ('sh:pattern "^(https?://|[^:/?#]*([/?#]|$))" ; sh:flags "i"', f"{name} is not a web address")
        ]
    if attribute.kind is Kind.DATE:
        return [("sh:node dw:DateShape", f"{name} is not a date")]
    if datatype is None:
        return [("sh:datatype xsd:string ; sh:minLength 1", f"{name} is empty")]
    constraints = [(f"sh:datatype xsd:{datatype}", f"{name} is not {_NOUNS[datatype]}")]
    if datatype in ("decimal", "integer"):
        if (low := attribute.minimum) is not None:
            constraints.append((f"sh:minInclusive {low:f}", f"{name} is below the minimum of {low:f}"))
        if (high := attribute.maximum) is not None:
            constraints.append((f"sh:maxInclusive {high:f}", f"{name} is above the maximum of {high:f}"))
    return constraints


def _count_constraints(attribute: Attribute) -> list[tuple[str, str]]:
    constraints = []
    if attribute.required:
        constraints.append(("sh:minCount 1", f"{attribute.name} is required and missing"))
    if not attribute.many:
        constraints.append(("sh:maxCount 1", f"{attribute.name} takes one value, and the record has several"))
    return constraints
