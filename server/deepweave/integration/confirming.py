"""A user confirms or corrects a stored record's values, or takes that back."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from deepweave.annotation import AnnotatedRecord, Value
from deepweave.errors import OntologyError, StoreError
from deepweave.integration.confirmations import Confirmation, confirmation_faults, confirmations_of
from deepweave.integration.corrections import corrections_of, with_corrections
from deepweave.integration.current import annotation_quads
from deepweave.integration.entities import link_pages
from deepweave.integration.ledger import Entry, Ledger
from deepweave.integration.literals import spelled
from deepweave.integration.quads import record_iri, statements_of
from deepweave.integration.rereading import reread
from deepweave.integration.retyping import typed_by_user
from deepweave.integration.stored import faulty_attributes, find_record
from deepweave.integration.validation import Validator
from deepweave.store import Store, Version, Writer, backlog, backlog_quad

Said = dict[str, list[str]]


def confirm_values(
    store: Store, record: str, attributes: Collection[str] | None, corrections: Mapping[str, Sequence[str]]
) -> Said:
    """Vouch for the attributes' values as they are, by default for all that the record has, and set others.

    An attribute without a value is confirmed to have none. The result is what now stands.
    """
    with _opened(store, record) as stored:
        ontology, present = stored.version.ontology, stored.record.values
        if attributes is None:
            faulty = faulty_attributes(record_iri(stored.entry.key, stored.id, store.names), stored.writer)
            attributes = [name for name in present if ontology.namespace + name not in faulty]
        values = {ontology.attribute(name).name: present.get(name, ()) for name in attributes}
        for name, texts in corrections.items():
            values |= typed_by_user(texts, ontology.attribute(name), ontology, corrections)
        fresh = [stored.confirmation(name, own) for name, own in values.items()]
        stored.replace(stored.confirmations(values), fresh)
    return {name: [spelled(value.typed) for value in own] for name, own in values.items()}


def forget_values(store: Store, record: str, attributes: Collection[str] | None) -> list[str]:
    """Leave the attributes, by default all, to annotation. The result names those that were confirmed."""
    with _opened(store, record) as stored:
        ontology = stored.version.ontology
        names = [ontology.attribute(name).name for name in attributes or ontology.by_name]
        found = {name: own for name in names if (own := stored.confirmations([name]))}
        stored.replace([each for own in found.values() for each in own], [])
    return list(found)


@dataclass
class _Stored:
    store: Store
    writer: Writer
    entry: Entry
    id: str
    record: AnnotatedRecord
    version: Version
    of_page: list[Confirmation]

    def confirmations(self, names: Collection[str]) -> list[Confirmation]:
        """Those of this record for these attributes, even if they were made under other names."""
        return [
            each
            for each in self.of_page
            if (attribute := each.attribute_in(self.version.ontology)) and attribute.name in names
            if each.is_about(self.id, self.record)
        ]

    def confirmation(self, name: str, values: Sequence[Value]) -> Confirmation:
        ontology, sure = self.version.ontology, tuple(replace(value, confidence=1.0) for value in values)
        names = (name, *(term.name for term in ontology.retired if term.successor == name))
        record = replace(self.record, values={name: sure}, leftover=())
        kind, now = ontology.by_name[name].kind, datetime.now(UTC)
        return Confirmation(ontology.name, self.entry.digest, self.id, record, names, kind, now)

    def replace(self, gone: list[Confirmation], fresh: list[Confirmation]) -> None:
        """Write the facts, and the page with them, in one transaction."""
        names, version = self.store.names, self.version
        standing = [*(each for each in self.of_page if each not in gone), *fresh]
        page = reread(self.store, self.entry, version.ontology)
        corrections = corrections_of(self.writer, self.entry.domain, self.entry.source)
        corrected = with_corrections(page, corrections, version.ontology)
        for confirmation, reason in confirmation_faults(corrected, standing, version.ontology, names):
            if fresh and confirmation.is_about(self.id, self.record):
                raise OntologyError(f"the record would be invalid: {reason}")
        verdicts = Validator(version.ontology).check(statements_of(page, version, names))
        old, new = annotation_quads(self.writer, self.entry, page, verdicts, version, standing)
        twins = Ledger(self.writer).with_text(self.entry.digest, self.entry.domain)
        new += [backlog_quad(each.key, each.domain, names) for each in twins if each.key != self.entry.key]
        old += [quad for each in gone for quad in each.quads(names)]
        new += [quad for each in fresh for quad in each.quads(names)]
        self.writer.replace(old, new)
        link_pages(self.writer, version)


@contextmanager
def _opened(store: Store, record: str) -> Iterator[_Stored]:
    with store.writing() as writer:
        entry, record_id, details, version = find_record(record, writer)
        if entry.key in backlog(writer):
            raise StoreError(f"{record}: another command is annotating its page again; try again after it")
        of_page = confirmations_of(writer, entry.domain, entry.digest)
        yield _Stored(store, writer, entry, record_id, details, version, of_page)
