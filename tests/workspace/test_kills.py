"""A few of the trials of benchmarks/kills.py."""

import subprocess
import sys
from pathlib import Path

import pytest

KILLS = Path(__file__).parents[2] / "benchmarks" / "kills.py"


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork, prlimit and /proc")
def test_nothing_is_lost_to_a_kill_ctrl_c_a_full_disk_or_another_command():
    counts = ["--kills=4", "--interrupts=1", "--fills=1", "--ingests=1", "--servers=0"]
    jobs = ["--jobs", "rollback", "ingest", "evolution", "harvest"]
    run = subprocess.run([sys.executable, KILLS, *counts, *jobs], capture_output=True, text=True)
    assert (run.returncode, run.stdout.count("1 of 1")) == (0, 7), run.stderr
