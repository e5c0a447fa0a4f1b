"""Ontology versions: each a named graph that never changes, listed in the catalog."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import count
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad, Triple

from deepweave.errors import OntologyError
from deepweave.ontology import Ontology, ontology_triples, parse_ontology
from deepweave.store.answers import lexical
from deepweave.store.names import TYPE, date_time, dw, prov, term
from deepweave.store.sessions import Reader, Writer
from deepweave.store.version_log import Cause, LoggedChange, change_quads

_MOST_RECENT = 8
_DOMAINS = "SELECT ?name ?namespace { GRAPH dwg:catalog { [] dw:prefix ?name ; dw:namespace ?namespace } }"


class Version(NamedTuple):
    ontology: Ontology
    number: int


@dataclass
class VersionGraph:
    triples: Sequence[Triple]

    @cached_property
    def ontology(self) -> Ontology:
        return parse_ontology(self.triples)


_recent: dict[tuple[Quad, ...], VersionGraph] = {}


def domain_prefixes(reader: Reader) -> dict[str, str]:
    return {lexical(name): lexical(namespace) for name, namespace in reader.select(_DOMAINS)[1]}


def domain_names(reader: Reader) -> list[str]:
    return sorted(domain_prefixes(reader))


def stored_name(reader: Reader, name: str) -> str | None:
    """The name of the store's domain that is meant, in whatever letter case."""
    name, names = name.strip(), domain_names(reader)
    return name if name in names else next((each for each in names if each.lower() == name.lower()), None)


def latest_number(reader: Reader, name: str) -> int:
    """Zero if the store lacks the domain. Versions are numbered without gaps, so a few of them tell."""

    def is_free(number: int) -> bool:
        return not reader.match(reader.names.version(name, number), dw("number"), None, reader.names.catalog)

    free = next(filter(is_free, (2**power for power in count())))
    return bisect_left(range(free), True, free // 2 + 1, key=is_free) - 1


def latest_version(reader: Reader, name: str) -> Version | None:
    return read_version(reader, name, latest_number(reader, name))


def read_version(reader: Reader, name: str, number: int) -> Version | None:
    graph = version_graph(reader, reader.names.version(name, number))
    return Version(graph.ontology, number) if graph.triples else None


def version_graph(reader: Reader, version: NamedNode) -> VersionGraph:
    """It never changes, so a few are remembered. The time tells apart the versions of different stores."""
    made = tuple(reader.match(version, prov("generatedAtTime"), None, reader.names.catalog))
    if not (graph := _recent.get(made)):
        graph = VersionGraph([quad.triple for quad in reader.match(None, None, None, version)])
        if len(_recent) >= _MOST_RECENT:
            _recent.clear()
        if made:
            _recent[made] = graph
    return graph


def add_version(
    writer: Writer,
    ontology: Ontology,
    reason: str = "",
    changes: Sequence[LoggedChange] = (),
    old: Collection[Quad] = (),
    new: Collection[Quad] = (),
    cause: Cause = "edited",
) -> Version:
    """Add the next version, remove `old` and add `new`, in one transaction."""
    names, name = writer.names, ontology.name
    if name in names.prefixes:
        raise OntologyError(
            f"{name!r} is a prefix that deepweave declares; give the domain another dw:prefix"
        )
    namespace = domain_prefixes(writer).get(name, ontology.namespace)
    if namespace != ontology.namespace:
        raise OntologyError(
            f"the store has a domain {name!r} with the namespace <{namespace}>, and this one has "
            f"<{ontology.namespace}>; use that namespace, or give this domain another dw:prefix"
        )
    number = latest_number(writer, name) + 1
    version, domain, header = names.version(name, number), names.domain(name), NamedNode(ontology.iri)
    now = date_time(datetime.now(UTC).isoformat())
    quads = [Quad(each.subject, each.predicate, each.object, version) for each in ontology_triples(ontology)]
    quads += [
        Quad(header, term("owl", "versionIRI"), version, version),
        Quad(domain, TYPE, dw("Domain"), names.catalog),
        Quad(domain, dw("prefix"), Literal(name), names.catalog),
        Quad(domain, dw("namespace"), Literal(ontology.namespace), names.catalog),
        Quad(version, TYPE, dw("OntologyVersion"), names.catalog),
        Quad(version, dw("domain"), domain, names.catalog),
        Quad(version, dw("number"), Literal(number), names.catalog),
        Quad(version, dw("cause"), Literal(cause), names.catalog),
        Quad(version, prov("generatedAtTime"), now, names.catalog),
    ]
    price = ontology.price
    roles = {"name": ontology.headline, "price": price, "currency": price and ontology.unit(price.name)}
    quads += [
        Quad(version, dw(f"{role}Attribute"), NamedNode(ontology.namespace + attribute.name), names.catalog)
        for role, attribute in roles.items()
        if attribute
    ]
    if reason:
        quads.append(Quad(version, term("rdfs", "comment"), Literal(reason), names.catalog))
    if number > 1:
        prior = names.version(name, number - 1)
        quads.append(Quad(header, term("owl", "priorVersion"), prior, version))
        quads.append(Quad(version, prov("wasRevisionOf"), prior, names.catalog))
    writer.replace(old, [*quads, *change_quads(names, version, ontology.namespace, changes), *new])
    return Version(ontology, number)
