"""The dataset's description in VoID."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Triple

from deepweave.ontology import PREFIXES
from deepweave.settings import Settings
from deepweave.store import TYPE, Reader, domain_prefixes, dw, term
from deepweave.workspace.publishing.resources import Resource, namespaces

VOID = "http://rdfs.org/ns/void#"
FOAF = "http://xmlns.com/foaf/0.1/"

_DUMPS = {"turtle": "Turtle", "nquads": "N-Quads", "trig": "TriG", "jsonld": "JSON-LD"}
_CLASSES = "SELECT ?class (COUNT(*) AS ?count) { [] a ?class } GROUP BY ?class ORDER BY ?class"


def describe_dataset(reader: Reader, settings: Settings, address: str) -> Resource:
    """`address` is where the server answers, which the base IRI need not say."""
    document = NamedNode(f"{reader.names.base}.well-known/void")
    dataset = NamedNode(f"{document.value.replace('#', '')}#dataset")
    triples = [
        *_statements(dataset, reader, settings, address),
        Triple(document, TYPE, _void("DatasetDescription")),
        Triple(document, NamedNode(FOAF + "primaryTopic"), dataset),
    ]
    return Resource(dataset.value, namespaces(reader) | {"void": VOID, "foaf": FOAF}, triples)


def _statements(dataset: NamedNode, reader: Reader, settings: Settings, address: str) -> Iterator[Triple]:
    vocabularies = [*domain_prefixes(reader).values(), PREFIXES["dw"], PREFIXES["prov"]]
    said: list[tuple[NamedNode, Any]] = [
        (TYPE, _void("Dataset")),
        (term("dcterms", "title"), Literal(settings.dataset_title)),
        (NamedNode(FOAF + "homepage"), NamedNode(address)),
        (_void("uriSpace"), Literal(reader.names.base)),
        (_void("sparqlEndpoint"), NamedNode(f"{address}sparql")),
        (_void("uriLookupEndpoint"), NamedNode(f"{address}lookup?iri=")),
        *((_void("dataDump"), NamedNode(f"{address}export?format={name}")) for name in _DUMPS),
        *((_void("feature"), NamedNode(f"http://www.w3.org/ns/formats/{name}")) for name in _DUMPS.values()),
        *((_void("vocabulary"), NamedNode(iri.removesuffix("#"))) for iri in vocabularies),
    ]
    if settings.license:
        said.append((term("dcterms", "license"), _iri(settings.license) or Literal(settings.license)))
    details = []
    if settings.publisher:
        publisher = _iri(settings.publisher) or BlankNode("publisher")
        said.append((term("dcterms", "publisher"), publisher))
        if isinstance(publisher, BlankNode):
            details.append(Triple(publisher, TYPE, NamedNode(FOAF + "Agent")))
            details.append(Triple(publisher, NamedNode(FOAF + "name"), Literal(settings.publisher)))
    if example := next(reader.scan(None, TYPE, dw("Record"), DefaultGraph()), None):
        said.append((_void("exampleResource"), example.subject))
    said += (
        (term("dcterms", "source"), each.subject)
        for each in reader.scan(None, TYPE, dw("Source"), DefaultGraph())
    )
    for number, (own, count) in enumerate(reader.select(_CLASSES)[1], 1):
        part = BlankNode(f"class{number}")
        said.append((_void("classPartition"), part))
        details += [Triple(part, _void("class"), own), Triple(part, _void("entities"), count)]
    yield from (Triple(dataset, *each) for each in said)
    yield from details


def _void(name: str) -> NamedNode:
    return NamedNode(VOID + name)


def _iri(text: str) -> NamedNode | None:
    if re.match(r"https?://|mailto:|urn:", text):
        with suppress(ValueError):
            return NamedNode(text)
    return None
