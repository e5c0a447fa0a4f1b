"""Stored pages as an ontology would read them. Nothing is written."""

from __future__ import annotations

from deepweave.annotation import AnnotatedRecord
from deepweave.errors import PageError
from deepweave.evolution.checks.report import BrokenRecord
from deepweave.integration import CapturedPage, Entry, record_iri, reread
from deepweave.ontology import Ontology
from deepweave.store import Reader, Store


class Trials:
    """One snapshot of a store, for any number of checks."""

    def __init__(self, store: Store, reader: Reader) -> None:
        self.store = store
        self.reader = reader
        self.unreadable: dict[str, PageError] = {}

    def read(self, entry: Entry, ontology: Ontology) -> CapturedPage | None:
        try:
            return reread(self.store, entry, ontology)
        except PageError as error:
            self.unreadable[entry.key] = error
            return None

    def broken(self, entry: Entry, record_id: str, record: AnnotatedRecord | None) -> BrokenRecord:
        iri = record_iri(entry.key, record_id, self.reader.names)
        return BrokenRecord(iri.value, entry.latest.file, record.text if record else "")
