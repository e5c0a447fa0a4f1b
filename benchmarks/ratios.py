"""What the speed benchmarks share: timing rivals turn about, and a table of ratios with their targets."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

DEEPWEAVE = str(Path(sys.executable).with_name("deepweave"))

Work = Callable[[], object]


@dataclass(frozen=True)
class Ratio:
    """Two times in seconds, of which the first divided by the second has a target."""

    work: str
    seconds: float
    against: float
    at_most: float | None = None
    at_least: float | None = None

    @property
    def value(self) -> float:
        return self.seconds / self.against

    @property
    def is_met(self) -> bool:
        return (self.at_least or 0) <= self.value <= (self.at_most or self.value)

    def cells(self) -> tuple[str, ...]:
        measured = f"{self.seconds:.3g} s / {self.against:.3g} s = {self.value:.2f}"
        target = f"at most {self.at_most:g}" if self.at_most else f"at least {self.at_least:g}"
        return self.work, measured, target, "met" if self.is_met else "missed"


@dataclass(frozen=True)
class Memory:
    """A peak of memory in megabytes, which has a limit."""

    work: str
    megabytes: float
    at_most: float

    def cells(self) -> tuple[str, ...]:
        verdict = "met" if self.megabytes <= self.at_most else "missed"
        return self.work, f"{self.megabytes:.0f} MB", f"at most {self.at_most:.0f} MB", verdict


Row = Ratio | Memory


@dataclass(frozen=True)
class Bench:
    """How to measure, as the command line asks."""

    full: bool = False
    cpu: bool = False
    peers: str | None = None

    @classmethod
    def from_command_line(cls, description: str | None) -> Bench:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("--full", action="store_true", help="use the largest sizes, which takes long")
        parser.add_argument("--cpu", action="store_true", help="count processor time, as on a busy machine")
        parser.add_argument("--peers", metavar="PYTHON", type=os.path.abspath, help="with peers.py's tools")
        return cls(**vars(parser.parse_args()))

    def seconds(self, work: Work) -> float:
        clock = _processor_time if self.cpu else time.perf_counter
        start = clock()
        work()
        return clock() - start

    def turn_about(self, *rivals: Work, turns: int = 3) -> list[float]:
        """The least time of each rival. They take turns, so that a busy spell hits them alike."""
        rounds = [[self.seconds(work) for work in rivals] for _ in range(turns)]
        return [min(times) for times in zip(*rounds, strict=True)]


def command(*words: object, cwd: Path | None = None) -> Work:
    """A whole command as work to time. Its output is dropped, and its failure is an error."""

    def run() -> None:
        done = subprocess.run(
            list(map(str, words)), cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        if done.returncode:
            raise RuntimeError(f"{words[:3]} failed: {done.stderr.decode(errors='replace')}")

    return run


def print_table(rows: Iterable[Row]) -> None:
    print("| Work | Measured | Target | Verdict |\n| --- | --- | --- | --- |")
    for row in rows:
        print(f"| {' | '.join(row.cells())} |", flush=True)


def _processor_time() -> float:
    import resource  # which Windows lacks; os.times() counts in hundredths of a second

    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
