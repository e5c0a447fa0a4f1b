"""Why each version was made, and its changes, as quads that SPARQL can ask about."""

from __future__ import annotations

import typing
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad

from deepweave.store.answers import lexical
from deepweave.store.names import TYPE, Names, dw, term
from deepweave.store.sessions import Reader
from deepweave.texts import clean_text

Cause = typing.Literal["built", "built-in", "imported", "edited", "learned", "accepted", "rollback"]

_VERSIONS = """
SELECT ?version ?number ?time ?reason ?cause {{ GRAPH dwg:catalog {{
  ?version a dw:OntologyVersion ; dw:domain {domain} ; dw:number ?number ; prov:generatedAtTime ?time ;
    dw:cause ?cause
  OPTIONAL {{ ?version rdfs:comment ?reason }}
}} }} ORDER BY ?number
"""
_CHANGES = """
SELECT ?version ?action ?attribute ?summary ?json ?data ?queries ?evidence {{
  GRAPH dwg:catalog {{
    ?version dw:domain {domain} ; dw:change ?change .
    ?change dw:rank ?rank ; dw:action ?action ; rdfs:label ?summary ; dw:json ?json
    OPTIONAL {{ ?change dw:attributeName ?attribute }}
    OPTIONAL {{ ?change dw:breaksData ?data }}
    OPTIONAL {{ ?change dw:breaksQueries ?queries }}
  }}
  OPTIONAL {{ GRAPH dwg:details {{ ?change dw:evidence ?evidence }} }}
}} ORDER BY ?rank
"""


class LoggedChange(NamedTuple):
    action: str
    attribute: str
    summary: str
    json: str
    breaks_data: str | None = None
    breaks_queries: str | None = None
    evidence: str | None = None


class LogEntry(NamedTuple):
    number: int
    time: datetime
    reason: str
    changes: list[LoggedChange]
    cause: str


def version_log(reader: Reader, name: str) -> list[LogEntry]:
    """Oldest first."""
    domain = reader.names.domain(name)
    changes: dict[object, list[LoggedChange]] = defaultdict(list)
    for version, *cells in reader.select(_CHANGES.format(domain=domain))[1]:
        action, attribute, summary, json, *notes = map(lexical, cells)
        changes[version].append(LoggedChange(action, attribute, summary, json, *(n or None for n in notes)))
    entries = []
    for version, *cells in reader.select(_VERSIONS.format(domain=domain))[1]:
        number, time, reason, cause = map(lexical, cells)
        entries.append(LogEntry(int(number), datetime.fromisoformat(time), reason, changes[version], cause))
    return entries


def change_quads(
    names: Names, version: NamedNode, namespace: str, changes: Sequence[LoggedChange]
) -> Iterator[Quad]:
    for rank, change in enumerate(changes, 1):
        node = NamedNode(f"{version.value}/change/{rank}")
        yield Quad(version, dw("change"), node, names.catalog)
        yield Quad(node, TYPE, dw("Change"), names.catalog)
        yield Quad(node, dw("rank"), Literal(rank), names.catalog)
        if change.attribute:
            yield Quad(node, dw("attribute"), NamedNode(namespace + change.attribute), names.catalog)
        texts = {
            dw("action"): change.action,
            dw("attributeName"): change.attribute,
            term("rdfs", "label"): change.summary,
            dw("json"): change.json,
            dw("breaksData"): change.breaks_data,
            dw("breaksQueries"): change.breaks_queries,
        }
        yield from (Quad(node, key, Literal(text), names.catalog) for key, text in texts.items() if text)
        if change.evidence:  # it quotes pages and names files
            yield Quad(node, dw("evidence"), Literal(clean_text(change.evidence)), names.details)
