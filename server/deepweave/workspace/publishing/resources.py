"""What is known of one IRI: a record, entity, offer, capture, source, version or term."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice
from typing import Any

import pyoxigraph
from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Quad, Triple

from deepweave.ontology import PREFIXES, builtin_domains, load_ontology, ontology_triples
from deepweave.resources import ONTOLOGY, SHAPES
from deepweave.store import TYPE, Names, Reader, domain_prefixes, dw, is_public_graph, lexical, term
from deepweave.store.versions import version_graph

MOST_MENTIONS = 50

_LABEL = term("rdfs", "label")


@dataclass
class Resource:
    iri: str
    prefixes: dict[str, str]
    triples: list[Triple] = field(default_factory=list)  # its own and, for a version, its ontology's
    mentions: list[Triple] = field(default_factory=list)  # those that point to it
    has_more_mentions: bool = False
    status: str = ""  # why it is not part of the current view
    moved_to: str | None = None  # for an entity that was joined to another

    def graph(self) -> list[Triple]:
        return [*self.triples, *self.mentions]


def namespaces(reader: Reader) -> dict[str, str]:
    """By prefix: those that queries have."""
    return reader.names.query_prefixes | domain_prefixes(reader)


def describe(reader: Reader, iri: NamedNode, public: bool) -> Resource | None:
    """Never a page's own text or a file's name, and for the public no record that was set aside."""
    resource = Resource(iri.value, namespaces(reader))
    is_found = (
        (iri.value.startswith(PREFIXES["dw"]) and _shipped_term(resource, "dw"))
        or _stored(resource, reader, public)
        or _stored_term(resource, reader)
        or any(
            iri.value.startswith(f"urn:deepweave:{name}") and _shipped_term(resource, name)
            for name in builtin_domains()
        )
    )
    return resource if is_found else None


def summary(reader: Reader, iri: NamedNode) -> dict[str, str]:
    """What a list shows of a resource: any of its `name`, `price`, `currency`, `source` and `time`."""

    def first(subject: Any, predicate: Any) -> Any:
        quads = reader.scan(subject, predicate) if subject and predicate else ()
        return next((quad.object for quad in quads if is_public_graph(reader.names, quad.graph_name)), None)

    if version := first(iri, dw("annotatedWith")):
        found = {
            role: first(iri, first(version, dw(f"{role}Attribute"))) for role in ("name", "price", "currency")
        }
        found["source"] = first(first(iri, dw("source")), _LABEL)
        found["time"] = first(first(iri, term("prov", "wasDerivedFrom")), term("prov", "generatedAtTime"))
    elif member := next(
        chain.from_iterable(reader.scan(None, dw(link), iri) for link in ("entity", "offer")), None
    ):
        assert isinstance(member.subject, NamedNode)
        return {"name": summary(reader, member.subject).get("name", "")}
    else:
        found = {"name": first(iri, _LABEL), "time": first(iri, term("prov", "generatedAtTime"))}
    return {role: lexical(value) for role, value in found.items() if value is not None}


def _stored(resource: Resource, reader: Reader, public: bool) -> bool:
    names, iri = reader.names, NamedNode(resource.iri)
    graphs: list[Any] = [DefaultGraph(), names.catalog, names.history, *([] if public else [names.set_aside])]
    own = [quad for quad in reader.scan(iri) if quad.graph_name in graphs]
    if not own:
        return False
    resource.triples = [quad.triple for quad in own]
    said = {quad.predicate: quad for quad in own}
    if moved := said.get(term("dcterms", "isReplacedBy")):
        resource.moved_to = lexical(moved.object)
    if typed := said.get(TYPE):
        statuses: dict[object, str] = {names.history: "not current", names.set_aside: "set aside"}
        resource.status = statuses.get(typed.graph_name, "")
        if typed.object == dw("OntologyVersion"):
            resource.triples += version_graph(reader, iri).triples
        elif typed.object == dw("Domain"):
            newest = max(
                (quad.subject for quad in reader.scan(None, dw("domain"), iri, names.catalog)), key=_number
            )
            assert isinstance(newest, NamedNode)
            resource.triples += version_graph(reader, newest).triples
    pointing = chain.from_iterable(reader.scan(None, None, iri, graph) for graph in graphs)
    mentions = [quad.triple for quad in islice(pointing, MOST_MENTIONS + 1)]
    resource.mentions, resource.has_more_mentions = mentions[:MOST_MENTIONS], len(mentions) > MOST_MENTIONS
    return True


def _stored_term(resource: Resource, reader: Reader) -> bool:
    """As the newest version that has it defines it."""
    iri, names = NamedNode(resource.iri), reader.names
    if resource.iri.startswith(tuple(PREFIXES.values())):
        return False  # a version only declares it
    holding = [quad.graph_name for quad in reader.scan(iri, TYPE) if is_public_graph(names, quad.graph_name)]
    if not holding:
        return False
    version: Any = max(holding, key=_number)
    resource.triples = [*_closure(reader, iri, version), Triple(iri, term("rdfs", "isDefinedBy"), version)]
    if any(reader.scan(None, term("prov", "wasRevisionOf"), version, names.catalog)):
        resource.status = f"only up to version {_number(version)}"
    elif any(triple.predicate == term("owl", "deprecated") for triple in resource.triples):
        resource.status = "deprecated"
    return True


def _shipped_term(resource: Resource, prefix: str) -> bool:
    resource.triples = list(_closure(_shipped(prefix), NamedNode(resource.iri), DefaultGraph()))
    return bool(resource.triples)


@cache
def _shipped(prefix: str) -> Reader:
    quads = pyoxigraph.Store()
    if prefix == "dw":
        for file in (ONTOLOGY / "dw.ttl", ONTOLOGY / "records.ttl", *SHAPES.glob("*.ttl")):
            quads.load(path=file)
    else:
        quads.extend(Quad(*triple) for triple in ontology_triples(load_ontology(prefix)))
    return Reader(quads, Names(""))


def _closure(reader: Reader, subject: Any, graph: Any) -> Iterator[Triple]:
    """A subject's triples, with those of the blank nodes that hang from it."""
    triples = [quad.triple for quad in reader.scan(subject, graph=graph)]
    yield from triples
    for triple in triples:
        if isinstance(triple.object, BlankNode):
            yield from _closure(reader, triple.object, graph)


def _number(version: Any) -> int:
    return int(version.value.rpartition("/")[2])
