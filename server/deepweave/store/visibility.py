"""Which graphs the public may read. A graph that is not named here is private."""

from __future__ import annotations

import re

from pyoxigraph import BlankNode, DefaultGraph, NamedNode

from deepweave.store.names import Names


def is_public_graph(names: Names, graph: NamedNode | BlankNode | DefaultGraph) -> bool:
    if isinstance(graph, DefaultGraph) or graph in (names.catalog, names.history):
        return True
    return re.fullmatch(rf"{re.escape(names.base)}ontology/[^/]+/[0-9]+", graph.value) is not None
