"""Finds nodes that recur once a record: the same path, class, label or kind of value."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import count, pairwise

from deepweave.pages import Node
from deepweave.records.evidence import Evidence
from deepweave.records.outline import Outline

Group = tuple[Node, ...]  # in document order, none inside another


def recurring_groups(
    outline: Outline, evidence: Evidence, matters: Callable[[Group], bool]
) -> Iterator[Group]:
    """Groups of nodes each of which may hold, or anchor, one record of the same list."""
    climbed: set[Group] = set()
    given: set[Group] = set()
    before = outline.texts_before
    for group in _occurrences(outline, evidence):
        while len(group) > 1 and group not in climbed:
            climbed.add(group)
            parents = tuple(dict.fromkeys([node.parent or node for node in group]))
            # Until two of them meet under one parent, each can still grow.
            if len(parents) < len(group) and matters(group):
                for section in _sections(tuple([n for n in group if before[n.end] > before[n.index]])):
                    if section not in given and matters(section):
                        given.add(section)
                        yield section
            group = parents
    for group in _namesakes(outline):
        if group not in given and matters(group):
            given.add(group)
            yield group


def _occurrences(outline: Outline, evidence: Evidence) -> list[Group]:
    found: dict[Hashable, list[Node]] = defaultdict(list)
    paths = outline.paths
    for node, path in zip(outline.nodes, paths, strict=True):
        found[path].append(node)
        if attrs := node.attrs:
            if classes := attrs.get("class"):
                for name in classes.split()[:4]:
                    found[path, "class", name].append(node)
            elif len(attrs) > 1 or node.tag != "a":
                found[path, "attrs", *attrs].append(node)
    for node, path, sign in zip(outline.texts, outline.text_paths, evidence.signs, strict=True):
        if sign.kinds and len(node.text) <= 40:
            for kind in sign.kinds:
                found[path, kind].append(node)
        if sign.words:
            found[path, "starts", "0" if sign.words[0].isdigit() else sign.words[0]].append(node)
    return [tuple(nodes) for nodes in found.values() if len(nodes) > 1]


def _sections(group: Group) -> Iterator[Group]:
    """The group by parent, then by each higher ancestor that unites more of it: rows of a grid, sections."""
    ends = dict(zip(group, count(1)))  # by ancestor, where its part of the group ends
    while len(ends) > 1:
        merged = {node.parent or node: end for node, end in ends.items()}
        if len(merged) < len(ends):
            parts = set(pairwise([0, *ends.values()]))
            yield from [group[a:b] for a, b in pairwise([0, *merged.values()]) if (a, b) not in parts]
        ends = merged


def _namesakes(outline: Outline) -> Iterator[Group]:
    """Elements of one class at unlike paths, as when some results have an extra wrapper."""
    found: dict[tuple[str, str], list[Node]] = defaultdict(list)
    texts_before = outline.texts_before
    for node in outline.nodes:
        if "class" in node.attrs and texts_before[node.end] - texts_before[node.index] > 1:
            for name in node.get("class").split()[:4]:
                nodes = found[node.tag, name]
                if not nodes or nodes[-1].end <= node.index:
                    nodes.append(node)
    for nodes in found.values():
        if len({outline.paths[node.index] for node in nodes}) > 1:
            yield tuple(nodes)
