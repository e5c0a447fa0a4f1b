"""The process that runs users' SPARQL. pyoxigraph cannot cancel a query, and some queries crash it.

It runs as a script and imports nothing of deepweave, to start fast. Jobs and replies are pickled
on its standard streams. A reply is (form, media type, body), or (fault, "", message).
"""

from __future__ import annotations

import io
import os
import pickle
import queue
import re
import sys
import threading
from functools import lru_cache
from string import ascii_lowercase
from types import SimpleNamespace
from typing import Any

from pyoxigraph import (
    DefaultGraph,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QueryTriples,
    RdfFormat,
    Store,
    serialize,
)

_Dataset = tuple[list[str], list[str]]  # the default graphs and the named ones

_SERVICE = re.compile(r"(ser)v(ice)", re.IGNORECASE | re.ASCII)
_SERVICE_CLAUSE = re.compile(r"service(\s*silent)?", re.IGNORECASE | re.ASCII)


class _ServiceError(Exception):
    pass


class _TooLargeError(Exception):
    pass


class _BoundedBuffer(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, data: Any, /) -> int:
        if self.tell() + len(data) > self._limit:
            raise _TooLargeError
        return super().write(data)


def _refuse_service(query: str, prefixes: dict[str, str], base: str) -> None:
    """Let the real parser tell the keyword from the same letters in a string, a name or a comment.

    With one letter changed throughout, the query calls no service, and it still parses only if the word was
    never the keyword. The new word is one that the query lacks, so no name can come to mean another.
    """
    if not _SERVICE.search(query):
        return
    taken = " ".join([query, *prefixes]).lower()
    letter = next((letter for letter in ascii_lowercase if f"ser{letter}ice" not in taken), None)
    if letter is None:
        raise _ServiceError

    def parse_with(word: re.Pattern[str], replacement: str) -> None:
        renamed = {word.sub(replacement, prefix): iri for prefix, iri in prefixes.items()}
        Store().query(word.sub(replacement, query), prefixes=renamed, base_iri=base)

    try:
        parse_with(_SERVICE, rf"\1{letter}\2")
    except SyntaxError as error:
        try:
            parse_with(_SERVICE_CLAUSE, "GRAPH")  # which has the same grammar
        except SyntaxError:
            raise error from None
        raise _ServiceError from None


@lru_cache(maxsize=1)
def _open(snapshot: str) -> Store:
    """Without a snapshot, the query is only tried out."""
    return Store.read_only(snapshot) if snapshot else Store()


def _dataset(store: Store, given: _Dataset | None, visible: re.Pattern[str] | None) -> dict[str, Any]:
    """With `visible`, both parts are always set, so that no FROM in the query can reach another graph."""
    if given is not None:
        default, named = (
            [NamedNode(iri) for iri in iris if not visible or visible.fullmatch(iri)] for iris in given
        )
        return {"default_graph": default, "named_graphs": named}
    if visible:
        graphs = [graph for graph in store.named_graphs() if visible.fullmatch(graph.value)]
        return {"default_graph": DefaultGraph(), "named_graphs": graphs}
    return {}


def _answer(job: SimpleNamespace) -> tuple[str, str, bytes]:
    _refuse_service(job.without_services, job.prefixes, job.base)
    store = _open(job.snapshot)
    dataset = _dataset(store, job.dataset, job.visible)
    results = store.query(job.query, base_iri=job.base, prefixes=job.prefixes, **dataset)
    body = _BoundedBuffer(job.limit)
    if isinstance(results, QueryTriples):
        graph_format = RdfFormat.from_media_type(job.graph_type)
        prefixes = job.prefixes if graph_format == RdfFormat.TURTLE else None
        serialize(results, body, graph_format, prefixes=prefixes)
        return "graph", job.graph_type, body.getvalue()
    results.serialize(body, QueryResultsFormat.from_media_type(job.rows_type))
    return "boolean" if isinstance(results, QueryBoolean) else "rows", job.rows_type, body.getvalue()


def _reply(job: SimpleNamespace) -> tuple[str, str, bytes | str]:
    try:
        return _answer(job)
    except _ServiceError:
        return "service", "", ""
    except _TooLargeError:
        return "size", "", ""
    except SyntaxError as error:
        return "syntax", "", str(error)
    except UnicodeError:
        return "evaluation", "", "it is not valid text; write it in UTF-8"
    except OSError as error:
        if str(error).startswith(("JSON-LD", "RDF/XML")):  # not every graph can be written in these
            return "evaluation", "", f"{error}; ask for Turtle"
        return "storage" if job.query == job.without_services else "remote", "", str(error)
    except (RuntimeError, ValueError) as error:  # a damaged database names its files
        return "storage" if job.snapshot and job.snapshot in str(error) else "evaluation", "", str(error)


def _listen(requests: queue.SimpleQueue[SimpleNamespace]) -> None:
    """End the process, even in the middle of a query, as soon as its parent is gone."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def main() -> None:
    requests: queue.SimpleQueue[SimpleNamespace] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        pickle.dump(_reply(requests.get()), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
