"""The texts that an element offers as a value."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from selectolax.lexbor import LexborNode

from deepweave.pages import INLINE
from deepweave.pages.tree import SILENT, TEXT_TAG, tidy
from deepweave.wrappers.dom import text_in

# The sources of a field's text. An attribute is "@" and its name.
TEXT = "text"  # one text node
PHRASE = "phrase"  # a run of text with the emphasis inside it, such as highlighted search words
WHOLE = "whole"  # all the text in an element

_MUTE = SILENT - {"title"}
_EMPHASIS = frozenset(("b", "strong", "em", "i", "u", "mark", "font", "sup", "sub", "wbr", "span"))
_HIGHLIGHT = re.compile(r"high-?light|hilite|match|search-?(term|word)|keyword|\bhl\b", re.IGNORECASE)


class Candidate:
    """Some children of an element, all of it, or one of its attributes."""

    __slots__ = ("_text", "element", "first", "key", "nodes")

    def __init__(self, element: LexborNode, nodes: Sequence[LexborNode], text: str | None = None) -> None:
        self.element, self.nodes, self.first, self._text = element, nodes, nodes[0], text
        self.key = nodes[0].mem_id

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = text_in(self.nodes)
        return self._text

    @property
    def is_stressed(self) -> bool:
        """Whether all of a phrase is emphasised."""
        first = self.first
        return first.tag in _EMPHASIS and self.key != self.element.mem_id and text_in([first]) == self.text


def candidates_of(element: LexborNode, source: str) -> list[Candidate]:
    if source[0] == "@":
        text = tidy(element.attrs.get(source[1:]) or "")
        return [Candidate(element, (element,), text)] if text else []
    if element.tag in _MUTE or (only := element.first_child) is None:
        return []
    if source == WHOLE:
        return [Candidate(element, (element,))]
    if source == TEXT:
        texts = ((child, child.text_content) for child in element.iter(include_text=True))
        return [Candidate(element, (child,), text) for child, raw in texts if raw and (text := tidy(raw))]
    if only.next is None and (raw := only.text_content):  # by far the commonest
        return [Candidate(element, (only,), text)] if (text := tidy(raw)) else []
    runs = [Candidate(element, run) for run in _runs(element)]
    return [candidate for candidate in runs if candidate.text]


def wrapped_candidates(element: LexborNode) -> list[Candidate]:
    """Some records wrap the text that the examples have bare."""
    inner = list(islice(element.iter(), 2))
    wrapped = Candidate(element, inner) if len(inner) == 1 and inner[0].tag in INLINE else None
    return [wrapped] if wrapped and wrapped.text else []


def _runs(element: LexborNode) -> Iterator[list[LexborNode]]:
    run: list[LexborNode] = []
    for child in element.iter(include_text=True):
        tag = child.tag
        if tag == TEXT_TAG:
            if run or (child.text_content or "").strip():
                run.append(child)
        elif tag in _EMPHASIS and is_emphasis(child):
            run.append(child)
        elif run and tag not in SILENT:
            yield run
            run = []
    if run:
        yield run


def is_emphasis(element: LexborNode) -> bool:
    """Whether an element only stresses some words of a phrase. A label or a named part does more."""
    if element.tag not in _EMPHASIS:
        return False
    if names := element.attrs.get("class"):
        return element.tag in ("mark", "sup") or bool(_HIGHLIGHT.search(names))
    inner = (child.tag for child in element.traverse())
    return not element.text().rstrip().endswith(":") and _EMPHASIS.issuperset(inner)
