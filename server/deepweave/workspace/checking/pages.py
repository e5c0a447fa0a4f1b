"""One stored page against its entry in the ledger: its copy, its captures and its records."""

from __future__ import annotations

from collections.abc import Iterator

from pyoxigraph import NamedNode, Quad

from deepweave.errors import PageError
from deepweave.integration import Entry, Ledger, StoredRecord, attribute_values, stored_details, valid_records
from deepweave.integration.captures import settle
from deepweave.integration.cells import cells_from_details, stored_cells
from deepweave.integration.copies import saved_copy
from deepweave.integration.quads import CURRENT, capture_iri, capture_quads, quads_about, source_quads
from deepweave.integration.stored import faulty_attributes
from deepweave.integration.validation import validator_of
from deepweave.ontology import Ontology
from deepweave.store import TYPE, Reader, Store, dw, prov
from deepweave.store.sessions import GraphName
from deepweave.workspace.checking.report import RESTORE, Damage, Part, ingesting_anew, lacks


def copy_faults(entry: Entry, store: Store) -> Iterator[Damage]:
    try:
        saved_copy(store, entry)
    except PageError:
        remedy = f"ingest the same page again, or {RESTORE}"
        yield Damage("files", entry.latest.file, "its saved copy is missing, or has another hash", remedy)


class StoredPage:
    def __init__(self, entry: Entry, ontology: Ontology, reader: Reader) -> None:
        self._entry, self._ontology, self._reader, self._names = entry, ontology, reader, reader.names

    def faults(self, ledger: Ledger) -> Iterator[Damage]:
        entry, names, reader = self._entry, self._names, self._reader
        own = [*entry.quads(names), *capture_quads(entry, names), *source_quads(entry.source, names)]
        reader.expect({quad.subject for quad in own if isinstance(quad.subject, NamedNode)})
        for subject, fault in lacks(own, reader):
            yield self._damage("provenance", subject, fault)
        if settle(entry, None, ledger)[0].recaptured != entry.recaptured:
            fault = "its current records are not those that the captures' times call for"
            yield self._damage("view", entry.latest.file, fault)
        if stored_cells(entry, self._ontology, reader) != cells_from_details(entry, self._ontology, reader):
            yield self._damage("view", entry.latest.file, "the table's values are not those of its records")
        present = []
        for index, record in enumerate(valid_records(entry, reader)):
            graph = names.history if index in entry.superseded else CURRENT
            if record.statements:
                present.append(record)
                yield from self._record_faults(record, graph)
            else:
                place = "the current view" if graph == CURRENT else "dwg:history"
                yield self._damage("view", record.iri.value, f"it is missing from {place}")
        verdicts = validator_of(self._ontology).check(record.statements for record in present)
        for record, verdict in zip(present, verdicts, strict=True):
            yield from (self._damage("shapes", record.iri.value, fault.reason) for fault in verdict.faults)

    def _record_faults(self, record: StoredRecord, graph: GraphName) -> Iterator[Damage]:
        entry, ontology, names, reader = self._entry, self._ontology, self._names, self._reader
        provenance = [
            (TYPE, dw("Record")),
            (TYPE, NamedNode(ontology.namespace + ontology.class_name)),
            (dw("source"), names.source(entry.source)),
            (prov("wasDerivedFrom"), capture_iri(entry.key, entry.latest, names)),
            (dw("annotatedWith"), names.version(entry.domain, entry.version)),
        ]
        for subject, fault in lacks(quads_about(record.iri, provenance, graph), reader):
            yield self._damage("provenance", subject, fault)
        if any(len(reader.match(record.iri, dw(name), None, graph)) != 1 for name in ("offer", "entity")):
            yield self._damage("provenance", record.iri.value, "it has not one offer and one entity")
        if difference := self._value_fault(record, graph):
            yield self._damage("provenance", record.iri.value, difference)

    def _value_fault(self, record: StoredRecord, graph: GraphName) -> str | None:
        """The store finds a number by its value, so 19.90 matches 19.9."""
        reader, namespace = self._reader, self._ontology.namespace
        if not (details := stored_details(record.iri, reader)):
            return "missing or wrong: dw:details"
        found: set[Quad] = set()
        differing: set[str] = set()
        for name, value in attribute_values(details, self._ontology):
            found.update(quads := reader.match(record.iri, name, value, graph))
            if not quads and name.value not in faulty_attributes(record.iri, reader):
                differing.add(name.value)
        read = {(quad.predicate, quad.object) for quad in found}
        differing.update(name.value for name, value in record.statements if (name, value) not in read)
        attributes = sorted(each.removeprefix(namespace) for each in differing if each.startswith(namespace))
        return f"not as it was read from its page: {', '.join(attributes)}" if attributes else None

    def _damage(self, part: Part, subject: str, fault: str) -> Damage:
        return Damage(part, subject, fault, ingesting_anew(self._entry))
