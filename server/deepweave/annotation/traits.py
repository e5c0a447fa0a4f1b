"""What a column looks like, whatever attribute it may be."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import TypeVar

from deepweave.annotation.columns import Column
from deepweave.annotation.fragments import Fragment
from deepweave.annotation.lead import Leads, nearest_elements
from deepweave.annotation.pieces import WHOLE, Piece
from deepweave.annotation.spelling import number_spelling, word_spelling
from deepweave.ontology import words_of
from deepweave.records import Carrier, Cell, Context, Form
from deepweave.values import Kind

Features = dict[str, float]
Name = TypeVar("Name")

_DATED = re.compile(r"[ ,.(/|–-]{1,4}(?:[^\W\d]{3,10}\.? (?:\d\d?, )?)?(?:1[5-9]|20)\d\d\b")
_BRACKETED_COUNT = re.compile(r" ?[(（]\d")
_STAR = re.compile("[★⭐]")
_says_struck = lru_cache(maxsize=4096)(re.compile(r"strike|through|cross", re.IGNORECASE).search)
_TAG_STYLES = {"b": "bold", "strong": "bold", "button": "control", "label": "control", "input": "control"}
_DISTANCE_LIMITS = (-4, 0, 1, 4, 12, 40)  # in texts
_DISTANCES = [
    f"{where} the lead"
    for where in ("well before", "just before", "at", "just after", "after", "well after", "far from")
]
_SHORTEST_PROSE = 141
RARE = 0.3  # of the records


def shares(names: Iterable[Name], count: int) -> dict[Name, float]:
    """For each name, the share of so many fragments that have it."""
    if count == 1:
        return dict.fromkeys(names, 1.0)
    return {name: times / count for name, times in Counter(names).items()}


def is_in_prose(fragment: Fragment) -> bool:
    return fragment.piece.form != WHOLE and len(fragment.cell.text) >= _SHORTEST_PROSE


def _surroundings(fragment: Fragment, typed: bool) -> Iterator[str]:
    start, end = fragment.span
    before, after = fragment.cell.text[:start], fragment.cell.text[end:]
    if before[-1:] in ("(", "[") and after[:1] in (")", "]"):
        yield "in brackets"
    is_told = typed and (fragment.before or fragment.after or fragment.units)
    if before[-2:].strip().isalpha() and after[:2].strip().isalpha() and not is_told:
        yield "between words"
    if before and len(after) < 2 and before.rstrip()[-1:] in ",([-–|":
        yield "set off at the end"
    if before.rstrip().endswith(("#", "№")):
        yield "after a number sign"
    if not typed and _DATED.match(after):
        yield "followed by a date"


@cache
def _in_detail(trait: str) -> str | None:
    """The twin of a trait that means something else on a page about one thing."""
    differs = trait.endswith(("lead", "amount")) or trait in ("bias", "embedded", "link", "heading", "hidden")
    return f"{trait} in detail" if differs else None


class Traits:
    """Describes the columns of one data area."""

    def __init__(self, count: int, form: Form, leads: Leads, context: Context) -> None:
        self._context = context
        self._count = count
        self._detail = form is Form.DETAIL
        self._leads = leads
        self._title = set(words_of(context.page.title[:300]))
        self._address = (context.page.address or "").lower()
        self._cells: dict[Cell, tuple[str, ...]] = {}

    def of(self, column: Column) -> Features:
        typed = isinstance(column.form, Kind)
        names: list[str] = []
        for fragment in column.sample:
            cell, text = fragment.cell, fragment.piece.text
            if cell not in self._cells:
                self._cells[cell] = tuple(self._of_cell(cell, fragment.record))
            names += self._cells[cell]
            names += fragment.rank
            names += number_spelling(text) if typed else word_spelling(text)
            names += self._of_number(fragment) if typed else self._of_words(fragment.piece)
            names += self._of_fragment(fragment, typed)
        traits = shares(names, len(column.sample))
        traits[f"is {column.form}"] = traits["bias"] = 1.0
        if "embedded" in traits:  # markup says what a number is
            traits.pop("year", None)
        if self._count > 1:
            texts = [fragment.piece.text for fragment in column.fragments]
            coverage = min(1.0, len(column.kin) / self._count)
            traits |= {"coverage": coverage - 1, "rare": coverage < RARE}
            if len(texts) > 2:
                variety = (len(set(texts)) - 1) / (len(texts) - 1)
                traits |= {"variety": variety - 0.5, "constant": variety == 0}
        if self._detail:
            traits |= {twin: value for name, value in traits.items() if (twin := _in_detail(name))}
        return traits

    def _of_fragment(self, fragment: Fragment, typed: bool) -> Iterator[str]:
        piece, cell = fragment.piece, fragment.cell
        if len(piece.text) >= len(cell.text) - 2:
            yield "fills its cell"
        if len(piece.text) < len(cell.text):
            yield from _surroundings(fragment, typed)
        if is_in_prose(fragment):
            yield "in prose"
        if fragment.continues:
            yield "continues a list"
        if fragment.leads_its_list:
            yield "first of its list"
        if piece.text.isdecimal() and piece.text == str(fragment.record + 1):
            yield "counts the records"
        is_shown = self._detail and cell.carrier is not Carrier.EMBEDDED
        if is_shown and len(piece.text) > 4 and piece.text.lower() in self._address:
            yield "in the address"

    def _of_number(self, fragment: Fragment) -> Iterator[str]:
        text, (start, end) = fragment.cell.text, fragment.span
        is_told = fragment.label or (fragment.before and len(text) > 60)
        if not is_told and sum(map(str.isalpha, text[:200].split())) > 2:
            yield "in a sentence"
        if _BRACKETED_COUNT.match(text[end:] or self._next_text(fragment.cell)):
            yield "before a count in brackets"
        if _STAR.search(text, max(0, start - 2), end + 2) and text[start] != "★":
            yield "after a star"

    def _of_words(self, piece: Piece) -> Iterator[str]:
        words = words_of(piece.text[:200])
        if not self._context.query_words.isdisjoint(words):
            yield "holds the query"
        if self._count == 1 and len(words) > 1 and self._title.issuperset(words):
            yield "is the page's title"
        if piece.holds:
            yield from {"holds a number" if k is Kind.DECIMAL else "holds a typed value" for k in piece.holds}

    def _next_text(self, cell: Cell) -> str:
        outline = self._context.outline
        place = outline.texts_before[cell.node.index] + 1
        return "".join(outline.strings[place : place + 3])

    def _of_cell(self, cell: Cell, record: int) -> Iterator[str]:
        if cell.carrier is Carrier.EMBEDDED:
            yield "embedded"
            return
        node, outline = cell.node, self._context.outline
        place = outline.texts_before[node.index]
        distance = place - outline.texts_before[self._leads.cell(record).node.index]
        yield _DISTANCES[bisect_right(_DISTANCE_LIMITS, distance)]
        if cell.carrier is Carrier.ATTRIBUTE:
            yield "an attribute's text"
        if outline.links[node.index]:
            yield "link"
        if outline.headings[node.index]:
            yield "heading"
        if node.hidden:
            yield "hidden"
        styles = {"struck"} if node.struck else set()
        for element in nearest_elements(node):
            if element.tag in _TAG_STYLES:
                styles.add(_TAG_STYLES[element.tag])
            if "class" in element.attrs and _says_struck(element.get("class")):
                styles.add("struck")
        yield from sorted(styles)
        if self._leads.is_template(cell):
            yield "template text"
        reviews = self._context.texts_since("reviews", place) if self._count == 1 else None
        if reviews is not None and reviews < min(distance, 80):
            yield "among reviews"
