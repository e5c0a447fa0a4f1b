"""The time to learn a site and to apply its wrapper to 1,000 pages, as whole commands, beside the peers'."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

from corpus import SHARED, score

PAGES = 1000
# pydepta learns nothing, and the others read one record a page.
PEERS = {"wrappers-detail": ("scrapely", "autoscraper", "mlscraper"), "wrappers-list": ("autoscraper",)}
PEER_SECONDS = 6  # a slower peer is timed on fewer pages, and its time scaled
DEEPWEAVE = [sys.executable, "-m", "deepweave"]

Clock = Callable[[], float]
Truth = dict[str, Any]


def processor_time() -> float:
    times = os.times()
    return times.children_user + times.children_system


def timed(clock: Clock, folder: Path, *command: object) -> float:
    start = clock()
    subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, check=True)
    return clock() - start


def learning_time(clock: Clock, suite: Any, tool: list[str], pages: list[Truth]) -> float:
    examples = suite.write_examples([page for page in pages if "examples" in page])
    return timed(clock, suite.scratch, *tool, "learn", examples, "--output", "site.wrapper")


def applying_time(clock: Clock, folder: Path, tool: list[str], files: list[Path], budget: float) -> float:
    def on(count: int) -> float:
        return timed(
            clock, folder, *tool, "extract", "--format", "jsonl", "--wrapper", "site.wrapper", *files[:count]
        )

    one, several = on(1), on(11)
    count = min(PAGES, max(11, int(10 * budget / max(several - one, 0.001))))
    return one + (on(count) - one) * (PAGES - 1) / (count - 1)


def copies(pages: list[Truth], folder: Path) -> list[Path]:
    """The pages again and again, each time under a name of its own."""
    originals = [Path(shutil.copy(page["page"], folder / f"page{n}.html")) for n, page in enumerate(pages)]
    files = [folder / f"{number}.html" for number in range(PAGES)]
    for file, original in zip(files, islice(cycle(originals), PAGES), strict=True):
        file.hardlink_to(original)
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON", help="of an environment with the tools of peers.py")
    parser.add_argument("--cpu", action="store_true", help="count processor time, as on a busy machine")
    options = parser.parse_args()
    clock = processor_time if options.cpu else time.perf_counter
    print("| Suite | Learning: median, longest | Page | Tool | 1,000 pages | Times as long |")
    print("|---" * 6 + "|")
    for name, peers in PEERS.items():
        with tempfile.TemporaryDirectory() as scratch:
            suite = score.Suite(SHARED / "corpus" / name, [], Path(scratch))
            sites = list(score.grouped(suite.pages, "site").values())
            learning = [learning_time(clock, suite, DEEPWEAVE, pages) for pages in sites]
            sizes = [median(Path(page["page"]).stat().st_size for page in pages) for pages in sites]
            size = sorted(sizes)[len(sizes) // 2]
            pages = sites[sizes.index(size)]
            files = copies([page for page in pages if "examples" not in page], suite.scratch)
            learning_time(clock, suite, DEEPWEAVE, pages)
            ours = applying_time(clock, suite.scratch, DEEPWEAVE, files, budget=1e6)
            learned = f"{median(learning):.1f} s, {max(learning):.1f} s"
            print(f"| {name} | {learned} | {size / 1000:.0f} kB | deepweave | {ours:.1f} s | 1 |", flush=True)
            for peer in peers if options.peers else ():
                tool = [str(Path(options.peers).absolute()), str(SHARED / "bench" / "peers.py"), peer]
                learning_time(clock, suite, tool, pages)
                theirs = applying_time(clock, suite.scratch, tool, files, PEER_SECONDS)
                print(f"| | | | {peer} | {theirs:.1f} s | {theirs / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
