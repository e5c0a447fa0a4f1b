"""Hands a user's query to the server, so that it can only read, and only the store's own graphs.

The embedded engine reads the query first, over no data. That refuses updates, SERVICE, and each server's own
functions and pragmas, which would run with the rights of deepweave's account.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

from pyoxigraph import (
    BlankNode,
    Literal,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    RdfFormat,
    Triple,
    parse_query_results,
    serialize,
)

from deepweave.errors import QueryError, StoreError
from deepweave.store.answers import Answer, lexical
from deepweave.store.clauses import (
    Dataset,
    dataset_of,
    described,
    graph_names,
    is_construct,
    resolved,
    self_contained,
    with_graphs,
    without_dataset,
)
from deepweave.store.external.results import constructed, selected
from deepweave.store.external.server import NOWHERE, RESULTS, RejectedError, TooLargeError, TooSlowError
from deepweave.store.external.store import ExternalStore
from deepweave.store.external.terms import sent
from deepweave.store.query_faults import QueryStoppedError, stopped, too_large
from deepweave.store.store import Store
from deepweave.store.visibility import is_public_graph

Rehearse = Callable[[dict[str, str], str], Answer]  # runs a query, with these prefixes, over no data

# Parsers differ on whether these end a string or a comment, so one could hide a clause from the other.
_AMBIGUOUS = re.compile(r"\\(?:u00|U000000)(?:0[AaDd]|2[27]|3[Ee]|5[Cc])|\x00")
_DESCRIBED_AT_ONCE = 500


class Relay:
    def __init__(self, store: Store, prefixes: Mapping[str, str], rehearse: Rehearse, public: bool) -> None:
        assert isinstance(store, ExternalStore)
        self._store, self._server, self._settings = store, store.server, store.settings
        self._prefixes = {**prefixes, **store.prefixes()}
        self._rehearse, self._public = partial(rehearse, self._prefixes), public
        self._limits: dict[str, Any] = {
            "seconds": self._settings.query_timeout_seconds,
            "most_bytes": self._settings.max_result_bytes,
        }

    def answer(self, query: str, rows_type: str, graph_type: str, dataset: Dataset | None) -> Answer:
        tried = self._rehearse(query)
        form = tried.form
        if _AMBIGUOUS.search(query):
            raise QueryError('write a quote, backslash or line break as \\" \\\\ or \\n, and not as \\u00XX')
        query = self_contained(re.sub(r"\r\n?", "\n", query), self._prefixes, self._rehearse)
        dataset, query = dataset or dataset_of(query, self._rehearse), without_dataset(query)
        try:  # Virtuoso adds FROM to the dataset that it is given, so let the parser see that none is left
            self._rehearse(re.sub(r"(?i)(fr)o(m)", r"\1z\2", query))
        except QueryError:
            raise QueryError("the query's FROM cannot be read; write it as FROM <IRI>, with spaces") from None
        try:
            result = self._store.steadily(
                lambda named: self._ask(query, form, dataset, named), not self._public
            )
        except TooLargeError:
            raise too_large(self._settings) from None
        except TooSlowError:
            if (seconds := self._settings.query_timeout_seconds) > self._settings.store_timeout_seconds:
                raise
            raise QueryStoppedError(stopped(f"after {seconds:g} s", "query_timeout_seconds")) from None
        if form == "graph":
            syntax = RdfFormat.from_media_type(graph_type)
            prefixes = self._prefixes if syntax == RdfFormat.TURTLE else None
            try:
                return Answer(form, graph_type, serialize(result, None, syntax, prefixes=prefixes) or b"")
            except OSError as error:  # not every graph can be written in RDF/XML or JSON-LD
                raise QueryError(f"{error}; ask for Turtle") from None
        # Servers differ on the columns of SELECT *.
        document = (
            {"head": {}, "boolean": result} if form == "boolean" else _as_json(tried.table()[0], *result)
        )
        results = parse_query_results(json.dumps(document), RESULTS)
        return Answer(
            form, rows_type, results.serialize(None, QueryResultsFormat.from_media_type(rows_type)) or b""
        )

    def _ask(self, query: str, form: str, dataset: Dataset | None, graphs: Sequence[NamedNode]) -> Any:
        names = self._store.names
        default = [self._store.layout.current.value]
        named = [graph.value for graph in graphs if not self._public or is_public_graph(names, graph)]
        if dataset:
            default, named = ([iri for iri in iris if iri in named] for iris in dataset)
        query, named = self._within(query, named)
        try:
            if form == "rows":
                return selected(self._server, query, default, named, **self._limits)
            if form == "boolean":
                with self._server.answer(query, default, named, **self._limits) as body:
                    if not isinstance(result := parse_query_results(body, RESULTS), QueryBoolean):
                        raise SyntaxError("rows stand in place of the boolean")
                    return bool(result)
            if is_construct(query):
                return constructed(self._server, query, default, named, **self._limits)
            return list(self._described(query, default, named))
        except RejectedError as error:
            if error.status in (400, 500) and not self._public:
                raise QueryError(f"the store's server cannot evaluate the query: {error.reason}") from None
            raise StoreError(str(error)) from None

    def _within(self, query: str, named: list[str]) -> tuple[str, list[str]]:
        """Virtuoso finds a row in a graph that is not in the dataset, and in `GRAPH ?g {}` no graph."""
        if not re.search("graph", query, re.IGNORECASE):
            return query, []
        written = graph_names(query)
        iris = dict(zip(written, resolved(written, query, self._rehearse), strict=True))

        def rewritten(name: str, is_empty: bool) -> str:
            if name not in iris:
                listed = " ".join(f"<{iri}>" for iri in named)
                return f"{{ VALUES {name} {{ {listed} }} }}" if is_empty else f"GRAPH {name}"
            if iris[name] in named:
                return "{}" if is_empty else f"GRAPH {name}"
            return f"GRAPH <{NOWHERE}>" + " { [] a [] }" * is_empty

        query = with_graphs(query, rewritten)
        return query, [*named, NOWHERE] if NOWHERE in query else named

    def _described(self, query: str, default: list[str], named: list[str]) -> Iterator[Triple]:
        """Virtuoso's DESCRIBE looks beyond the dataset, so the server is never sent one."""
        if not (parts := described(query)):
            raise QueryError("the query cannot be read; write DESCRIBE and what follows it with spaces")
        written, selection = parts
        found: list[Any] = [*map(NamedNode, resolved(written, query, self._rehearse))]
        if selection:
            found += (
                node
                for row in selected(self._server, selection, default, named, **self._limits)[1]
                for node in row
            )
        subjects = iter({sent(node): None for node in found if isinstance(node, NamedNode | BlankNode)})
        while some := " ".join(map(str, islice(subjects, _DESCRIBED_AT_ONCE))):
            saying = f"CONSTRUCT {{ ?s ?p ?o }} {{ VALUES ?s {{ {some} }} ?s ?p ?o }}"
            yield from constructed(self._server, saying, default, named, **self._limits)


def _as_json(wanted: list[str], columns: list[str], rows: list[tuple[Any, ...]]) -> dict[str, Any]:
    """pyoxigraph writes results only from a query or a document."""

    def cell(node: Any) -> dict[str, str]:
        if not isinstance(node, Literal):
            return {"type": "uri" if isinstance(node, NamedNode) else "bnode", "value": node.value}
        kind = {"xml:lang": node.language} if node.language else {"datatype": lexical(node.datatype)}
        return {"type": "literal", "value": node.value, **kind}

    bindings = [
        {name: cell(node) for name, node in zip(columns, row, strict=True) if node and name in wanted}
        for row in rows
    ]
    return {"head": {"vars": wanted}, "results": {"bindings": bindings}}
