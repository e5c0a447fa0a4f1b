"""The answers to whole queries. They cannot come in pages, so one that may have been cut is an error."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

from pyoxigraph import RdfFormat, Triple, parse

from deepweave.store.external.server import Server, solutions
from deepweave.store.external.terms import meant

_OWN_LIMIT = re.compile(r"\bLIMIT\s+([0-9]+)(?:\s+OFFSET\s+[0-9]+)?\s*$", re.IGNORECASE)
_DIGITS = "{ 0 1 2 3 4 5 6 7 8 9 }"

_rows_given = WeakKeyDictionary[Server, int]()  # the most that each server is known to give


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
    """No standard says that an answer has met the server's limit. So see whether it gives a longer one."""
    if size and size >= _rows_given.get(server, 0):
        wanted = max(size + 1, min(2 * _rows_given.get(server, 0), 100_000), 100)
        lists = " ".join(f"VALUES ?digit{place} {_DIGITS}" for place in range(len(str(wanted - 1))))
        with server.answer(f"SELECT ?digit0 {{ {lists} }} LIMIT {wanted}", (), ()) as body:
            _rows_given[server] = given = sum(1 for _ in solutions(body))
        if size >= given:
            raise server.cut_short(f"it gives at most {given:,} {unit}, as Virtuoso's ResultSetMaxRows says")
