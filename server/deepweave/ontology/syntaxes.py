"""Turtle and RDF/XML as text. Reading fetches nothing, and refuses what would exhaust the parser."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from pyoxigraph import RdfFormat, Triple, parse, serialize

from deepweave.errors import OntologyError
from deepweave.ontology.graph import Graph
from deepweave.ontology.terms import PREFIXES

_MAX_TRIPLE_TERMS = 100  # thousands of them, nested, overflow the parser's stack


def parse_graph(text: str, base: str) -> tuple[Graph, Mapping[str, str]]:
    """A document's triples and prefixes."""
    if text.count("<<") > _MAX_TRIPLE_TERMS:
        raise OntologyError(f"more than {_MAX_TRIPLE_TERMS} triple terms (<< >>); a domain needs none")
    parser = parse(text, RdfFormat.TURTLE, base_iri=base)
    try:
        return Graph(parser), parser.prefixes
    except SyntaxError as error:
        cause = re.sub(r"^Parser error [^:]*: ", "", error.msg)
        # The parser quotes the file, which may be anything.
        cause = "".join(letter if letter.isprintable() else "?" for letter in cause[:200])
        fix = "double each backslash" if "escape" in cause else "correct it, or save the file as Turtle"
        raise OntologyError(f"line {error.lineno}, column {error.offset}: {cause}; {fix}") from None


def rdfxml_text(triples: Iterable[Triple]) -> str:
    return (serialize(triples, format=RdfFormat.RDF_XML, prefixes=dict(PREFIXES)) or b"").decode()
