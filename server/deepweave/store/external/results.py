"""The answers to whole queries. They cannot come in pages, so one that may have been cut is an error."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from pyoxigraph import RdfFormat, Triple, parse

from deepweave.store.external.graphs import row_limit
from deepweave.store.external.server import Server, solutions
from deepweave.store.external.terms import meant

_OWN_LIMIT = re.compile(r"\bLIMIT\s+([0-9]+)(?:\s+OFFSET\s+[0-9]+)?\s*$", re.IGNORECASE)


def selected(
    server: Server, query: str, default: Sequence[str], named: Sequence[str], **limits: Any
) -> tuple[list[str], list[tuple[Any, ...]]]:
    with server.answer(query, default, named, **limits) as body:
        results = solutions(body)
        columns, rows = (
            [each.value for each in results.variables],
            [tuple(map(meant, row)) for row in results],
        )
    if not ((limit := _OWN_LIMIT.search(query)) and int(limit[1]) == len(rows)):
        _check_whole(server, len(rows), "rows")
    return columns, rows


def constructed(
    server: Server, query: str, default: Sequence[str], named: Sequence[str], **limits: Any
) -> list[Triple]:
    syntax = RdfFormat.N_TRIPLES  # in Turtle, Virtuoso writes the decimal 12 as the integer
    with server.answer(query, default, named, syntax.media_type, **limits) as body:
        triples = [Triple(*map(meant, quad.triple)) for quad in parse(body, syntax, lenient=True)]
    _check_whole(server, len(triples), "triples")
    return triples


def _check_whole(server: Server, size: int, unit: str) -> None:
    if limit := row_limit(server, size):
        raise server.cut_short(f"it gives at most {limit:,} {unit}, which Virtuoso calls ResultSetMaxRows")
