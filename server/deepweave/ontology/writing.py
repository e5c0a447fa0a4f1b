"""An Ontology to OWL triples: self-contained, in a fixed order, and with no blank node to upset a diff."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from deepweave.ontology.model import Attribute, Instance, Ontology
from deepweave.ontology.terms import DW, FORMAT_VERSION, OWL, PREFIXES, RDF, RDFS, SKOS, XSD
from deepweave.values import Kind

_Statement = tuple[str, str, NamedNode | Literal]

_TYPE = RDF + "type"
_RANGES = {
    **dict.fromkeys((Kind.INTEGER, Kind.YEAR), XSD + "integer"),
    **dict.fromkeys((Kind.MONEY, Kind.QUANTITY, Kind.DECIMAL, Kind.PERCENT, Kind.RATING), XSD + "decimal"),
    # OWL 2 has no datatype for these three, and reasoners refuse XSD's.
    **dict.fromkeys((Kind.DATE, Kind.TIME, Kind.DURATION), RDFS + "Literal"),
}


def ontology_triples(ontology: Ontology) -> Iterator[Triple]:
    """Triples that `parse_ontology` reads back as the same ontology."""
    predicates: dict[str, NamedNode] = {}
    for subject, predicate, value in _statements(ontology):
        if predicate not in predicates:
            predicates[predicate] = NamedNode(predicate)
        yield Triple(NamedNode(subject), predicates[predicate], value)
    # OWL 2 DL wants them declared, and an owl:imports would send tools to fetch something.
    for predicate in sorted(predicates):
        if predicate.startswith((DW, SKOS)):
            yield Triple(predicates[predicate], NamedNode(_TYPE), NamedNode(OWL + "AnnotationProperty"))


def ontology_turtle(ontology: Ontology) -> str:
    prefixes = {**PREFIXES, ontology.name: ontology.namespace}
    return (serialize(ontology_triples(ontology), format=RdfFormat.TURTLE, prefixes=prefixes) or b"").decode()


def _statements(ontology: Ontology) -> Iterator[_Statement]:
    yield ontology.iri, _TYPE, NamedNode(OWL + "Ontology")
    yield ontology.iri, DW + "formatVersion", Literal(FORMAT_VERSION)
    yield ontology.iri, DW + "prefix", Literal(ontology.name)
    if ontology.description:
        yield ontology.iri, RDFS + "comment", Literal(ontology.description)
    record_class = ontology.namespace + ontology.class_name
    yield record_class, _TYPE, NamedNode(OWL + "Class")
    yield from ((record_class, RDFS + "subClassOf", NamedNode(parent)) for parent in ontology.maps_to)
    yield from ((parent, _TYPE, NamedNode(OWL + "Class")) for parent in ontology.maps_to)

    uses = Counter(attribute.instances for attribute in ontology.attributes if attribute.instances)
    shared_lists: dict[tuple[Instance, ...], str] = {}
    for position, attribute in enumerate(ontology.attributes, 1):
        iri = ontology.namespace + attribute.name
        yield from _axioms(iri, attribute, record_class)
        yield iri, DW + "position", Literal(position)
        yield from _annotations(iri, attribute, ontology.namespace)
        yield from _instances(iri, "unit", attribute.units)
        if uses[attribute.instances] > 1:
            word_list = shared_lists.setdefault(attribute.instances, f"{iri}/words")
            yield iri, DW + "includes", NamedNode(word_list)
        else:
            yield from _instances(iri, "instance", attribute.instances)
    for instances, word_list in shared_lists.items():
        yield word_list, _TYPE, NamedNode(OWL + "NamedIndividual")
        yield from _instances(word_list, "instance", instances)


def _axioms(iri: str, attribute: Attribute, record_class: str) -> Iterator[_Statement]:
    is_link = attribute.kind in (Kind.LINK, Kind.IMAGE)
    yield iri, _TYPE, NamedNode(OWL + ("ObjectProperty" if is_link else "DatatypeProperty"))
    if not attribute.many:
        yield iri, _TYPE, NamedNode(OWL + "FunctionalProperty")
    yield iri, RDFS + "domain", NamedNode(record_class)
    value_range = OWL + "Thing" if is_link else _RANGES.get(attribute.kind, XSD + "string")
    yield iri, RDFS + "range", NamedNode(value_range)


def _annotations(iri: str, attribute: Attribute, namespace: str) -> Iterator[_Statement]:
    if attribute.description:
        yield iri, RDFS + "comment", Literal(attribute.description)
    yield iri, DW + "kind", Literal(attribute.kind.value)
    yield iri, DW + "probability", Literal(float(attribute.probability))
    flags = {"required": attribute.required, "many": attribute.many, "identifies": attribute.identifies}
    yield from ((iri, DW + term, Literal(True)) for term, is_set in flags.items() if is_set)
    bounds = {"minimum": attribute.minimum, "maximum": attribute.maximum}
    yield from ((iri, DW + term, _decimal(bound)) for term, bound in bounds.items() if bound is not None)
    others = {"unitOf": attribute.unit_of, "exceeds": attribute.exceeds, "follows": attribute.follows}
    yield from ((iri, DW + term, NamedNode(namespace + other)) for term, other in others.items() if other)
    if attribute.pick != "first":
        yield iri, DW + "pick", Literal(attribute.pick)
    yield from ((iri, DW + "mapsTo", NamedNode(target)) for target in attribute.maps_to)
    for alias in attribute.aliases:
        yield iri, SKOS + "altLabel", Literal(alias.text, language=alias.language or None)
    yield from ((iri, DW + "marker", Literal(marker)) for marker in attribute.markers)
    yield from ((iri, DW + "pattern", Literal(pattern)) for pattern in attribute.patterns)


def _decimal(number: Decimal) -> Literal:
    return Literal(f"{number.normalize():f}", datatype=NamedNode(XSD + "decimal"))


def _instances(owner: str, term: str, instances: tuple[Instance, ...]) -> Iterator[_Statement]:
    described: dict[str, Instance] = {}
    for instance in instances:
        if instance.spellings or instance.broader:
            path = "/".join(quote(part, safe="") for part in (instance.broader, instance.value) if part)
            described[iri := f"{owner}/{term}/{path}"] = instance
            yield owner, DW + term, NamedNode(iri)
        else:
            yield owner, DW + term, Literal(instance.value)
    for iri, instance in described.items():
        yield iri, DW + "value", Literal(instance.value)
        if instance.broader:
            yield iri, DW + "broader", Literal(instance.broader)
        yield from ((iri, DW + "spelling", Literal(spelling)) for spelling in instance.spellings)
