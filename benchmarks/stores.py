"""Ingest and query rates on the embedded store, the Oxigraph server and Virtuoso, which it starts itself."""

from __future__ import annotations

import argparse
import io
import os
import random
import runpy
import statistics
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from large_store import PAGE_SIZE, SHOPS, book

from deepweave import Workspace, make_document
from deepweave.pages import Document
from deepweave.settings import default_settings

SERVERS = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "store" / "anywhere" / "servers.py"))
QUERIES = {
    "One book by its ISBN, ms": f'SELECT * {{ ?book books:isbn "{book(1)["isbn"]}" ; books:price ?price }}',
    "The 50 cheapest, ms": "SELECT * { [] books:title ?title ; books:price ?price } ORDER BY ?price LIMIT 50",
    "Every title and price, ms": "SELECT * { [] books:title ?title ; books:price ?price }",
}


def page(number: int, books: int) -> Document:
    chance, items = random.Random(number), []
    for place in range(PAGE_SIZE):
        fields = book(chance.randrange(books))
        items.append(
            f'<li><a class="title" href="/item/{number}/{place}">{fields["title"]}</a>'
            f'<p class="author">by {fields["author"]}</p><p>Publisher: {fields["publisher"]}</p>'
            f'<p>ISBN: {fields["isbn"]}</p><b class="price">${chance.randrange(199, 9999) / 100:.2f}</b></li>'
        )
    html = f"<title>Search results</title><h1>Search results</h1><ul>{''.join(items)}</ul>"
    return make_document(html, f"{number}.html", address=f"https://shop{number % SHOPS}.example/?q={number}")


def seconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def measure(workspace: Workspace, records: int) -> dict[str, float]:
    *pages, last = (page(number, records // 3) for number in range(records // PAGE_SIZE + 2))
    workspace.ingest(pages.pop(), "books")  # which imports the code and stores the ontology
    figures = {"Ingest, records/s": records / seconds(partial(workspace.ingest, pages, "books"))}
    figures["Ingest of one more page, ms"] = 1000 * seconds(partial(workspace.ingest, last, "books"))
    assert sum(row["records"] for row in workspace.counts()) == records + 2 * PAGE_SIZE
    calls = {name: partial(workspace.query, query) for name, query in QUERIES.items()}
    calls["`cheapest-offers`, ms"] = partial(workspace.saved, "cheapest-offers")
    figures |= {
        name: 1000 * statistics.median(seconds(call) for _ in range(3)) for name, call in calls.items()
    }
    return figures | {"Backup, records/s": records / seconds(partial(workspace.backup, io.BytesIO()))}


def main(records: int) -> None:
    starters = {
        "Embedded": None,
        "Oxigraph server": SERVERS["oxigraph"],
        "Virtuoso": partial(SERVERS["virtuoso"], rows=1_000_000),
    }
    columns = []
    for start in starters.values():
        with ExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory()))
            os.environ["XDG_DATA_HOME"] = str(folder)
            place = stack.enter_context(start(folder)) if start else folder
            columns.append(
                measure(stack.enter_context(Workspace(place, settings=default_settings())), records)
            )
    print(f"| {records:,} records | {' | '.join(starters)} |\n|---|{'---:|' * len(starters)}")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(f'{column[name]:,.0f}' for column in columns)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=2000)
    main(parser.parse_args().records // PAGE_SIZE * PAGE_SIZE)
