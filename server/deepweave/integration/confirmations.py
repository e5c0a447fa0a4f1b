"""Values that users confirmed or corrected: facts of their own, laid over every annotation of their page."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from pyoxigraph import Literal, NamedNode, Quad

from deepweave.annotation import AnnotatedRecord, Annotation, Value
from deepweave.integration.details import details_of, json_literal, record_from
from deepweave.integration.likeness import short_hash
from deepweave.integration.literals import canonical, spelled
from deepweave.integration.quads import CapturedPage, record_ids, statements_of
from deepweave.integration.retyping import retyped
from deepweave.integration.validation import Validator
from deepweave.ontology import Attribute, Ontology
from deepweave.store import TYPE, Names, Reader, Version, date_time, dw, lexical, prov
from deepweave.values import Kind


@dataclass(frozen=True, eq=False)
class Confirmation:
    """A user's word on one attribute of one record. It holds no IRI, so it outlasts a change of source."""

    domain: str
    digest: str
    record_id: str
    record: AnnotatedRecord  # its place and text, and this attribute's values: none, if it is to have none
    names: tuple[str, ...]  # the attribute's name, then its former ones, to which a rollback may return
    kind: Kind
    time: datetime

    def attribute_in(self, ontology: Ontology) -> Attribute | None:
        """None while the ontology lacks it. The fact then rests, until a version has it again."""
        successors = ontology.successors
        successor = next((successors[name] for name in self.names if name in successors), None)
        return ontology.by_name[successor] if successor else None

    def values_as(self, attribute: Attribute) -> tuple[Value, ...]:
        """A value that is not of the attribute's kind stays as it is, for validation to report."""
        values = self.record.values[self.names[0]]
        return tuple(retyped(value, self.kind, attribute.kind) or value for value in values)

    def place_among(self, records: Sequence[AnnotatedRecord]) -> int | None:
        """The record with its id or, where the page is now cut differently, the one that it overlaps most."""
        if self.record_id in (ids := record_ids(records)):
            return ids.index(self.record_id)
        start, end = self.record.place
        shared = [min(end, record.place[1]) - max(start, record.place[0]) for record in records]
        return shared.index(max(shared)) if 2 * max(shared, default=0) > end - start else None

    def is_about(self, record_id: str, record: AnnotatedRecord) -> bool:
        return record_id == self.record_id or (
            record.place[0] != self.record.place[0] and self.place_among([record]) is not None
        )

    def quads(self, names: Names) -> list[Quad]:
        iri = names.iri("confirmation", short_hash(self.domain, self.digest, self.record_id, self.names[0]))
        details = {"id": self.record_id, "names": self.names, "kind": self.kind, **details_of(self.record)}
        statements: list[tuple[NamedNode, NamedNode | Literal]] = [
            (TYPE, dw("Confirmation")),
            (dw("domain"), names.domain(self.domain)),
            (dw("pageHash"), Literal(self.digest)),
            (dw("details"), json_literal(details)),
            (prov("generatedAtTime"), date_time(self.time.isoformat())),
        ]
        return [Quad(iri, name, value, names.confirmed) for name, value in statements]


def confirmations_of(reader: Reader, domain: str, digest: str) -> list[Confirmation]:
    """Those of one page, oldest first."""
    graph, found = reader.names.confirmed, []
    for link in reader.match(None, dw("pageHash"), Literal(digest), graph):
        assert isinstance(link.subject, NamedNode)
        said = {
            quad.predicate: lexical(quad.object) for quad in reader.match(link.subject, None, None, graph)
        }
        if said[dw("domain")] == reader.names.domain(domain).value:
            details = json.loads(said[dw("details")])
            time = datetime.fromisoformat(said[prov("generatedAtTime")]).astimezone(UTC)
            names, kind = tuple(details["names"]), Kind(details["kind"])
            found.append(Confirmation(domain, digest, details["id"], record_from(details), names, kind, time))
    return sorted(found, key=lambda confirmation: (confirmation.time, confirmation.names))


def with_confirmations(
    page: CapturedPage, confirmations: Sequence[Confirmation], ontology: Ontology
) -> CapturedPage:
    """The page with its users' values. A confirmed record that annotation no longer finds is put back."""
    records, things = list(page.annotation.records), list(page.likeness.things)
    standing = [(each, attribute) for each in confirmations if (attribute := each.attribute_in(ontology))]
    for confirmation, _ in standing:
        if confirmation.place_among(records) is None:
            lost = replace(confirmation.record, values={})
            place = sum(record.place[0] <= lost.place[0] for record in records)
            records.insert(place, lost)
            things.insert(place, short_hash(lost.text))
    ids, confirmed = record_ids(records), set()
    for confirmation, attribute in standing:
        if (index := confirmation.place_among(records)) is not None:
            values = {**records[index].values, attribute.name: confirmation.values_as(attribute)}
            records[index] = replace(
                records[index], values={name: some for name, some in values.items() if some}
            )
            confirmed.add((ids[index], attribute.name))
    return replace(
        page,
        annotation=Annotation(tuple(records)) if records else page.annotation,
        likeness=page.likeness._replace(things=things),
        confirmed=tuple(sorted(confirmed)),
    )


def confirmation_faults(
    page: CapturedPage, confirmations: Sequence[Confirmation], ontology: Ontology, names: Names
) -> Iterator[tuple[Confirmation, str]]:
    """Those that would not stand in a valid record of the page, each with the reason."""
    page = with_confirmations(page, confirmations, ontology)
    records = page.annotation.records
    verdicts = Validator(ontology).check(statements_of(page, Version(ontology, 0), names))
    for confirmation in confirmations:
        attribute, index = confirmation.attribute_in(ontology), confirmation.place_among(records)
        if attribute and index is not None:
            if not same_values(
                records[index].values.get(attribute.name, ()), confirmation.values_as(attribute)
            ):
                yield confirmation, f"{attribute.name} is confirmed with two different values"
            for fault in verdicts[index].faults:
                if not fault.statement or fault.statement[0].value == ontology.namespace + attribute.name:
                    yield confirmation, fault.reason


def same_values(these: Sequence[Value], those: Sequence[Value]) -> bool:
    return {canonical(spelled(each.typed)) for each in these} == {
        canonical(spelled(each.typed)) for each in those
    }
