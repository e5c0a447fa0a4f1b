"""The quads of an export: the public graphs, of one domain or of all."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

from pyoxigraph import DefaultGraph, NamedNode, Quad

from deepweave.ontology import Ontology
from deepweave.store import TYPE, Reader, is_public_graph, lexical


def exported_quads(reader: Reader, only: Ontology | None, every_graph: bool) -> Iterator[Quad]:
    """The current view and, with `every_graph`, the history, the catalog and the ontology versions."""
    names = reader.names
    named = [graph for graph in reader.graphs() if every_graph and is_public_graph(names, graph)]
    graphs: list[Any] = [DefaultGraph(), *named]
    for graph in graphs:
        quads = reader.scan(graph=graph)
        if only is None:
            yield from quads
        elif graph in (DefaultGraph(), names.history):
            own = NamedNode(only.namespace + only.class_name)
            for subject, said in groupby(quads, attrgetter("subject")):
                if _belongs(reader, subject, own):
                    yield from said
        else:
            domain = f"{names.domain(only.name).value}/"
            if graph == names.catalog:
                yield from (quad for quad in quads if f"{lexical(quad.subject)}/".startswith(domain))
            elif graph.value.startswith(domain):
                yield from quads


def _belongs(reader: Reader, subject: Any, own: NamedNode) -> bool:
    """A record of that class, or what one leads to: its entity, offer, capture and source."""
    if any(reader.scan(subject, TYPE, own)):
        return True
    return any(any(reader.scan(link.subject, TYPE, own)) for link in reader.scan(None, None, subject))  # type: ignore[arg-type]
