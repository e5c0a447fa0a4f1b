"""Times deepweave and pydepta on the same pages, turn about: python benchmarks/speed.py PEERS_PYTHON

PEERS_PYTHON is the Python of an environment that has the packages in the scorer's peers.txt.
"""

from __future__ import annotations

import json
import shlex
import subprocess
import sys
from pathlib import Path

from corpus import SHARED

SUITES = ("books", "records-classic", "records-2017")
TURNS = 3


def seconds(suite: str, command: list[str]) -> float:
    scorer = [sys.executable, SHARED / "bench/score.py", suite, "--json", "--command", shlex.join(command)]
    return json.loads(subprocess.run(scorer, capture_output=True, check=True).stdout)["seconds"]


def main(peers_python: str) -> None:
    ours = [str(Path(sys.executable).with_name("deepweave"))]
    theirs = [peers_python, str(SHARED / "bench/peers.py"), "pydepta"]
    print("| Suite | deepweave | pydepta | Speed ratio |\n| --- | --- | --- | --- |")
    for suite in SUITES:
        own, other = map(
            min, zip(*((seconds(suite, ours), seconds(suite, theirs)) for _ in range(TURNS)), strict=True)
        )
        print(f"| {suite} | {own:.1f} s | {other:.1f} s | {other / own:.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
