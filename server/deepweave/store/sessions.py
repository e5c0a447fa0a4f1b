"""The few operations on quads, each of which any SPARQL server could do as well."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from operator import attrgetter

import pyoxigraph
from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad, QuerySolutions

from deepweave.store.answers import Node
from deepweave.store.names import Names

GraphName = NamedNode | DefaultGraph

_LOAD_BATCH = 200_000
_FEWEST_IN_BULK = 2000


class Reader:
    """Results are lists: a lazy one would keep the database open after its lock is gone."""

    def __init__(self, quads: pyoxigraph.Store, names: Names, revision: str = "") -> None:
        self._quads = quads
        self.names = names
        self.revision = revision  # differs after each write

    def match(
        self,
        subject: NamedNode | None,
        predicate: NamedNode | None,
        value: NamedNode | Literal | None,
        graph: GraphName,
    ) -> list[Quad]:
        self._reveal(subject, predicate)
        return list(self._quads.quads_for_pattern(subject, predicate, value, graph))

    def scan(
        self,
        subject: NamedNode | None = None,
        predicate: NamedNode | None = None,
        value: NamedNode | None = None,
        graph: GraphName | None = None,
    ) -> Iterator[Quad]:
        """Like `match`, but lazy, and in any graph by default. Only for a snapshot, and in one thread."""
        self._reveal(subject, predicate)
        return self._quads.quads_for_pattern(subject, predicate, value, graph)

    def expect(self, subjects: Iterable[NamedNode]) -> None:
        """Say which subjects will be asked about, so that a server can be asked for all of them at once."""

    def expect_values(self, predicate: NamedNode, values: Iterable[Literal], graph: NamedNode) -> None:
        """Like `expect`, for the subjects that have each of these values."""

    def graphs(self) -> list[NamedNode]:
        self._reveal(None, None)
        return sorted((name for name in self._quads.named_graphs() if isinstance(name, NamedNode)), key=str)

    def select(self, query: str) -> tuple[list[str], list[tuple[Node, ...]]]:
        """The columns and rows of one of deepweave's own queries. Users' queries go through `QueryPool`."""
        self._reveal(None, None)
        solutions = self._quads.query(query, prefixes=self.names.prefixes)
        assert isinstance(solutions, QuerySolutions)
        return [variable.value for variable in solutions.variables], [tuple(row) for row in solutions]

    def close(self) -> None:
        del self._quads

    def _reveal(self, subject: object, predicate: NamedNode | None) -> None:
        """Before a read of such quads."""


class Writer(Reader):
    """New quads wait until a read could see them, since loading many at once takes half the time.

    That needs no transaction: `Store.writing` undoes a block that does not end well.
    """

    def __init__(self, quads: pyoxigraph.Store, names: Names, revision: str = "") -> None:
        super().__init__(quads, names, revision)
        self._waiting = defaultdict[NamedNode, list[Quad]](list)  # by predicate
        self._subjects: set[object] = set()  # at least those of the waiting quads
        self._count = 0

    def replace(self, old: Collection[Quad], new: Collection[Quad]) -> None:
        """Remove `old`, then add `new`."""
        for quad in set(old).difference(new) if old else ():
            self._reveal(quad.subject, quad.predicate)
            self._quads.remove(quad)
        for quad in new:
            self._waiting[quad.predicate].append(quad)
        self._subjects.update(map(attrgetter("subject"), new))
        self._count += len(new)
        if self._count > _LOAD_BATCH:
            self.flush()

    def flush(self) -> None:
        self._add([*chain.from_iterable(self._waiting.values())])
        self._waiting.clear()
        self._subjects.clear()
        self._count = 0

    def _reveal(self, subject: object, predicate: NamedNode | None) -> None:
        if subject is None or subject in self._subjects:
            if predicate is None:
                self.flush()
            elif predicate in self._waiting:
                self._add(self._waiting.pop(predicate))

    def _add(self, quads: list[Quad]) -> None:
        if len(quads) >= _FEWEST_IN_BULK:
            self._quads.bulk_extend(quads)
        elif quads:
            self._quads.extend(quads)

    def load(self, quads: Iterable[Quad]) -> None:
        """For `Store.fill`."""
        remaining = iter(quads)
        for first in remaining:
            self._quads.bulk_extend(chain([first], islice(remaining, _LOAD_BATCH)))
        self._quads.optimize()
