"""The SPARQL 1.1 Protocol and the Graph Store Protocol, with every failure turned into a `StoreError`."""

from __future__ import annotations

import html
import random
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import urlsplit

import httpx
from pyoxigraph import NamedNode, QueryResultsFormat, QuerySolutions, parse_query_results
from SPARQLWrapper import INSERT, POST, SELECT, SPARQLWrapper

from deepweave.errors import StoreError
from deepweave.settings import Settings
from deepweave.store.external.login import Login

RESULTS = QueryResultsFormat.JSON  # the one format that servers write alike
NOWHERE = "urn:deepweave:empty"  # a dataset without graphs would be all of the server's

# By how the query endpoint's path ends: how those for queries, updates and graphs end.
_ENDPOINTS = {
    "": ("query", "update", "store"),
    "query": ("query", "update", "store"),
    "sparql": ("sparql", "sparql", "sparql-graph-crud"),
    "sparql-auth": ("sparql-auth", "sparql-auth", "sparql-graph-crud-auth"),
}
# Virtuoso guesses an upload's type from its first 64 kB, and takes a literal with <html> in it for a page.
_SURELY_TURTLE = b"@prefix deepweave: <urn:deepweave:> ." + b" " * 65_536 + b"\n"
# An <iri> is no tag.
_MARKUP = re.compile(r"<(head|title)>.*</\1>|<[/!]?\w+(?:\s[^<>]*)?/?>", re.DOTALL | re.IGNORECASE)
_GATEWAY_FAULTS = (502, 504)
_ATTEMPTS = 6
_IN_MEMORY = 16_000_000


class RejectedError(StoreError):
    """The server itself said no, so it is not still at work on the request."""

    def __init__(self, message: str, status: int, reason: str) -> None:
        super().__init__(message)
        self.status, self.reason = status, reason


class CutShortError(StoreError):
    pass


class TooSlowError(StoreError):
    pass


class TooLargeError(Exception):
    pass


class Server:
    def __init__(self, settings: Settings) -> None:
        self.name = settings.store_name
        self.has_snapshots = False  # whether a query never sees part of an update
        self.rows_given = 0  # how many it is known to give in one answer
        self._timeout = settings.store_timeout_seconds
        self._login = Login(settings.store_user, settings.store_password, settings.store_plain_login)
        self._client = httpx.Client(auth=self._login if settings.store_user else None)
        self._queries, updates, graphs = _endpoints(settings.store_url)
        self._updates = settings.store_update_url or updates
        self._graphs = settings.store_graphs_url or graphs

    @contextmanager
    def answer(
        self,
        query: str,
        default: Sequence[str],
        named: Sequence[str],
        accept: str = RESULTS.media_type,
        seconds: float | None = None,
        most_bytes: int | None = None,
    ) -> Iterator[IO[bytes]]:
        """The whole body, over these graphs alone. A syntax error in the block means that it was cut."""
        dataset = {"default-graph-uri": default or [NOWHERE], "named-graph-uri": named or [NOWHERE]}
        request = _Operation(self._queries, SELECT, query, dataset).request(accept)
        with SpooledTemporaryFile(_IN_MEMORY) as body:
            self._send(request, "a query", body, seconds, most_bytes)
            body.seek(0)
            try:
                yield body
            except SyntaxError as error:
                raise self.cut_short(f"it is not whole SPARQL results or RDF: {error}") from None

    def update(self, update: str) -> None:
        self._send(_Operation(self._updates, INSERT, update, {}).request("*/*"), "a write")

    def upload(self, graph: NamedNode, triples: bytes) -> None:
        """Add Turtle to a graph."""
        address = httpx.URL(self._graphs).copy_add_param("graph", graph.value)
        headers = {"Content-Type": "text/turtle"}
        self._send(
            httpx.Request("POST", address, content=_SURELY_TURTLE + triples, headers=headers), "an upload"
        )

    def cut_short(self, sign: str) -> CutShortError:
        return CutShortError(
            f"{self.name}: the server cut its answer short ({sign}); raise its limits on time and rows"
        )

    def _send(self, request: httpx.Request, what: str, body: IO[bytes] | None = None, *limits: Any) -> None:
        """Virtuoso gives up one of two requests that block each other. Each of ours may be sent again."""
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                self._send_once(request, what, body, *limits)
                return
            except (RejectedError, CutShortError) as error:
                if "deadlock" not in str(error) or attempt == _ATTEMPTS:
                    raise
            time.sleep(random.uniform(0, 0.05 * attempt))

    def _send_once(
        self,
        request: httpx.Request,
        what: str,
        body: IO[bytes] | None,
        seconds: float | None = None,
        most_bytes: int | None = None,
    ) -> None:
        request.extensions["timeout"] = httpx.Timeout(min(self._timeout, seconds or self._timeout)).as_dict()
        started = time.monotonic()
        try:
            response = self._client.send(request, stream=True)
            try:
                if not response.is_success:
                    raise self._refusal(response, what)
                self.has_snapshots = response.headers.get("Server", "").startswith("Oxigraph")
                if "X-SQL-State" in response.headers:  # Virtuoso, when its time is up
                    raise self.cut_short(response.headers.get("X-SQL-Message", "it is marked as partial"))
                for chunk in response.iter_bytes():
                    if body and body.write(chunk) and most_bytes and body.tell() > most_bytes:
                        raise TooLargeError
                    if seconds and time.monotonic() - started > seconds:
                        raise httpx.ReadTimeout("")
            finally:
                response.close()
        except httpx.ConnectError as error:
            raise StoreError(f"{self.name}: cannot reach the server: {error}") from None
        except httpx.TimeoutException:
            raise TooSlowError(
                f"{self.name}: the server did not answer {what} within {self._timeout:g} s; "
                "try again, or raise the setting store_timeout_seconds"
            ) from None
        except httpx.HTTPError as error:
            raise StoreError(f"{self.name}: the server cut its answer to {what} short: {error}") from None

    def _refusal(self, response: httpx.Response, what: str) -> StoreError:
        status = response.status_code
        text = response.read()[:5000].decode(errors="replace").partition("SPARQL query:")[0]
        if "html" in response.headers.get("Content-Type", "") or text.lower().startswith("<!doctype"):
            text = html.unescape(_MARKUP.sub(" ", text))
        reason = self._login.hidden(" ".join(text.split()))[:300] or response.reason_phrase
        message = f"{self.name}: the server refused {what} with status {status}: {reason}"
        if status in (401, 403):
            message += "; check the settings store_user and store_password, and that user's rights"
        elif "SECURITY" in reason:
            message += "; give Virtuoso's /sparql-auth as the store, and a user with the role SPARQL_UPDATE"
        elif status in (404, 405) or response.is_redirect:
            setting = {"a query": "store", "a write": "store_update_url"}.get(what, "store_graphs_url")
            message += f"; if {response.url.path} is not the endpoint, give it in the setting {setting}"
        return StoreError(message) if status in _GATEWAY_FAULTS else RejectedError(message, status, reason)


@lru_cache(maxsize=8)
def server_of(settings: Settings) -> Server:
    """Shared, so that connections and the login are made once."""
    return Server(settings)


def solutions(body: IO[bytes]) -> QuerySolutions:
    body.seek(0)
    results = parse_query_results(body, RESULTS)
    if not isinstance(results, QuerySolutions):
        raise SyntaxError("a boolean stands in place of the rows")
    return results


class _Operation(SPARQLWrapper):
    """SPARQLWrapper words the request and httpx carries it.

    SPARQLWrapper's own transport keeps no connection, follows redirects with the password, and for Digest
    installs an opener for the whole process.
    """

    def __init__(self, endpoint: str, kind: str, text: str, parameters: dict[str, Sequence[str]]) -> None:
        super().__init__(endpoint, agent="deepweave")
        self.queryString, self.queryType = text, kind
        self.setMethod(POST)
        self.setOnlyConneg(True)
        for name, values in parameters.items():
            for value in values:
                self.addParameter(name, value)

    def request(self, accept: str) -> httpx.Request:
        worded: Any = self._createRequest()
        headers = dict(worded.header_items()) | {"Accept": accept}
        return httpx.Request("POST", worded.full_url, content=worded.data, headers=headers)


def _endpoints(url: str) -> tuple[str, ...]:
    parts = urlsplit(url)._replace(fragment="")
    folder, _, last = parts.path.rstrip("/").rpartition("/")
    return tuple(parts._replace(path=f"{folder}/{end}").geturl() for end in _ENDPOINTS.get(last, [last] * 3))
