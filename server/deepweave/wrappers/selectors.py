"""Paths of elements, which narrow a page to a few candidates with the parser's own CSS engine."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from deepweave.wrappers.dom import lineage, names_of

LONGEST_PATH = 40
_USUAL_PATH = 8
MOST_PATHS = 12
_TAG = re.compile(r"[a-z][a-z0-9-]*")
_NOT_PLAIN = re.compile(r"^[^A-Za-z_]|[^\w-]")
_MUCH_RARER = 1.5


class Step(NamedTuple):
    tag: str
    classes: tuple[str, ...] = ()
    id: str = ""


Path = tuple[Step, ...]  # from parent to child, anywhere on a page


def css_of(*paths: Path) -> str:
    """Names are escaped, so no file can smuggle in a selector of its own."""
    return ", ".join(" > ".join(map(_step_css, path)) for path in paths)


def _step_css(step: Step) -> str:
    names = [f"#{_escaped(step.id)}"] * bool(step.id) + [f".{_escaped(name)}" for name in step.classes]
    return (step.tag if _TAG.fullmatch(step.tag) else "*") + "".join(names)


def _escaped(name: str) -> str:
    return _NOT_PLAIN.sub(lambda found: f"\\{ord(found[0]):06x} ", name)


def select(dom: LexborHTMLParser, css: str) -> list[LexborNode]:
    """In page order, and each once however many paths lead to it."""
    found = dom.css(css)
    return list({element.mem_id: element for element in found}.values()) if "," in css else found


class PathFinder:
    """Generalises elements of some pages to the paths that they share."""

    def __init__(self, doms: Sequence[LexborHTMLParser]) -> None:
        self._count: Callable[[Path], int] = cache(lambda path: sum(len(d.css(css_of(path))) for d in doms))

    def exclusive(
        self, elements: Iterable[LexborNode], shortest: int = 1, longest: int = _USUAL_PATH
    ) -> tuple[Path, ...]:
        """The shortest paths that match little else."""
        chains = [lineage(element, longest) for element in elements]
        return self._paths(chains, lambda path: self._shortened(path, shortest))

    def within(self, elements: Iterable[LexborNode], tops: Collection[int]) -> tuple[Path, ...]:
        """Up to the nearest named element, and never above the record, whose top nodes are given."""
        chains = []
        for element in elements:
            chain = lineage(element, _USUAL_PATH)
            chains.append(chain[: 1 + next((n for n, e in enumerate(chain) if e.mem_id in tops), len(chain))])

        def from_a_name(path: Path) -> Path:
            return path[max((n for n, step in enumerate(path) if step.classes or step.id), default=0) :]

        return self._paths(chains, from_a_name)

    def _paths(self, chains: list[list[LexborNode]], shorten: Callable[[Path], Path]) -> tuple[Path, ...]:
        variants: dict[tuple[str | None, ...], list[list[LexborNode]]] = defaultdict(list)
        for chain in chains:
            variants[tuple(element.tag for element in chain)].append(chain)
        commonest = sorted(variants.values(), key=len, reverse=True)
        paths = (tuple(map(self._step, zip(*variant, strict=True)))[::-1] for variant in commonest)
        return tuple(dict.fromkeys(map(shorten, paths)))[:MOST_PATHS]

    def _shortened(self, path: Path, shortest: int) -> Path:
        tails = [path[-length:] for length in range(shortest, len(path))]
        named = [tail for tail in tails if any(step.classes or step.id for step in tail)]
        return next((tail for tail in named if self._count(tail) == self._count(path)), path)

    def _step(self, elements: Sequence[LexborNode]) -> Step:
        """One name that all have. Further classes mostly tell a state, which other pages do not share."""
        tag = elements[0].tag or ""
        if tag in ("body", "html"):
            return Step(tag)
        ids, classes = (_shared([names_of(each, name) for each in elements]) for name in ("id", "class"))
        if not classes:
            return Step(tag, id=ids[0] if ids and ids[0] == elements[0].id else "")
        # A class with a number in it is often a grade or a size.
        classes = [name for name in classes if not any(map(str.isdigit, name))] or classes
        counts = {name: self._count((Step(tag, (name,)),)) for name in classes[:6]}
        by_class = next(name for name in counts if counts[name] <= _MUCH_RARER * min(counts.values()))
        if ids and ids[0] == elements[0].id and counts[by_class] > len(elements):
            return Step(tag, id=ids[0])
        return Step(tag, (by_class,))


def _shared(names: list[tuple[str, ...]]) -> list[str]:
    return [name for name in names[0] if all(name in others for others in names)]
