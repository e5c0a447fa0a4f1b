"""Terms as a server is given them, and as they are meant when it gives them back."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, Triple, serialize

from deepweave.store.answers import as_kept
from deepweave.store.names import term

_BLANK = "urn:deepweave:blank:"  # a blank node's label means nothing in the next request
_LONG_IRI = NamedNode("urn:deepweave:longIri")
_LONGEST_IRI = 1800  # in bytes; Virtuoso silently shortens one of about 1,900
_DURATION = term("xsd", "duration")
_RESPELLED = {_DURATION, *(term("xsd", name) for name in ("boolean", "dateTime", "time", "double", "float"))}
# Virtuoso makes a decimal of an integer past 32 bits, unless it is written bare.
_LARGE_INTEGER = re.compile(
    rb' "(-?[0-9]{10,18})"\^\^%s \.$' % str(term("xsd", "integer")).encode(), re.MULTILINE
)
_NUMBER = re.compile(r"(-?)([0-9]+(\.[0-9]+)?)")


def sent(node: Any) -> Any:
    if isinstance(node, BlankNode):
        return NamedNode(_BLANK + node.value)
    if isinstance(node, NamedNode) and len(node.value.encode()) > _LONGEST_IRI:
        return Literal(node.value, datatype=_LONG_IRI)
    return node


def as_turtle(quads: Iterable[Quad]) -> bytes:
    triples = (Triple(sent(quad.subject), quad.predicate, sent(quad.object)) for quad in quads)
    return _LARGE_INTEGER.sub(rb" \1 .", serialize(triples, format=RdfFormat.N_TRIPLES) or b"")


def meant(node: Any) -> Any:
    if isinstance(node, NamedNode):
        return BlankNode(node.value.removeprefix(_BLANK)) if node.value.startswith(_BLANK) else node
    if isinstance(node, Literal):
        if (datatype := node.datatype) == _LONG_IRI:
            return NamedNode(node.value)
        if datatype in _RESPELLED:
            return _canonical(node)
    return node


def _canonical(literal: Literal) -> Any:
    """As the embedded store spells it. Virtuoso gives a duration as 9000.0 seconds or as 14 months."""
    if literal.datatype == _DURATION and (number := _NUMBER.fullmatch(literal.value)):
        sign, amount, fraction = number.groups()
        literal = Literal(f"{sign}PT{amount}S" if fraction else f"{sign}P{amount}M", datatype=_DURATION)
    return as_kept(literal)
