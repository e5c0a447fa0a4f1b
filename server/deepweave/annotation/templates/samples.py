"""A template's sample records, as its frame finds them and as the search named them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from deepweave.annotation.fragments import Fragment
from deepweave.annotation.pieces import Piece
from deepweave.annotation.pipeline import Analysis
from deepweave.annotation.results import AnnotatedRecord, Value
from deepweave.annotation.templates.layouts import embedded_slots
from deepweave.annotation.templates.readers import has_digit
from deepweave.annotation.templates.slots import Joints, Slot, spots_of
from deepweave.records import Carrier, Cell, Glance, Record
from deepweave.records.cells import caption_of
from deepweave.records.frames import Frame, spans_of
from deepweave.records.skeletons import Skeleton

FEWEST_REPEATS = 3

SamplePages = Sequence[tuple[Glance, Analysis]]
NamedPieces = Mapping[tuple[Cell, int], Mapping[Piece, set[str]]]  # by cell and the start of its part


@dataclass(eq=False)
class Sample:
    glance: Glance
    start: int  # among the page's flat entries
    skeleton: Skeleton
    record: Record
    annotated: AnnotatedRecord

    def cells(self, joints: Joints) -> Iterator[Seen]:
        """Those that the search cut alike."""
        record = self.record
        cells = {cell.node: cell for cell in record.cells if cell.carrier is not Carrier.EMBEDDED}
        for spot in spots_of(self.skeleton, joints, self.glance.lexicon):
            node = record.nodes[spot.node.index]
            text = (
                spot.joined_text(self.glance.flat.texts, self.start) if node.text else caption_of(node.attrs)
            )
            cell = cells.get(node) or Cell(text, node, spot.slot.carrier)
            if cell.text == text and (node in cells or not node.text):
                yield Seen(cell, spot.slot, self, spot.is_prominent, bool(spot.constant))
        embedded = [cell for cell in record.cells if cell.carrier is Carrier.EMBEDDED]
        for slot, cell in zip(embedded_slots(tuple(cell.header for cell in embedded)), embedded, strict=True):
            yield Seen(cell, slot, self)

    def values_from(self, cell: Cell) -> dict[str, Value]:
        values = ((name, value) for name, own in self.annotated.values.items() for value in own)
        return {name: value for name, value in values if cell.node.text and value.node == cell.node.index}


class Seen(NamedTuple):
    cell: Cell
    slot: Slot
    sample: Sample
    is_prominent: bool = False
    is_constant: bool = False


def samples_on(pages: SamplePages, frame: Frame, constants: Mapping[str, str]) -> Iterator[Sample]:
    for glance, analysis in pages:
        framed = frame.find(glance, constants)
        places = spans_of([each.stretch for each in framed], glance.flat)
        searched = zip(analysis.records, analysis.annotation.records, strict=True)
        for own, place, (record, annotated) in zip(framed, places, searched, strict=True):
            if place == record.place and len(record.nodes) == len(own.skeleton.nodes):
                yield Sample(glance, own.stretch[0], own.skeleton, record, annotated)


def constants_on(pages: SamplePages, taken: set[Cell]) -> dict[str, str]:
    """The template's own texts within records, each under itself."""
    records = [list(_texts_of(record)) for _, analysis in pages for record in analysis.records]
    repeats = Counter(text for texts in records for text in {text for text, _ in texts})
    said = {text for text, count in repeats.items() if count >= FEWEST_REPEATS and not has_digit(text)}
    in_values = {text for texts in records for text, cell in texts if cell in taken}
    return {text: text for text in sorted(said - in_values)}


def _texts_of(record: Record) -> Iterator[tuple[str, Cell | None]]:
    cells, cell = {cell.node: cell for cell in record.cells if cell.carrier is Carrier.TEXT}, None
    for node in record.nodes:
        if node.text:
            yield node.text, (cell := cells.get(node, cell))


def cells_with_values(pages: SamplePages, named: NamedPieces) -> set[Cell]:
    taken = {cell for cell, _ in named}
    for _, analysis in pages:
        for record, annotated in zip(analysis.records, analysis.annotation.records, strict=True):
            nodes = {value.node for own in annotated.values.values() for value in own}
            taken.update(cell for cell in record.cells if cell.node.text and cell.node.index in nodes)
    return taken


def named_pieces(pages: SamplePages) -> NamedPieces:
    """The attributes that each piece gave a value for. There are none without a domain."""
    named: dict[tuple[Cell, int], dict[Piece, set[str]]] = defaultdict(dict)
    for _, analysis in pages:
        for number, row in enumerate(analysis.accepted):
            record = analysis.annotation.records[number]
            for option in (naming.option for naming in row):
                fragment, attribute = option.column.by_record[number], option.attribute
                # A list price that stands alone has become the price.
                names = (attribute.name, attribute.exceeds)
                if name := next((each for each in names if _is_from(record, each, fragment)), None):
                    named[fragment.cell, fragment.offset].setdefault(fragment.piece, set()).add(name)
    return dict(named)


def _is_from(record: AnnotatedRecord, name: str | None, fragment: Fragment) -> bool:
    return any(value.node in (None, fragment.cell.node.index) for value in record.values.get(name or "", ()))
