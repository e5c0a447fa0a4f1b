"""Times start-up beside importing Flask and, with --peers, templates never seen beside pydepta."""

from __future__ import annotations

import compileall
import sys
import tempfile
from collections.abc import Iterator
from os.path import getsize
from pathlib import Path
from statistics import median

from corpus import SHARED, score
from ratios import DEEPWEAVE, Bench, Ratio, Row, Work, command, print_table

import deepweave

SUITES = ("records-classic", "records-2017", "books")
ORDINARY_PAGES = 5


def measure(bench: Bench) -> Iterator[Row]:
    compileall.compile_dir(Path(deepweave.__file__).parent, quiet=1)  # as an installation does
    with tempfile.TemporaryDirectory() as folder:  # which has no store and no settings
        yield from start_up(bench, Path(folder))
        for suite in SUITES if bench.peers else ():
            yield unseen_templates(bench, suite, Path(folder))


def start_up(bench: Bench, folder: Path) -> Iterator[Row]:
    """An ordinary page's time is the median over the list pages of books that are of middle size."""
    lists = [page["page"] for page in suite_of("books", folder).pages if page["kind"] == "many"]
    pages = sorted(lists, key=getsize)
    ordinary = pages[(len(pages) - ORDINARY_PAGES) // 2 :][:ORDINARY_PAGES]
    flask, help, *extracts = bench.turn_about(
        command(sys.executable, "-c", "import flask", cwd=folder),
        command(DEEPWEAVE, "--help", cwd=folder),
        *(command(DEEPWEAVE, "extract", page, "--domain", "books", cwd=folder) for page in ordinary),
        turns=5,
    )
    yield Ratio("`--help` / importing Flask", help, flask, at_most=1.5)
    yield Ratio("`extract` on one page / importing Flask", median(extracts), flask, at_most=3)


def unseen_templates(bench: Bench, name: str, folder: Path) -> Row:
    """As the scorer runs them: one command for each kind of page."""
    suite = suite_of(name, folder)
    options = ["--format", "jsonl", *(["--domain", domain] if (domain := suite.spec.get("domain")) else [])]
    batches = [[page["page"] for page in pages] for pages in score.grouped(suite.pages, "kind").values()]

    def extracting(*tool: object) -> Work:
        return lambda: [command(*tool, *options, *pages, cwd=folder)() for pages in batches]

    theirs, ours = bench.turn_about(
        extracting(bench.peers, SHARED / "bench/peers.py", "pydepta", "extract"),
        extracting(DEEPWEAVE, "extract", "--jobs", 1),
        turns=3,
    )
    return Ratio(f"pydepta / `extract --jobs 1`, on {name}", theirs, ours, at_least=4)


def suite_of(name: str, folder: Path) -> score.Suite:
    return score.Suite(SHARED / "corpus" / name, [], folder)


if __name__ == "__main__":
    print_table(measure(Bench.from_command_line(__doc__)))
