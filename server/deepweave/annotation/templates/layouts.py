"""What to read in the records of one skeleton, worked out once."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from deepweave.annotation.templates.readers import Reader
from deepweave.annotation.templates.slots import Joints, Path, Slot, Spot, paths_in, ranked, spots_of
from deepweave.ontology import Lexicon
from deepweave.pages import Node
from deepweave.pages.flat import Flat
from deepweave.records import Carrier
from deepweave.records.cells import caption_of
from deepweave.records.skeletons import Skeleton

Company = frozenset[Slot]  # the slots of a record that hold numbers


class Layout(NamedTuple):
    reads: list[tuple[int, Reader, int | None]]  # a cell's place, its reader and its node
    links_around: list[Node | None]  # each cell
    links: list[Node]  # the likeliest first
    images: list[Node]
    positions: list[int]  # of the cells, from the record's first flat entry
    built: list[tuple[int, Spot]]  # joined texts and captions, by their places
    shown: list[int]  # the places of the cells that are texts
    text_positions: list[int]
    spacing: str  # a format for those texts

    def cells(self, flat: Flat, start: int) -> list[str]:
        texts = flat.texts
        cells = [texts[start + position] or "" for position in self.positions]
        for place, spot in self.built:
            if spot.joined:
                cells[place] = spot.joined_text(texts, start)
            else:
                cells[place] = caption_of(flat.sources[start + spot.node.dom_id].attributes)
        return cells

    def text(self, flat: Flat, start: int) -> str:
        texts = flat.texts
        return self.spacing % tuple([texts[start + position] for position in self.text_positions])


@dataclass(frozen=True)
class Slots:
    """All that the samples showed of their records."""

    joints: Joints
    readers: Mapping[Slot, Reader | None]  # None for what is never a value, and has other words each time
    by_company: Mapping[tuple[Slot, Company], Reader | None]  # where that decides: price or list price
    unnamed: Mapping[tuple[Carrier, Path], Reader | None]  # for other slots, where no sample had a value
    numeric: Company
    references: Mapping[Slot, int]  # how often each link and image was the record's own

    def layout(self, skeleton: Skeleton, lexicon: Lexicon | None) -> Layout | None:
        """None for a skeleton with something that no sample had."""
        spots = spots_of(skeleton, self.joints, lexicon)
        company = self.numeric.intersection(spot.slot for spot in spots)
        reads: list[tuple[int, Reader, int | None]] = []
        for place, spot in enumerate(spots):
            try:
                if not spot.constant and (reader := self.reader(spot.slot, company)):
                    reads.append((place, reader, spot.node.index))
            except KeyError:
                return None
        slots = references_in(skeleton)
        likeliest = sorted(slots, key=lambda node: -self.references.get(slots[node], 0))
        images = [node for node in likeliest if node.tag == "img"]
        if len(images) > 1 and any(slots[image] not in self.references for image in images):
            return None
        texts = [node for node in skeleton.nodes if node.text]
        captions = {place for place, _, _ in reads if not spots[place].node.text}
        return Layout(
            reads,
            [spot.node.link() for spot in spots],
            [node for node in likeliest if node.tag == "a"],
            images,
            [spot.node.dom_id for spot in spots],
            [(place, spot) for place, spot in enumerate(spots) if spot.joined or place in captions],
            [place for place, spot in enumerate(spots) if spot.node.text],
            [node.dom_id for node in texts],
            "".join(" %s" if node.spaced else "%s" for node in texts).lstrip(),
        )

    def reader(self, slot: Slot, company: Company = frozenset()) -> Reader | None:
        """Raises `KeyError` for a slot that is new."""
        if (slot, company) in self.by_company:
            return self.by_company[slot, company]
        if slot in self.readers:
            return self.readers[slot]
        return self.unnamed[slot.carrier, slot.path]


def references_in(skeleton: Skeleton) -> dict[Node, Slot]:
    paths = paths_in(skeleton)
    nodes = [
        node for node in skeleton.nodes if node.tag == "img" or (node.tag == "a" and "href" in node.attrs)
    ]
    return dict(zip(nodes, ranked([Slot(Carrier.ATTRIBUTE, paths[node]) for node in nodes]), strict=True))


@lru_cache(maxsize=256)
def embedded_slots(properties: tuple[str, ...]) -> list[Slot]:
    return ranked([Slot(Carrier.EMBEDDED, (name,)) for name in properties])
