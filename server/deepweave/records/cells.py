"""The cells of a record: its texts, joined where markup splits a phrase or a price."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from unicodedata import category

from deepweave.ontology import words_of
from deepweave.pages import Node
from deepweave.records.outline import Outline
from deepweave.values import Kind, Mention, currency_code, find_mentions

_EMPHASIS = frozenset(("b", "strong", "em", "i", "u", "mark", "font", "span"))
_HIGHLIGHT = re.compile(r"high-?light|hilite|\bmatch|search-?(term|word)|keyword", re.IGNORECASE)
_WHOLE_AMOUNT = re.compile(r"(?:^|\D[ ]?)\d{1,3}(?:[., ]?\d{3})*(?: ?[.,])?$")
_CENTS = re.compile(r"(?:[.,]? ?(?:\d\d|-)|[.,]\d)(?: ?[^\w\s]| ?[^\W\d]{2,3})?")
CAPTIONS = frozenset(("alt", "aria-label", "title"))
POWERS = {"2": "²", "3": "³"}
_LENGTH = re.compile(r"(?<![^\W\d])(?:[cdkm]?m|ft|in|yd)$")


class Carrier(StrEnum):
    TEXT = "text"
    ATTRIBUTE = "attribute"  # alt, title or aria-label
    EMBEDDED = "embedded markup"


@dataclass(slots=True, eq=False)
class Cell:
    text: str
    node: Node  # the first of its nodes
    carrier: Carrier = Carrier.TEXT
    slot: int | str = 0  # equal for the aligned cells of a list's records
    header: str = ""  # of its table column; for embedded markup, its property


def caption_of(attrs: Mapping[str, str | None]) -> str:
    text = attrs.get("alt") or attrs.get("aria-label") or attrs.get("title")
    return " ".join(text.split()) if text else ""


def _closes_amount(number: str, sign: str) -> bool:
    if sign[0].isdigit():
        return False
    joined = f"{number} {sign}"
    return find_mentions(joined) == (Mention(Kind.MONEY, 0, len(joined)),)


def _is_power(node: Node, previous: Node) -> bool:
    """The 2 of m<sup>2</sup>."""
    is_raised = node.text in POWERS and node.parent is not None and node.parent.tag == "sup"
    return is_raised and node.index - previous.index == 2 and bool(_LENGTH.search(previous.text[-4:]))


class CellReader:
    def __init__(self, outline: Outline, records: list[list[Node]], query_words: frozenset[str]) -> None:
        self._outline = outline
        emphasised = [n for nodes in records for n in nodes if n.tag in _EMPHASIS and self._is_short(n)]
        inside_phrase = [node for node in emphasised if self._is_inside_phrase(node)]
        seen = Counter(word for node in inside_phrase for word in words_of(self._text(node)))
        sought = query_words | {word for word, count in seen.items() if count > 2}
        self.highlights = set(inside_phrase) | {
            node
            for node in emphasised
            if node.tag == "mark"
            or _HIGHLIGHT.search(node.get("class"))
            or (sought and (words := words_of(self._text(node))) and sought.issuperset(words))
        }

    def _text(self, emphasis: Node) -> str:
        return self._outline.nodes[emphasis.end - 1].text

    def _is_short(self, node: Node) -> bool:
        if node.end - node.index > 3:
            return False
        first, last = self._outline.text_range((node.index, node.end))
        return last - first == 1 and 0 < len(text := self._text(node)) <= 40 and text[-1] != ":"

    def _is_inside_phrase(self, node: Node) -> bool:
        outline = self._outline
        if node.tag == "span" or not (outline.links[node.index] or outline.headings[node.index]):
            return False
        beside = outline.nodes[node.index - 1 : node.index] + outline.nodes[node.end : node.end + 1]
        return any(other.text and other.parent is node.parent for other in beside)

    def cells(self, nodes: list[Node]) -> list[Cell]:
        cells: list[Cell] = []
        open_cell: Cell | None = None
        previous = nodes[0]
        for node in nodes:
            if node.text:
                if open_cell and _is_power(node, previous):
                    open_cell.text += POWERS[node.text]
                elif open_cell and (joint := self._joint(open_cell, previous, node)) is not None:
                    open_cell.text += joint + node.text
                else:
                    cells.append(open_cell := Cell(node.text, node))
                previous = node
            elif node.attrs and (text := caption_of(node.attrs)):
                first, last = self._outline.text_range((node.index, node.end))
                if first == last or len(text) < 30:
                    cells.append(Cell(text, node, Carrier.ATTRIBUTE))
        return cells

    def _joint(self, cell: Cell, previous: Node, node: Node) -> str | None:
        """What joins a text to the cell before it, or None where it starts a cell."""
        between = self._outline.nodes[previous.index + 1 : node.index]
        if len(between) > 6 or previous.hidden != node.hidden:
            return None
        if self._owner(previous) is self._owner(node) and all(
            other in self.highlights or other.tag in ("sup", "sub", "wbr") for other in between
        ):
            raised_cents = node.parent and node.parent.tag == "sup" and node.text.isdigit()
            return " " if node.spaced or raised_cents else ""
        if (
            node.text[0].isdigit()
            and category(cell.text[-1]) == "Sc"
            and not cell.text[-3:-1].strip().isdigit()
            and len(between) < 3
        ):
            return ""
        if len(cell.text) > 24 or any(other.tag in ("br", "tr", "li") for other in between):
            return None
        if node.text[0].isdigit() and len(cell.text) <= 5 and currency_code(cell.text):
            return " " if node.spaced else ""
        if len(node.text) > 8 or not any(map(str.isdigit, cell.text)):
            return None
        if _WHOLE_AMOUNT.search(cell.text) and self._is_alone_with(cell.node, node):
            if node.text in (".", ","):
                return ""
            if _CENTS.fullmatch(node.text):
                return "" if cell.text[-1] in ".," or node.text[0] in ".," else " "
        if cell.text[0].isdigit() and _closes_amount(cell.text, node.text) and not self._opens_amount(node):
            return " "
        return None

    def _owner(self, text: Node) -> Node | None:
        owner = text.parent
        while owner and (owner in self.highlights or owner.tag in ("sup", "sub")):
            owner = owner.parent
        return owner

    def _is_alone_with(self, first: Node, last: Node) -> bool:
        """Whether two texts are the parts of one small element, as the units and cents of a price are."""
        holder = self._outline.enclosing((first.index, last.end))
        return holder.tag not in ("tr", "ul") and self._outline.size_of((holder.index, holder.end)) <= 28

    def _opens_amount(self, sign: Node) -> bool:
        """Whether a currency sign stands closer to a number after it than to the one before."""
        outline = self._outline
        place = outline.texts_before[sign.index]
        trio = outline.texts[place - 1 : place + 2]
        if len(trio) < 3 or not trio[2].text[0].isdigit():
            return False
        before, after = (outline.enclosing((a.index, b.end)).depth for a, b in pairwise(trio))
        return after > before or (after == before and not any(mark in trio[0].text[-3:] for mark in ".,"))
