"""Times each command, web page and API call on a small store, and on one of ten times as many pages."""

from __future__ import annotations

import json
import shlex
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from feature_requests import TOKEN, Timing, request_timings
from large_store import PAGE_SIZE, book
from ratios import DEEPWEAVE, Bench, command

from deepweave.workspace import saved_queries
from deepweave.workspace.publishing.exports import EXPORT_FORMATS

sys.path.append(str(Path(__file__).parents[1]))  # for the example sites
from examples.live import running

SHOPS = 5
SETTINGS = f"learn = false\nfetch_delay_seconds = 0\njobs = 1\ntoken = '{TOKEN}'\n"
ITEM = """<li><h2><a href="/{isbn}">{title}</a></h2><p>Author: {author}</p><p>ISBN: {isbn}</p>
<p>Publisher: {publisher}</p><p>Tint: {tint}</p><p>Price: ${price:.2f}</p></li>"""
PAGE = """<title>Results</title><link rel="canonical" href="https://shop{shop}.example/search?q={number}">
<ul>{items}</ul>"""
# In this order, since the later ones need what the earlier ones store.
COMMANDS = [
    "extract pages --domain books",
    "inspect pages --domain books",
    "extract pages --domain books --render",
    "learn examples.jsonl --domain books --output shop.wrapper",
    "extract pages --wrapper shop.wrapper",
    "ontology build novels pages --store built",
    "ingest pages --domain books",
    "sources",
    "set-aside",
    *(f"query {name}" for name in saved_queries()),
    *(f"export --domain books --format {name}" for name in EXPORT_FORMATS),
    "shapes",
    "ontology alias books author Scribe",
    "ontology add books tint --alias Tint",
    "ontology rename books tint hue",
    "ontology diff books 1",
    "ontology log books",
    "ontology proposals",
    "ontology export books --output books.ttl",
    "ontology check books.ttl",
    "ontology rollback books 2",
    "wrapper use shop0.example shop.wrapper",
    "harvest --domain books --query author=dickens",
    "check",
    "backup backup.zip",
    "restore backup.zip --store restored",
    "rebase https://books.example/ --store restored",
]


def write_inputs(folder: Path, pages: int) -> None:
    """Each book is offered three times on average. A tenth of the pages have an example."""
    (folder / "pages").mkdir()
    (folder / "deepweave.toml").write_text(SETTINGS)
    chance, examples = Random(0), []
    for number in range(pages):
        books = [book(each) for each in chance.sample(range(pages * PAGE_SIZE // 3), PAGE_SIZE)]
        items = (
            ITEM.format(**each, tint=chance.choice(("teal", "ochre")), price=chance.uniform(2, 99))
            for each in books
        )
        name = f"pages/{number}.html"
        (folder / name).write_text(PAGE.format(shop=number % SHOPS, number=number, items="".join(items)))
        if number % 10 == 0:
            fields = {field: books[0][field] for field in ("title", "author", "isbn")}
            examples.append(json.dumps({"page": name, "fields": fields}))
    (folder / "examples.jsonl").write_text("\n".join(examples))


def timings(bench: Bench, pages: int) -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as scratch, running("inkwell") as site:
        folder = Path(scratch)
        write_inputs(folder, pages)
        command(DEEPWEAVE, "source", "add", "inkwell", site.address, "--domain", "books", cwd=folder)()
        for line in COMMANDS:
            yield f"`{line}`", bench.seconds(command(DEEPWEAVE, *shlex.split(line), cwd=folder))
        yield from request_timings(folder)


def main(bench: Bench) -> None:
    few, many = (100, 1000) if bench.full else (10, 100)
    small = dict(timings(bench, few))
    print(f"| Work | {few * PAGE_SIZE:,} records | {many * PAGE_SIZE:,} records | Times as long |")
    print("| --- | --- | --- | --- |")
    for work, seconds in timings(bench, many):
        print(f"| {work} | {small[work]:.3f} s | {seconds:.3f} s | {seconds / small[work]:.1f} |", flush=True)


if __name__ == "__main__":
    main(Bench.from_command_line(__doc__))
