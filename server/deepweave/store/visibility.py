"""Which graphs the public may read. A graph that is not named here is private."""

from __future__ import annotations

import re

from pyoxigraph import BlankNode, DefaultGraph, NamedNode

from deepweave.store.names import Names


def public_graphs(names: Names) -> re.Pattern[str]:
    """What the whole IRI of a public named graph matches."""
    fixed = (re.escape(graph.value) for graph in (names.catalog, names.history))
    return re.compile("|".join([*fixed, rf"{re.escape(names.base)}ontology/[^/]+/[0-9]+"]))


def is_public_graph(names: Names, graph: NamedNode | BlankNode | DefaultGraph) -> bool:
    return isinstance(graph, DefaultGraph) or public_graphs(names).fullmatch(graph.value) is not None
