"""The time to learn a site and to apply its wrapper to 1,000 pages, as whole commands, beside the peers'."""

from __future__ import annotations

import os
import shutil
import tempfile
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

from corpus import SHARED, score
from ratios import DEEPWEAVE, Bench, command

PAGES = 1000
# pydepta learns nothing, and the others read one record a page.
PEERS = {"wrappers-detail": ("scrapely", "autoscraper", "mlscraper"), "wrappers-list": ("autoscraper",)}
PEER_SECONDS = 6  # a slower peer is timed on fewer pages, and its time scaled

Truth = dict[str, Any]


def learning_time(bench: Bench, suite: Any, tool: list[str], pages: list[Truth]) -> float:
    examples = suite.write_examples([page for page in pages if "examples" in page])
    return bench.seconds(command(*tool, "learn", examples, "--output", "site.wrapper", cwd=suite.scratch))


def applying_time(bench: Bench, folder: Path, tool: list[str], files: list[Path], budget: float) -> float:
    def on(count: int) -> float:
        options = "--format", "jsonl", "--wrapper", "site.wrapper"
        return bench.seconds(command(*tool, "extract", *options, *files[:count], cwd=folder))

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
    bench = Bench.from_command_line(__doc__)
    os.environ["DEEPWEAVE_JOBS"] = "1"  # the peers use one core too
    print("| Suite | Learning: median, longest | Page | Tool | 1,000 pages | Times as long |")
    print("|---" * 6 + "|")
    for name, peers in PEERS.items():
        with tempfile.TemporaryDirectory() as scratch:
            suite = score.Suite(SHARED / "corpus" / name, [], Path(scratch))
            sites = list(score.grouped(suite.pages, "site").values())
            learning = [learning_time(bench, suite, [DEEPWEAVE], pages) for pages in sites]
            sizes = [median(Path(page["page"]).stat().st_size for page in pages) for pages in sites]
            size = sorted(sizes)[len(sizes) // 2]
            pages = sites[sizes.index(size)]
            files = copies([page for page in pages if "examples" not in page], suite.scratch)
            learning_time(bench, suite, [DEEPWEAVE], pages)
            ours = applying_time(bench, suite.scratch, [DEEPWEAVE], files, budget=1e6)
            learned = f"{median(learning):.1f} s, {max(learning):.1f} s"
            print(f"| {name} | {learned} | {size / 1000:.0f} kB | deepweave | {ours:.1f} s | 1 |", flush=True)
            for peer in peers if bench.peers else ():
                tool = [bench.peers, str(SHARED / "bench" / "peers.py"), peer]
                learning_time(bench, suite, tool, pages)
                theirs = applying_time(bench, suite.scratch, tool, files, PEER_SECONDS)
                print(f"| | | | {peer} | {theirs:.1f} s | {theirs / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
