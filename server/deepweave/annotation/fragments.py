"""A record's possible values, each with the labels around it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from deepweave.annotation.cutting import cut
from deepweave.annotation.labels import Labels, Part
from deepweave.annotation.pieces import WHOLE, Piece
from deepweave.ontology import Known, Lexicon, words_of
from deepweave.records import Carrier, Cell, Record
from deepweave.values import Kind

CONJUNCTIONS = frozenset(("and", "und", "et", "y", "e", "en", "i", "with"))
_LONGEST_NEIGHBOUR = 30
_QUALIFIER = re.compile(r"\W*[a-zà-ÿ]{0,6}\W{0,3}")


@dataclass(slots=True, eq=False)
class Fragment:
    piece: Piece
    cell: Cell
    record: int
    place: int  # of its cell in the record
    offset: int  # of its part in the cell
    label: str  # the label of its part
    opens: bool = True  # whether it comes first after that label
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    units: tuple[Known, ...] = ()
    continues: bool = False  # whether only a comma or an "and" parts it from the cell before
    rank: tuple[str, ...] = ()  # how it compares with the record's other values of its kind
    member_of: str = ""  # the list that it is from, where its column mixes several
    leads_its_list: bool = False  # whether it is the record's first known value of its attribute

    @property
    def span(self) -> tuple[int, int]:
        return self.offset + self.piece.start, self.offset + self.piece.end


def fragments_of(records: list[Record], labels: Labels, lexicon: Lexicon) -> list[list[Fragment]]:
    """By record. Tooltips are left out where their whole column repeats what the records show."""
    texts = [[cell for cell in record.cells if cell.carrier is Carrier.TEXT] for record in records]
    tooltips = {
        cell.slot
        for record, shown in zip(records, ({cell.text for cell in own} for own in texts), strict=True)
        for cell in record.cells
        if cell.text not in shown
    }
    return [
        _of_record(number, record.cells, dict(pairwise(texts[number])), tooltips, labels, lexicon)
        for number, record in enumerate(records)
    ]


def _of_record(
    number: int,
    cells: list[Cell],
    following: dict[Cell, Cell],
    tooltips: set[int | str],
    labels: Labels,
    lexicon: Lexicon,
) -> list[Fragment]:
    fragments = []
    for place, cell, (label, start, end), neighbour, continues in _parts(cells, labels, lexicon):
        text = cell.text[start:end]
        if cell.carrier is Carrier.ATTRIBUTE and cell.slot not in tooltips:
            continue
        own = []
        pieces = cut(text, lexicon) if cell.carrier is Carrier.TEXT else _unseen(text, cell, lexicon)
        for piece in pieces:
            opens = piece.start == pieces[0].start or (piece.is_typed and _is_qualified_number(piece, text))
            before = piece.before or (neighbour if opens else ())
            labelling = label, opens, before, piece.after, piece.units, continues
            own.append(Fragment(piece, cell, number, place, start, *labelling))
        if own and end == len(cell.text) and (next_cell := following.get(cell)):
            _label_from_behind(own, next_cell, labels, lexicon)
        fragments += own
    return fragments


def _unseen(text: str, cell: Cell, lexicon: Lexicon) -> Sequence[Piece]:
    """A tooltip or embedded markup is one value, or holds a number."""

    def counts(piece: Piece) -> bool:
        is_main = cell.carrier is Carrier.ATTRIBUTE or piece.start == 0 or 2 * len(piece.text) >= len(text)
        return piece.form == WHOLE or (isinstance(piece.form, Kind) and is_main)

    return list(filter(counts, cut(text, lexicon, with_runs=False)))


def _label_from_behind(fragments: list[Fragment], following: Cell, labels: Labels, lexicon: Lexicon) -> None:
    """The next cell may be the unit or the alias of what ends this one."""
    text = following.text
    if len(text) > _LONGEST_NEIGHBOUR or text[-1] == ":":
        return
    names, units = lexicon.aliases.exact(text), lexicon.units.exact(text)
    if not (names or units):
        return
    last = max(fragment.piece.end for fragment in fragments)
    for fragment in (each for each in fragments if each.piece.end == last):
        piece = fragment.piece
        is_suffix = piece.form in (Kind.DECIMAL, Kind.MONEY) or not text[0].isascii() or text[0] in "(["
        if is_suffix and following not in labels.pairs.captions:
            fragment.after = fragment.after or _fitting(names, piece, lexicon)
        if piece.form is Kind.DECIMAL:
            fragment.units = fragment.units or units


def _is_qualified_number(piece: Piece, text: str) -> bool:
    """Whether only one slight word comes before it: "ca. 81 m²"."""
    return (
        isinstance(piece.form, Kind) and not piece.before and bool(_QUALIFIER.fullmatch(text, 0, piece.start))
    )


def _fitting(names: tuple[str, ...], piece: Piece, lexicon: Lexicon) -> tuple[str, ...]:
    """After an amount, the label of anything but money belongs to the next value."""
    attributes = lexicon.ontology.by_name
    return tuple(
        name for name in names if piece.form is not Kind.MONEY or attributes[name].kind is Kind.MONEY
    )


def _parts(
    cells: list[Cell], labels: Labels, lexicon: Lexicon
) -> Iterator[tuple[int, Cell, Part, tuple[str, ...], bool]]:
    """Each part with the label, or the bare alias, that an earlier cell left for it."""
    waiting = last_label = ""
    neighbour = last_neighbour = tuple[str, ...]()
    continues = False
    captions, label_of = labels.pairs.captions, labels.pairs.label_of
    for place, cell in enumerate(cells):
        if cell.carrier is not Carrier.TEXT:
            yield from ((place, cell, part, (), False) for part in labels.parts(cell))
            continue
        if cell in captions:
            waiting, neighbour, continues = "", (), False
            continue
        words = words_of(cell.text) if len(cell.text) <= _LONGEST_NEIGHBOUR else None
        if words is not None and len(words) < 2 and CONJUNCTIONS.issuperset(words):
            if cell.text[0] in ":：" and place:
                waiting = waiting or labels.before_colon(cells[place - 1])
            elif not (waiting or neighbour) and (words or cell.text in ",;&/、"):
                waiting, neighbour, continues = last_label, last_neighbour, True
            if len(cell.text) < 4:
                continue
        if cell.text[0] in ":：" and place and not waiting:
            waiting = labels.before_colon(cells[place - 1])
        waiting = label_of.get(cell, waiting)
        parts = labels.parts(cell)
        for part in parts:
            if part.start == 0 and part.label != waiting:
                part = Part(waiting, 0, part.end)
            if part.start < part.end:
                last_label, last_neighbour = part.label, neighbour if part.start == 0 else ()
                yield place, cell, part, last_neighbour, continues
        waiting, continues = (parts[-1].label if parts[-1].start == len(cell.text) else ""), False
        neighbour = () if waiting else _closing_alias(cell.text, lexicon)
        if cell.node.struck and not waiting:  # "Price: <s>$20</s> $15" labels both
            waiting, neighbour = last_label, last_neighbour


@lru_cache(maxsize=4096)
def _closing_alias(text: str, lexicon: Lexicon) -> tuple[str, ...]:
    """The alias that a cell is or ends in, unless it is the word after a number: "12 reviews"."""
    words = words_of(text[-2 * _LONGEST_NEIGHBOUR :])
    hits = lexicon.aliases.among(words)
    if not hits or hits[-1].end < len(words):
        return ()
    start = hits[-1].start
    return (
        hits[-1].meanings
        if start == 0 or not (words[start - 1].isdigit() or text.split()[-1].istitle())
        else ()
    )
