"""The text that says what a page is about."""

from __future__ import annotations

from deepweave.ontology import words_of
from deepweave.pages import Node, text_of
from deepweave.records.evidence import Evidence
from deepweave.records.outline import Outline


def find_headline(outline: Outline, evidence: Evidence) -> tuple[Node, float] | None:
    """The element that says what the whole page is about, and the share of it that the title repeats."""
    title = set(words_of(outline.page.title[:300]))
    best: tuple[float, Node, float] | None = None
    for node, sign in zip(outline.texts, evidence.signs, strict=True):
        heading = outline.headings[node.index]
        top = heading is not None and heading.tag == "h1"
        if node.hidden or not (top or not title.isdisjoint(sign.words)):
            continue
        words = set(
            words_of(text_of(outline.nodes[heading.index : min(heading.end, heading.index + 40)]))
            if heading
            else sign.words
        )
        shared = len(words & title)
        echo = 2 * shared / (len(words) + len(title) or 1)
        score = echo + 0.35 * top + 0.1 * bool(heading) - 0.25 * bool(outline.links[node.index])
        if score > 0.3 and (best is None or score > best[0]):
            best = score, heading or node, shared / (len(words) or 1)
    return best[1:] if best else None
