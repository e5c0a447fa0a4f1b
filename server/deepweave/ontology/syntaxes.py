"""Parses Turtle and RDF/XML. It fetches nothing, and refuses what would exhaust the parser."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import chain, islice

from pyoxigraph import RdfFormat, parse

from deepweave.errors import OntologyError
from deepweave.ontology.graph import Graph
from deepweave.ontology.rdfxml import is_xml, plain_xml

_MAX_TRIPLE_TERMS = 100  # thousands of them, nested, overflow the parser's stack


def parse_graph(text: str, base: str) -> tuple[Graph, Mapping[str, str]]:
    """A document's triples and prefixes."""
    if text.count("<<") > _MAX_TRIPLE_TERMS:
        raise OntologyError(f"more than {_MAX_TRIPLE_TERMS} triple terms (<< >>); a domain needs none")
    if is_xml(text):
        parser = parse(plain_xml(text), RdfFormat.RDF_XML, base_iri=base)
    else:
        parser = parse(text, RdfFormat.TURTLE, base_iri=base)
    try:
        first = list(islice(parser, 1))
        opening = dict(parser.prefixes)  # XML's go out of scope at its end
        return Graph(chain(first, parser)), opening | dict(parser.prefixes)
    except SyntaxError as error:
        cause = re.sub(r"^Parser error [^:]*: ", "", error.msg)
        # The parser quotes the file, which may be anything.
        cause = "".join(letter if letter.isprintable() else "?" for letter in cause[:200])
        place = f"line {error.lineno}, column {error.offset}: " if error.lineno else ""
        fix = "correct it, or save the file as Turtle or RDF/XML"
        raise OntologyError(
            f"{place}{cause}; {'double each backslash' if 'escape' in cause else fix}"
        ) from None
