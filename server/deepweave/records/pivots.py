"""Finds nodes that recur once a record: the same path, class, label or kind of value."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count, pairwise
from operator import attrgetter

from deepweave.pages import Node
from deepweave.records.evidence import Evidence
from deepweave.records.outline import Outline

Group = tuple[Node, ...]  # in document order, none inside another
Matters = Callable[[Sequence[Node]], bool]  # never true of a part of a group unless of the whole
_PARENT = attrgetter("parent")
_LONGEST_VALUE = 40
_BY_CHANCE = 0.005  # of the nodes on a path, so many may start with the same word


def recurring_groups(outline: Outline, evidence: Evidence, matters: Matters) -> dict[Group, bool]:
    """Groups whose nodes may each hold or anchor one record, and whether their path alone finds them."""
    on_paths = list(filter(matters, outline.on_paths))
    climbed: set[Group] = set()
    plain = dict.fromkeys(_climb(on_paths, outline, matters, climbed), True)
    alike = [part for nodes in on_paths for part in _alike(nodes, outline, evidence) if matters(part)]
    others = [*_climb(alike, outline, matters, climbed), *filter(matters, _namesakes(outline))]
    return dict.fromkeys(others, False) | plain


def _climb(
    groups: Iterable[Sequence[Node]], outline: Outline, matters: Matters, climbed: set[Group]
) -> Iterator[Group]:
    before = outline.texts_before
    for group in map(tuple, groups):
        while group not in climbed and matters(group):
            climbed.add(group)
            parents = tuple(dict.fromkeys(map(_PARENT, group)))
            # Until two of them meet under one parent, each can still grow.
            if len(parents) < len(group):
                with_text = tuple([node for node in group if before[node.end] > before[node.index]])
                yield from filter(matters, _sections(with_text) if len(parents) > 1 else [with_text])
            group = parents


def _alike(nodes: list[Node], outline: Outline, evidence: Evidence) -> list[list[Node]]:
    """Of nodes on one path, those that share a class, their attributes, a kind of value or a first word."""
    found: dict[Hashable, list[Node]] = defaultdict(list)
    if nodes[0].text:
        signs, before = evidence.signs, outline.texts_before
        for node in nodes:
            sign = signs[before[node.index]]
            if sign.kinds and len(node.text) <= _LONGEST_VALUE:
                for kind in sign.kinds:
                    found[kind,].append(node)
            if sign.words:
                found["0" if sign.words[0].isdigit() else sign.words[0]].append(node)
    else:
        for node in nodes:
            if attrs := node.attrs:
                if classes := attrs.get("class"):
                    for name in _names(classes):
                        found[name].append(node)
                elif len(attrs) > 1 or node.tag != "a":
                    found[tuple(attrs)].append(node)
    fewest = max(1, _BY_CHANCE * len(nodes))
    return [part for part in found.values() if fewest < len(part) < len(nodes)]


@lru_cache(maxsize=10_000)
def _names(classes: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(classes.split()[:4]))


def _sections(group: Group) -> Iterator[Group]:
    """The group by parent, then by each higher ancestor that unites more of it: rows of a grid, sections."""
    ends = dict(zip(map(_PARENT, group), count(1)))  # by ancestor, where its part of the group ends
    yield from [group[a:b] for a, b in pairwise([0, *ends.values()]) if b - a > 1]
    while len(ends) > 1:
        merged = dict(zip(map(_PARENT, ends), ends.values(), strict=True))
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
            for name in _names(node.get("class")):
                nodes = found[node.tag, name]
                if not nodes or nodes[-1].end <= node.index:
                    nodes.append(node)
    for nodes in found.values():
        if len(nodes) > 1 and len({outline.paths[node.index] for node in nodes}) > 1:
            yield tuple(nodes)
