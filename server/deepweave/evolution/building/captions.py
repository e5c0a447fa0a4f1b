"""The words that a page's template puts around a column's values."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from deepweave.annotation.fragments import _CONJUNCTIONS as CONJUNCTIONS
from deepweave.annotation.fragments import Fragment
from deepweave.annotation.table import Table
from deepweave.evolution.kinds import typed_text
from deepweave.ontology import words_of
from deepweave.pages import Node
from deepweave.records import Carrier, Cell, cue_phrases
from deepweave.values import Kind

_LETTERS = r"[^\W\d_][^\W\d_]*[.²³]?(?:[-/'][^\W\d_]+[.²³]?)*"
_WORDS_BEFORE = re.compile(rf"(?:^|[^\w ] ?|\d )({_LETTERS}(?: {_LETTERS}){{0,2}}) ?$")
_WORDS_AFTER = re.compile(rf"\)?[ +/-]{{0,3}}({_LETTERS}(?: {_LETTERS}){{0,2}})")
_CAPTION = re.compile(rf"\W*({_LETTERS}(?: {_LETTERS}){{0,3}})(?: ?\(.{{1,10}}\))?\W*")
_LABEL_TAGS = ("dt", "th", "label")
_MOST = 0.6
_MOST_WORDS = 6
_LARGEST_GROUP = 24  # texts among which labels and values still alternate


class Captions(NamedTuple):
    before: str = ""
    after: str = ""  # only of a typed value: its unit, or what it counts
    opening: str = ""  # a label that the column's fragments still hold
    is_stated: bool = False  # whether a colon or a table's header makes `before` a label beyond doubt


class CaptionReader:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._texts = [[c for c in record.cells if c.carrier is Carrier.TEXT] for record in table.records]
        self._places = {cell: place for cells in self._texts for place, cell in enumerate(cells)}
        self._leads = [words_of(table.leads.cell(number).text) for number in range(len(table.records))]
        self._query = table.context.query_words

    def of(self, fragments: list[Fragment]) -> Captions:
        is_typed = isinstance(fragments[0].piece.form, Kind)
        after = self._after(fragments) if is_typed else ""
        if self._is_label(stated := _usual(map(self._stated, fragments))):
            return Captions(stated, after, is_stated=True)
        if self.is_lead(fragments):
            return Captions("", after)
        texts = [fragment.piece.text for fragment in fragments]
        inside = _usual(map(_words_before, fragments)) if len(set(texts)) > 2 else ""
        beside = _usual(self._beside(fragment, -1) for fragment in fragments)
        opening = "" if is_typed else _common_opening(texts)
        before, opening = (next(filter(self._is_label, each), "") for each in ((inside, beside), (opening,)))
        return Captions(before, after, opening)

    def is_lead(self, fragments: list[Fragment]) -> bool:
        return 2 * sum(f.cell is self._table.leads.cell(f.record) for f in fragments) > len(fragments)

    def _is_label(self, text: str) -> bool:
        """Not a value, a list's "and", or the start of the records' own names."""
        words, lexicon = words_of(text), self._table.lexicon
        if not any(map(str.isalpha, words)) or len(words) > _MOST_WORDS or text in CONJUNCTIONS:
            return False
        if lexicon.aliases.exact(text) and not lexicon.instances.exact(text):
            return True
        is_value = any(2 * (hit.end - hit.start) > len(words) for hit in lexicon.instances.among(words))
        opened = sum(lead[: len(words)] == words for lead in self._leads)
        return not is_value and 5 * opened <= len(self._leads) - 1 and not self._query >= set(words)

    def _after(self, fragments: list[Fragment]) -> str:
        """As many words as most of the values are followed by."""
        tails = [_words_after(fragment).split() for fragment in fragments]
        inside = (_usual(" ".join(words[:size]) for words in tails) for size in (3, 2, 1))
        return next(filter(None, inside), "") or _usual(self._beside(fragment, 1) for fragment in fragments)

    def _stated(self, fragment: Fragment) -> str:
        cell = fragment.cell
        if fragment.label or not (fragment.opens or cell.text[: fragment.span[0]].strip() == ""):
            return fragment.label if fragment.opens else ""
        if cell.carrier is Carrier.EMBEDDED or not cell.header:
            return ""
        holder = next((node for node in cell.node.ancestors() if node.tag in ("td", "th")), cell.node)
        return cell.header if self._size(holder) <= 2 else ""

    def _beside(self, fragment: Fragment, step: int) -> str:
        """The template's text in the cell before or after, if the markup pairs the two."""
        cell, (start, end) = fragment.cell, fragment.span
        cells, place = self._texts[fragment.record], self._places.get(cell)
        if place is None or not 0 <= place + step < len(cells):
            return ""
        if len(cell.text[:start] if step < 0 else cell.text[end:]) > (4 if step < 0 else 6):
            return ""
        other = cells[place + step]
        if not (caption := self._caption(other)) or (step > 0 and other.text.endswith(":")):
            return ""
        holder = _holder(cell, other)
        rivals = [
            _holder(*pair).depth
            for pair in (
                cells[max(0, at) : at + 2] for at in (place - 2, place + 1) if (at < place) == (step < 0)
            )
            if len(pair) == 2 and other in pair and cell not in pair
        ]
        if self._size(holder) > _LARGEST_GROUP or any(depth > holder.depth for depth in rivals):
            return ""
        group = [each for each in cells if holder.index <= each.node.index < holder.end]
        opens_with_caption = bool(self._caption(group[0]))
        alternates = all(bool(self._caption(each)) != opens_with_caption for each in group[1::2])
        return caption if (opens_with_caption == (step < 0) if alternates else step < 0) else ""

    def _caption(self, cell: Cell) -> str:
        parent = cell.node.parent
        is_fixed = self._table.leads.is_template(cell) or (parent is not None and parent.tag in _LABEL_TAGS)
        found = _CAPTION.fullmatch(cell.text) if is_fixed and len(cell.text) < 40 else None
        if not found or (self._table.context.outline.links[cell.node.index] and len(found[1]) > 14):
            return ""
        return "" if self._table.lexicon.instances.exact(found[1]) else found[1]

    def _size(self, holder: Node) -> int:
        first, last = self._table.context.outline.text_range((holder.index, holder.end))
        return last - first


def is_stock_phrase(text: str) -> bool:
    """Whether it is what any site says: "add to cart", "more details"."""
    words = words_of(text[:100])
    return any(2 * (hit.end - hit.start) >= len(words) for hit in cue_phrases().among(words))


def _common_opening(texts: list[str]) -> str:
    """The words that most texts open with before they differ, like the "Cooked by" of a list of cooks."""
    if len(set(texts)) < 3 or any(map(typed_text, texts[:3])):
        return ""
    split = [text.split() for text in texts]
    openings = (
        _usual((" ".join(words[:n]) if len(words) > n else "" for words in split), 0.85) for n in (1, 2, 3)
    )
    return ["", *takewhile(_CAPTION.fullmatch, openings)][-1]


def _usual(texts: Iterable[str], share: float = _MOST) -> str:
    counts = Counter(texts)
    text, count = counts.most_common(1)[0]
    return text if count >= share * counts.total() else ""


def _holder(first: Cell, second: Cell) -> Node:
    at = second.node.index
    return next((node for node in first.node.ancestors() if node.index <= at < node.end), first.node)


def _words_before(fragment: Fragment) -> str:
    start = fragment.span[0]
    found = _WORDS_BEFORE.search(fragment.cell.text[:start][-200:])
    return found[1] if found and len(found[1]) < 30 else ""


def _words_after(fragment: Fragment) -> str:
    text = fragment.cell.text
    found = _WORDS_AFTER.match(text, fragment.span[1])
    return found[1] if found and not text[found.end() :].lstrip().startswith(":") else ""
