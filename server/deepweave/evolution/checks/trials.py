"""Stored pages as an ontology would read them. Nothing is written."""

from __future__ import annotations

from deepweave.errors import PageError
from deepweave.evolution.checks.report import BrokenRecord
from deepweave.integration import (
    CapturedPage,
    Entry,
    corrections_of,
    record_iri,
    reread,
    stored_details,
    with_corrections,
)
from deepweave.ontology import Ontology
from deepweave.store import Reader, Store
from deepweave.values import Kind


class Trials:
    """One snapshot of a store, for any number of checks."""

    def __init__(self, store: Store, reader: Reader) -> None:
        self.store = store
        self.reader = reader
        self.unreadable: dict[str, PageError] = {}

    def read(self, entry: Entry, ontology: Ontology) -> CapturedPage | None:
        try:
            corrections = corrections_of(self.reader, entry.domain, entry.source)
            return with_corrections(reread(self.store, entry, ontology), corrections, ontology)
        except PageError as error:
            self.unreadable[entry.key] = error
            return None

    def broken(self, entry: Entry, record_id: str, ontology: Ontology) -> BrokenRecord:
        """The stored record, known by its headline if it has one."""
        iri = record_iri(entry.key, record_id, self.reader.names)
        if (record := stored_details(iri, self.reader)) is None:
            return BrokenRecord(iri.value, entry.latest.file, "")
        headlines = (each.name for each in ontology.attributes if each.kind is Kind.NAME)
        names = (str(value.typed) for name in headlines for value in record.values.get(name, ()))
        return BrokenRecord(iri.value, entry.latest.file, next(names, record.text))
