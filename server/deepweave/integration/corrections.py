"""Corrections of a source's columns: facts of their own, laid over every annotation of its pages."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad

from deepweave.annotation import AnnotatedRecord, Value
from deepweave.errors import OntologyError
from deepweave.integration.details import json_literal
from deepweave.integration.likeness import short_hash
from deepweave.integration.quads import CapturedPage
from deepweave.integration.retyping import typed_by_user
from deepweave.integration.spots import EMBEDDED, Spot
from deepweave.ontology import Attribute, Ontology
from deepweave.store import TYPE, Names, Reader, dw, lexical
from deepweave.values import Kind

Spots = Mapping[int, Spot]
_Values = dict[str, tuple[Value, ...]]


@dataclass(frozen=True)
class Correction:
    """What annotation takes for `attribute` at one spot of a source's records is `to`, or nothing."""

    domain: str
    source: str
    attribute: str
    to: str | None
    path: str
    lead: str  # the label of its spot
    is_whole: bool  # the spot holds this value alone, so it is followed whatever annotation makes of it
    label: str  # what the page calls the column
    examples: list[str]
    records: int  # on the page where it was corrected
    time: datetime
    rank: int = 0  # which it is of the record's texts at that spot
    alike: int = 1  # how many those are
    is_probed: bool = False  # Query Reset found it, and no user said it

    @property
    def id(self) -> str:
        return short_hash(self.domain, self.source, self.path, self.lead, self.rank, self.attribute)[:8]

    def as_dict(self) -> dict[str, Any]:
        shown = ("id", "domain", "source", "attribute", "to", "label", "examples", "is_probed")
        return {name: getattr(self, name) for name in shown} | {"time": self.time.isoformat()}

    def quads(self, names: Names) -> list[Quad]:
        statements: list[tuple[NamedNode, NamedNode | Literal]] = [
            (TYPE, dw("Correction")),
            (dw("source"), names.source(self.source)),
            (dw("corrects"), json_literal(asdict(self) | {"time": self.time.isoformat()})),
        ]
        return [Quad(names.iri("correction", self.id), *each, names.confirmed) for each in statements]

    def taken_from(
        self, record: AnnotatedRecord, spots: Spots, ontology: Ontology
    ) -> list[tuple[str, Value]]:
        """The column's values in a record, each with the attribute that it has: "" for none."""
        name = attribute.name if (attribute := current(self.attribute, ontology)) else ""
        if self.is_whole and len(nodes := self.nodes_in(record, spots)) == self.alike:
            node = nodes[self.rank]
            named = [
                (own, value)
                for own, values in record.values.items()
                for value in values
                if value.node == node and ontology.by_name[own].kind is not Kind.UNIT
            ]
            text = spots[node].text
            expected = [pair for pair in named if pair[0] in (name, self.to)]
            return expected or named or [("", Value(text, text, 1.0, node))]
        if self.alike > 1:  # with one missing, the others cannot be told apart
            return []
        alike = [value for value in record.values.get(name, ()) if spot_of(value, spots).path == self.path]
        # Of several authors, only the first has the label before it.
        return [(name, value) for value in alike if spot_of(alike[0], spots).label == self.lead]

    def moved_from(
        self, record: AnnotatedRecord, spots: Spots, ontology: Ontology
    ) -> list[tuple[str, Value]]:
        """What `to` gets. Annotation may cut "Hearth and Mill" into two people, but as text it is one."""
        taken, target = self.taken_from(record, spots, ontology), current(self.to, ontology)
        if taken and self.is_whole and target and target.kind is Kind.TEXT and self.to != self.attribute:
            first = taken[0][1]
            return [("", replace(first, shown=spot_of(first, spots).text))]
        return taken

    def nodes_in(self, record: AnnotatedRecord, spots: Spots) -> list[int]:
        found = ((index, spots.get(index, EMBEDDED)) for index in range(*record.place))
        return [index for index, spot in found if spot.text and spot[:2] == (self.path, self.lead)]


def spot_of(value: Value, spots: Spots) -> Spot:
    return EMBEDDED if value.node is None else spots[value.node]


def current(name: str | None, ontology: Ontology) -> Attribute | None:
    """The attribute that has or had the name."""
    return ontology.by_name.get(ontology.successors.get(name or "") or "")


def corrections_of(reader: Reader, domain: str | None = None, source: str | None = None) -> list[Correction]:
    """Oldest first, but users' after Query Reset's, since the later of two has the last word."""
    quads = reader.match(None, dw("corrects"), None, reader.names.confirmed)
    states = (json.loads(lexical(quad.object)) for quad in quads)
    found = [
        Correction(**state | {"time": datetime.fromisoformat(state["time"])})
        for state in states
        if domain in (None, state["domain"]) and source in (None, state["source"])
    ]
    return sorted(found, key=lambda correction: (not correction.is_probed, correction.time, correction.id))


def with_corrections(
    page: CapturedPage, corrections: Sequence[Correction], ontology: Ontology
) -> CapturedPage:
    """Where the ontology lacks a correction's attribute, the column has none."""
    if not corrections:
        return page
    records = tuple(
        _corrected(record, corrections, page.spots, ontology) for record in page.annotation.records
    )
    return replace(page, annotation=replace(page.annotation, records=records))


def _corrected(
    record: AnnotatedRecord, corrections: Sequence[Correction], spots: Spots, ontology: Ontology
) -> AnnotatedRecord:
    """All columns are taken out before any is put back, so that two can swap."""
    gone = {pair for each in corrections for pair in each.taken_from(record, spots, ontology)}
    if not gone:
        return record
    moves = [(current(each.to, ontology), each.moved_from(record, spots, ontology)) for each in corrections]
    values = {name: tuple(v for v in own if (name, v) not in gone) for name, own in record.values.items()}
    for target, taken in moves:
        if target is None:
            continue
        for read in _read_as(target, taken, ontology):
            kept = values.get(target.name, ()) if target.many else ()
            values |= read | {target.name: (*kept, *read[target.name])}
    units = {unit.name for name, own in values.items() if own and (unit := ontology.unit(name))}
    values = {
        each.name: values[each.name]
        for each in ontology.attributes
        if values.get(each.name) and (each.kind is not Kind.UNIT or each.name in units)
    }
    before, after = (_shown(each, ontology) for each in (record.values, values))
    leftover = tuple(text for text in dict.fromkeys((*record.leftover, *before)) if text not in after)
    return replace(record, values=values, leftover=leftover)


def _read_as(target: Attribute, taken: list[tuple[str, Value]], ontology: Ontology) -> Iterator[_Values]:
    """Each value that is of the target's kind, with its unit. A single-valued attribute takes the first."""
    for name, value in taken if target.many else taken[:1]:
        read: _Values = {}
        with suppress(OntologyError):
            read = typed_by_user([value.shown], target, ontology, ())
        # The column's own reading knew the page's number format and currency.
        if name and ontology.by_name[name].kind is target.kind:
            read = {} if ontology.unit(name) == ontology.unit(target.name) else read
            read[target.name] = (value,)
        if read.get(target.name):
            yield {
                key: tuple(replace(each, node=value.node, confidence=1.0) for each in own)
                for key, own in read.items()
            }


def _shown(values: Mapping[str, tuple[Value, ...]], ontology: Ontology) -> list[str]:
    texts = (own for name, own in values.items() if ontology.by_name[name].kind is not Kind.UNIT)
    return [value.shown for own in texts for value in own]
