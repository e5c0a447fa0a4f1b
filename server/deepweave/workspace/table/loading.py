"""Reads a stored page's current records as rows."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any

from pyoxigraph import DefaultGraph, NamedNode

from deepweave.integration import Entry, is_numeric, record_iri, stored_details
from deepweave.integration.literals import DATATYPES
from deepweave.ontology import Attribute, Ontology
from deepweave.store import Reader, dw, lexical
from deepweave.values import Kind, Scalar
from deepweave.workspace.table.model import Row

_LINKS = (dw("entity"), dw("linkReason"), dw("mark"))


def rows_of(entry: Entry, ontology: Ontology, reader: Reader) -> Iterator[Row]:
    for index, record_id in enumerate(entry.records):
        if index not in entry.superseded:
            iri = record_iri(entry.key, record_id, reader.names)
            yield row_of(iri, entry.source, entry.latest.time, ontology, reader)


def row_of(iri: NamedNode, source: str, captured: datetime, ontology: Ontology, reader: Reader) -> Row:
    said: dict[str, list[str]] = defaultdict(list)
    for quad in reader.match(iri, None, None, DefaultGraph()):
        said[quad.predicate.value].append(lexical(quad.object))
    fields: dict[str, Any] = {}
    for attribute in ontology.attributes:
        if texts := said.get(ontology.namespace + attribute.name):
            if len(texts) > 1:
                texts = _in_page_order(texts, iri, attribute, reader)
            if values := [value for text in texts if (value := _typed(text, attribute.kind)) is not None]:
                fields[attribute.name] = values if attribute.many else values[0]
    entity, reason, marks = (said[link.value] for link in _LINKS)
    return Row(
        id_of(iri.value),
        iri.value,
        source,
        next(iter(entity), None),
        next(iter(reason), None),
        tuple(sorted(marks)),
        captured,
        fields,
    )


def id_of(iri: str) -> str:
    return iri.rpartition("/")[2]


def _in_page_order(texts: list[str], iri: NamedNode, attribute: Attribute, reader: Reader) -> list[str]:
    """RDF keeps no order, and the first author matters."""
    record = stored_details(iri, reader)
    values = record.values.get(attribute.name, ()) if record else ()
    places = {str(value.typed): place for place, value in enumerate(values)}
    return sorted(texts, key=lambda text: places.get(text, len(places)))


def _typed(text: str, kind: Kind) -> Scalar | None:
    return _number(text, DATATYPES[kind] == "integer") if is_numeric(kind) else sys.intern(text)


@lru_cache(1 << 14)
def _number(text: str, is_whole: bool) -> int | Decimal | None:
    """None for a value of the attribute's former kind, on a page that waits to be annotated again."""
    try:
        return int(text) if is_whole else Decimal(text)
    except (ValueError, ArithmeticError):
        return None
