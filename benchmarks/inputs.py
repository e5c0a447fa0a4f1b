"""Tries deepweave on files as users save them and on input at its limits, and prints the counts.

python benchmarks/inputs.py [TRIAL [NAME...]]

The trials are pages, spellings, refusals, patterns and shapes. The last takes minutes, and must be named.
NAME picks rows of refusals, and rows and columns of shapes.
"""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from trials import patterns, refusals, saved_pages, shapes, spellings


def main(trial: str = "", *only: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "trial")
        trials: dict[str, Callable[[], int]] = {
            "pages": lambda: saved_pages.main(folder),
            "spellings": spellings.main,
            "refusals": lambda: refusals.main(folder, list(only)),
            "patterns": patterns.main,
            "shapes": lambda: shapes.main(folder, only),
        }
        if trial and trial not in trials:
            sys.exit(__doc__)
        for name in [trial] if trial else list(trials)[:-1]:
            print(f"\n## {name}\n")
            print(f"\nFaults: {trials[name]()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
