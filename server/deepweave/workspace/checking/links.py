"""Offers and entities, and whatever is in the view that no stored page accounts for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from pyoxigraph import Quad

from deepweave.integration import Entry, Ledger, record_iri
from deepweave.integration.entities.naming import REPLACED_BY
from deepweave.integration.entities.offers import decisions_of, entity_iri, id_of, stored_offer
from deepweave.integration.entities.repeats import repeats_of
from deepweave.integration.quads import CURRENT, capture_quads
from deepweave.store import TYPE, Reader, dw, lexical
from deepweave.store.sessions import GraphName
from deepweave.workspace.checking.report import UNREADABLE, Damage, lacks


def link_faults(entries: Mapping[str, Entry], ledger: Ledger, reader: Reader) -> Iterator[Damage]:
    names, decided = reader.names, decisions_of(reader)
    unlinked = {(key, record) for key, entry in entries.items() for record in entry.records}
    offers, entities = set(), set()
    for state in reader.scan(None, dw("sightings"), None, names.details):
        offers.add(iri := lexical(state.subject))
        try:
            offer = stored_offer(id_of(state.subject), reader, decided)
            quads = list(offer.quads(entries, ledger, names))
        except UNREADABLE:
            yield Damage("provenance", iri, "its sightings cannot be read")
            continue
        entities.add((entity := entity_iri(offer.entity, names)).value)
        for subject, fault in lacks([*quads, Quad(entity, TYPE, dw("Entity"))], reader):
            yield Damage("provenance", subject, fault)
        sighted = {(each.page, each.record) for each in offer.sightings}
        if not sighted <= unlinked:
            yield Damage("provenance", iri, "it names a record that is not stored, or is another offer's")
        unlinked -= sighted
        hidden = {
            (key, record) for key, record in sighted if key in entries and record in entries[key].repeated
        }
        if hidden != repeats_of(offer):
            yield Damage("view", iri, "its current records are not its newest")
    for key, record in sorted(unlinked):
        yield Damage("provenance", record_iri(key, record, names).value, "no offer has it")
    yield from _strays(reader, "Offer", offers, "no record shows this offer")
    yield from _strays(reader, "Entity", entities, "this entity has no offer")
    for redirect in reader.scan(None, REPLACED_BY, None, CURRENT):
        if lexical(redirect.object) not in entities:
            yield Damage("provenance", lexical(redirect.subject), "it redirects to no entity")


def view_faults(entries: Mapping[str, Entry], reader: Reader) -> Iterator[Damage]:
    names = reader.names
    for graph, fault in ((CURRENT, "it is current"), (names.history, "it is in dwg:history")):
        fault += ", and no stored page says so"
        records = {
            record_iri(key, record, names).value
            for key, entry in entries.items()
            for index, record in enumerate(entry.records)
            if (index in entry.superseded) == (graph == names.history)
        }
        yield from _strays(reader, "Record", records, fault, graph)
        quads = (quad for entry in entries.values() for quad in capture_quads(entry, names))
        captures = {lexical(quad.subject) for quad in quads if quad.graph_name == graph}
        yield from _strays(reader, "Capture", captures, fault, graph)


def _strays(
    reader: Reader, kind: str, known: set[str], fault: str, graph: GraphName = CURRENT
) -> Iterator[Damage]:
    for quad in reader.scan(None, TYPE, dw(kind), graph):
        if (iri := lexical(quad.subject)) not in known:
            yield Damage("view", iri, fault)
