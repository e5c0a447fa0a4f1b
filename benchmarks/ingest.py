"""Times ingest against extract plus a bare load, and its growth with the records and versions in a store."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import pyoxigraph
from corpus import labelled_pages
from large_store import WORDS, fill, peak_megabytes
from ratios import DEEPWEAVE, Bench, Memory, Ratio, Row, command, print_table
from template_pages import list_pages, write_copies

from deepweave import Workspace
from deepweave.ontology import lexicon_of, load_ontology

_KNOWN_SITE = "toscrape"  # its template names every value, so extraction is quick and the ratio is hard
_BARE_LOAD = "import sys, pyoxigraph as o; s = o.Store(sys.argv[1]); s.load(path=sys.argv[2]); s.flush()"


def measure(bench: Bench) -> Iterator[Row]:
    records, versions = (100_000, 100) if bench.full else (2500, 10)
    with TemporaryDirectory() as name:
        folder = Path(name)
        corpus = [page.path for page in labelled_pages("books")]
        yield _ingest(bench, "new templates (books)", corpus, folder / "new", turns=2)
        (site,) = (page for page in list_pages("books") if page.site == _KNOWN_SITE)
        write_copies(site, 1000, folder / "pages")
        yield _ingest(bench, "a known template, 1,000 pages", [folder / "pages"], folder / "known", turns=2)
        # Each in a process of its own, whose peak of memory is then that of the work.
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as process:
            (few, _), (many, megabytes) = (
                process.submit(_filled, bench, folder / str(size), size).result()
                for size in (records, 10 * records)
            )
        yield Ratio(f"Storing {10 * records:,} records / {records:,}", many, few, at_most=12)
        yield Memory(f"Storing {10 * records:,} records", megabytes, at_most=1000)
        yield _versions(bench, folder / "versions", versions)


def _ingest(bench: Bench, what: str, pages: Sequence[object], folder: Path, turns: int) -> Ratio:
    folder.mkdir()
    options, dump = (*pages, "--domain", "books", "--jobs", 1), folder / "quads.nq"
    stores = (folder / str(number) for number in count())
    ingest, extract = bench.turn_about(
        lambda: command(DEEPWEAVE, "ingest", *options, "--store", next(stores))(),
        command(DEEPWEAVE, "extract", *options),
        turns=turns,
    )
    pyoxigraph.Store.read_only(str(folder / "0" / "quads")).dump(dump, pyoxigraph.RdfFormat.N_QUADS)
    load = bench.seconds(command(sys.executable, "-c", _BARE_LOAD, next(stores), dump))
    return Ratio(f"`ingest` on {what} / `extract` and a bare load", ingest, extract + load, at_most=1.5)


def _filled(bench: Bench, store: Path, records: int) -> tuple[float, float]:
    """The seconds and the megabytes that it took."""
    with Workspace(store) as workspace:
        fill(workspace, 0)
        seconds = bench.seconds(lambda: fill(workspace, records))
    return seconds, peak_megabytes()


def _versions(bench: Bench, store: Path, few: int) -> Ratio:
    def add(words: list[str]) -> None:
        for word in words:
            workspace.edits.add_aliases("books", "publisher", word)

    taken = lexicon_of(load_ontology("books")).aliases.exact
    free = [word for word in WORDS if not taken(word)]
    with Workspace(store) as workspace:
        add(free[-1:])
        first = bench.seconds(lambda: add(free[:few]))
        rest = bench.seconds(lambda: add(free[few : 10 * few]))
    return Ratio(f"Making {10 * few:,} versions / {few:,}", first + rest, first, at_most=12)


if __name__ == "__main__":
    print_table(measure(Bench.from_command_line(__doc__)))
