"""Learns a namer from what the search made of a template's sample pages."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from deepweave.annotation.labels import Labels
from deepweave.annotation.references import Pictures
from deepweave.annotation.templates.attributes import AttributeReader, Placing
from deepweave.annotation.templates.layouts import Slots, references_in
from deepweave.annotation.templates.naming import Namer
from deepweave.annotation.templates.plain import PlainReader
from deepweave.annotation.templates.readers import Reader, has_amount, has_digit, zeroed
from deepweave.annotation.templates.rules import Sighting, learn_rule
from deepweave.annotation.templates.samples import (
    FEWEST_REPEATS,
    NamedPieces,
    Sample,
    SamplePages,
    Seen,
    cells_with_values,
    constants_on,
    named_pieces,
    samples_on,
)
from deepweave.annotation.templates.setting import learn_setting
from deepweave.annotation.templates.slots import Slot, learn_joints
from deepweave.ontology import Lexicon
from deepweave.records import Carrier, Cell
from deepweave.records.frames import Frame
from deepweave.values import Hints

_LONGEST_NUMBER = 30  # with the words around it
_FEWEST_FOR_PROSE = 10
_Key = TypeVar("_Key", bound=Hashable)


def learn_namer(frame: Frame, pages: SamplePages) -> Namer | None:
    first, named = pages[0][0], named_pieces(pages)
    taken = cells_with_values(pages, named)
    constants = constants_on(pages, taken)
    if not (samples := list(samples_on(pages, frame, constants))):
        return None
    setting = learn_setting([(glance, frame.find(glance, constants), each.records) for glance, each in pages])
    labels = frozenset().union(*(Labels(a.records, glance.context).cutter.repeated for glance, a in pages))
    images = [[node for node in sample.record.nodes if node.tag == "img"] for sample in samples]
    syntaxes = {item.syntax for glance, _ in pages if first.lexicon for item in glance.context.items}
    return Namer(
        constants,
        _Learner(first.lexicon, named, taken, labels, setting.hints).slots(samples),
        setting,
        usual=_usual(samples, named),
        decorations=frozenset(Pictures(images, first.page).shared),
        syntaxes=frozenset(syntaxes - {"opengraph"}),  # which is about the page
    )


class _Learner(NamedTuple):
    lexicon: Lexicon | None
    named: NamedPieces
    taken: set[Cell]
    labels: frozenset[str]
    hints: Hints

    def slots(self, samples: Sequence[Sample]) -> Slots:
        joints = learn_joints((sample.skeleton, sample.record) for sample in samples)
        cells = [seen for sample in samples for seen in sample.cells(joints)]
        variable = [seen for seen in cells if not seen.is_constant]
        by_slot = _grouped(variable, lambda seen: seen.slot)
        numeric = frozenset(slot for slot, own in by_slot.items() if _are_numbers(slot, own))
        by_sample = _grouped(variable, lambda seen: seen.sample)
        company = {sample: numeric & {seen.slot for seen in own} for sample, own in by_sample.items()}
        # One translator after the author says little of the next name there.
        known = {slot: own for slot, own in by_slot.items() if len(own) >= FEWEST_REPEATS}
        rivals = self._rival_amounts(known)
        readers = {slot: self._reader(known[slot]) for slot in known if slot not in rivals}
        by_company = {
            (slot, others): self._reader(own)
            for slot, reader in readers.items()
            if isinstance(reader, AttributeReader) and reader.is_disputed
            for others, own in _grouped(by_slot[slot], lambda seen: company[seen.sample]).items()
            if len(own) >= FEWEST_REPEATS
        }
        by_path = _grouped(cells, lambda seen: (seen.slot.carrier, seen.slot.path))
        idle = {
            k: own for k, own in by_path.items() if len(own) >= FEWEST_REPEATS and self._gave_nothing(own)
        }
        unnamed = {
            key: reader
            for key, own in idle.items()
            if (reader := self._reader(own)) or not own[0].cell.node.text  # a line beside prose needs a look
        }
        return Slots(joints, readers, by_company, unnamed, numeric, _references(samples))

    def _rival_amounts(self, slots: Mapping[Slot, Sequence[Seen]]) -> set[Slot]:
        """Unnamed amounts that look like a named one. The search tells them apart by size, not by place."""
        amounts = [
            slot
            for slot, own in slots.items()
            if slot.rank[1] > 1 and has_amount(own[0].cell.text[:_LONGEST_NUMBER])
        ]
        named = {slot[:-1] for slot in amounts if not self._gave_nothing(slots[slot])}
        return {slot for slot in amounts if slot[:-1] in named and self._gave_nothing(slots[slot])}

    def _gave_nothing(self, seen: Sequence[Seen]) -> bool:
        return self.taken.isdisjoint(each.cell for each in seen)

    def _reader(self, seen: Sequence[Seen]) -> Reader | None:
        (cell, slot, _, is_prominent, _), texts = seen[0], [each.cell.text for each in seen]
        if self._gave_nothing(seen) and (_is_prose(texts) or not (self.lexicon or cell.node.text)):
            return None
        is_struck = all(each.cell.node.struck for each in seen)
        placing = Placing(slot, cell.header, is_prominent, is_struck, self.labels, self.hints)
        reader = (
            self._attribute_reader(placing, seen, self.lexicon)
            if self.lexicon
            else PlainReader(placing, [(each.cell.text, each.sample.values_from(each.cell)) for each in seen])
        )
        reader.learn(texts, self.lexicon)
        return reader

    def _attribute_reader(self, placing: Placing, seen: Sequence[Seen], lexicon: Lexicon) -> Reader:
        sightings = defaultdict(list)
        for cell, _, sample, _, _ in seen:
            for label, start, end in placing.parts(cell.text, lexicon):
                named = self.named.get((cell, start), {})
                sightings[label].append(Sighting(cell.text[start:end], named, sample.annotated.values))
        rules = {label: learn_rule(own, lexicon) for label, own in sightings.items()}
        return AttributeReader(placing, rules, lexicon)


def _is_prose(texts: Sequence[str]) -> bool:
    """Among texts that recur a new one is worth a look. In prose all are new."""
    return len(texts) >= _FEWEST_FOR_PROSE and 2 * len(set(map(zeroed, texts))) > len(texts)


def _are_numbers(slot: Slot, seen: Sequence[Seen]) -> bool:
    numbers = sum(len(each.cell.text) < _LONGEST_NUMBER and has_digit(each.cell.text) for each in seen)
    return slot.carrier is Carrier.TEXT and 2 * numbers > len(seen)


def _usual(samples: Sequence[Sample], named: NamedPieces) -> frozenset[str]:
    by_cell: dict[Cell, set[str]] = defaultdict(set)
    for (cell, _), pieces in named.items():
        by_cell[cell].update(*pieces.values())
    each = [frozenset().union(*(by_cell[cell] for cell in sample.record.cells)) for sample in samples]
    return each[0].intersection(*each)


def _references(samples: Sequence[Sample]) -> dict[Slot, int]:
    chosen: dict[Slot, int] = defaultdict(int)
    for sample in samples:
        nodes = {v.node for own in sample.annotated.values.values() for v in own if v.typed == v.shown}
        for node, slot in references_in(sample.skeleton).items():
            chosen[slot] += sample.record.place[0] + node.index in nodes
    return dict(chosen)


def _grouped(cells: Iterable[Seen], key: Callable[[Seen], _Key]) -> dict[_Key, list[Seen]]:
    groups = defaultdict(list)
    for seen in cells:
        groups[key(seen)].append(seen)
    return groups
