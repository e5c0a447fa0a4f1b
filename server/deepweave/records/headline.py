"""The text that says what a page is about."""

from __future__ import annotations

import re

from deepweave.ontology import without_brackets, words_of
from deepweave.pages import Node, text_of
from deepweave.records.evidence import Evidence
from deepweave.records.outline import Outline
from deepweave.values import person_likeness

_HEADING_BONUS = {"h1": 0.4, "h2": 0.2, "h3": 0.1}
_TITLE_BREAK = re.compile(r"[:|] | [-–—] ")
_HOST = re.compile(r"[\w-]+(?:\.[a-z]{2,})+")
_FOLLOWING_TEXTS = 12
_LEAST_SCORE = 0.3


def find_headline(outline: Outline, evidence: Evidence) -> tuple[Node, float] | None:
    """The element that names the page's subject, and the share of its words that the title repeats.

    A site's name is in the title too, and often in an <h1>; the subject is told by the values that follow it.
    """
    title = words_of(outline.page.title[:300])
    in_title = set(title)
    segments = [set(words_of(segment)) for segment in _TITLE_BREAK.split(outline.page.title[:300])]
    best: tuple[float, Node, float] | None = None
    in_top_heading: set[str] = set()
    for place, (node, sign) in enumerate(zip(outline.texts, evidence.signs, strict=True)):
        heading = outline.headings[node.index]
        bonus = _HEADING_BONUS.get(heading.tag, 0.0) if heading else 0.0
        if (
            node.hidden
            or "©" in node.text
            or not sign.words
            or (bonus < 0.2 and in_title.isdisjoint(sign.words))
        ):
            continue
        text = (
            text_of(outline.nodes[heading.index : min(heading.end, heading.index + 40)])
            if heading
            else node.text
        )
        # A title often leaves out what a heading adds in brackets.
        words = set(words_of(text[:300])) & (in_title | set(words_of(without_brackets(text[:300]))))
        shared = len(words & in_title)
        included = shared / (len(words) or 1)
        if included < 0.6 and bonus < 0.2:
            continue
        score = (
            bonus * (0.5 + 0.5 * included)
            + 1.4 * shared / (len(words) + len(in_title))
            + 0.15 * included
            + 0.3 * (words in segments and not _HOST.fullmatch(text))
            + 0.1 * (title[:1] == sign.words[:1])
            + _followed_by_values(place, outline, evidence)
            - 0.25 * bool(outline.links[node.index])
            - 0.2 * outline.size[place] / outline.size[-1]
            - 0.3 * (not heading and person_likeness(text[:80]) > 0.7)
            - 0.3 * bool(_HOST.fullmatch(text))
            - 0.3 * (not shared and bool(sign.cues))
        )
        if heading and heading.tag == "h1":
            in_top_heading = words
        elif words <= in_top_heading:  # the name again, in a basket or a bundle
            score -= 0.4
        if score > _LEAST_SCORE and (best is None or score > best[0]):
            best = score, heading or node, included
    return best[1:] if best else None


def _followed_by_values(place: int, outline: Outline, evidence: Evidence) -> float:
    """More for a price that comes sooner, and for more of the domain's attributes."""
    end = min(len(outline.texts), place + 1 + _FOLLOWING_TEXTS)
    priced = next((at for at in range(place + 1, end) if evidence.money[at + 1] > evidence.money[at]), None)
    soon = 0.0 if priced is None else 0.3 - 0.02 * (priced - place)
    return soon + 0.4 * evidence.coverage(evidence.shown_in(place + 1, end))
