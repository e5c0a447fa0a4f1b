"""Names for the cells of a record, and for the pieces of a cell, that hold from page to page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Hashable, Sequence

from deepweave.annotation.pieces import Piece
from deepweave.records import Carrier, Cell, Record
from deepweave.records.outline import NO_DIGITS
from deepweave.values import Kind

Slot = tuple[Hashable, ...]
Way = tuple[Hashable, ...]  # to find a piece in its text
ZEROED = str.maketrans("123456789", "0" * 9)


def slots_of(record: Record, constants: Container[str], marks: Sequence[str]) -> dict[Cell, Slot]:
    """The template's text before a cell, the cell's path, and its place among the cells that share both."""
    depth = record.nodes[0].depth
    cells, kinds, label = [], list[Slot](), ""
    for cell in record.cells:
        if cell.text in constants:
            label = cell.text
            continue
        node = cell.node
        element = node.parent or node if node.text else node
        classes = element.depth > depth and element.attrs.get("class")
        path = [label, cell.header, cell.carrier, classes and classes.translate(NO_DIGITS)]
        if cell.carrier is not Carrier.EMBEDDED:
            path += ["struck" * node.struck, "hidden" * node.hidden]
            while element.parent and element.depth > depth:
                is_column = element.tag == "td"
                path.append(
                    str(element.parent.children.index(element)) if is_column else marks[element.index]
                )
                element = element.parent
        cells.append(cell)
        kinds.append(tuple(path))
        label = ""
    if len(set(kinds)) == len(kinds):
        return dict(zip(cells, kinds, strict=True))
    totals, passed = Counter(kinds), Counter[Slot]()
    slots = {}
    for cell, kind in zip(cells, kinds, strict=True):
        slots[cell] = (*kind, passed[kind], totals[kind]) if totals[kind] > 1 else kind
        passed[kind] += 1
    return slots


def way_to(piece: Piece) -> Way:
    return piece.position, piece.before[:1], piece.after[:1], piece.spells and piece.known[0].attribute


def signs_in(pieces: Sequence[Piece]) -> set[str]:
    """The kinds of value and the attributes that a text shows."""
    signs: set[str] = {piece.form for piece in pieces if isinstance(piece.form, Kind)}
    for piece in pieces:
        signs.update(piece.matches, piece.before, (known.attribute for known in piece.known if piece.spells))
    return signs
