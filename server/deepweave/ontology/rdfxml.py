"""RDF/XML. Expat reads it first: pyoxigraph takes a cut-off file, refuses CDATA and expands any entity."""

from __future__ import annotations

import re
from collections.abc import Iterable
from html import escape
from xml.parsers import expat

from pyoxigraph import RdfFormat, Triple, serialize

from deepweave.errors import OntologyError
from deepweave.ontology.terms import PREFIXES

_START = re.compile(r"\s*<(\?xml|!|[\w:.-]+\s)")  # Turtle may open with <iri>, which has no space
_MAX_EXPANSION = 50_000_000
MAX_XML_DEPTH = 500


def is_xml(text: str) -> bool:
    return _START.match(text) is not None


def rdfxml_text(triples: Iterable[Triple]) -> str:
    text = (serialize(triples, format=RdfFormat.RDF_XML, prefixes=dict(PREFIXES)) or b"").decode()
    return text.replace("\r", "&#13;") + "\n"


def plain_xml(text: str) -> str:
    """The same document, well formed, with nothing but elements, attributes and text."""
    parts: list[str] = []
    depth, references = 0, text.count("&")

    def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        # Editors abbreviate namespaces with entities; anything more is not needed.
        if is_parameter or value is None or "&" in value or len(value) * references > _MAX_EXPANSION:
            raise OntologyError(
                f"the XML entity {name} is external, nested or too long; write its text in its place"
            )

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_XML_DEPTH:
            raise OntologyError(f"elements nest more than {MAX_XML_DEPTH} deep; a domain needs only a few")
        if depth == 1 and tag.rpartition(":")[2] != "RDF":
            found = "OWL/XML" if tag == "Ontology" else f"XML with the root <{tag[:40]}>"
            raise OntologyError(f"this is {found}; save the ontology as Turtle or RDF/XML")
        listed = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
        parts.append(f"<{tag}{listed}>")

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        parts.append(f"</{tag}>")

    parser = expat.ParserCreate()
    parser.specified_attributes = True  # defaults from a DTD multiply as entities do
    parser.EntityDeclHandler = declare
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda data: parts.append(escape(data).replace("\r", "&#13;"))
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        line = error.lineno + text.count("\n", 0, len(text) - len(text.lstrip()))
        raise OntologyError(
            f"line {line}, column {error.offset + 1}: {expat.ErrorString(error.code)}; correct the XML"
        ) from None
    return "".join(parts)
