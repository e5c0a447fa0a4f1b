"""The words that a page's template puts around a column's values."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

from deepweave.annotation.fragments import CONJUNCTIONS, Fragment
from deepweave.annotation.kinds import typed_text
from deepweave.annotation.stock import measure_of
from deepweave.annotation.table import Table
from deepweave.ontology import cue_phrases, words_of
from deepweave.pages import Node
from deepweave.records import Carrier, Cell
from deepweave.values import Kind

_LETTERS = r"[^\W\d_][^\W\d_]*[.²³]?(?:[-/'][^\W\d_]+[.²³]?){0,8}"
_WORDS_BEFORE = re.compile(rf"(?:^|[^\w ] ?|\d )({_LETTERS}(?: {_LETTERS}){{0,2}}) $")
_WORDS_AFTER = re.compile(rf"\)?[ +/-]{{0,3}}({_LETTERS}(?: {_LETTERS}){{0,2}})")
_CAPTION = re.compile(rf"\W*({_LETTERS}(?: {_LETTERS}){{0,3}})(?: ?\(.{{1,10}}\))?\W*")
_SLIGHT = re.compile(r"(?i:ca|approx|appr|aprox|env|ok)\.?|[~≈<>]")  # goes with any number
_MOST = 0.6
_MOST_WORDS = 6
_LARGEST_GROUP = 24  # texts among which labels and values still alternate


class Captions(NamedTuple):
    before: str = ""
    after: str = ""  # only of a typed value: its unit, or what it counts
    opening: str = ""  # a label that the column's fragments still hold
    is_firm: bool = False  # whether a colon, a header or the markup leaves no doubt that these are labels
    is_inline: bool = False  # whether the label shares its text with the value


class CaptionReader:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._texts = [[c for c in record.cells if c.carrier is Carrier.TEXT] for record in table.records]
        self._places = {cell: place for cells in self._texts for place, cell in enumerate(cells)}
        self._leads = [table.leads.cell(number).text.lower() for number in range(len(table.records))]
        self._query = table.context.query_words

    def of(self, fragments: list[Fragment]) -> Captions:
        is_typed = isinstance(fragments[0].piece.form, Kind)
        tail = _common_tail(fragments) if is_typed else ""
        if not (self._is_label(tail) or measure_of(tail)):
            tail = ""
        if self._is_label(stated := _usual(map(self._stated, fragments))):
            return Captions(stated, tail, is_firm=True)
        if self.is_lead(fragments):
            return Captions("", tail if self._table.lexicon.aliases.exact(tail) or measure_of(tail) else "")
        before, after = ([self._beside(fragment, step) for fragment in fragments] for step in (-1, 1))
        if self._is_label(paired := _usually_paired(before)):
            return Captions(paired, tail, is_firm=True)
        texts = [fragment.piece.text for fragment in fragments]
        paired = _usually_paired(after)
        if (is_typed or len(set(texts)) > 1) and self._is_label(paired):
            is_unit = is_typed and not tail and measure_of(paired)
            return Captions("", paired) if is_unit else Captions(paired, tail, is_firm=True)
        if len(set(texts)) > 2 and self._is_label(inside := _usual(map(_words_before, fragments))):
            return Captions(inside, tail, is_inline=True)
        if not is_typed and self._is_label(opening := _common_opening(texts)):
            return Captions(opening=opening, is_inline=True)
        loose = _usual(text for text, _ in before)
        if is_typed and not tail:
            tail = _usual(text for text, _ in after)
        return Captions(loose if self._is_label(loose) else "", tail)

    def is_lead(self, fragments: list[Fragment]) -> bool:
        return 2 * sum(f.cell is self._table.leads.cell(f.record) for f in fragments) > len(fragments)

    def _is_label(self, text: str) -> bool:
        """Not a value, a list's "and", or the start of the records' own names."""
        words, lexicon = words_of(text), self._table.lexicon
        if not any(map(str.isalpha, words)) or len(words) > _MOST_WORDS or text in CONJUNCTIONS:
            return False
        if _SLIGHT.fullmatch(text):
            return False
        if lexicon.aliases.exact(text) and not lexicon.instances.exact(text):
            return True
        is_value = any(2 * (hit.end - hit.start) > len(words) for hit in lexicon.instances.among(words))
        opened = sum(lead.startswith(text.lower()) for lead in self._leads)
        return (
            not is_value
            and opened < (len(self._leads) / 5 if len(words) < 3 else 1)
            and not self._query >= set(words)
        )

    def _stated(self, fragment: Fragment) -> str:
        cell = fragment.cell
        if not fragment.opens:
            return ""
        if fragment.label or not cell.header:
            return fragment.label
        holder = next((node for node in cell.node.ancestors() if node.tag in ("td", "th")), cell.node)
        return cell.header if self._size(holder) <= 2 else ""

    def _beside(self, fragment: Fragment, step: int) -> tuple[str, bool]:
        """The template's text in the cell before or after, and whether the markup pairs it with the value.

        Annotation's `Pairs` needs a known alias to tell labels from values. A new domain has none yet.
        """
        cell, (start, end) = fragment.cell, fragment.span
        cells, place = self._texts[fragment.record], self._places[cell]
        if not 0 <= place + step < len(cells) or len(cell.text[:start] if step < 0 else cell.text[end:]) > 6:
            return "", False
        other = cells[place + step]
        if not (caption := self._caption(other)) or (step > 0 and other.text.endswith(":")):
            return "", False
        holder = _holder(cell, other)
        beyond = cells[place + 2 * step] if 0 <= place + 2 * step < len(cells) else None
        if self._size(holder) > _LARGEST_GROUP or (beyond and _holder(other, beyond).depth > holder.depth):
            return "", False
        group = [bool(self._caption(each)) for each in cells if holder.index <= each.node.index < holder.end]
        if len(group) % 2 == 0:
            firsts, seconds = fmean(group[::2]), fmean(group[1::2])
            if abs(firsts - seconds) > 0.5:
                return (caption, True) if (firsts > seconds) == (step < 0) else ("", False)
        return caption, False

    def _caption(self, cell: Cell) -> str:
        is_fixed = self._table.leads.is_template(cell)
        found = _CAPTION.fullmatch(cell.text) if is_fixed and len(cell.text) < 40 else None
        if not found or self._table.context.outline.links[cell.node.index]:
            return ""
        return "" if self._table.lexicon.instances.exact(found[1]) else found[1]

    def _size(self, holder: Node) -> int:
        first, last = self._table.context.outline.text_range((holder.index, holder.end))
        return last - first


def is_stock_phrase(text: str) -> bool:
    """Whether it is what any site says: "add to cart", "more details"."""
    words = words_of(text[:100])
    return any(2 * (hit.end - hit.start) > len(words) for hit in cue_phrases().among(words))


def _common_tail(fragments: list[Fragment]) -> str:
    """As many words as most of the values are followed by."""
    tails = [_words_after(fragment).split() for fragment in fragments]
    return next(filter(None, (_usual(" ".join(words[:size]) for words in tails) for size in (3, 2, 1))), "")


def _common_opening(texts: list[str]) -> str:
    """The words that most texts open with before they differ, like the "Cooked by" of a list of cooks."""
    if len(set(texts)) < 3 or any(map(typed_text, texts[:3])):
        return ""
    split = [text.split() for text in texts]
    openings = (
        _usual((" ".join(words[:n]) if len(words) > n else "" for words in split), 0.7) for n in (1, 2, 3)
    )
    return ["", *takewhile(_CAPTION.fullmatch, openings)][-1]


def _usual(texts: Iterable[str], share: float = _MOST) -> str:
    counts = Counter(texts)
    text, count = counts.most_common(1)[0]
    return text if count >= share * counts.total() else ""


def _usually_paired(beside: list[tuple[str, bool]]) -> str:
    return _usual(text if is_paired else "" for text, is_paired in beside)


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
    if not found or text[found.end() :].lstrip().startswith(":"):
        return ""
    is_glued = found.start(1) == found.start() and found[1].isascii()  # like the "nd" of "2nd"
    return "" if is_glued and not measure_of(found[1]) else found[1]
