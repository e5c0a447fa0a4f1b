"""Reads and writes graphs of a server, and makes sure that what it reads is whole."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any

from pyoxigraph import NamedNode, Quad

from deepweave.store.external.server import Server, solutions
from deepweave.store.external.terms import as_turtle, meant

_UPLOADED_AT_ONCE = 20_000

Row = tuple[Any, ...]


def rows_of(server: Server, variables: str, pattern: str, graphs: Sequence[str]) -> Iterator[Row]:
    """Every solution of a pattern over named graphs, however few the server gives at once.

    No two solutions may be equal.
    """
    if not graphs:
        return
    counting = f"SELECT (COUNT(*) AS ?total) {{ {pattern} }}"
    query = f"SELECT ?total {variables} {{ {{ {counting} }} UNION {{ {pattern} }} }}"
    with server.answer(query, (), graphs) as body:
        totals = [row[0] and int(row[0].value) for row in solutions(body)]
        if [total for total in totals if total is not None] == [len(totals) - 1]:
            yield from (tuple(map(meant, row)) for total, *row in solutions(body) if total is None)
            return
    seen, size = set[int](), max(1, len(totals))
    for order in ("", f"ORDER BY {variables}"):  # sorting is slow, and most servers keep one order anyway
        for offset in count(0, size):
            paged = f"SELECT {variables} {{ {{ SELECT {variables} {{ {pattern} }} {order} }} }}"
            page = _selected(server, f"{paged} LIMIT {size} OFFSET {offset}", graphs)
            fresh = [row for row in page if hash(row) not in seen]
            seen.update(map(hash, fresh))
            yield from (tuple(map(meant, row)) for row in fresh)
            if len(page) < size:
                break
        if len(seen) == (total := _number(server, counting, graphs)):
            return
    raise server.cut_short(f"it gave {len(seen):,} of {total:,} rows")


def size_of(server: Server, pattern: str, graphs: Sequence[str], most: int) -> int:
    """The number of solutions, counted no further than `most`."""
    return _number(
        server, f"SELECT (COUNT(*) AS ?n) {{ {{ SELECT * {{ {pattern} }} LIMIT {most} }} }}", graphs
    )


def upload(server: Server, graph: NamedNode, quads: Iterable[Quad]) -> None:
    remaining = iter(quads)
    while triples := as_turtle(islice(remaining, _UPLOADED_AT_ONCE)):
        server.upload(graph, triples)


def dropping(graphs: Iterable[object]) -> list[str]:
    return [f"DROP SILENT GRAPH {graph}" for graph in graphs]


def _selected(server: Server, query: str, graphs: Sequence[str]) -> list[Row]:
    with server.answer(query, (), graphs) as body:
        return [tuple(row) for row in solutions(body)]


def _number(server: Server, query: str, graphs: Sequence[str]) -> int:
    for (number,) in _selected(server, query, graphs):
        return int(number.value)
    raise server.cut_short("a count has no row")
