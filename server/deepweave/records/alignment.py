"""Partial tree alignment: each record's tree is matched to a seed tree that grows by what it lacks."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import count
from operator import attrgetter

from deepweave.ontology import Lexicon
from deepweave.pages import Node
from deepweave.records.cells import Cell
from deepweave.records.context import Context
from deepweave.records.outline import Span, style_of
from deepweave.records.signs import read_signs
from deepweave.values import person_likeness

# Beyond this many pairs of siblings, matching by tag and class alone keeps the time linear.
_MOST_PAIRS = 2500
_MOST_EXAMPLES = 3
_DEPTH = attrgetter("depth")
_LINK_STEM = re.compile(r"[^\d=]{0,40}")


@dataclass(slots=True, eq=False)
class _Twig:
    """A cell, or an element on the way to one."""

    tag: str
    style: str = ""
    node: Node | None = None
    cell: Cell | None = None
    children: list[_Twig] = field(default_factory=list)
    traits: frozenset[Hashable] | None = None


@dataclass(slots=True, eq=False)
class _Slot:
    number: int
    examples: list[_Twig]
    children: list[_Slot] = field(default_factory=list)


def align(records: list[tuple[Span, list[Cell]]], skipped: set[Node], context: Context) -> None:
    """Give each cell its slot. Skipped elements count as plain text."""
    aligner, outline = _Aligner(context.lexicon), context.outline
    seed = _Slot(0, [])
    for (start, end), cells in sorted(records, key=lambda record: -len(record[1])):
        nodes, places = outline.nodes[start:end], [(cell.node.index - start, cell.header) for cell in cells]
        shape = (*outline.marks[start:end], *map(_DEPTH, nodes), *map(skipped.__contains__, nodes), *places)
        if (slots := aligner.settled.get(shape)) is not None:
            for cell, slot in zip(cells, slots, strict=True):
                cell.slot = slot
        elif aligner.merge(seed, _tree(nodes[0], cells, skipped)):
            aligner.settled[shape] = [cell.slot for cell in cells]


def _tree(first: Node, cells: list[Cell], skipped: set[Node]) -> _Twig:
    root = _Twig("")
    twigs: dict[Node, _Twig] = {}
    for cell in cells:
        twig = _Twig(cell.carrier, cell=cell)
        node = cell.node.parent if cell.node.text else cell.node
        while node and node.depth >= first.depth and node not in twigs:
            if node not in skipped:
                # A table cell matches only one under the same header, however many before it are empty.
                tag = f"td {cell.header}" if node.tag == "td" else node.tag
                twig = twigs[node] = _Twig(tag, style_of(node), node, children=[twig])
            node = node.parent
        (twigs.get(node, root) if node else root).children.append(twig)
    return root


class _Aligner:
    def __init__(self, lexicon: Lexicon | None) -> None:
        self._lexicon = lexicon
        self._numbers = count(1)
        self._is_routine = True
        self.settled: dict[Hashable, list[int | str]] = {}  # by the shape of a record, its cells' slots

    def merge(self, seed: _Slot, tree: _Twig) -> bool:
        """Whether it was routine: the markup alone placed each twig, and the seed took nothing new."""
        pending, self._is_routine = [(seed, tree)], True
        while pending:
            slot, twig = pending.pop()
            if len(slot.examples) < _MOST_EXAMPLES:
                slot.examples.append(twig)
                self.settled.clear()
                self._is_routine = False
            if twig.cell:
                twig.cell.slot = slot.number
            else:
                pending += zip(self._place(slot, twig.children), twig.children, strict=True)
        return self._is_routine

    def _place(self, parent: _Slot, twigs: list[_Twig]) -> list[_Slot]:
        """The slot of each twig; one that matches none gets a new slot after its left neighbour's."""
        if not (slots := parent.children):
            parent.children = [_Slot(next(self._numbers), [twig]) for twig in twigs]
            return parent.children
        if len(slots) == len(twigs):
            for slot, twig in zip(slots, twigs, strict=True):
                if slot.examples[0].tag != twig.tag or slot.examples[0].style != twig.style:
                    break
            else:
                return slots
        if (obvious := _obvious_match(slots, twigs)) is not None:
            return obvious
        self._is_routine = False
        matched = dict(
            self._best_match(slots, twigs)
            if len(slots) * len(twigs) <= _MOST_PAIRS
            else _by_name(slots, twigs)
        )
        placed: list[_Slot] = []
        inserted: dict[int, list[_Slot]] = defaultdict(list)
        after = -1
        for place, twig in enumerate(twigs):
            if place in matched:
                after = matched[place]
                placed.append(slots[after])
            else:
                placed.append(_Slot(next(self._numbers), [twig]))
                inserted[after].append(placed[-1])
        if inserted:
            parent.children = inserted[-1] + [s for i, slot in enumerate(slots) for s in (slot, *inserted[i])]
        return placed

    def _best_match(self, slots: list[_Slot], twigs: list[_Twig]) -> Iterator[tuple[int, int]]:
        """The order-keeping pairs (twig, slot) with the greatest total likeness."""
        totals = [[0.0] * (len(slots) + 1)]
        for twig in twigs:
            above, row = totals[-1], [0.0]
            for j, slot in enumerate(slots):
                likeness = self._likeness(slot, twig) if slot.examples[0].tag == twig.tag else 0.0
                row.append(max(row[j], above[j + 1], above[j] + likeness))
            totals.append(row)
        i, j = len(twigs), len(slots)
        while i and j:
            if totals[i][j] == totals[i][j - 1]:
                j -= 1
            elif totals[i][j] == totals[i - 1][j]:
                i -= 1
            else:
                i, j = i - 1, j - 1
                yield i, j

    def _likeness(self, slot: _Slot, twig: _Twig) -> float:
        own = self._traits(twig)
        best = 0.0
        for example in slot.examples:
            other = self._traits(example)
            shared = 2 * len(own & other) / (len(own) + len(other))
            if example.style == twig.style:
                best = max(best, shared + (1.0 if twig.style else 0.1))
            elif shared > 0.5:
                best = max(best, shared - 0.3)
        return best

    def _traits(self, twig: _Twig) -> frozenset[Hashable]:
        if twig.traits is None:
            if twig.cell:
                text = twig.cell.text
                signs = read_signs(text, self._lexicon)
                looks = len(text).bit_length() // 2, len(text) < 80 and person_likeness(text) > 0.5
                twig.traits = frozenset(
                    (text, signs.words[:1], signs.kinds, signs.attributes, looks, *signs.kinds)
                )
            else:
                link = _LINK_STEM.match(twig.node.get("href") if twig.node else "")
                own = frozenset[Hashable](((twig.tag, twig.style), link and link[0]))
                twig.traits = own.union(*map(self._traits, twig.children))
        return twig.traits


def _obvious_match(slots: list[_Slot], twigs: list[_Twig]) -> list[_Slot] | None:
    """Where a record only lacks some slots and its markup tells which, no text needs a look."""
    if len(slots) * len(twigs) > _MOST_PAIRS:
        return None
    places = [-1]
    for twig in twigs:
        rivals = [place for place, slot in enumerate(slots) if slot.examples[0].tag == twig.tag]
        alike = [place for place in rivals if any(e.style == twig.style for e in slots[place].examples)]
        if len(alike) != 1 or alike[0] <= places[-1] or (len(rivals) > 1 and not twig.style):
            return None
        places += alike
    return [slots[place] for place in places[1:]]


def _by_name(slots: list[_Slot], twigs: list[_Twig]) -> Iterator[tuple[int, int]]:
    free: dict[tuple[str, str], list[int]] = defaultdict(list)
    for place in reversed(range(len(slots))):
        free[slots[place].examples[0].tag, slots[place].examples[0].style].append(place)
    for place, twig in enumerate(twigs):
        if places := free[twig.tag, twig.style]:
            yield place, places.pop()
