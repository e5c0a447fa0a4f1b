"""The process that runs users' SPARQL. pyoxigraph cannot cancel a query, and some queries crash it.

It runs as a script and imports nothing of deepweave, to start fast. Requests and replies are pickled tuples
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
from typing import Any

from pyoxigraph import NamedNode, QueryBoolean, QueryResultsFormat, QueryTriples, RdfFormat, Store, serialize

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


def _refuse_service(query: str, prefixes: dict[str, str]) -> None:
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
        Store().query(word.sub(replacement, query), prefixes=renamed)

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
    return Store.read_only(snapshot)


def _answer(
    snapshot: str, query: str, options: dict[str, Any], rows_type: str, graph_type: str, limit: int
) -> tuple[str, str, bytes]:
    _refuse_service(query, options["prefixes"])
    for option in ("default_graph", "named_graphs"):
        if options[option] is not None:
            options[option] = [NamedNode(iri) for iri in options[option]]
    results = _open(snapshot).query(query, **options)
    body = _BoundedBuffer(limit)
    if isinstance(results, QueryTriples):
        graph_format = RdfFormat.from_media_type(graph_type)
        prefixes = options["prefixes"] if graph_format == RdfFormat.TURTLE else None
        serialize(results, body, graph_format, prefixes=prefixes)
        return "graph", graph_type, body.getvalue()
    results.serialize(body, QueryResultsFormat.from_media_type(rows_type))
    return "boolean" if isinstance(results, QueryBoolean) else "rows", rows_type, body.getvalue()


def _reply(request: tuple[Any, ...]) -> tuple[str, str, bytes | str]:
    try:
        return _answer(*request)
    except _ServiceError:
        return "service", "", ""
    except _TooLargeError:
        return "size", "", ""
    except SyntaxError as error:
        return "syntax", "", str(error)
    except UnicodeError:
        return "evaluation", "", "it is not valid text; write it in UTF-8"
    except OSError as error:
        return "storage", "", str(error)
    except (RuntimeError, ValueError) as error:
        return "evaluation", "", str(error)


def _listen(requests: queue.SimpleQueue[tuple[Any, ...]]) -> None:
    """End the process, even in the middle of a query, as soon as its parent is gone."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def main() -> None:
    requests: queue.SimpleQueue[tuple[Any, ...]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        pickle.dump(_reply(requests.get()), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
