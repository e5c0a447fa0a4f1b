"""A query's answer as it was serialized, and as rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from pyoxigraph import (
    BlankNode,
    Literal,
    NamedNode,
    Quad,
    QueryBoolean,
    QueryResultsFormat,
    RdfFormat,
    Store,
    Triple,
    parse,
    parse_query_results,
)

from deepweave.ontology import PREFIXES

Node = NamedNode | BlankNode | Literal | Triple
Plain = str | int | float | bool | datetime | None

_READERS: dict[str, Callable[[str], Plain]] = {
    PREFIXES["xsd"] + "integer": int,
    PREFIXES["xsd"] + "decimal": float,
    PREFIXES["xsd"] + "double": float,
    PREFIXES["xsd"] + "float": float,
    PREFIXES["xsd"] + "boolean": lambda text: text in ("true", "1"),
    PREFIXES["xsd"] + "dateTime": datetime.fromisoformat,
}


class Answer(NamedTuple):
    form: str  # "rows" from SELECT, "boolean" from ASK, "graph" from CONSTRUCT and DESCRIBE
    media_type: str
    body: bytes

    def table(self) -> tuple[list[str], Iterator[tuple[Node | None, ...]]]:
        """The columns and rows. A graph has a row for each triple."""
        if self.form == "graph":
            quads = parse(self.body, RdfFormat.from_media_type(self.media_type), lenient=True)
            return ["subject", "predicate", "object"], (tuple(quad.triple) for quad in quads)
        results = parse_query_results(self.body, QueryResultsFormat.from_media_type(self.media_type))
        if isinstance(results, QueryBoolean):
            return ["boolean"], iter([(Literal(bool(results)),)])
        return [variable.value for variable in results.variables], (tuple(row) for row in results)


def lexical(node: Node | None) -> str:
    if node is None:
        return ""
    return node.value if isinstance(node, NamedNode | Literal) else str(node)


@lru_cache(maxsize=10_000)
def as_kept(literal: Literal) -> Node:
    """As the embedded store spells it, which only the store can tell."""
    store, name = Store(), literal.datatype
    store.add(Quad(name, name, literal))
    kept: Node = next(iter(store)).object
    return kept


def plain_value(node: Node | None) -> Plain:
    """Dates stay ISO 8601 text, since one column may hold years, months and days."""
    if node is None:
        return None
    if isinstance(node, Literal) and (read := _READERS.get(node.datatype.value)):
        with suppress(ValueError):
            return read(node.value)
    return lexical(node)
