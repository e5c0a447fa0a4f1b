"""Finds a page's records by a rule, and each field's candidates in them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from deepweave.ontology import load_cues
from deepweave.pages import Node, Page
from deepweave.wrappers.candidates import PHRASE, Candidate, candidates_of, wrapped_candidates
from deepweave.wrappers.dom import children_of
from deepweave.wrappers.model import Field, RecordRule
from deepweave.wrappers.selectors import css_of, select

LEAST_BELIEF = 0.5
_CERTAIN = 0.995


class Found(NamedTuple):
    candidate: Candidate
    texts: list[str]
    belief: float


class Row(NamedTuple):
    nodes: Sequence[LexborNode]  # the record's top nodes
    found: dict[str, list[Found]]

    def tops(self, page: Page) -> list[Node]:
        return [node for top in self.nodes if (node := page.node_of(top))]


def accepted(field: Field, candidate: Candidate) -> Found | None:
    if (belief := field.belief(candidate)) > LEAST_BELIEF and (texts := field.cut(candidate.text)):
        return Found(candidate, texts, belief)
    return None


def candidates_on(dom: LexborHTMLParser, css: str, source: str) -> Iterator[Candidate]:
    for element in select(dom, css):
        yield from candidates_of(element, source) or (wrapped_candidates(element) if source == PHRASE else ())


def owner_of(node: LexborNode | None, owners: Mapping[int, object]) -> int | None:
    """The `mem_id` of the nearest of some nodes that a node is in."""
    while node is not None:
        if (key := node.mem_id) in owners:
            return key
        node = node.parent
    return None


def find_records(
    dom: LexborHTMLParser, rule: RecordRule, fields: Sequence[Field], wide: bool = False
) -> list[Sequence[LexborNode]]:
    elements = select(dom, css_of(*(rule.wide if wide else rule.paths)))
    anchor = next((field for field in fields if field.name == rule.anchor), None)
    if anchor is None:
        elements = (
            elements if wide or not rule.wide else _with_nested(elements, select(dom, css_of(*rule.wide)))
        )
        return [(element,) for element in elements]
    lists = [list(children_of(parent)) for parent in elements]
    children = {child.mem_id: child for siblings in lists for child in siblings}
    anchors = (each for each in candidates_on(dom, anchor.css, anchor.source) if accepted(anchor, each))
    heads = {owner_of(candidate.first, children) for candidate in anchors}
    records: list[Sequence[LexborNode]] = []
    for siblings in lists:
        places = [place for place, child in enumerate(siblings) if child.mem_id in heads]
        starts = [
            max(place - rule.before, above + 1) for above, place in zip([-1, *places], places, strict=False)
        ]
        ends = [*starts[1:], len(siblings)]
        records += [siblings[a : min(b, a + rule.siblings)] for a, b in zip(starts, ends, strict=False)]
    return records


def _with_nested(records: list[LexborNode], alike: list[LexborNode]) -> list[LexborNode]:
    """A long list may hold its later records in batches, one level further down."""
    if len(alike) <= len(records):
        return records
    own = {record.mem_id: record for record in records}
    lists = {parent.mem_id: parent for record in records if (parent := record.parent) is not None}
    return [each for each in alike if owner_of(each.parent, lists) and not owner_of(each.parent, own)]


@cache
def _advert_marks() -> frozenset[str]:
    return frozenset(phrase.lower() for phrase in load_cues()["advert"])


@cache
def _advert_words() -> frozenset[str]:
    return frozenset(max(mark.split(), key=len) for mark in _advert_marks())


def is_advert(nodes: Sequence[LexborNode], text: str) -> bool:
    """Whether a record with this text is marked as paid for, in a text of its own."""
    if _advert_words().isdisjoint(text.lower().split()):
        return False
    texts = (each.text_content or "" for node in nodes for each in node.traverse(include_text=True))
    return any(each.strip().lower() in _advert_marks() for each in texts)


def find_values(
    dom: LexborHTMLParser, records: Sequence[Sequence[LexborNode]], fields: Sequence[Field]
) -> list[Row]:
    """The wide search is for a field that the narrow one finds nowhere, unless a list may well lack it."""
    rows = [Row(nodes, {}) for nodes in records]
    owners = {node.mem_id: row for row in rows for node in row.nodes}
    only = rows[0] if len(rows) == 1 and rows[0].nodes[0].tag == "body" else None

    def search(field: Field, candidates: Iterator[Candidate]) -> bool:
        is_found = False
        for candidate in candidates:
            row = only or owners.get(owner_of(candidate.first, owners) or 0)
            if row and (found := accepted(field, candidate)):
                is_found = True
                row.found.setdefault(field.name, []).append(found)
                if only and not field.many and found.belief >= _CERTAIN:
                    break
        return is_found

    for field in fields if rows else ():
        is_found = search(field, candidates_on(dom, field.css, field.source))
        if not is_found and field.wide and (field.required or only):
            search(field, filter(field.is_named, candidates_on(dom, css_of(*field.wide), field.source)))
    for row in rows:
        keep_likeliest(row.found, fields)
    return rows


def keep_likeliest(found: dict[str, list[Found]], fields: Sequence[Field]) -> None:
    """A field of one value takes its likeliest candidate, and of equals the first."""
    for field in fields:
        if not field.many and len(found.get(field.name, ())) > 1:
            found[field.name] = [max(found[field.name], key=lambda each: round(each.belief, 2))]
