"""An Ontology to OWL: self-contained, in a fixed order, and the same graph in a file as in a store."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal

from pyoxigraph import Literal, NamedNode, Triple

from deepweave.ontology.model import Attribute, Instance, Ontology, Retired
from deepweave.ontology.rdfxml import rdfxml_text
from deepweave.ontology.terms import DCTERMS, DW, FORMAT_VERSION, OWL, RDF, RDFS, REPLACED_BY, SKOS, XSD
from deepweave.ontology.trees import Description, Statement, Tree, predicates_in, triples_of
from deepweave.ontology.turtle import turtle_text
from deepweave.values import DECIMAL_KINDS, WHOLE_KINDS, Kind

_TYPE = RDF + "type"
_LINKS = (Kind.LINK, Kind.IMAGE)
_RANGES = {
    **dict.fromkeys(_LINKS, OWL + "Thing"),
    **dict.fromkeys(WHOLE_KINDS, XSD + "integer"),
    **dict.fromkeys(DECIMAL_KINDS, XSD + "decimal"),
    # OWL 2 has no datatype for these three, and reasoners refuse XSD's.
    **dict.fromkeys((Kind.DATE, Kind.TIME, Kind.DURATION), RDFS + "Literal"),
}


def ontology_triples(ontology: Ontology) -> Iterator[Triple]:
    """Triples that `parse_ontology` reads back as the same ontology."""
    return triples_of(_descriptions(ontology))


def ontology_turtle(ontology: Ontology) -> str:
    return turtle_text(_descriptions(ontology), ontology.namespace)


def ontology_rdfxml(ontology: Ontology) -> str:
    return rdfxml_text(ontology_triples(ontology))


def value_range(kind: Kind) -> str:
    return _RANGES.get(kind, XSD + "string")


def _descriptions(ontology: Ontology) -> list[Description]:
    descriptions = [Description(iri, tuple(statements)) for iri, statements in _subjects(ontology)]
    # OWL 2 DL wants them declared, and an owl:imports would send tools to fetch something.
    used = {predicate for _, tree in descriptions for predicate in predicates_in(tree)}
    declared = sorted(predicate for predicate in used if predicate.startswith((DW, SKOS, DCTERMS)))
    return descriptions + [Description(iri, (_is_a("AnnotationProperty"),)) for iri in declared]


def _subjects(ontology: Ontology) -> Iterator[tuple[str, Iterable[Statement]]]:
    namespace, record_class = ontology.namespace, ontology.namespace + ontology.class_name
    yield ontology.iri, _header(ontology)
    yield record_class, [_is_a("Class"), *((RDFS + "subClassOf", NamedNode(iri)) for iri in ontology.maps_to)]
    yield from ((parent, [_is_a("Class")]) for parent in ontology.maps_to)

    uses = Counter(attribute.instances for attribute in ontology.attributes if attribute.instances)
    shared_lists: dict[tuple[Instance, ...], str] = {}
    for position, attribute in enumerate(ontology.attributes, 1):
        iri = namespace + attribute.name
        statements = [*_axioms(attribute, record_class), *_annotations(attribute, position, namespace)]
        statements += _instances("unit", attribute.units)
        if uses[attribute.instances] > 1:
            word_list = shared_lists.setdefault(attribute.instances, f"{iri}/words")
            statements.append((DW + "includes", NamedNode(word_list)))
        else:
            statements += _instances("instance", attribute.instances)
        yield iri, statements
    for instances, word_list in shared_lists.items():
        yield word_list, [_is_a("NamedIndividual"), *_instances("instance", instances)]
    yield from ((namespace + term.name, _deprecation(term, namespace)) for term in ontology.retired)


def _is_a(owl_class: str) -> Statement:
    return _TYPE, NamedNode(OWL + owl_class)


def _is_property(kind: Kind) -> Statement:
    return _is_a("ObjectProperty" if kind in _LINKS else "DatatypeProperty")


def _header(ontology: Ontology) -> Iterator[Statement]:
    yield _is_a("Ontology")
    yield DW + "formatVersion", Literal(FORMAT_VERSION)
    yield DW + "prefix", Literal(ontology.name)
    if ontology.description:
        yield RDFS + "comment", Literal(ontology.description)
    # As text, since OWL editors take SHACL's own triples apart.
    yield from ((DW + "rule", Literal(rule.shacl)) for rule in ontology.rules)


def _axioms(attribute: Attribute, record_class: str) -> Iterator[Statement]:
    yield _is_property(attribute.kind)
    if not attribute.many:
        yield _is_a("FunctionalProperty")
    yield RDFS + "domain", NamedNode(record_class)
    yield RDFS + "range", NamedNode(value_range(attribute.kind))


def _annotations(attribute: Attribute, position: int, namespace: str) -> Iterator[Statement]:
    if attribute.description:
        yield RDFS + "comment", Literal(attribute.description)
    yield DW + "kind", Literal(attribute.kind.value)
    yield DW + "position", Literal(position)
    yield DW + "probability", _number(Decimal(str(attribute.probability)))
    flags = {"required": attribute.required, "many": attribute.many, "identifies": attribute.identifies}
    flags["identifiesJointly"] = attribute.identifies_jointly
    yield from ((DW + term, Literal(True)) for term, is_set in flags.items() if is_set)
    bounds = {"minimum": attribute.minimum, "maximum": attribute.maximum}
    yield from ((DW + term, _number(bound)) for term, bound in bounds.items() if bound is not None)
    others = {"unitOf": attribute.unit_of, "exceeds": attribute.exceeds, "follows": attribute.follows}
    yield from ((DW + term, NamedNode(namespace + other)) for term, other in others.items() if other)
    if attribute.key:
        yield DW + "key", Literal(attribute.key)
    if attribute.pick != "first":
        yield DW + "pick", Literal(attribute.pick)
    yield from ((DW + "mapsTo", NamedNode(target)) for target in attribute.maps_to)
    for alias in attribute.aliases:
        yield SKOS + "altLabel", Literal(alias.text, language=alias.language or None)
    yield from ((DW + "marker", Literal(marker)) for marker in attribute.markers)
    yield from ((DW + "pattern", Literal(pattern)) for pattern in attribute.patterns)


def _deprecation(term: Retired, namespace: str) -> Iterator[Statement]:
    yield _is_property(term.kind)
    yield DW + "kind", Literal(term.kind.value)
    yield OWL + "deprecated", Literal(True)
    if term.successor:
        yield REPLACED_BY, NamedNode(namespace + term.successor)


def _number(number: Decimal) -> Literal:
    text = f"{number.normalize() + 0:f}"
    return Literal(text, datatype=NamedNode(XSD + ("decimal" if "." in text else "integer")))


def _instances(term: str, instances: tuple[Instance, ...]) -> Iterator[Statement]:
    groups: dict[str, list[Literal | Tree]] = defaultdict(list)
    for instance in sorted(instances, key=lambda instance: bool(instance.spellings)):
        spellings = tuple((DW + "spelling", Literal(spelling)) for spelling in instance.spellings)
        value = Literal(instance.value)
        groups[instance.broader or ""].append(((DW + "value", value), *spellings) if spellings else value)
    yield from ((DW + term, entry) for entry in groups.pop("", ()))
    for broader, entries in sorted(groups.items()):
        members = ((DW + "instance", entry) for entry in entries)
        yield DW + term, ((DW + "broader", Literal(broader)), *members)
