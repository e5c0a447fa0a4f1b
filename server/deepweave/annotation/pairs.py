"""Labels that have no colon, which the markup pairs with their values: <dt> and <dd>, tiles, alternation."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from deepweave.pages import Node
from deepweave.records import Carrier, Cell, Context, Record
from deepweave.values import Kind

_TERM_TAGS = ("dt", "th")
_LONGEST_CAPTION = 30
_LONGEST_PREPOSITION = 4
_LARGEST_GROUP = 80  # texts
_LARGEST_VALUE = 8

_Child = tuple[Node, list[Cell]]


class Pairs:
    def __init__(self, records: list[Record], context: Context) -> None:
        self._context = context
        self._count = len(records)
        texts = [[cell for cell in record.cells if cell.carrier is Carrier.TEXT] for record in records]
        self._repeats = Counter(text for cells in texts for text in {cell.text for cell in cells})
        self.label_of: dict[Cell, str] = {}  # by the first cell of the value
        self.captions: set[Cell] = set()
        for cells in texts:
            for caption, value in self._pairs(cells):
                if self._suits(caption, value[0]):
                    self.label_of[value[0]] = caption.text
                    self.captions.add(caption)

    def _pairs(self, cells: list[Cell]) -> Iterator[tuple[Cell, list[Cell]]]:
        outline = self._context.outline
        at = {outline.texts_before[cell.node.index]: cell for cell in cells}
        for holder in dict.fromkeys(self._holder(cell) for cell in cells if self._is_caption(cell)):
            places = range(*outline.text_range((holder.index, holder.end)))
            if len(places) <= _LARGEST_GROUP:
                yield from self._among(_children(holder, [at[place] for place in places if place in at]))

    def _among(self, children: list[_Child]) -> Iterator[tuple[Cell, list[Cell]]]:
        """Terms name what follows them. Other captions count where they strictly alternate with values."""
        groups = [cells for _, cells in children]
        captions = [len(cells) == 1 and self._is_caption(cells[0]) for cells in groups]
        terms = [node.tag in _TERM_TAGS for node, _ in children]
        if any(terms):
            for place, (caption, value) in enumerate(pairwise(groups)):
                if terms[place] and captions[place] and not terms[place + 1]:
                    yield caption[0], value
            return
        if len(groups) % 2:
            return
        named = [
            is_caption and bool(self._named(g[0])) for g, is_caption in zip(groups, captions, strict=True)
        ]
        for side in (0, 1):
            labels, values = groups[side::2], groups[1 - side :: 2]
            is_alternation = all(captions[side::2]) and any(named[side::2]) and not any(named[1 - side :: 2])
            # Bare text after a value runs on into what follows, as "by" does.
            is_tile = all(not node.text for node, _ in children[1::2]) and all(map(self._is_plain, values))
            if is_alternation and (side == 0 or is_tile):
                pairs = zip(labels, values, strict=True)
                yield from ((label[0], cells) for label, cells in pairs if len(cells) <= _LARGEST_VALUE)

    def _holder(self, cell: Cell) -> Node:
        """The smallest element that holds a cell and more."""
        before = self._context.outline.texts_before
        return next((n for n in cell.node.ancestors() if before[n.end] - before[n.index] > 1), cell.node)

    def _is_caption(self, cell: Cell) -> bool:
        text, lexicon = cell.text, self._context.lexicon
        if (
            len(text) > _LONGEST_CAPTION
            or not text[0].isalpha()
            or text[-1] in ":："
            or not self._is_unlinked(cell)
        ):
            return False
        if (text.islower() and len(text) <= _LONGEST_PREPOSITION) or (
            lexicon and lexicon.instances.exact(text)
        ):
            return False
        if self._named(cell):
            return True
        if self._count == 1:
            return cell.node.parent is not None and cell.node.parent.tag in _TERM_TAGS
        return self._repeats[text] > max(1, self._count / 2)

    def _is_unlinked(self, cell: Cell) -> bool:
        """A link around a whole card does not count."""
        outline = self._context.outline
        link = outline.links[cell.node.index]
        return not link or outline.texts_before[link.end] - outline.texts_before[link.index] > 2

    def _is_plain(self, cells: list[Cell]) -> bool:
        headed = self._context.outline.headings[cells[0].node.index]
        return len(cells) == 1 and self._is_unlinked(cells[0]) and (not headed or cells[0].text[0].isdigit())

    def _named(self, cell: Cell) -> tuple[str, ...]:
        lexicon = self._context.lexicon
        return lexicon.aliases.exact(cell.text) if lexicon else ()

    def _suits(self, caption: Cell, value: Cell) -> bool:
        """Beside an amount, the name of anything but money is no label of it."""
        if value.text[0] in ":：" or ":" in caption.text:
            return False
        lexicon, named = self._context.lexicon, self._named(caption)
        if not (lexicon and named and self._context.is_priced(value.node)):
            return True
        amounts = (Kind.MONEY, Kind.DECIMAL, Kind.QUANTITY, Kind.INTEGER)
        return any(lexicon.ontology.by_name[name].kind in amounts for name in named)


def _children(holder: Node, cells: list[Cell]) -> list[_Child]:
    def child_of(cell: Cell) -> Node:
        node = cell.node
        while node.parent and node.parent is not holder:
            node = node.parent
        return node if node.parent else holder

    return [(child, list(own)) for child, own in groupby(cells, child_of)]
