"""The cells of a record's skeleton, and the slots that make them columns across records and pages."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from deepweave.ontology import Lexicon
from deepweave.pages import Node
from deepweave.records import Carrier, Record
from deepweave.records.cells import CAPTIONS, POWERS
from deepweave.records.outline import HEADINGS, style_of
from deepweave.records.skeletons import VALUE, Skeleton

Path = tuple[Hashable, ...]


class Joint(Enum):
    """How a text continues the cell before it."""

    AS_SPACED = 1
    CLOSE = 2
    APART = 3
    RAISED = 4


Joints = Mapping[tuple[Path, Path], Joint]


class Slot(NamedTuple):
    carrier: Carrier
    path: Path
    label: str = ""  # the template's text before it
    suffix: str = ""  # and after it, if that is a unit or an alias
    header: str = ""  # of its column, in a table within the record
    rank: tuple[int, int] = (0, 1)  # among the record's cells that share the above, and their number


class Spot(NamedTuple):
    """A cell of a skeleton."""

    slot: Slot
    node: Node
    joined: list[tuple[Joint, Node]]

    @property
    def constant(self) -> str:
        """Its text, if that is the template's own."""
        texts = [self.node.text, *(node.text for _, node in self.joined)]
        return "" if VALUE in texts else " ".join(texts)

    @property
    def is_prominent(self) -> bool:
        in_heading = any(element.tag in HEADINGS for element in self.node.ancestors())
        return in_heading or not self.node.text or self.node.link() is not None

    def joined_text(self, texts: Sequence[str | None], start: int) -> str:
        """`start` is the record's place among the page's flat texts."""
        whole = texts[start + self.node.dom_id] or ""
        for joint, node in self.joined:
            text = texts[start + node.dom_id] or ""
            if joint is Joint.RAISED and text in POWERS:
                whole += POWERS[text]
            else:
                whole += (
                    f" {text}" if joint is Joint.APART or (node.spaced and joint is not Joint.CLOSE) else text
                )
        return whole


def paths_in(skeleton: Skeleton) -> dict[Node, Path]:
    """A lone outermost element is left out, since its classes often alternate."""
    tops = [node for node in skeleton.nodes if node.depth == 1]
    steps: dict[Node | None, Path] = {tops[0].parent: ()}
    paths: dict[Node, Path] = {}
    for node in skeleton.nodes:
        parent = node.parent or node
        if node.text:
            steps[node] = steps[parent]
        elif node.depth > 1 and node.tag == "td":
            steps[node] = (*steps[parent], parent.children.index(node), len(parent.children))
        else:
            steps[node] = (*steps[parent], node.tag, style_of(node)) if node.depth > 1 or tops[1:] else ()
        element = parent if node.text else node
        paths[node] = (steps[node], element.depth > 1 and element.get("class"), node.struck, node.hidden)
    return paths


def spots_of(skeleton: Skeleton, joints: Joints, lexicon: Lexicon | None) -> list[Spot]:
    paths, spots = paths_in(skeleton), list[Spot]()
    last: tuple[Spot, Node] | None = None
    for node in skeleton.nodes:
        if not node.text:
            spots += [Spot(Slot(Carrier.ATTRIBUTE, paths[node]), node, [])] * bool(CAPTIONS & {*node.attrs})
        elif last and (joint := joints.get((paths[last[1]], paths[node]))):
            last[0].joined.append((joint, node))
            last = last[0], node
        else:
            spots.append(Spot(Slot(Carrier.TEXT, paths[node]), node, []))
            last = spots[-1], node
    worded = _worded([spot for spot in spots if spot.node.text], lexicon)
    slots = iter(ranked([worded.get(spot.node, spot.slot) for spot in spots if not spot.constant]))
    return [spot if spot.constant else spot._replace(slot=next(slots)) for spot in spots]


def _worded(spots: list[Spot], lexicon: Lexicon | None) -> dict[Node, Slot]:
    """The slots with the template's texts around them."""
    said = ["", *(spot.constant for spot in spots), ""]
    headers: dict[tuple[int, int], str] = {}  # by depth and column
    slots = {}
    for spot, label, own, after in zip(spots, said, said[1:], said[2:], strict=False):
        cell = next((element for element in spot.node.ancestors() if element.tag in ("td", "th")), None)
        column = (cell.depth, cell.parent.children.index(cell)) if cell and cell.parent else (0, 0)
        if own and cell and cell.tag == "th":
            headers[column] = own
        is_telling = lexicon and (lexicon.units.exact(after) or lexicon.aliases.exact(after))
        suffix = after if is_telling and not after.endswith(":") else ""
        slots[spot.node] = spot.slot._replace(label=label, suffix=suffix, header=headers.get(column, ""))
    return slots


def ranked(slots: Sequence[Slot]) -> list[Slot]:
    totals, passed, ranks = Counter(slots), Counter[Slot](), []
    for slot in slots:
        ranks.append(slot._replace(rank=(passed[slot], totals[slot])))
        passed[slot] += 1
    return ranks


def learn_joints(samples: Iterable[tuple[Skeleton, Record]]) -> Joints:
    """The texts that the search mostly joined, by their paths."""
    seen: dict[tuple[Path, Path], Counter[Joint | None]] = defaultdict(Counter)
    for skeleton, record in samples:
        paths, cells = paths_in(skeleton), {cell.node: cell.text for cell in record.cells}
        texts = [
            (paths[own], node) for own, node in zip(skeleton.nodes, record.nodes, strict=True) if node.text
        ]
        rest = ""
        for (before, _), (path, node) in pairwise([((), texts[0][1]), *texts]):
            seen[before, path][None if node in cells else _joint(rest, node)] += 1
            rest = cells.get(node, rest.lstrip())[len(node.text) :]
    return {pair: joint for pair, counts in seen.items() if (joint := _usual(counts))}


def _joint(rest: str, node: Node) -> Joint:
    """`rest` is its cell's text from where the node's is due."""
    if not rest.lstrip().startswith(node.text):
        return Joint.RAISED
    if rest.startswith(" ") == node.spaced:
        return Joint.AS_SPACED
    return Joint.CLOSE if node.spaced else Joint.APART


def _usual(counts: Counter[Joint | None]) -> Joint | None:
    return counts.most_common(1)[0][0] if 2 * counts[None] < counts.total() else None
