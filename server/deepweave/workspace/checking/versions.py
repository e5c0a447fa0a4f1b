"""The chain of versions: each is there, names the one before, and follows from it by its logged changes."""

from __future__ import annotations

import json
from collections.abc import Iterator
from urllib.parse import unquote

from pyoxigraph import NamedNode, Quad

from deepweave.evolution.changes import apply, change_from_dict
from deepweave.ontology import Ontology, parse_ontology
from deepweave.store import (
    LogEntry,
    Reader,
    domain_names,
    latest_number,
    prov,
    term,
    version_log,
)
from deepweave.workspace.checking.report import UNREADABLE, Damage, lacks


def version_counts(reader: Reader) -> dict[str, int]:
    """Each domain's highest number, in the catalog or among the graphs."""
    counts = {name: latest_number(reader, name) for name in domain_names(reader)}
    start = reader.names.domain("").value
    for graph in (each.value for each in reader.graphs() if each.value.startswith(start)):
        name, _, number = unquote(graph.removeprefix(start)).rpartition("/")
        if number.isdecimal():
            counts[name] = max(counts.get(name, 0), int(number))
    return counts


def chain_faults(reader: Reader, name: str, count: int) -> Iterator[Damage]:
    log, before = {entry.number: entry for entry in version_log(reader, name)}, None
    for number in range(1, count + 1):
        subject, ontology = f"{name} {number}", ontology_at(reader, name, number)
        if number not in log:
            yield Damage("versions", subject, "the catalog does not list it")
        if ontology is None:
            yield Damage("versions", subject, "its graph is missing or is no ontology")
        elif number in log:
            for _, fault in lacks(_links(reader, ontology, number), reader):
                yield Damage("versions", subject, fault)
            if before and not _follows(ontology, before, log[number]):
                yield Damage("versions", subject, f"it is not version {number - 1} with its logged changes")
        before = ontology


def ontology_at(reader: Reader, name: str, number: int) -> Ontology | None:
    """As it is stored now, and not as this process may remember it."""
    quads = reader.match(None, None, None, reader.names.version(name, number))
    try:
        return parse_ontology(quads) if quads else None
    except UNREADABLE:
        return None


def _links(reader: Reader, ontology: Ontology, number: int) -> Iterator[Quad]:
    names, header = reader.names, NamedNode(ontology.iri)
    version, prior = names.version(ontology.name, number), names.version(ontology.name, number - 1)
    yield Quad(header, term("owl", "versionIRI"), version, version)
    if number > 1:
        yield Quad(header, term("owl", "priorVersion"), prior, version)
        yield Quad(version, prov("wasRevisionOf"), prior, names.catalog)


def _follows(ontology: Ontology, before: Ontology, entry: LogEntry) -> bool:
    try:
        return apply(before, [change_from_dict(json.loads(each.json)) for each in entry.changes]) == ontology
    except UNREADABLE:
        return False
