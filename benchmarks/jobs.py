"""Times --jobs 2 against --jobs 1, and a batch against one ten times as large, through the command.

python benchmarks/jobs.py [--pages 1000] [--only WORD]
"""

from __future__ import annotations

import argparse
import hashlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from corpus import labelled_pages
from ratios import Bench, Memory, Ratio, Row
from template_pages import list_pages, write_copies

_TURNS = 3


class Run(NamedTuple):
    seconds: float
    own_cpu: float  # of the command's own process
    all_cpu: float
    megabytes: float  # the peak, of all its processes together
    digest: str  # of its output


def run(*arguments: object) -> Run:
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "output").open("w+b") as output:
        command = [sys.executable, "-m", "deepweave", *map(str, arguments)]
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(command, cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
        looks = 0
        while process.status() != psutil.STATUS_ZOMBIE:
            if (looks := looks + 1) % 20 == 0:
                with suppress(psutil.Error):
                    peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
            time.sleep(0.01)
        seconds, cpu = time.perf_counter() - started, process.cpu_times()
        if process.wait():
            sys.exit(f"failed: {' '.join(command)[:300]}")
        output.seek(0)
        digest = hashlib.file_digest(output, "sha256").hexdigest()
    return Run(seconds, cpu.user + cpu.system, sum(cpu[:4]), peak / 1e6, digest)


def compare(title: str, *arguments: object) -> None:
    one, two = (run(*arguments, "--jobs", jobs) for jobs in (1, 2))
    cells = (
        f"{one.seconds:.1f} s | {two.seconds:.1f} s | {one.seconds / two.seconds:.2f} | "
        f"{one.all_cpu:.1f} s | {two.all_cpu:.1f} s | {two.own_cpu / two.all_cpu:.0%}"
    )
    print(f"| {title} | {cells} | {'yes' if one.digest == two.digest else 'NO'} |", flush=True)


def unseen_pages() -> list[Path]:
    suites = ("records-classic", "records-2017", "books")
    return [Path(page.path).resolve() for suite in suites for page in labelled_pages(suite)]


def measure(bench: Bench) -> Iterator[Row]:
    """The rows of benchmarks/performance.py. Two jobs are always timed by the wall clock."""
    many = 10_000 if bench.full else 1000
    with tempfile.TemporaryDirectory() as folder:
        known = write_copies(list_pages("books")[0], many, Path(folder) / "shop")
        books = "--domain", "books", "-f", "jsonl"
        batches = {
            "unseen templates": (*unseen_pages(), "-f", "jsonl"),
            f"{many:,} pages of one template": (Path(folder) / "shop", *books),
        }
        for title, arguments in batches.items():
            turns = [[run("extract", *arguments, "--jobs", jobs) for jobs in (1, 2)] for _ in range(_TURNS)]
            one, two = map(min, zip(*turns, strict=True))
            if one.digest != two.digest:
                sys.exit(f"two jobs give another output than one, on {title}")
            yield Ratio(f"`--jobs 1` / `--jobs 2`, on {title}", one.seconds, two.seconds, at_least=1.7)
        tenth = min(run("extract", *known[: many // 10], *books, "--jobs", 1) for _ in range(_TURNS))
    times = (one.all_cpu, tenth.all_cpu) if bench.cpu else (one.seconds, tenth.seconds)
    yield Ratio(f"A batch of {many:,} pages / {many // 10:,}", *times, at_most=12)
    yield Memory(f"A batch of {many // 10:,} pages, one job", tenth.megabytes, at_most=1000)
    yield Memory(f"A batch of {many:,} pages, one job", one.megabytes, at_most=1000)
    yield Memory(f"A batch of {many:,} pages, two jobs", two.megabytes, at_most=1000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1000, help="of one template")
    parser.add_argument("--only", default="", help="a word of a row's title, or growth")
    options = parser.parse_args()
    unseen = unseen_pages()
    with tempfile.TemporaryDirectory() as folder:
        known = write_copies(list_pages("books")[0], options.pages, Path(folder) / "shop")
        shop, books = Path(folder) / "shop", ("--domain", "books")
        rows = {
            f"`extract`, {len(unseen):,} pages of unseen templates": ("extract", *unseen, "-f", "jsonl"),
            f"`extract`, {len(known):,} pages of one template": ("extract", shop, *books, "-f", "jsonl"),
            f"`ingest`, {len(known):,} pages of one template": ("ingest", shop, *books),
        }
        print("| Work | 1 job | 2 jobs | Ratio | CPU, 1 job | CPU, 2 jobs | Parent's share | Same output |")
        print("|---" * 8 + "|")
        for title, arguments in rows.items():
            if options.only in title:
                compare(title, *arguments)
        if options.only in "growth":
            print("\n| Pages | Time | CPU | Peak memory of all processes |\n|---|---|---|---|")
            for pages in (known[: len(known) // 10], [shop]):
                done = run("extract", *pages, *books, "-f", "jsonl", "--jobs", 2)
                count = len(known) if pages == [shop] else len(pages)
                print(
                    f"| {count:,} | {done.seconds:.1f} s | {done.all_cpu:.1f} s | {done.megabytes:.0f} MB |"
                )


if __name__ == "__main__":
    main()
