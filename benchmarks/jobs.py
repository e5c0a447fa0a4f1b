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
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from corpus import labelled_pages
from template_pages import list_pages, write_copies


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1000, help="of one template")
    parser.add_argument("--only", default="", help="a word of a row's title, or growth")
    options = parser.parse_args()
    suites = ("records-classic", "records-2017", "books")
    unseen = [Path(page.path).resolve() for suite in suites for page in labelled_pages(suite)]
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
