"""Runs a command in a process of its own, under a cap on memory and CPU time."""

from __future__ import annotations

import os
import resource
import signal
import sys
from pathlib import Path
from typing import NamedTuple

from deepweave.cli import main

MEMORY_BYTES = 3 << 30  # of address space
SECONDS = 20


class Outcome(NamedTuple):
    status: int
    seconds: float  # of CPU
    megabytes: int  # at the peak
    output: str
    messages: str

    @property
    def crashed(self) -> bool:
        return self.status not in (0, 1) or "Traceback" in self.messages or "failed on" in self.messages


def run(folder: Path, *arguments: str) -> Outcome:
    """A fork, so that imports are not timed."""
    output, messages = folder / ".output", folder / ".messages"
    sys.stdout.flush()
    if not (child := os.fork()):
        status = 70
        try:
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
            resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
            signal.alarm(10 * SECONDS)  # a hang takes no CPU
            os.chdir(folder)
            for file, stream in ((output, sys.stdout), (messages, sys.stderr)):
                os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), stream.fileno())
            sys.argv = ["deepweave", *arguments]
            main()
            status = 0
        except SystemExit as end:
            if isinstance(end.code, str):
                print(end.code, file=sys.stderr, flush=True)
            status = 1 if isinstance(end.code, str) else end.code or 0
        finally:
            sys.stdout.flush()
            os._exit(status)
    _, status, usage = os.wait4(child, 0)
    texts = (file.read_text("utf-8", "replace") for file in (output, messages))
    seconds = usage.ru_utime + usage.ru_stime
    return Outcome(os.waitstatus_to_exitcode(status), seconds, usage.ru_maxrss // 1024, *texts)
