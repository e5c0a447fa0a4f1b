"""A page's records, captures and faults as quads. docs/data-model.md describes them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad

from deepweave.annotation import AnnotatedRecord, Annotation, Value
from deepweave.integration.details import details_json
from deepweave.integration.ledger import Capture, Entry, page_key
from deepweave.integration.likeness import Likeness, short_hash
from deepweave.integration.literals import rdf_value
from deepweave.integration.probes import Statement
from deepweave.integration.spots import Spot
from deepweave.integration.validation import Verdict
from deepweave.integration.wrapped import Wrapped
from deepweave.ontology import Ontology
from deepweave.store import TYPE, Names, Version, date_time, dw, prov, term
from deepweave.store.sessions import GraphName
from deepweave.texts import clean_text
from deepweave.values import Kind

CURRENT = DefaultGraph()

_property = lru_cache(maxsize=1024)(NamedNode)


@dataclass(frozen=True)
class CapturedPage:
    digest: str
    source: str
    source_is_given: bool
    capture: Capture
    likeness: Likeness
    annotation: Annotation
    appearance: str = ""  # see `PageCopy`
    confirmed: tuple[tuple[str, str], ...] = ()  # record ids, each with an attribute
    spots: Mapping[int, Spot] = field(default_factory=dict)  # what corrections of columns go by
    wrapped: Wrapped | None = None  # if a wrapper read it

    @cached_property
    def details(self) -> list[str]:
        """The `dw:details` of each record."""
        return list(map(details_json, self.annotation.records))


def attribute_values(record: AnnotatedRecord, ontology: Ontology) -> dict[Statement, Value]:
    return {
        (_property(ontology.namespace + name), rdf_value(value.typed, ontology.by_name[name].kind)): value
        for name, values in record.values.items()
        for value in values
    }


def statements_of(page: CapturedPage, version: Version, names: Names) -> list[list[Statement]]:
    """What is to be said of each record: its provenance and its values."""
    ontology = version.ontology
    key = page_key(page.source, page.digest, ontology.name)
    shared: list[Statement] = [
        (TYPE, dw("Record")),
        (TYPE, NamedNode(ontology.namespace + ontology.class_name)),
        (dw("source"), names.source(page.source)),
        (prov("wasDerivedFrom"), capture_iri(key, page.capture, names)),
        (dw("annotatedWith"), names.version(ontology.name, version.number)),
    ]
    if page.wrapped:
        shared.append((dw("extractedWith"), names.iri("wrapper", page.wrapped.wrapper)))
    return [
        [*shared, (dw("rank"), Literal(rank)), *attribute_values(record, ontology)]
        for rank, record in enumerate(page.annotation.records, 1)
    ]


def record_ids(records: Sequence[AnnotatedRecord]) -> list[str]:
    """Each record's place on its page, numbered where several begin in one node."""
    seen: Counter[int] = Counter()
    ids = []
    for start, _ in (record.place for record in records):
        ids.append(f"{start}.{seen[start]}" if seen[start] else str(start))
        seen[start] += 1
    return ids


def record_iri(key: str, record_id: str, names: Names) -> NamedNode:
    return NamedNode(f"{names.base}record/{key}-{record_id}")


def quads_about(subject: NamedNode, statements: Iterable[Statement], graph: GraphName) -> list[Quad]:
    if isinstance(graph, DefaultGraph):  # naming it doubles what pyoxigraph takes for a quad
        return [Quad(subject, name, value) for name, value in statements]
    return [Quad(subject, name, value, graph) for name, value in statements]


def capture_iri(key: str, capture: Capture, names: Names) -> NamedNode:
    return names.iri("capture", short_hash(key, capture.address or capture.path, capture.time.isoformat()))


def capture_quads(entry: Entry, names: Names) -> Iterator[Quad]:
    """The latest capture is current as long as one of its records is."""
    for capture in entry.captures:
        iri = capture_iri(entry.key, capture, names)
        graph = CURRENT if entry.is_current and capture is entry.latest else names.history
        time = date_time(capture.time.isoformat())
        yield Quad(iri, TYPE, dw("Capture"), graph)
        yield Quad(iri, dw("capturedFrom"), names.source(entry.source), graph)
        yield Quad(iri, prov("generatedAtTime"), time, graph)
        yield Quad(iri, dw("pageHash"), Literal(entry.digest), graph)
        if capture.address:
            yield Quad(iri, dw("address"), rdf_value(capture.address, Kind.LINK), graph)
        yield Quad(iri, dw("file"), Literal(clean_text(capture.file)), names.details)
        yield Quad(iri, dw("page"), names.iri("page", entry.key), names.details)


def source_quads(source: str, names: Names) -> Iterator[Quad]:
    yield Quad(names.source(source), TYPE, dw("Source"), CURRENT)
    yield Quad(names.source(source), term("rdfs", "label"), Literal(clean_text(source)), CURRENT)


def unlinked_quad(key: str, former_key: str, names: Names) -> Quad:
    """Tells `link_pages`, later in the same write, that the page has changed."""
    return Quad(names.iri("page", key), dw("unlinked"), names.iri("page", former_key), names.details)


def fault_quads(
    iri: NamedNode, record: AnnotatedRecord, verdict: Verdict, entry: Entry, ontology: Ontology, names: Names
) -> Iterator[Quad]:
    values = attribute_values(record, ontology)
    for number, fault in enumerate(verdict.faults, 1):
        statements: list[Statement] = [
            (TYPE, dw("Fault")),
            (dw("record"), iri),
            (dw("page"), names.iri("page", entry.key)),
            # Repeated here because the record may be in any of three graphs, and a union of them is slow.
            *(each for each in verdict.statements if each[0] == dw("rank")),
            (dw("source"), names.source(entry.source)),
            (dw("file"), Literal(clean_text(entry.latest.file))),
            (dw("reason"), Literal(fault.reason)),
            (dw("text"), Literal(clean_text(record.text))),
        ]
        if fault.statement:
            shown = Literal(clean_text(values[fault.statement].shown))
            statements += [(dw("attribute"), fault.statement[0]), (dw("shown"), shown)]
        subject = NamedNode(f"{iri.value}/fault/{number}")
        yield from quads_about(subject, statements, names.set_aside)
