"""The few operations on quads, each of which any SPARQL server could do as well."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

import pyoxigraph
from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad, QuerySolutions, RdfFormat, serialize

from deepweave.store.answers import Node
from deepweave.store.names import Names

GraphName = NamedNode | DefaultGraph

_LOAD_BATCH = 200_000


class Reader:
    """Results are lists: a lazy one would keep the database open after its lock is gone."""

    def __init__(self, quads: pyoxigraph.Store, names: Names, revision: str = "") -> None:
        self._quads = quads
        self.names = names
        self.revision = revision  # differs after each write

    def match(
        self,
        subject: NamedNode | None,
        predicate: NamedNode | None,
        value: NamedNode | Literal | None,
        graph: GraphName,
    ) -> list[Quad]:
        return list(self._quads.quads_for_pattern(subject, predicate, value, graph))

    def scan(
        self,
        subject: NamedNode | None = None,
        predicate: NamedNode | None = None,
        value: NamedNode | None = None,
        graph: GraphName | None = None,
    ) -> Iterator[Quad]:
        """Like `match`, but lazy, and in any graph by default. Only for a snapshot, and in one thread."""
        return self._quads.quads_for_pattern(subject, predicate, value, graph)

    def expect(self, subjects: Iterable[NamedNode]) -> None:
        """Say which subjects will be asked about, so that a server can be asked for all of them at once."""

    def expect_values(self, predicate: NamedNode, values: Iterable[Literal], graph: NamedNode) -> None:
        """Like `expect`, for the subjects that have each of these values."""

    def graphs(self) -> list[NamedNode]:
        return sorted((name for name in self._quads.named_graphs() if isinstance(name, NamedNode)), key=str)

    def select(self, query: str) -> tuple[list[str], list[tuple[Node, ...]]]:
        """The columns and rows of one of deepweave's own queries. Users' queries go through `QueryPool`."""
        solutions = self._quads.query(query, prefixes=self.names.prefixes)
        assert isinstance(solutions, QuerySolutions)
        return [variable.value for variable in solutions.variables], [tuple(row) for row in solutions]

    def close(self) -> None:
        del self._quads


class Writer(Reader):
    def replace(self, old: Collection[Quad], new: Collection[Quad]) -> None:
        """Remove `old`, then add `new`, in one transaction."""
        if gone := old and set(old).difference(new):
            self._quads.update(f"DELETE DATA {{ {_as_data(gone)} }}; INSERT DATA {{ {_as_data(new)} }}")
        else:
            self._quads.extend(new)

    def load(self, quads: Iterable[Quad]) -> None:
        """For `Store.fill`."""
        remaining = iter(quads)
        for first in remaining:
            self._quads.bulk_extend(chain([first], islice(remaining, _LOAD_BATCH)))
        self._quads.optimize()


def _as_data(quads: Collection[Quad]) -> str:
    by_graph: dict[object, list[pyoxigraph.Triple]] = {}
    for quad in quads:
        by_graph.setdefault(quad.graph_name, []).append(quad.triple)
    blocks = []
    for graph, triples in by_graph.items():
        text = (serialize(triples, format=RdfFormat.N_TRIPLES) or b"").decode()
        blocks.append(text if isinstance(graph, DefaultGraph) else f"GRAPH {graph} {{ {text} }}")
    return "\n".join(blocks)
