"""Learns a namer from what the search made of a template's sample pages."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

from deepweave.annotation.fragments import Fragment
from deepweave.annotation.labels import Labels
from deepweave.annotation.pieces import Piece
from deepweave.annotation.pipeline import Analysis
from deepweave.annotation.references import Pictures
from deepweave.annotation.results import AnnotatedRecord, Value
from deepweave.annotation.table import hints_for
from deepweave.annotation.templates.attributes import AttributeReader, Placing
from deepweave.annotation.templates.columns import ColumnReader
from deepweave.annotation.templates.layouts import Columns, Company, embedded_slots, references_in
from deepweave.annotation.templates.naming import Namer
from deepweave.annotation.templates.readers import Reader, zeroed
from deepweave.annotation.templates.rules import Sighting, learn_rule
from deepweave.annotation.templates.setting import setting_of
from deepweave.annotation.templates.slots import Joints, Slot, learn_joints, spots_of
from deepweave.ontology import Lexicon
from deepweave.records import Carrier, Cell, Record
from deepweave.records.cells import caption_of
from deepweave.records.frames import Frame, spans_of
from deepweave.records.glance import Glance
from deepweave.records.skeletons import Skeleton
from deepweave.values import Hints

_FEWEST_REPEATS = 3
_LONGEST_NUMBER = 30  # with the words around it
_FEWEST_FOR_PROSE = 10
_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)
_Named = dict[tuple[Cell, int], dict[Piece, set[str]]]  # by cell and the start of its part


class _Sample(NamedTuple):
    """A record, as the frame and the search found it."""

    glance: Glance
    start: int
    skeleton: Skeleton
    record: Record
    annotated: AnnotatedRecord


class _Seen(NamedTuple):
    """A cell of a sample."""

    slot: Slot
    text: str
    is_prominent: bool
    cell: Cell
    sample: _Sample


def learn_namer(frame: Frame, pages: Sequence[tuple[Glance, Analysis]]) -> Namer | None:
    lexicon, named = pages[0][0].lexicon, _named_pieces([analysis for _, analysis in pages])
    taken = {cell for _, each in pages for cell in _cells_with_values(each)} | {cell for cell, _ in named}
    repeats = Counter(text for _, a in pages for each in a.records for text in {c.text for c in each.cells})
    said = {text for text, count in repeats.items() if count >= _FEWEST_REPEATS and not _has_digit(text)}
    constants = {text: text for text in sorted(said - {cell.text for cell in taken})}
    if not (samples := [each for page in pages for each in _samples(frame, constants, *page)]):
        return None
    hints = [hints_for(analysis.records, glance.context) for glance, analysis in pages]
    usual_hints = Counter(hints).most_common(1)[0][0]
    labels = frozenset().union(*(Labels(a.records, glance.context).cutter.repeated for glance, a in pages))
    columns = _Learner(lexicon, named, taken, labels, usual_hints).columns(samples)
    firsts = [(glance, frame.find(glance, {})[0].core[0]) for glance, _ in pages]
    said_above = {cell.header for _, each in pages for cell in each.records[0].cells if cell.node.text}
    above = {text for glance, first in firsts for text in glance.flat.texts[:first] if text}
    headers = frozenset(text for text in above if any(f" {text} " in f" {each} " for each in said_above))
    settings = (
        setting_of(*first, headers) for first, own in zip(firsts, hints, strict=True) if own == usual_hints
    )
    is_embedded = any(cell.carrier is Carrier.EMBEDDED for cell in taken)
    syntaxes = {item.syntax for glance, _ in pages if is_embedded for item in glance.context.items}
    images = [[node for node in sample.record.nodes if node.tag == "img"] for sample in samples]
    decorations = frozenset(Pictures(images, pages[0][0].page).shared)
    return Namer(
        constants,
        columns,
        _usual(samples, named),
        headers,
        frozenset(settings),
        decorations,
        frozenset(syntaxes - {"opengraph"}),
    )


def _samples(
    frame: Frame, constants: Mapping[str, str], glance: Glance, analysis: Analysis
) -> Iterator[_Sample]:
    framed = frame.find(glance, constants)
    places = spans_of([each.stretch for each in framed], glance.flat)
    for own, place, record, annotated in zip(
        framed, places, analysis.records, analysis.annotation.records, strict=True
    ):
        if place == record.place and len(record.nodes) == len(own.skeleton.nodes):
            yield _Sample(glance, own.stretch[0], own.skeleton, record, annotated)


class _Learner(NamedTuple):
    lexicon: Lexicon | None
    named: _Named
    taken: set[Cell]
    labels: frozenset[str]
    hints: Hints

    def columns(self, samples: Sequence[_Sample]) -> Columns:
        joints = learn_joints((sample.skeleton, sample.record) for sample in samples)
        cells = [list(self._cells(sample, joints)) for sample in samples]
        variable = [[seen for seen, is_constant in own if not is_constant] for own in cells]
        by_slot = _grouped(chain.from_iterable(variable), lambda seen: seen.slot)
        numeric = frozenset(slot for slot, own in by_slot.items() if _are_numbers(slot, own))
        company = {id(own[0].sample): numeric.intersection(s.slot for s in own) for own in variable if own}
        readers = {slot: self._reader(own) for slot, own in by_slot.items()}
        by_company: dict[tuple[Slot, Company], Reader | None] = {
            (slot, others): self._reader(own)
            for slot, reader in readers.items()
            if isinstance(reader, AttributeReader) and reader.is_disputed
            for others, own in _grouped(by_slot[slot], lambda seen: company[id(seen.sample)]).items()
            if len(own) >= _FEWEST_REPEATS
        }
        by_path = _grouped(
            (seen for own in cells for seen, _ in own), lambda seen: (seen.slot.carrier, seen.slot.path)
        )
        unnamed = {
            key: self._reader(own)
            for key, own in by_path.items()
            if self.taken.isdisjoint(s.cell for s in own)
        }
        return Columns(joints, readers, by_company, unnamed, numeric, _references(samples))

    def _cells(self, sample: _Sample, joints: Joints) -> Iterator[tuple[_Seen, bool]]:
        """Those that the search cut alike, each with whether it is the template's own text."""
        flat, record = sample.glance.flat, sample.record
        cells = {cell.node: cell for cell in record.cells if cell.carrier is not Carrier.EMBEDDED}
        for spot in spots_of(sample.skeleton, joints, self.lexicon):
            node = record.nodes[spot.node.index]
            text = spot.joined_text(flat.texts, sample.start) if node.text else caption_of(node.attrs)
            cell = cells.get(node) or Cell(text, node, spot.slot.carrier)
            if cell.text == text and (node in cells or not node.text):
                yield _Seen(spot.slot, text, spot.is_prominent, cell, sample), spot.is_constant
        embedded = [cell for cell in record.cells if cell.carrier is Carrier.EMBEDDED]
        for slot, cell in zip(embedded_slots(tuple(cell.header for cell in embedded)), embedded, strict=True):
            yield _Seen(slot, cell.text, True, cell, sample), False

    def _reader(self, seen: Sequence[_Seen]) -> Reader | None:
        first, texts = seen[0], [each.text for each in seen]
        if self.taken.isdisjoint(each.cell for each in seen) and _is_ignored(first.slot, texts, self.lexicon):
            return None
        is_struck = all(each.cell.node.struck for each in seen)
        placing = Placing(
            first.slot, first.cell.header, first.is_prominent, is_struck, self.labels, self.hints
        )
        reader: Reader
        if self.lexicon is None:
            reader = ColumnReader(
                placing, [(each.text, _values_from(each.cell, each.sample.annotated)) for each in seen]
            )
        else:
            sightings = defaultdict(list)
            for each in seen:
                for label, start, end in placing.parts(each.text, self.lexicon):
                    named = self.named.get((each.cell, start), {})
                    sightings[label].append(
                        Sighting(each.text[start:end], named, each.sample.annotated.values)
                    )
            rules = {label: learn_rule(own, self.lexicon) for label, own in sightings.items()}
            reader = AttributeReader(placing, rules, self.lexicon)
        reader.learn(texts, self.lexicon)
        return reader


def _is_ignored(slot: Slot, texts: Sequence[str], lexicon: Lexicon | None) -> bool:
    """If it never gave a value. Among texts that recur a new one is worth a look, but not in prose."""
    if lexicon is None and slot.carrier is not Carrier.TEXT:
        return True
    return len(texts) >= _FEWEST_FOR_PROSE and 2 * len(set(map(zeroed, texts))) > len(texts)


def _usual(samples: Sequence[_Sample], named: _Named) -> frozenset[str]:
    by_cell: dict[Cell, set[str]] = defaultdict(set)
    for (cell, _), pieces in named.items():
        by_cell[cell].update(*pieces.values())
    each = [frozenset().union(*(by_cell[cell] for cell in sample.record.cells)) for sample in samples]
    return each[0].intersection(*each)


def _references(samples: Sequence[_Sample]) -> dict[Slot, int]:
    chosen: dict[Slot, int] = defaultdict(int)
    for sample in samples:
        nodes = {v.node for own in sample.annotated.values.values() for v in own if v.typed == v.shown}
        for node, slot in references_in(sample.skeleton).items():
            chosen[slot] += sample.record.place[0] + node.index in nodes
    return dict(chosen)


def _grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _are_numbers(slot: Slot, seen: Sequence[_Seen]) -> bool:
    numbers = sum(len(each.text) < _LONGEST_NUMBER and _has_digit(each.text) for each in seen)
    return slot.carrier is Carrier.TEXT and 2 * numbers > len(seen)


def _values_from(cell: Cell, record: AnnotatedRecord) -> dict[str, Value]:
    values = ((name, value) for name, own in record.values.items() for value in own)
    return {name: value for name, value in values if cell.node.text and value.node == cell.node.index}


def _cells_with_values(analysis: Analysis) -> Iterator[Cell]:
    for record, annotated in zip(analysis.records, analysis.annotation.records, strict=True):
        nodes = {value.node for own in annotated.values.values() for value in own}
        yield from (cell for cell in record.cells if cell.node.text and cell.node.index in nodes)


def _named_pieces(analyses: Sequence[Analysis]) -> _Named:
    """The attributes that each piece gave a value for."""
    named: _Named = defaultdict(dict)
    for analysis in analyses:
        for number, (row, record) in enumerate(
            zip(analysis.accepted, analysis.annotation.records, strict=False)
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
