"""Which graphs of a server are a store's own."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pyoxigraph import DefaultGraph, NamedNode

from deepweave.store.external.control import State
from deepweave.store.names import Names
from deepweave.store.sessions import GraphName
from deepweave.store.visibility import is_public_graph


class Layout:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.current = names.iri("graph", "current")  # the server's default graph is everyone's
        self.owner = names.iri("graph", "owner")  # keeps a second store from taking the same base IRI
        self.stages = names.iri("graph", "stage", "").value
        self.fixed: list[GraphName] = [
            DefaultGraph(),
            *(names.catalog, names.history, names.set_aside, names.confirmed, names.details),
        ]

    def is_own(self, graph: Any) -> bool:
        """One of the fixed ones, or a version's."""
        return graph in self.fixed or is_public_graph(self.names, graph)

    def iri(self, graph: Any) -> NamedNode:
        return self.current if isinstance(graph, DefaultGraph) else NamedNode(graph.value)

    def iris(self, graphs: Iterable[GraphName]) -> list[str]:
        return [self.iri(graph).value for graph in graphs]

    def named(self, state: State) -> dict[NamedNode, None]:
        """Those that it has written to, in order."""
        return dict.fromkeys(filter(self.is_own, map(NamedNode, sorted(state.graphs))))
