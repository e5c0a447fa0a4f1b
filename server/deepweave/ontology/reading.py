"""OWL triples to an Ontology."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from pyoxigraph import Quad, Triple

from deepweave.errors import OntologyError
from deepweave.ontology.attributes import (
    ATTRIBUTE_TERMS,
    description,
    mappings,
    read_attributes,
    read_retired,
)
from deepweave.ontology.graph import Graph, Node
from deepweave.ontology.model import Ontology
from deepweave.ontology.rules import read_rules
from deepweave.ontology.terms import DW, FORMAT_VERSION, OWL, PREFIXES, RDF, RDFS, short, split_iri
from deepweave.ontology.writing import ontology_triples

MAX_DOMAIN_ATTRIBUTES = 500  # each column is weighed against each

# Names become SPARQL prefixes and local names, column headers and parts of IRIs.
_NAME = re.compile(r"[^\W\d_][\w-]*")
_NAME_RULE = "start with a letter and use only letters, digits, - and _"
_HEADER_TERMS = frozenset({DW + "formatVersion", DW + "prefix", DW + "rule"})
_PROPERTY_CLASSES = (
    *(OWL + "DatatypeProperty", OWL + "ObjectProperty", OWL + "FunctionalProperty"),
    RDF + "Property",
)
_LOWER_BOUNDS = ("cardinality", "minCardinality", "qualifiedCardinality", "minQualifiedCardinality")


def parse_ontology(triples: Iterable[Triple | Quad]) -> Ontology:
    """The ontology that the triples describe, in whatever order they come."""
    return read_ontology(Graph(triples), {})


def is_name(text: str) -> bool:
    """Whether a text can name a domain or an attribute as it stands."""
    return _NAME.fullmatch(text) is not None


def check_name(name: str) -> None:
    if not is_name(name):
        raise OntologyError(f"{name!r}: a name must {_NAME_RULE}")


def normalised(ontology: Ontology) -> Ontology:
    """The ontology as a store would give it back. One that could not be read back is refused."""
    names = [term.name for term in ontology.attributes] + [term.name for term in ontology.retired]
    for name, uses in Counter([ontology.class_name, *names]).items():
        check_name(name)
        if uses > 1:
            raise OntologyError(f"{name}: two terms have this name; rename one")
    try:
        return parse_ontology(ontology_triples(ontology))
    except ValueError as error:  # a malformed IRI or language tag
        raise OntologyError(f"{ontology.name}: cannot be written as RDF: {error}") from None


def read_ontology(graph: Graph, prefixes: Mapping[str, str]) -> Ontology:
    """`prefixes` are those of the file, one of which may name the domain."""
    nodes = list(graph.named_nodes())
    header = _header(nodes)
    record_class = _record_class(graph, nodes)
    namespace, class_name = split_iri(record_class.iri)
    if not is_name(class_name):
        raise record_class.error(f"a class's name must {_NAME_RULE}")
    if namespace in PREFIXES.values():
        raise record_class.error("define a class in your own namespace, and make it rdfs:subClassOf this one")
    header = header or Node(graph, namespace.rstrip("#/:"), {})
    bound = next((prefix for prefix, iri in prefixes.items() if prefix and iri == namespace), None)
    name = header.text(DW + "prefix") or bound or class_name.lower()
    if not is_name(name) or name in PREFIXES:
        raise OntologyError(
            f"{name!r} cannot name a domain; set dw:prefix on the owl:Ontology: "
            f"{_NAME_RULE}, and take none of {', '.join(PREFIXES)}"
        )
    terms = _properties(nodes, record_class)
    deprecated = {name: node for name, node in terms.items() if node.flag(OWL + "deprecated")}
    properties = {name: node for name, node in terms.items() if name not in deprecated}
    if not properties:
        raise record_class.error(
            'there are no attributes; add one, as in `:title a owl:DatatypeProperty ; dw:kind "name" .`'
        )
    if len(properties) > MAX_DOMAIN_ATTRIBUTES:
        raise record_class.error(
            f"more than the limit of {MAX_DOMAIN_ATTRIBUTES} attributes; keep those that the pages show"
        )
    return Ontology(
        name=name,
        iri=header.iri,
        namespace=namespace,
        class_name=class_name,
        attributes=read_attributes(properties, _required(record_class)),
        description=description(header) or description(record_class),
        maps_to=mappings(record_class, RDFS + "subClassOf", OWL + "equivalentClass"),
        retired=read_retired(deprecated, properties),
        rules=read_rules(header, namespace),
    )


def _header(nodes: list[Node]) -> Node | None:
    headers = [node for node in nodes if node.is_a(OWL + "Ontology")]
    if len(headers) > 1:
        raise OntologyError(f"<{headers[0].iri}> and <{headers[1].iri}> are both an owl:Ontology; keep one")
    if not headers:
        return None
    version = headers[0].number(DW + "formatVersion")
    if version is not None and version > FORMAT_VERSION:
        raise OntologyError(
            f"dw:formatVersion is {version}, and this release reads up to {FORMAT_VERSION}; upgrade deepweave"
        )
    headers[0].allow_only(_HEADER_TERMS)
    return headers[0]


def _record_class(graph: Graph, nodes: list[Node]) -> Node:
    """The class that properties have as their domain, or else the only one that is no other's parent."""
    classes = [node for node in nodes if node.is_a(OWL + "Class", RDFS + "Class")]
    parents = {iri for node in classes for iri in node.iris(RDFS + "subClassOf", DW + "mapsTo")}
    domains = {iri for node in nodes for iri in node.iris(RDFS + "domain")}
    candidates = domains - parents - {OWL + "Thing"} or {node.iri for node in classes} - parents
    if not candidates:
        raise OntologyError("there is no class; say what a record is, as in `:Job a owl:Class .`")
    if len(candidates) > 1:
        raise OntologyError(
            f"a domain has one class, but here are {', '.join(sorted(map(short, candidates)))}; "
            "give every property the same rdfs:domain"
        )
    return graph.node(candidates.pop())


def _properties(nodes: list[Node], record_class: Node) -> dict[str, Node]:
    namespace = split_iri(record_class.iri)[0]
    properties = []
    for node in nodes:
        is_own = split_iri(node.iri)[0] == namespace
        is_claimed = DW + "kind" in node.statements or record_class.iri in node.iris(RDFS + "domain")
        if is_claimed and not is_own:
            raise node.error(
                f"an attribute must be in its class's namespace <{namespace}>; "
                f"define one there and give it dw:mapsTo <{node.iri}>"
            )
        if is_claimed or (is_own and node.iri != record_class.iri and _is_attribute(node)):
            if not is_name(split_iri(node.iri)[1]):
                raise node.error(f"an attribute's name must {_NAME_RULE}")
            properties.append(node)
    properties.sort(key=lambda node: ((place := node.number(DW + "position")) is None, place or 0))
    return {split_iri(node.iri)[1]: node for node in properties}


def _is_attribute(node: Node) -> bool:
    """A property, or a node that lacks the type but says what only an attribute can."""
    return node.is_a(*_PROPERTY_CLASSES) or not ATTRIBUTE_TERMS.isdisjoint(node.statements)


def _required(record_class: Node) -> set[str]:
    """The properties that the class's restrictions demand, which is how Protégé's users say it."""
    return {
        iri
        for restriction in map(record_class.part, record_class.terms(RDFS + "subClassOf"))
        if restriction.terms(OWL + "someValuesFrom")
        or any(restriction.number(OWL + bound) for bound in _LOWER_BOUNDS)
        for iri in restriction.iris(OWL + "onProperty")
    }
