"""The few operations on quads, each of which any SPARQL server could do as well."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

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
        limit: int | None = None,
    ) -> list[Quad]:
        return list(islice(self._quads.quads_for_pattern(subject, predicate, value, graph), limit))

    def scan(
        self,
        subject: NamedNode | None = None,
        predicate: NamedNode | None = None,
        value: NamedNode | None = None,
        graph: GraphName | None = None,
    ) -> Iterator[Quad]:
        """Like `match`, but lazy, and in any graph by default. Only for a snapshot, and in one thread."""
        self.flush()
        return self._quads.quads_for_pattern(subject, predicate, value, graph)

    def expect(self, subjects: Iterable[NamedNode]) -> None:
        """Say which subjects will be asked about, so that a server can be asked for all of them at once."""

    def expect_values(self, predicate: NamedNode, values: Iterable[Literal], graph: NamedNode) -> None:
        """Like `expect`, for the subjects that have each of these values."""

    def graphs(self) -> list[NamedNode]:
        self.flush()
        return sorted((name for name in self._quads.named_graphs() if isinstance(name, NamedNode)), key=str)

    def select(self, query: str) -> tuple[list[str], list[tuple[Node, ...]]]:
        """The columns and rows of one of deepweave's own queries. Users' queries go through `QueryPool`."""
        self.flush()
        solutions = self._quads.query(query, prefixes=self.names.prefixes)
        assert isinstance(solutions, QuerySolutions)
        return [variable.value for variable in solutions.variables], [tuple(row) for row in solutions]

    def close(self) -> None:
        del self._quads

    def flush(self) -> None:
        """Put what has been written into the database. A reader has nothing to put."""


class Writer(Reader):
    """New quads wait in memory and are loaded at once, which takes half the time and makes fewer files.

    That needs no transaction: `Store.writing` undoes a block that does not end well.
    """

    def __init__(self, quads: pyoxigraph.Store, names: Names, revision: str = "") -> None:
        super().__init__(quads, names, revision)
        self._begin()

    def _begin(self) -> None:
        self._waiting = defaultdict[object, list[Quad]](list)  # by subject
        self._subjects = defaultdict[NamedNode, list[object]](list)  # by predicate, until a read asks for it
        self._readable = pyoxigraph.Store()  # where a subject's quads wait once a read could see them
        self._revealed: set[object] = set()  # the subjects and predicates that were asked for there
        self._count = 0

    def match(
        self,
        subject: NamedNode | None,
        predicate: NamedNode | None,
        value: NamedNode | Literal | None,
        graph: GraphName,
        limit: int | None = None,
    ) -> list[Quad]:
        if subject is not None:
            self._reveal(subject)
        elif predicate is None:
            self.flush()
        elif predicate in self._subjects:
            self._revealed.add(predicate)
            for each in self._subjects.pop(predicate):
                self._reveal(each)
        stored = super().match(subject, predicate, value, graph, limit)
        if (subject or predicate) not in self._revealed:
            return stored
        new = self._readable.quads_for_pattern(subject, predicate, value, graph)
        return list(dict.fromkeys(chain(stored, new)))[:limit]

    def replace(self, old: Collection[Quad], new: Collection[Quad]) -> None:
        """Remove `old`, then add `new`."""
        for quad in set(old).difference(new) if old else ():
            self._remove(quad)
        waiting, subjects = self._waiting, self._subjects
        for quad in new:
            waiting[subject := quad.subject].append(quad)
            subjects[quad.predicate].append(subject)
        self._count += len(new)
        if self._count > _LOAD_BATCH:
            self.flush()

    def flush(self) -> None:
        waiting = self._waiting  # emptied as it is loaded, so that no quad is held twice
        new = chain(self._readable, chain.from_iterable(waiting.popitem()[1] for _ in range(len(waiting))))
        if self._count >= _FEWEST_IN_BULK:
            self._quads.bulk_extend(new)
        elif self._count:
            self._quads.extend(new)
        self._begin()

    def _reveal(self, subject: object) -> None:
        if subject in self._waiting:
            self._readable.extend(self._waiting.pop(subject))
            self._revealed.add(subject)

    def _remove(self, quad: Quad) -> None:
        self._reveal(quad.subject)
        if quad.subject in self._revealed and quad in self._readable:
            self._readable.remove(quad)
            if quad not in self._quads:  # its removal would be one more file
                return
        self._quads.remove(quad)

    def load(self, quads: Iterable[Quad]) -> None:
        """For `Store.fill`."""
        remaining = iter(quads)
        for first in remaining:
            self._quads.bulk_extend(chain([first], islice(remaining, _LOAD_BATCH)))
        self._quads.optimize()
