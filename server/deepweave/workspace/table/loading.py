"""Reads records as rows. Their details are quicker to read than their triples, and keep the page's order."""

from __future__ import annotations

import json
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any

from pyoxigraph import DefaultGraph, NamedNode

from deepweave.integration import Entry, rdf_value, record_iri
from deepweave.integration.entities.offers import id_of
from deepweave.integration.literals import DATATYPES, LINKS, canonical
from deepweave.integration.stored import faulty_records
from deepweave.ontology import Ontology
from deepweave.store import Reader, dw, lexical
from deepweave.texts import clean_text
from deepweave.values import Kind, Scalar
from deepweave.workspace.table.model import Row


def current_records(entry: Entry, reader: Reader) -> Iterator[tuple[NamedNode, bool]]:
    """Each with whether a value of it was set aside."""
    key, faulty, superseded = entry.key, faulty_records(entry, reader), entry.superseded
    for index, record_id in enumerate(entry.records):
        if index not in superseded:
            iri = record_iri(key, record_id, reader.names)
            yield iri, iri in faulty


def values_of(
    iri: NamedNode, ontology: Ontology, reader: Reader, has_faults: bool
) -> dict[str, list[Scalar]]:
    """By attribute, without those that were set aside."""
    found, faults = {}, _faults(iri, reader) if has_faults else ()
    for quad in reader.match(iri, dw("details"), None, reader.names.details):
        for name, values in json.loads(lexical(quad.object))["values"].items():
            if faults:
                values = [
                    v for v in values if (ontology.namespace + name, clean_text(v["shown"])) not in faults
                ]
            if attribute := ontology.by_name.get(name):
                typed = [own for each in values if (own := _typed(each["value"], attribute.kind)) is not None]
                if typed:
                    found[name] = typed
    return found


def row_of(
    iri: NamedNode,
    source: str,
    captured: datetime,
    ontology: Ontology,
    reader: Reader,
    has_faults: bool = True,
) -> Row:
    fields: dict[str, Any] = {
        name: own if ontology.by_name[name].many else own[0]
        for name, own in values_of(iri, ontology, reader, has_faults).items()
    }
    for name, own in fields.items():
        if (kind := ontology.by_name[name].kind) in LINKS:  # as the store spells them
            links = [rdf_value(link, kind).value for link in (own if isinstance(own, list) else [own])]
            fields[name] = links if isinstance(own, list) else links[0]
    entity, reason, marks = (
        sorted(lexical(quad.object) for quad in reader.match(iri, dw(name), None, DefaultGraph()))
        for name in ("entity", "linkReason", "mark")
    )
    entity_and_reason = next(iter(entity), None), next(iter(reason), None)
    return Row(id_of(iri), iri.value, source, *entity_and_reason, tuple(marks), captured, fields)


def _faults(iri: NamedNode, reader: Reader) -> set[tuple[str, ...]]:
    """The attribute's IRI and the text of each value that was set aside."""
    graph = reader.names.set_aside
    return {
        tuple(
            lexical(quad.object)
            for name in ("attribute", "shown")
            for quad in reader.match(link.subject, dw(name), None, graph)
        )
        for link in reader.match(None, dw("record"), iri, graph)
        if isinstance(link.subject, NamedNode)
    }


@lru_cache(1 << 15)  # equal values also share their memory
def _typed(text: str, kind: Kind) -> Scalar | None:
    """None for a value of the attribute's former kind, on a page that waits to be annotated again."""
    try:
        match DATATYPES.get(kind):
            case "integer":
                return int(text)
            case "decimal":
                return number if (number := Decimal(canonical(text))).is_finite() else None
    except (ValueError, ArithmeticError):
        return None
    return clean_text(text)
