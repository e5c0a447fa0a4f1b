"""The call to pyshacl."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pyoxigraph import BlankNode, Literal, NamedNode

from deepweave.ontology import PREFIXES
from deepweave.store import Node, term

if TYPE_CHECKING:
    import rdflib

Statement = tuple[NamedNode, NamedNode | Literal]
Key = TypeVar("Key", bound=Hashable)

_STRING = term("xsd", "string")
_PROBE = "urn:deepweave:probe:"


class Violation(NamedTuple):
    message: str | None  # the shape's own
    constraint: str  # "sh:maxCount 1"
    focus: str
    path: str | None
    value: str | None

    @property
    def reason(self) -> str:
        return self.message or f"fails {self.constraint}"

    @property
    def is_surplus(self) -> bool:
        """The path has too many values."""
        return self.constraint.startswith("sh:maxCount")


def violations_of(shapes: str, probes: Mapping[Key, Sequence[Statement]]) -> dict[Key, list[Violation]]:
    """Validate each probe as a resource of its own. Only those that fail are in the result."""
    keys = {f"{_PROBE}{number}": key for number, key in enumerate(probes)}
    triples = (
        (probe, *each) for iri, key in keys.items() for probe in [NamedNode(iri)] for each in probes[key]
    )
    found: dict[Key, list[Violation]] = {}
    for violation in violations_in(shapes, triples) if probes else ():
        found.setdefault(keys[violation.focus], []).append(violation)
    return found


def violations_in(
    shapes: str, triples: Iterable[Iterable[Node]], check_shapes: bool = False
) -> list[Violation]:
    """Warnings and hints are left out. `check_shapes` first validates the shapes themselves."""
    import pyshacl  # a third of a second, which `extract` must not pay
    from rdflib import RDF, SH, Graph

    # rdflib logs a traceback for each ill-formed literal, which is what the shapes are there to report.
    logging.getLogger("rdflib.term").setLevel(logging.ERROR)
    data, converted = Graph(bind_namespaces="none"), lru_cache(_rdflib_term)
    with warnings.catch_warnings(action="ignore"):
        for subject, predicate, value in triples:
            data.add((converted(subject), converted(predicate), _rdflib_term(value)))
        _, report, _ = pyshacl.validate(
            data, shacl_graph=_parsed(shapes), inplace=True, meta_shacl=check_shapes
        )
    results = report.objects(report.value(None, RDF.type, SH.ValidationReport), SH.result)
    violations = [
        _violation(dict(report.predicate_objects(result)), _parsed(shapes))
        for result in results
        if report.value(result, SH.resultSeverity) == SH.Violation
    ]
    # A value that is not a number also fails its bounds; "is not" sorts last, and is the cause.
    return sorted(violations, key=lambda violation: (violation.reason, str(violation)), reverse=True)


def _violation(result: Mapping[rdflib.term.Node, rdflib.term.Node], shapes: rdflib.Graph) -> Violation:
    from rdflib import SH, Literal, URIRef

    shape, path, value = result[SH.sourceShape], result.get(SH.resultPath), result.get(SH.value)
    name = str(result[SH.sourceConstraintComponent]).removeprefix(PREFIXES["sh"])
    name = name[0].lower() + name[1:].removesuffix("ConstraintComponent")
    limit = shapes.value(shape, URIRef(PREFIXES["sh"] + name))
    return Violation(
        message=min(map(str, shapes.objects(shape, SH.message)), default=None),
        constraint=f"sh:{name} {limit}" if isinstance(limit, Literal) else f"sh:{name}",
        focus=str(result[SH.focusNode]),
        path=str(path) if isinstance(path, URIRef) else None,
        value=None if value is None else str(value),
    )


@lru_cache(maxsize=12)
def _parsed(shapes: str) -> rdflib.Graph:
    from rdflib import Graph

    return Graph().parse(data=shapes, format="turtle")


def _rdflib_term(value: Node) -> rdflib.term.Node:
    import rdflib

    if isinstance(value, NamedNode):
        return rdflib.URIRef(value.value)
    if isinstance(value, BlankNode):
        return rdflib.BNode(value.value)
    assert isinstance(value, Literal)
    datatype = None if value.language or value.datatype == _STRING else value.datatype.value
    return rdflib.Literal(value.value, value.language, datatype, normalize=False)
