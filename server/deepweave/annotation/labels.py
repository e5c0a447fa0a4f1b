"""Cuts a cell at its labels: "Publisher: Ace ISBN: 0441013597" is two named parts."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple

from deepweave.annotation.pairs import Pairs
from deepweave.ontology import Lexicon, words_of
from deepweave.records import Carrier, Cell, Context, Record

_COLON = re.compile(r"[:：](?<!\d:(?=\d))(?<!:(?=//))")  # but not of a time or an address
_WORD_BACKWARDS = re.compile(r" ?[^\s|•·,;()\[\]〈【（「，、。]+")
_MOST_LABEL_WORDS = 4
_LONGEST_LABEL = 40


class Part(NamedTuple):
    label: str
    start: int
    end: int


def has_colon(text: str) -> bool:
    return ":" in text or "：" in text


def _possible_starts(text: str, begin: int, colon: int) -> list[int]:
    """Where a label that ends at a colon could start, shortest label first."""
    begin = max(begin, colon - _LONGEST_LABEL)
    return [begin + start for start in _word_starts(text[begin:colon])]


@lru_cache(maxsize=1024)
def _word_starts(text: str) -> list[int]:
    starts: list[int] = []
    end, backwards = 0, text[::-1]
    while len(starts) < _MOST_LABEL_WORDS and (word := _WORD_BACKWARDS.match(backwards, end)):
        starts.append(len(text) - (end := word.end()))
    return [start for start in starts if text[start].isalpha()]


class LabelCutter(NamedTuple):
    """Knows the ontology's aliases, and whatever the records repeat before a colon."""

    lexicon: Lexicon | None
    repeated: frozenset[str]
    alone: bool = False  # a single record repeats nothing

    def parts(self, text: str, is_prominent: bool) -> list[Part]:
        """In order. A last part that is empty leaves its label to the next cell."""
        parts, label, begin = [], "", 0
        for colon in _COLON.finditer(text) if has_colon(text) else ():
            start = self._label_start(text, is_prominent, begin, colon.start())
            if start is not None:
                if start > begin:
                    parts.append(Part(label, begin, start))
                label, begin = text[start : colon.start()].strip(), colon.end()
        return [*parts, Part(label, begin, len(text))]

    def _label_start(self, text: str, is_prominent: bool, begin: int, colon: int) -> int | None:
        starts = _possible_starts(text, begin, colon)
        opens, closes = 0 in starts, colon == len(text) - 1
        if opens and closes:
            return 0
        if is_prominent:
            return 0 if opens and self.is_alias(text[:colon]) else None
        known = [start for start in starts if self.is_alias(text[start:colon])]
        if known and not (opens and self._only_qualifies(text[: known[-1]])):
            return known[-1]
        if opens and (known or self.alone or text[:colon] in self.repeated):
            return 0
        repeated = [start for start in starts if text[start:colon] in self.repeated]
        if repeated or (starts and closes):
            return next((start for start in repeated if text[start].isupper()), (repeated or starts)[0])
        return None

    def is_alias(self, text: str) -> bool:
        return bool(self.lexicon and self.lexicon.aliases.exact(text))

    def _only_qualifies(self, text: str) -> bool:
        """Whether the words before an alias belong to its label ("Our low price") and are no value."""
        words = words_of(text)
        if self.lexicon is None or self.lexicon.instances.among(words) or any(map(str.isdigit, words)):
            return False
        return len(words) < 2 or self.alone or any(label.startswith(text) for label in self.repeated)


class Labels:
    """The labels of one data area."""

    def __init__(self, records: list[Record], context: Context) -> None:
        self._outline = context.outline
        self._records, self._context = records, context
        self.cutter = LabelCutter(context.lexicon, self._find_repeated(), len(records) == 1)

    def _find_repeated(self) -> frozenset[str]:
        records = self._records
        seen: Counter[tuple[str, bool]] = Counter()
        for record in records if len(records) > 1 else ():
            seen.update(
                {
                    (cell.text[start : colon.start()], start == 0)
                    for cell in record.cells
                    if has_colon(cell.text) and not self._is_prominent(cell)
                    for colon in _COLON.finditer(cell.text)
                    for start in _possible_starts(cell.text, 0, colon.start())
                }
            )
        return frozenset(
            label
            for (label, opens), count in seen.items()
            if count >= max(2, len(records) * (0.25 if opens else 0.6))
            and not self._context.query_words.issuperset(words_of(label))  # then it opens the results' titles
        )

    @cached_property
    def pairs(self) -> Pairs:
        """Found on first use, since naming without a domain does not need them."""
        return Pairs(self._records, self._context)

    def _is_prominent(self, cell: Cell) -> bool:
        """Titles have colons of their own."""
        at = cell.node.index
        return bool(self._outline.links[at] or self._outline.headings[at]) or cell.carrier is not Carrier.TEXT

    def before_colon(self, cell: Cell) -> str:
        """A cell as the label of a colon that opens the next one."""
        is_value = self._is_prominent(cell) and not self.cutter.is_alias(cell.text)
        return "" if is_value else cell.text[:_LONGEST_LABEL]

    def parts(self, cell: Cell) -> list[Part]:
        if cell.carrier is Carrier.EMBEDDED or not has_colon(cell.text):
            return [Part("", 0, len(cell.text))]
        return self.cutter.parts(cell.text, self._is_prominent(cell))
