"""Stored pages as an ontology would read them. Nothing is written."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from deepweave.errors import PageError
from deepweave.evolution.checks.report import BrokenRecord
from deepweave.integration import (
    CapturedPage,
    Entry,
    complete_index,
    corrections_of,
    record_iri,
    reread,
    stored_details,
    with_corrections,
)
from deepweave.ontology import Ontology
from deepweave.store import Reader, Store


@contextmanager
def trials_of(store: Store) -> Iterator[Trials]:
    complete_index(store)
    with store.reading() as reader:
        yield Trials(store, reader)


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
        names = record.values.get(ontology.headline.name) if ontology.headline else None
        return BrokenRecord(iri.value, entry.latest.file, str(names[0].typed) if names else record.text)
