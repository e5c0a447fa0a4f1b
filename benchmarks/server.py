"""Times `deepweave serve` over HTTP on a large store: python benchmarks/server.py [--records N] [--store DIR]

The store is filled first, unless an earlier run did that. The exit status is 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection, HTTPException
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlencode, urlsplit

import pyoxigraph
from large_store import PAGE_SIZE, SHOPS, WORDS, book, fill

from deepweave import Workspace

TURNS = 40
CLIENTS = 16
INGESTED_PAGES = 40
_NEWCOMER = "newcomer.example"
_NO_LEARNING = {"DEEPWEAVE_LEARN": "false"}  # so that the store is the same for the next run
_TABLE = "/api/domains/books/table"
_BY_ISBN = 'SELECT * {{ ?record books:isbn "{isbn}" ; books:title ?title ; books:price ?price }}'
_ITEM = """<li><h2><a href="/{isbn}">{title}</a></h2><p>Author: {author}</p><p>ISBN: {isbn}</p>
<p>Publisher: {publisher}</p><p>Price: $12.50</p></li>"""
# No two turns ask the same.
_TABLES: dict[str, Callable[[int], dict[str, object]]] = {
    "Table page": lambda turn: {"page": 1 + turn},
    "Table page, sorted": lambda turn: {"sort": ("price", "-price", "title")[turn % 3], "page": 1 + turn},
    "Table page, grouped": lambda turn: {"group": "entity", "page": 1 + turn},
    "Table page with a search, filters and a sort": lambda turn: {
        "q": WORDS[turn][:2] + " press",
        "filter": ["format:Paperback", "format:Hardcover", "currency:USD"],
        "min": f"price:{turn}",
        "sort": "-price",
    },
}


class Client:
    def __init__(self, host: str) -> None:
        self._connection = HTTPConnection(host, timeout=300)

    def get(self, path: str, **parameters: object) -> bytes:
        self._connection.request("GET", f"{path}?{urlencode(parameters, doseq=True)}")
        response = self._connection.getresponse()
        body = response.read()
        if response.status != 200:
            raise HTTPException(f"{response.status} {body[:200]!r}")
        return body


@contextmanager
def serving(store: Path) -> Iterator[str]:
    command = [Path(sys.executable).with_name("deepweave"), "serve", "--port", "0", "--store", store]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            yield next(found[1] for line in server.stdout if (found := re.search(r"http://([^/]+)/", line)))
        finally:
            server.terminate()


def milliseconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return (time.perf_counter() - started) * 1000


def timings(workspace: Workspace, client: Client, books: int) -> Iterator[tuple[str, list[float], int]]:
    """Each measure, with its turns and its target."""
    for name, asked in _TABLES.items():
        yield name, [milliseconds(partial(client.get, _TABLE, **asked(turn))) for turn in range(TURNS)], 200
    rows = json.loads(client.get(_TABLE, size=TURNS, sort="title"))["rows"]
    for kind in ("record", "entity"):
        lookups = (partial(client.get, urlsplit(row[kind]).path, format="turtle") for row in rows)
        yield f"Lookup by IRI: {kind}", list(map(milliseconds, lookups)), 20
    with workspace.store.snapshot() as snapshot:
        bare = pyoxigraph.Store.read_only(str(snapshot.path))

        def overhead(query: str) -> float:
            answer = partial(bare.query, query, prefixes=dict(snapshot.prefixes))
            own = milliseconds(lambda: answer().serialize(format=pyoxigraph.QueryResultsFormat.JSON))
            return milliseconds(partial(client.get, "/sparql", query=query)) - own

        queries = [
            _BY_ISBN.format(**book(number)) for number in random.Random(0).sample(range(books), TURNS + 1)
        ]
        yield "Endpoint's overhead over pyoxigraph", list(map(overhead, queries))[1:], 10


def during_ingest(store: Path, host: str, books: int) -> tuple[int, Counter[str]]:
    """The answers and the errors that clients get while another process ingests pages."""
    ended, answers, errors = threading.Event(), count(), Counter[str]()

    def ask(seed: int) -> None:
        client, chance = Client(host), random.Random(seed)
        while not ended.is_set():
            try:
                if chance.random() < 0.1:
                    json.loads(client.get(_TABLE, source=f"shop{chance.randrange(SHOPS)}.example"))
                else:
                    json.loads(client.get("/sparql", query=_BY_ISBN.format(**book(chance.randrange(books)))))
                next(answers)
            except (OSError, HTTPException, ValueError) as error:
                errors[repr(error)] += 1
                client = Client(host)

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(CLIENTS) as pool:
        for page in range(INGESTED_PAGES):
            items = "".join(_ITEM.format(**book(page * PAGE_SIZE + place)) for place in range(PAGE_SIZE))
            Path(folder, f"{page}.html").write_text(f"<title>Results</title><ul>{items}</ul>", "utf-8")
        clients = [pool.submit(ask, seed) for seed in range(CLIENTS)]
        options = ["--domain", "books", "--source", _NEWCOMER, "--store", store]
        try:
            command = [Path(sys.executable).with_name("deepweave"), "ingest", folder, *options]
            subprocess.run(command, check=True, capture_output=True, env=os.environ | _NO_LEARNING)
        finally:
            ended.set()
    for client in clients:
        client.result()
    seen = json.loads(Client(host).get(_TABLE, source=_NEWCOMER))["total"]
    if seen != INGESTED_PAGES * PAGE_SIZE:
        errors[f"the table shows {seen} of the ingested records"] += 1
    return next(answers), errors


def main(records: int, store: Path) -> bool:
    workspace, books, met = Workspace(store), records // 3, []
    fill(workspace, records)
    with serving(store) as host:
        client = Client(host)
        first = milliseconds(partial(client.get, _TABLE))
        total = json.loads(client.get(_TABLE))["total"]
        print(f"{total:,} records. The first table page came {first / 1000:.1f} s after the start.\n")
        print("| Measure | Median | 95th percentile | Target |\n|---|---|---|---|")
        for name, turns, target in timings(workspace, client, books):
            print(f"| {name} | {median(turns):.1f} ms | {quantiles(turns, n=20)[-1]:.1f} ms | {target} ms |")
            met.append(median(turns) < target)
        answers, errors = during_ingest(store, host, books)
    workspace.sources.remove(_NEWCOMER)
    print(
        f"\n{CLIENTS} clients during an ingest: {answers:,} answers, {errors.total()} errors",
        *errors,
        sep="\n",
    )
    return all(met) and not errors


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--store", type=Path, help="by default a temporary one")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(arguments.records, arguments.store or Path(scratch)))
