"""Reads and writes graphs of a server, and makes sure that what it reads is whole."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any

from pyoxigraph import NamedNode, Quad

from deepweave.store.external.server import Server, solutions
from deepweave.store.external.terms import as_turtle, meant

_UPLOADED_AT_ONCE = 20_000
_ATTEMPTS = 8
_COUNTING = "SELECT (COUNT(*) AS ?total) { %s }"
_DIGITS = "{ 0 1 2 3 4 5 6 7 8 9 }"

Row = tuple[Any, ...]


def rows_of(server: Server, variables: str, pattern: str, graphs: Sequence[str]) -> Iterator[Row]:
    """Every solution of a pattern over named graphs, however few the server gives at once.

    No two solutions may be equal.
    """
    if not graphs:
        return
    counting = _COUNTING % pattern
    query = f"SELECT ?total {variables} {{ {{ {counting} }} UNION {{ {pattern} }} }}"
    for _ in range(_ATTEMPTS):  # without snapshots, a write can come between the count and the rows
        with server.answer(query, (), graphs) as body:
            totals = [row[0] and int(row[0].value) for row in solutions(body)]
            if (counted := [total for total in totals if total is not None]) == [len(totals) - 1]:
                yield from (tuple(map(meant, row)) for total, *row in solutions(body) if total is None)
                return
        if limit := row_limit(server, len(totals)):
            yield from _in_pages(server, variables, pattern, graphs, limit)
            return
    raise server.cut_short(f"it gave {len(totals) - len(counted):,} of {sum(counted):,} rows")


def row_limit(server: Server, size: int) -> int | None:
    """The server's limit, if an answer of this size has met it. To find out, ask for a longer one."""
    if not size or size < server.rows_given:
        return None
    wanted = max(size + 1, min(2 * server.rows_given, 100_000), 100)
    lists = " ".join(f"VALUES ?digit{place} {_DIGITS}" for place in range(len(str(wanted - 1))))
    with server.answer(f"SELECT ?digit0 {{ {lists} }} LIMIT {wanted}", (), ()) as body:
        server.rows_given = given = sum(1 for _ in solutions(body))
    return given if size >= given else None


def _in_pages(
    server: Server, variables: str, pattern: str, graphs: Sequence[str], size: int
) -> Iterator[Row]:
    seen = set[int]()
    for order in ("", f"ORDER BY {variables}"):  # sorting is slow, and most servers keep one order anyway
        for offset in count(0, size):
            paged = f"SELECT {variables} {{ {{ SELECT {variables} {{ {pattern} }} {order} }} }}"
            page = _selected(server, f"{paged} LIMIT {size} OFFSET {offset}", graphs)
            fresh = [row for row in page if hash(row) not in seen]
            seen.update(map(hash, fresh))
            yield from (tuple(map(meant, row)) for row in fresh)
            if len(page) < size:
                break
        if len(seen) == (total := _number(server, _COUNTING % pattern, graphs)):
            return
    raise server.cut_short(f"it gave {len(seen):,} of {total:,} rows, unless the store changed meanwhile")


def size_of(server: Server, pattern: str, graphs: Sequence[str], most: int) -> int:
    """The number of solutions, counted no further than `most`."""
    return _number(server, _COUNTING % f"{{ SELECT * {{ {pattern} }} LIMIT {most} }}", graphs)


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
