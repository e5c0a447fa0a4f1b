"""Prints every ratio of docs/performance.md from one run. Without --peers, those to pydepta are left out."""

from __future__ import annotations

from itertools import chain

import ingest
import jobs
import speed
import templates
from ratios import Bench, print_table

if __name__ == "__main__":
    bench = Bench.from_command_line(__doc__)
    print_table(chain.from_iterable(each.measure(bench) for each in (speed, templates, jobs, ingest)))
