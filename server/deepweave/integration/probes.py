"""The call to pyshacl."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pyoxigraph import Literal, NamedNode

from deepweave.store import term

if TYPE_CHECKING:
    import rdflib

Statement = tuple[NamedNode, NamedNode | Literal]
Key = TypeVar("Key", bound=Hashable)

_STRING = term("xsd", "string")


class Violation(NamedTuple):
    message: str
    path: str
    is_surplus: bool  # the path has too many values


def violations_of(shapes: str, probes: Mapping[Key, Sequence[Statement]]) -> dict[Key, list[Violation]]:
    """Validate each probe as a resource of its own. Only those that fail are in the result."""
    if not probes:
        return {}
    import pyshacl  # a third of a second, which `extract` must not pay
    from rdflib import RDF, SH, BNode, Graph, URIRef

    # rdflib logs a traceback for each ill-formed literal, which is what the shapes are there to report.
    logging.getLogger("rdflib.term").setLevel(logging.ERROR)
    data = Graph(bind_namespaces="none")
    keys: dict[rdflib.term.Node | None, Key] = {}
    properties = lru_cache(URIRef)
    with warnings.catch_warnings(action="ignore"):
        for number, (key, statements) in enumerate(probes.items()):
            keys[probe := BNode(f"p{number}")] = key
            for name, value in statements:
                data.add((probe, properties(name.value), _rdflib_term(value)))
        _, report, _ = pyshacl.validate(data, shacl_graph=_parsed(shapes), inplace=True)
    found: dict[Key, list[Violation]] = {}
    for result in report.objects(report.value(None, RDF.type, SH.ValidationReport), SH.result):
        violation = Violation(
            message=str(report.value(result, SH.resultMessage)),
            path=str(report.value(result, SH.resultPath)),
            is_surplus=report.value(result, SH.sourceConstraintComponent) == SH.MaxCountConstraintComponent,
        )
        found.setdefault(keys[report.value(result, SH.focusNode)], []).append(violation)
    # A value that is not a number also fails its bounds; "is not" sorts last, and is the cause.
    return {key: sorted(violations, reverse=True) for key, violations in found.items()}


@lru_cache(maxsize=12)
def _parsed(shapes: str) -> rdflib.Graph:
    from rdflib import Graph

    return Graph().parse(data=shapes, format="turtle")


def _rdflib_term(value: NamedNode | Literal) -> rdflib.term.Node:
    import rdflib

    if isinstance(value, NamedNode):
        return rdflib.URIRef(value.value)
    datatype = None if value.datatype == _STRING else value.datatype.value
    return rdflib.Literal(value.value, datatype=datatype, normalize=False)
