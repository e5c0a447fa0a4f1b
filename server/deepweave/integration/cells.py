"""The values of a page's valid records as one literal, which is far quicker to read than their details."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from pyoxigraph import Literal, NamedNode, Quad

from deepweave.annotation import AnnotatedRecord
from deepweave.integration.details import compact_json
from deepweave.integration.ledger import Entry
from deepweave.integration.literals import spelled
from deepweave.integration.quads import record_iri
from deepweave.integration.stored import stored_details, stored_faults
from deepweave.ontology import Ontology
from deepweave.store import Names, Reader, dw, lexical
from deepweave.texts import clean_text

Cells = dict[str, list[list[str]]]  # by attribute, each record's values in the page's order


def cells_quad(
    entry: Entry, records: Sequence[AnnotatedRecord], faults: Iterable[Quad], ontology: Ontology, names: Names
) -> Quad:
    """`records` are those of the entry, and `faults` the quads of what the page had set aside."""
    text = compact_json(_cells(entry, records, faults, ontology, names))
    return Quad(names.iri("page", entry.key), dw("cells"), Literal(text), names.details)


def cells_quads(entry: Entry, reader: Reader) -> list[Quad]:
    return reader.match(reader.names.iri("page", entry.key), dw("cells"), None, reader.names.details)


def stored_cells(entry: Entry, ontology: Ontology, reader: Reader) -> Cells:
    for quad in cells_quads(entry, reader):
        cells: Cells = json.loads(lexical(quad.object))
        return cells
    return cells_from_details(entry, ontology, reader)  # an earlier release stored the page


def cells_from_details(entry: Entry, ontology: Ontology, reader: Reader) -> Cells:
    iris = [record_iri(entry.key, record_id, reader.names) for record_id in entry.records]
    reader.expect(iris)
    records = [stored_details(iri, reader) or AnnotatedRecord((0, 0), "", {}) for iri in iris]
    return _cells(entry, records, stored_faults(entry, reader), ontology, reader.names)


def _cells(
    entry: Entry, records: Sequence[AnnotatedRecord], faults: Iterable[Quad], ontology: Ontology, names: Names
) -> Cells:
    cells: Cells = defaultdict(lambda: [[]] * len(records))
    gone = set(_set_aside(faults))
    for place, record in enumerate(records):
        for name, values in record.values.items():
            if gone:
                where = record_iri(entry.key, entry.records[place], names).value, ontology.namespace + name
                values = tuple(value for value in values if (*where, clean_text(value.shown)) not in gone)
            cells[name][place] = [spelled(value.typed) for value in values]
    return cells


def _set_aside(faults: Iterable[Quad]) -> Iterator[tuple[str | None, ...]]:
    """The record, the attribute and the text of each value."""
    said = defaultdict[object, dict[NamedNode, str]](dict)
    for quad in faults:
        said[quad.subject][quad.predicate] = lexical(quad.object)
    for fault in said.values():
        yield tuple(fault.get(dw(name)) for name in ("record", "attribute", "shown"))
