"""`Reader` and `Writer` over a server. They remember what they have read and changed."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice, product
from typing import Any

import pyoxigraph
from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad

from deepweave.errors import StoreError
from deepweave.store.answers import Node
from deepweave.store.external.commits import Change
from deepweave.store.external.control import State
from deepweave.store.external.graphs import rows_of, size_of
from deepweave.store.external.layout import Layout
from deepweave.store.external.results import selected
from deepweave.store.external.server import CutShortError, Server
from deepweave.store.external.terms import sent
from deepweave.store.names import TYPE
from deepweave.store.sessions import GraphName, Reader, Writer

_Pattern = tuple[Any, ...]  # subject, predicate and value, each a term or None

_AT_ONCE = 100  # terms in one request; Virtuoso's time grows with their square
_QUADS_A_REQUEST = 100  # how many take as long to fetch as a request takes by itself
_FEWEST_MISSES = 16
_MOST_REMEMBERED = 1_000_000
_PREFIXED = re.compile(r"\b(\w+):(\w+)")


class ExternalReader(Reader):
    """It has no snapshot: what it reads for the first time is as new as the last commit."""

    def __init__(self, server: Server, layout: Layout, state: State) -> None:
        super().__init__(pyoxigraph.Store(), layout.names, state.revision)
        self._server, self._layout = server, layout
        self._named = layout.named(state)
        self._fetched = defaultdict[_Pattern, set[GraphName]](set)
        self._misses = Counter[tuple[Any, GraphName | None]]()
        self._remembered = 0

    def match(
        self,
        subject: NamedNode | None,
        predicate: NamedNode | None,
        value: Any,
        graph: GraphName | None,
        limit: int | None = None,
    ) -> list[Quad]:
        if self._remembered > _MOST_REMEMBERED:
            self._quads, self._remembered = pyoxigraph.Store(), 0
            self._fetched.clear()
        if lacking := self._lacking((subject, predicate, value), graph):
            self._miss((subject, predicate, value), graph, lacking)
        return list(islice(self._quads.quads_for_pattern(subject, predicate, value, graph), limit))

    def scan(
        self,
        subject: NamedNode | None = None,
        predicate: NamedNode | None = None,
        value: NamedNode | None = None,
        graph: GraphName | None = None,
    ) -> Iterator[Quad]:
        if subject or value or isinstance(self, Writer):
            # In an order that does not depend on what was fetched when.
            return iter(sorted(self.match(subject, predicate, value, graph), key=str))
        graphs = self._own(graph)
        return (quad for each in graphs for quad in self._read([(None, predicate, None)], [each]))

    def expect(self, subjects: Iterable[NamedNode]) -> None:
        self._expect(((subject, None, None) for subject in subjects), self._layout.fixed)

    def expect_values(self, predicate: NamedNode, values: Iterable[Literal], graph: NamedNode) -> None:
        self._expect(((None, predicate, value) for value in values), [graph])

    def graphs(self) -> list[NamedNode]:
        return list(self._named)

    def select(self, query: str) -> tuple[list[str], list[tuple[Node, ...]]]:
        prologue = "".join(f"PREFIX {name}: <{iri}> " for name, iri in self.names.prefixes.items())
        default, named = [self._layout.current.value], self._layout.iris(self._named)
        try:
            return selected(self._server, prologue + query, default, named)
        except CutShortError:
            return self._select_here(query)

    def _select_here(self, query: str) -> tuple[list[str], list[tuple[Node, ...]]]:
        """Over all quads of the predicates that it names. deepweave's own queries name each by a prefix."""
        prefixes, quads = self.names.prefixes, pyoxigraph.Store()
        named = {
            NamedNode(prefixes[prefix] + name)
            for prefix, name in _PREFIXED.findall(query)
            if prefix in prefixes
        }
        for predicate in named | ({TYPE} if re.search(r"\sa\s", query) else set()):
            quads.extend(self.match(None, predicate, None, None))
        return Reader(quads, self.names).select(query)

    def _own(self, graph: GraphName | None) -> Sequence[GraphName]:
        if graph is None:
            return [DefaultGraph(), *self._named]
        return [graph] if isinstance(graph, DefaultGraph) or graph in self._named else []

    def _lacking(self, pattern: _Pattern, graph: GraphName | None) -> list[GraphName]:
        wider = product(*({each, None} for each in pattern))
        fetched = [self._fetched[each] for each in wider if each in self._fetched]
        return [each for each in self._own(graph) if not any(each in graphs for graphs in fetched)]

    def _miss(self, pattern: _Pattern, graph: GraphName | None, lacking: list[GraphName]) -> None:
        """Once single requests have cost as much as fetching all of their kind would, fetch all."""
        subject, predicate, _ = pattern
        self._misses[predicate, graph] += 1
        misses, kind = self._misses[predicate, graph], (None, predicate, None)
        if misses >= _FEWEST_MISSES and misses.bit_count() == 1:
            worth = min(misses * _QUADS_A_REQUEST, _MOST_REMEMBERED // 2)
            if size_of(self._server, _written([kind]), self._layout.iris(lacking), worth) < worth:
                return self._fetch([kind], lacking)
        if subject:  # the next question is usually about the same one
            return self._fetch([(subject, None, None)], {*lacking, *self._layout.fixed})
        return self._fetch([pattern], lacking)

    def _expect(self, patterns: Iterable[_Pattern], graphs: Sequence[GraphName]) -> None:
        wanted = iter({each for each in patterns if any(self._lacking(each, graph) for graph in graphs)})
        while some := list(islice(wanted, _AT_ONCE)):
            self._fetch(some, graphs)

    def _fetch(self, patterns: list[_Pattern], graphs: Collection[GraphName]) -> None:
        quads = list(self._read(patterns, [own for graph in graphs for own in self._own(graph)]))
        self._quads.extend(quads)
        self._remembered += len(quads) + len(patterns)
        for pattern in patterns:
            self._fetched[pattern].update(graphs)

    def _read(self, patterns: list[_Pattern], graphs: Sequence[GraphName]) -> Iterator[Quad]:
        known, current = patterns[0] if len(patterns) == 1 else (None,) * 3, self._layout.current
        for s, p, o, graph in rows_of(
            self._server, "?s ?p ?o ?g", _written(patterns), self._layout.iris(graphs)
        ):
            s, p, o = (given or found for given, found in zip(known, (s, p, o), strict=True))
            yield Quad(s, p or patterns[0][1], o, DefaultGraph() if graph == current else graph)


class ExternalWriter(ExternalReader, Writer):
    """Nothing reaches the server before the block ends."""

    def __init__(self, server: Server, layout: Layout, state: State) -> None:
        super().__init__(server, layout, state)
        self._removed, self._added = pyoxigraph.Store(), pyoxigraph.Store()  # which compare literals by value

    def match(
        self,
        subject: NamedNode | None,
        predicate: NamedNode | None,
        value: Any,
        graph: GraphName | None,
        limit: int | None = None,
    ) -> list[Quad]:
        stored = super().match(subject, predicate, value, graph)
        kept = [quad for quad in stored if quad not in self._removed and quad not in self._added]
        return [*kept, *self._added.quads_for_pattern(subject, predicate, value, graph)][:limit]

    def select(self, query: str) -> tuple[list[str], list[tuple[Node, ...]]]:
        return self._select_here(query)

    def replace(self, old: Collection[Quad], new: Collection[Quad]) -> None:
        for quad in set(old).difference(new) if old else ():
            self._added.remove(quad)
            self._removed.add(quad)
        self._added.extend(new)

    def changes(self) -> list[Change]:
        for quad in [quad for quad in self._removed if quad in self._added]:
            self._removed.remove(quad)  # so that the steps may be taken in any order, and again
        changes: list[Change] = []
        for verb, quads in (("DELETE", self._removed), ("INSERT", self._added)):
            for graph in (DefaultGraph(), *quads.named_graphs()):
                if not self._layout.is_own(graph):
                    raise StoreError(f"{self._server.name}: {graph} is not one of the store's graphs")
                if any(quads.quads_for_pattern(None, None, None, graph)):
                    changes.append(
                        (verb, self._layout.iri(graph), quads.quads_for_pattern(None, None, None, graph))
                    )
        return changes


def _written(patterns: list[_Pattern]) -> str:
    """The patterns are alike but for one place."""
    places, values = [], ""
    for variable, terms in zip(("?s", "?p", "?o"), zip(*patterns, strict=True), strict=True):
        is_listed = len(set(terms)) > 1
        places.append(variable if is_listed or terms[0] is None else str(sent(terms[0])))
        if is_listed:
            values = f"VALUES {variable} {{ {' '.join(str(sent(each)) for each in terms)} }}"
    return f"{values} GRAPH ?g {{ {' '.join(places)} }}"
