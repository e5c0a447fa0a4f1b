"""A page's body as flat lists, which the parser fills several times as fast as Python builds nodes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from itertools import compress, count
from operator import attrgetter, iadd

from selectolax.lexbor import LexborHTMLParser, LexborNode

from deepweave.pages.tree import OPAQUE, SILENT, body_of, tidy

Stretch = tuple[int, int]  # of the lists

_tag, _text, _id = attrgetter("tag"), attrgetter("text_content"), attrgetter("mem_id")


@lru_cache(maxsize=8192)  # a site's pages share most of their texts
def _tidied(raw: str | None) -> str | None:
    return raw and tidy(raw)


class Flat:
    """In document order. An entry's text is None for an element, and "" for what `Page.nodes` leaves out."""

    def __init__(self, dom: LexborHTMLParser) -> None:
        self.body = body_of(dom)
        sources = list(self.body.traverse(include_text=True))
        tags: list[str] = list(map(_tag, sources))
        kept, left_out = _without_insides(sources, tags)
        self.sources: list[LexborNode] = reduce(iadd, map(sources.__getitem__, kept))
        self.tags: list[str] = reduce(iadd, map(tags.__getitem__, kept))
        self.raw_texts: list[str] = list(map(_text, self.sources))
        self.texts = list(map(_tidied, self.raw_texts))
        for position in left_out:
            self.texts[position] = ""
        self._ids: list[int] = list(map(_id, self.sources))

    def children(self, parent: LexborNode) -> list[Stretch]:
        """The stretch of each child that is content."""
        position, starts = self._ids.index(parent.mem_id), []
        for child in parent.iter(include_text=True) if parent.tag not in SILENT else ():
            starts.append(position := self._ids.index(child.mem_id, position))
        ends = [*starts[1:], self._end_of(parent, position)]
        return [(start, end) for start, end in zip(starts, ends, strict=False) if self.texts[start] != ""]

    def _end_of(self, element: LexborNode, known: int) -> int:
        step: LexborNode | None = element
        while step is not None and step.mem_id != self._ids[0]:
            if step.next is not None:
                return self._ids.index(step.next.mem_id, known)
            step = step.parent
        return len(self._ids)

    def places(self, positions: Iterable[int]) -> Iterator[int]:
        """For positions that rise, their places in `Page.nodes`."""
        last = skipped = 0
        for position in positions:
            skipped += self.texts[last:position].count("")
            yield position - skipped
            last = position


def _without_insides(sources: list[LexborNode], tags: list[str]) -> tuple[list[slice], list[int]]:
    """What stays when scripts, menus and such are emptied, and where those then are that are no content."""
    kept, left_out, start, dropped = [], [], 0, 0
    for position in compress(count(), map(SILENT.__contains__, tags)):
        if position >= start:
            if tags[position] not in OPAQUE:
                left_out.append(position - dropped)
            if inside := len(list(sources[position].traverse(include_text=True))) - 1:
                kept.append(slice(start, position + 1))
                start, dropped = position + 1 + inside, dropped + inside
    return [*kept, slice(start, None)], left_out
