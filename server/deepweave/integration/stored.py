"""Reads a stored page's records back."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad

from deepweave.annotation import AnnotatedRecord
from deepweave.errors import NotFoundError
from deepweave.integration.details import record_from
from deepweave.integration.ledger import Entry, Ledger
from deepweave.integration.probes import Statement
from deepweave.integration.quads import CURRENT, record_iri
from deepweave.store import Reader, Version, dw, latest_version, lexical

_DERIVED = frozenset(map(dw, ("offer", "entity", "linkReason", "mark")))  # added after validation

Written = dict[str, list[list[Statement]]]  # by page key, what was just stored of its valid records


class StoredRecord(NamedTuple):
    id: str
    iri: NamedNode
    statements: list[Statement]


class FoundRecord(NamedTuple):
    entry: Entry
    id: str
    record: AnnotatedRecord
    version: Version  # its domain's newest


def last_part(reference: str) -> str:
    return reference.strip().strip("<>").rpartition("/")[2]


def find_record(record: str, reader: Reader) -> FoundRecord:
    """A record is named by its IRI, or by that IRI's last part."""
    key, _, record_id = last_part(record).partition("-")
    entry = Ledger(reader).with_key(key) if re.fullmatch(r"[0-9.]+", record_id) else None
    details = entry and stored_details(record_iri(key, record_id, reader.names), reader)
    if not entry or not details or not (version := latest_version(reader, entry.domain)):
        raise NotFoundError(f"{record}: the store has no such record; give its IRI, as a query shows it")
    return FoundRecord(entry, record_id, details, version)


def valid_records(entry: Entry, reader: Reader) -> Iterator[StoredRecord]:
    """Those that passed validation, whether current or history."""
    reader.expect(record_iri(entry.key, record_id, reader.names) for record_id in entry.records)
    for index, record_id in enumerate(entry.records):
        iri = record_iri(entry.key, record_id, reader.names)
        quads = reader.match(iri, None, None, reader.names.history if index in entry.superseded else CURRENT)
        statements = [(q.predicate, q.object) for q in quads if isinstance(q.object, NamedNode | Literal)]
        statements = [statement for statement in statements if statement[0] not in _DERIVED]
        yield StoredRecord(record_id, iri, statements)


def stored_details(iri: NamedNode, reader: Reader) -> AnnotatedRecord | None:
    """The record as it was annotated, with any values that were then set aside."""
    quads = reader.match(iri, dw("details"), None, reader.names.details)
    return next((record_from(json.loads(lexical(quad.object))) for quad in quads), None)


def stored_faults(entry: Entry, reader: Reader) -> list[Quad]:
    names = reader.names
    links = reader.match(None, dw("page"), names.iri("page", entry.key), names.set_aside)
    faults = (link.subject for link in links if isinstance(link.subject, NamedNode))
    return [quad for fault in faults for quad in reader.match(fault, None, None, names.set_aside)]


def faulty_records(entry: Entry, reader: Reader) -> set[NamedNode]:
    links = (quad for quad in stored_faults(entry, reader) if quad.predicate == dw("record"))
    return {link.object for link in links if isinstance(link.object, NamedNode)}


def faulty_attributes(iri: NamedNode, reader: Reader) -> set[str]:
    """The IRIs of the attributes that had a value of this record set aside."""
    graph = reader.names.set_aside
    faults = (link.subject for link in reader.match(None, dw("record"), iri, graph))
    links = (
        reader.match(fault, dw("attribute"), None, graph) for fault in faults if isinstance(fault, NamedNode)
    )
    return {lexical(quad.object) for quads in links for quad in quads}
