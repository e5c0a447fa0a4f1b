"""A piece: a stretch of a text that could be one value, with what it shows."""

from __future__ import annotations

from typing import NamedTuple

from deepweave.ontology import Known

WHOLE = "whole"
RUN = "run"  # words between separators, typed values or aliases
KNOWN = "known"  # an instance in the ontology
MATCH = "match"  # of an attribute's pattern
SEQUEL = "sequel"  # an unknown word after an instance that has narrower ones

EDGES = " \t|•·¦»→,;:，、：/\\-–—*>#~"


class Piece(NamedTuple):
    form: str  # one of the names above, or the kind of a mention
    start: int
    end: int
    text: str
    known: tuple[Known, ...]  # the instances that it spells, or failing that, holds
    spells: bool  # whether it is one of them and nothing else
    matches: tuple[str, ...]  # the attributes whose pattern it fits
    holds: frozenset[str]  # the kinds of the mentions inside it, and MATCH for what fits a pattern
    before: tuple[str, ...]  # the attributes named by an alias just before it
    after: tuple[str, ...]
    units: tuple[Known, ...]  # the unit beside it
    position: tuple[str, ...]  # its form, what bounds it, and how many like it come before
    is_typed: bool  # whether it is a mention and nothing else

    def with_text_of(self, text: str) -> Piece:
        return Piece(self.form, self.start, self.end, text[self.start : self.end], *self[4:])


def plain_piece(text: str, start: int, end: int) -> Piece:
    """A stretch as words, with no look at what it holds."""
    start, end = trim(text, start, end)
    return Piece(WHOLE, start, end, text[start:end], (), False, (), frozenset(), (), (), (), (), False)


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    inner = text[start:end]
    if inner[:1].isalnum() and inner[-1].isalnum():
        return start, start + len(inner)
    start += len(inner) - len(inner := inner.lstrip(EDGES + ".)]）"))
    inner = inner.rstrip(EDGES + "([（")
    if len(inner) > 2 and inner[0] == inner[-1] == '"' and inner.count('"') == 2:
        return start + 1, start + len(inner) - 1
    if inner[:1] in ("(", "[", "（") and not any(mark in inner[1:-1] for mark in "()[]（）"):
        start, inner = start + 1, inner[1:].rstrip(")]）")
    elif inner.endswith(")") and "(" not in inner:
        inner = inner[:-1]
    return start, start + len(inner)
