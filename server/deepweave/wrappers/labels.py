"""The words by which a page names a candidate: its label, its column's header, and its neighbours."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

from deepweave.pages.tree import SILENT
from deepweave.values import fold
from deepweave.wrappers.candidates import Candidate
from deepweave.wrappers.dom import lineage

WORD = re.compile(r"[^\W\d_]+")
_RATHER_A_VALUE = re.compile(r"^[\d(\[]|\d.*\d.*\d")
# Words, and the 13 of "ISBN-13".
_TERM = re.compile(r"[^\W\d_]+|(?<=[^\W\d_][ -])\d\d?(?=:| *$)|(?<=[^\W\d_])\d\d?\b")
_LABEL_TAGS = frozenset(("th", "dt", "label"))
_LONGEST_LABEL = 60
_LONGEST_OWN_LABEL = 30
_FARTHEST = 24  # nodes between a value and a text that describes it
_MOST_LISTED = 30


@lru_cache(maxsize=8192)
def wording(text: str) -> str:
    """Without counts and plural endings: "Directors:" and "Director(s)" are one label."""
    words = _TERM.findall(fold(text).replace("(s)", ""))
    return " ".join(word.removesuffix("s") if len(word) > 3 else word for word in words)


def _worded_texts(node: LexborNode, forwards: bool = False) -> Iterator[tuple[LexborNode, str]]:
    """The texts with words before a node or after it, the nearest first."""
    steps = 0
    while (steps := steps + 1) <= _FARTHEST:
        beside = node.next if forwards else node.prev
        if beside is None:
            if (parent := node.parent) is None:
                return
            node = parent
            continue
        node = beside
        while node.tag not in SILENT and (inner := node.first_child if forwards else node.last_child):
            node = inner
        if (text := node.text_content) and WORD.search(text):
            yield node, text.strip()
            steps = 0


def words_beside(node: LexborNode, forwards: bool = False) -> list[str]:
    """What stands before a value in brackets or with a number is no word of the template."""
    texts = (text for _, text in islice(_worded_texts(node, forwards), 1) if len(text) <= _LONGEST_LABEL)
    return [wording(text) for text in texts if forwards or not _RATHER_A_VALUE.search(text)]


def label_of(candidate: Candidate) -> Iterator[str]:
    """The text before the value if it looks like a label, or the label of the list that the value is in."""
    own_tag = candidate.element.tag
    for count, (node, text) in enumerate(_worded_texts(candidate.first)):
        holder = node.parent or node
        if len(text) <= _LONGEST_LABEL and (text[-1] in ":：" or _is_label_element(holder)):
            yield wording(text)
            return
        if count > _MOST_LISTED or not (
            text in ("and", "or") or (holder.tag == own_tag and _are_listed(candidate, holder))
        ):
            return


def own_label(text: str) -> list[str]:
    """The label that a text opens with."""
    label, colon, _ = text[:_LONGEST_OWN_LABEL].partition(":")
    return [f"{wording(label)}:"] if colon and WORD.search(label) else []


def _is_label_element(holder: LexborNode) -> bool:
    if holder.tag in _LABEL_TAGS or (holder.parent or holder).tag in _LABEL_TAGS:
        return True
    after = holder.next
    return after is not None and (after.text_content or "").lstrip().startswith(":")


def _are_listed(candidate: Candidate, other: LexborNode) -> bool:
    """Whether two elements are items of one list, as the links to a film's genres are."""
    element = candidate.element
    if element.tag not in ("a", "li", "dd", "span") or element.attrs.get("class") != other.attrs.get("class"):
        return False
    ours, theirs = lineage(element, 3), lineage(other, 3)
    return any(a.mem_id == b.mem_id for a, b in zip(ours, theirs, strict=False))


def header_of(candidate: Candidate) -> Iterator[str]:
    """The heading of the table column."""
    cell = next((element for element in lineage(candidate.element, 4) if element.tag == "td"), None)
    chain = lineage(cell, 4) if cell is not None else []
    if len(chain) < 4 or (first := _first_row(chain[3])) is None or first.mem_id == chain[1].mem_id:
        return
    headings = list(first.iter())
    cells = [each.mem_id for each in chain[1].iter()]
    if len(cells) == len(headings) and all(each.tag in ("th", "td") for each in headings):
        heading = headings[cells.index(chain[0].mem_id)]
        is_heading = heading.tag == "th" or (first.parent or first).tag == "thead"
        if is_heading and len(text := heading.text().strip()) <= _LONGEST_LABEL:
            yield wording(text)


def _first_row(table: LexborNode) -> LexborNode | None:
    sections = (section for section in table.iter() if section.tag in ("thead", "tbody"))
    return next((row for section in sections for row in section.iter() if row.tag == "tr"), None)
