"""Extracted records as Turtle. They are blank nodes, since only a store gives IRIs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import IO
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from deepweave.integration import attribute_values, rdf_value
from deepweave.ontology import PREFIXES, Ontology
from deepweave.store import TYPE, dw, prov, term
from deepweave.texts import clean_text
from deepweave.workspace.results import PageResult

_COLUMNS = "urn:deepweave:column:"


def write_turtle(results: Iterable[PageResult], ontology: Ontology | None, output: IO[bytes]) -> None:
    prefixes = {prefix: PREFIXES[prefix] for prefix in ("dw", "prov", "rdfs", "xsd")}
    prefixes |= {ontology.name: ontology.namespace} if ontology else {"column": _COLUMNS}
    serialize(_triples(results, ontology), output, RdfFormat.TURTLE, prefixes=prefixes)


def _triples(results: Iterable[PageResult], ontology: Ontology | None) -> Iterator[Triple]:
    sources: dict[str, BlankNode] = {}
    for number, result in enumerate((result for result in results if result.records), 1):
        if result.source not in sources:
            sources[result.source] = BlankNode(f"source{len(sources) + 1}")
            yield Triple(sources[result.source], TYPE, dw("Source"))
            yield Triple(sources[result.source], term("rdfs", "label"), Literal(clean_text(result.source)))
        capture = BlankNode(f"page{number}")
        yield Triple(capture, TYPE, dw("Capture"))
        yield Triple(capture, dw("file"), Literal(clean_text(result.page)))
        for rank, record in enumerate(result.annotation.records, 1):
            subject = BlankNode(f"page{number}-{rank}")
            yield Triple(subject, TYPE, dw("Record"))
            if ontology:
                yield Triple(subject, TYPE, NamedNode(ontology.namespace + ontology.class_name))
                yield from (Triple(subject, *statement) for statement in attribute_values(record, ontology))
            else:
                for name, values in record.values.items():
                    column = NamedNode(_COLUMNS + quote(name, safe="", errors="replace"))
                    yield from (Triple(subject, column, rdf_value(value.typed, None)) for value in values)
            yield Triple(subject, dw("source"), sources[result.source])
            yield Triple(subject, prov("wasDerivedFrom"), capture)
            yield Triple(subject, dw("rank"), Literal(rank))
