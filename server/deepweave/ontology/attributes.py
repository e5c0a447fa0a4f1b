"""Reads one attribute from its property."""

from __future__ import annotations

from typing import cast, get_args

from pyoxigraph import Literal, NamedNode

from deepweave.ontology.graph import Node
from deepweave.ontology.model import Attribute, Instance, Key, Pick, Retired
from deepweave.ontology.terms import DW, OWL, RDFS, REPLACED_BY, XSD, short, split_iri
from deepweave.ontology.words import WORD_TERMS, Words
from deepweave.values import Kind

ATTRIBUTE_TERMS = frozenset(
    DW + name
    for name in (
        *("kind", "position", "probability", "required", "many", "identifies", "includes"),
        *("minimum", "maximum", "unitOf", "exceeds", "follows", "pick", "mapsTo", "key", "identifiesJointly"),
    )
)
_KINDS = tuple(kind.value for kind in Kind)
_HEADLINES = ("name", "title")  # beside a name, a title may be "Dr"
_KIND_OF_RANGE = {
    XSD + datatype: kind
    for kind, datatypes in {
        Kind.INTEGER: ("integer", "int", "long", "short", "nonNegativeInteger", "positiveInteger"),
        Kind.DECIMAL: ("decimal", "double", "float"),
        Kind.YEAR: ("gYear",),
        Kind.DATE: ("date", "gYearMonth", "dateTime"),
        Kind.TIME: ("time",),
        Kind.DURATION: ("duration", "dayTimeDuration"),
        Kind.LINK: ("anyURI",),
    }.items()
    for datatype in datatypes
}


def read_attributes(properties: dict[str, Node], required: set[str]) -> tuple[Attribute, ...]:
    """The attributes of properties given by name; `required` has the IRIs that OWL restrictions demand."""
    instance_lists: dict[tuple[str, ...], tuple[Instance, ...]] = {}
    kinds = _kinds(properties)
    return tuple(
        _attribute(name, kinds[name], node, Words(node, instance_lists), properties, node.iri in required)
        for name, node in properties.items()
    )


def read_retired(deprecated: dict[str, Node], properties: dict[str, Node]) -> tuple[Retired, ...]:
    """A successor that is itself retired passes the term on."""
    known = properties | deprecated
    successors = {name: _reference(node, REPLACED_BY, known) for name, node in deprecated.items()}

    def last(name: str) -> str | None:
        seen, successor = {name}, successors[name]
        while successor in successors:
            if successor in seen:
                raise deprecated[name].error("dcterms:isReplacedBy goes round in a circle; remove one")
            seen.add(successor)
            successor = successors[successor]
        return successor

    return tuple(Retired(name, _kind(deprecated[name]), last(name)) for name in sorted(deprecated))


def description(node: Node) -> str:
    """The English comment, or else any."""
    comments = node.literals(RDFS + "comment")
    ranked = (((comment.language or "en")[:2] != "en", comment.value) for comment in comments)
    return min(ranked, default=(False, ""))[1]


def mappings(node: Node, *predicates: str) -> tuple[str, ...]:
    if any(isinstance(term, Literal) for term in node.terms(DW + "mapsTo")):
        raise node.error("dw:mapsTo takes a term such as schema:name, without quotes")
    # Protégé puts owl:Thing and owl:topDataProperty above terms that have no other parent.
    return tuple(iri for iri in node.iris(DW + "mapsTo", *predicates) if not iri.startswith(OWL))


def _attribute(
    name: str, kind: Kind, node: Node, words: Words, properties: dict[str, Node], required: bool
) -> Attribute:
    node.allow_only(ATTRIBUTE_TERMS | WORD_TERMS)
    probability = node.number(DW + "probability")
    usual = 0.95 if kind is Kind.NAME else 0.5
    attribute = Attribute(
        name=name,
        kind=kind,
        description=description(node),
        aliases=words.aliases(),
        probability=usual if probability is None else float(probability),
        required=required or node.flag(DW + "required"),
        many=node.flag(DW + "many"),
        identifies=node.flag(DW + "identifies"),
        instances=words.instances(DW + "instance"),
        markers=words.texts(DW + "marker"),
        patterns=words.patterns(),
        units=words.instances(DW + "unit"),
        minimum=node.number(DW + "minimum"),
        maximum=node.number(DW + "maximum"),
        unit_of=_reference(node, DW + "unitOf", properties),
        exceeds=_reference(node, DW + "exceeds", properties),
        follows=_reference(node, DW + "follows", properties),
        pick=cast(Pick, node.choice(DW + "pick", get_args(Pick)) or "first"),
        maps_to=mappings(node, RDFS + "subPropertyOf", OWL + "equivalentProperty"),
        key=cast(Key | None, node.choice(DW + "key", get_args(Key))),
        identifies_jointly=node.flag(DW + "identifiesJointly"),
    )
    _check(attribute, node)
    return attribute


def _kinds(properties: dict[str, Node]) -> dict[str, Kind]:
    """Plain OWL cannot say which text is the headline, and pages do not label it, so its name must."""
    kinds = {name: _kind(node) for name, node in properties.items()}
    unstated = {
        name.lower(): name
        for name, node in properties.items()
        if kinds[name] is Kind.TEXT and not node.terms(DW + "kind")
    }
    headline = next((unstated[word] for word in _HEADLINES if word in unstated), None)
    if headline and Kind.NAME not in kinds.values():
        kinds[headline] = Kind.NAME
    return kinds


def _kind(node: Node) -> Kind:
    if stated := node.choice(DW + "kind", _KINDS):
        return Kind(stated)
    if node.terms(DW + "unitOf"):
        return Kind.UNIT
    if node.is_a(OWL + "ObjectProperty"):
        return Kind.LINK
    ranges = node.iris(RDFS + "range")
    return next((_KIND_OF_RANGE[iri] for iri in ranges if iri in _KIND_OF_RANGE), Kind.TEXT)


def _reference(node: Node, predicate: str, properties: dict[str, Node]) -> str | None:
    terms = set(node.terms(predicate))
    if not terms:
        return None
    term = terms.pop()
    if terms:
        raise node.error(f"{short(predicate)} names several attributes; keep one")
    name = split_iri(term.value)[1] if isinstance(term, NamedNode | Literal) else str(term)
    others = [other for other, other_node in properties.items() if other_node is not node]
    if name not in others:
        raise node.error(
            f"{short(predicate)} names {name!r}, which is no other attribute of this domain; "
            f"define it, or use one of: {', '.join(others)}"
        )
    return name


def _check(attribute: Attribute, node: Node) -> None:
    if not 0 <= attribute.probability <= 1:
        raise node.error(f"dw:probability is {attribute.probability:g}; give a share from 0 to 1")
    low, high = attribute.minimum, attribute.maximum
    if low is not None and high is not None and low > high:
        raise node.error(f"dw:minimum {low} is above dw:maximum {high}; swap them")
    if attribute.many and node.is_a(OWL + "FunctionalProperty"):
        raise node.error("dw:many allows several values and owl:FunctionalProperty only one; remove either")
    if (attribute.kind is Kind.UNIT) != (attribute.unit_of is not None):
        raise node.error('dw:kind "unit" and dw:unitOf go together; give both or neither')
