"""Tells a list that the site suggests, such as "also bought", from results that are built alike."""

from __future__ import annotations

from itertools import islice, takewhile

from selectolax.lexbor import LexborNode

from deepweave.ontology import words_of
from deepweave.records.cues import find_cues
from deepweave.wrappers.dom import children_of, lineage, text_in

_HEADINGS = "h2, h3, h4, h5, h6"  # an <h1> names the page itself
_MOST_LEVELS = 6
_MOST_SIBLINGS = 4


def is_suggested(first: LexborNode) -> bool:
    """Whether the nearest heading above a list's first record says so."""
    for node in lineage(first, _MOST_LEVELS):
        for sibling in islice(reversed(_before(node)), _MOST_SIBLINGS):
            if sibling.is_element_node and (headings := sibling.css(_HEADINGS)):
                text = text_in(headings[-1:])
                return "recommendation" in find_cues(text, words_of(text))
    return False


def _before(node: LexborNode) -> list[LexborNode]:
    siblings = children_of(node.parent) if node.parent is not None else ()
    return list(takewhile(lambda each: each.mem_id != node.mem_id, siblings))
