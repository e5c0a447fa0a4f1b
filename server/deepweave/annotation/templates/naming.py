"""Names a page's cells as the search named those in the same slots of the sample pages."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from deepweave.annotation.assembly import Named, assemble
from deepweave.annotation.columns import Column
from deepweave.annotation.embedded import embedded_cells
from deepweave.annotation.fragments import Fragment
from deepweave.annotation.labels import Labels, Part
from deepweave.annotation.lead import Leads
from deepweave.annotation.pieces import Piece
from deepweave.annotation.pipeline import Analysis
from deepweave.annotation.results import AnnotatedRecord
from deepweave.annotation.table import Table, hints_for
from deepweave.annotation.templates.rules import Names, Rule, Sighting, learn_rule
from deepweave.annotation.templates.slots import Slot, slots_of
from deepweave.ontology import Lexicon
from deepweave.records import Carrier, Cell, Context, Form, Reading, Record, read_records
from deepweave.records.cells import CellReader
from deepweave.records.frames import cues_around
from deepweave.records.query import query_words
from deepweave.values import Kind

_FEWEST_REPEATS = 3
_has_digit = re.compile(r"\d").search
_Key = tuple[Slot, str]  # and the label of a part of it
_Found = tuple[Hashable, Fragment, Names]  # with what tells its column


class Replay(NamedTuple):
    records: list[Record]
    named: list[list[Named] | None]  # None where a record holds something that no sample did

    def annotated(self, form: Form, context: Context) -> list[AnnotatedRecord]:
        rows = [row or [] for row in self.named]
        names = [
            next((fragment.cell for each, _, fragment, _ in row if each.kind is Kind.NAME), record.cells[0])
            for record, row in zip(self.records, rows, strict=True)
        ]
        return assemble(self.records, rows, Leads(self.records, form, context, names), context)


@dataclass(frozen=True)
class Namer:
    constants: frozenset[str]  # the template's own texts within records
    labels: frozenset[str]
    rules: dict[_Key, Rule]
    by_shape: dict[tuple[_Key, Hashable], Rule]  # where what else a record has decides: price or list price
    has_highlights: bool
    has_embedded: bool

    def replay(self, reading: Reading, context: Context) -> Replay:
        lexicon = context.lexicon
        assert lexicon
        sought = query_words(context.outline, cues_around(reading, context)) if self.has_highlights else ()
        records, _ = read_records(reading, context, [], frozenset(sought))
        if self.has_embedded:
            for record, cells in zip(records, embedded_cells(records, reading.form, context), strict=True):
                record.cells.extend(cells)
        labels, marks = Labels(records, context, self.labels), context.outline.marks
        rows = [self._find(number, record, labels, marks, lexicon) for number, record in enumerate(records)]
        groups = defaultdict(list)
        for key, fragment, _ in chain.from_iterable(filter(None, rows)):
            groups[key].append(fragment)
        hints, attributes = hints_for(records, context), lexicon.ontology.by_name
        columns = {key: Column(fragments, hints) for key, fragments in groups.items()}
        named = [
            None
            if row is None
            else [
                (attributes[name], columns[key], each, sure)
                for key, each, names in row
                for name, sure in names
            ]
            for row in rows
        ]
        return Replay(records, named)

    def _find(
        self, number: int, record: Record, labels: Labels, marks: list[str], lexicon: Lexicon
    ) -> list[_Found] | None:
        slots = slots_of(record, self.constants, marks)
        shape = _shape(slots) if self.by_shape else None
        found: list[_Found] = []
        for place, cell, part, key in _parts(slots, labels):
            rule = self.by_shape.get((key, shape)) or self.rules.get(key)
            named = rule.named_pieces(cell.text[part.start : part.end], lexicon) if rule else None
            if named is None:
                return None
            label = part.label or _label_before(key[0])
            for piece, names in named:
                units = piece.units
                if piece.form is Kind.DECIMAL and not units and part.start + piece.end == len(cell.text):
                    units = lexicon.units.exact(_text_after(cell, record))
                fragment = Fragment(piece, cell, number, place, part.start, label, units=units)
                found.append(((id(rule), piece.position, names), fragment, names))
        return found


def _label_before(slot: Slot) -> str:
    """It may name a unit, as "MPG:" does."""
    text = str(slot[0])
    return text[:-1] if text.endswith(":") else ""


def _text_after(cell: Cell, record: Record) -> str:
    later = record.cells[record.cells.index(cell) + 1 :]
    return next((other.text for other in later if other.carrier is Carrier.TEXT), "")


def _parts(slots: dict[Cell, Slot], labels: Labels) -> Iterator[tuple[int, Cell, Part, _Key]]:
    for place, (cell, slot) in enumerate(slots.items()):
        for part in labels.parts(cell):
            yield place, cell, part, (slot, part.label)


def _shape(slots: dict[Cell, Slot]) -> Hashable:
    """The slots that hold numbers."""
    return frozenset([slot for cell, slot in slots.items() if len(cell.text) < 30 and _has_digit(cell.text)])


def learn_namer(analyses: Sequence[Analysis], lexicon: Lexicon) -> Namer:
    tables = [analysis.table for analysis in analyses if analysis.table]
    named = _named_pieces(analyses)
    annotated = iter(record for each in analyses if each.table for record in each.annotation.records)
    records = [record for table in tables for record in table.records]
    repeats = Counter(text for record in records for text in {cell.text for cell in record.cells})
    constants = frozenset(
        text for text, count in repeats.items() if count >= _FEWEST_REPEATS and not _has_digit(text)
    ) - {cell.text for cell, _ in named}
    repeated = frozenset().union(*(Labels(table.records, table.context).repeated for table in tables))
    sightings: dict[_Key, list[Sighting]] = defaultdict(list)
    for table in tables:
        labels = Labels(table.records, table.context, repeated)
        for record in table.records:
            slots = slots_of(record, constants, table.context.outline.marks)
            shape, values = _shape(slots), next(annotated).values
            for _, cell, part, key in _parts(slots, labels):
                text = cell.text[part.start : part.end]
                sightings[key].append(Sighting(text, shape, named.get((cell, part.start), {}), values))
    rules = {key: learn_rule(seen, lexicon) for key, seen in sightings.items()}
    by_shape: dict[tuple[_Key, Hashable], list[Sighting]] = defaultdict(list)
    for key in (key for key, rule in rules.items() if rule.disputed):
        for sighting in sightings[key]:
            by_shape[key, sighting.shape].append(sighting)
    return Namer(
        constants,
        repeated,
        rules,
        {key: learn_rule(seen, lexicon) for key, seen in by_shape.items() if len(seen) >= _FEWEST_REPEATS},
        has_highlights=any(map(_has_highlights, tables)),
        has_embedded=any(cell.carrier is Carrier.EMBEDDED for record in records for cell in record.cells),
    )


def _named_pieces(analyses: Sequence[Analysis]) -> dict[tuple[Cell, int], dict[Piece, set[str]]]:
    """By cell and the start of its part: the attributes that each piece gave a value for."""
    named: dict[tuple[Cell, int], dict[Piece, set[str]]] = defaultdict(dict)
    for analysis in analyses:
        for number, (row, record) in enumerate(
            zip(analysis.accepted, analysis.annotation.records, strict=True)
        ):
            for option in (naming.option for naming in row):
                fragment, attribute = option.column.by_record[number], option.attribute
                # A list price that stands alone has become the price.
                if name := next(
                    (n for n in (attribute.name, attribute.exceeds) if _is_from(record, n, fragment)), None
                ):
                    named[fragment.cell, fragment.offset].setdefault(fragment.piece, set()).add(name)
    return named


def _is_from(record: AnnotatedRecord, name: str | None, fragment: Fragment) -> bool:
    return any(value.node in (None, fragment.cell.node.index) for value in record.values.get(name or "", ()))


def _has_highlights(table: Table) -> bool:
    contents = [record.nodes for record in table.records]
    marked = CellReader(table.context.outline, contents, table.context.query_words).highlights
    return marked != CellReader(table.context.outline, contents, frozenset()).highlights
