"""Workers on this machine.

They are new interpreters that run `child`. multiprocessing would fork, which is unsafe beside threads, or
run the user's script again in each of them.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Self

from deepweave.errors import DeepweaveError
from deepweave.pages import STANDARD_INPUT
from deepweave.workspace.workers.jobs import Order, WorkerLostError

_GRACE_SECONDS = 5


class Processes:
    def __init__(self, size: int) -> None:
        self.size = size
        self._threads = ThreadPoolExecutor(size, "deepweave-worker")
        self._idle: SimpleQueue[_Process] = SimpleQueue()
        self._started: list[_Process] = []
        self._starting = threading.Lock()
        self._is_closed = False

    def __enter__(self) -> Self:
        for _ in range(self.size):
            self._idle.put(self._start())
        return self

    def __exit__(self, *_: object) -> None:
        with self._starting:
            self._is_closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._started:
            process.dismiss()
        for process in self._started:
            process.reap()

    def reaches(self, name: str) -> bool:
        # These mean something else in each process, as /dev/fd/63 does for a shell's <(command).
        return name != STANDARD_INPUT and not name.startswith(("/dev/fd/", "/dev/stdin", "/proc/", "memory:"))

    def submit(self, order: Order) -> Callable[[], bytes]:
        return self._threads.submit(self._run, order).result

    def _run(self, order: Order) -> bytes:
        process = self._idle.get()
        try:
            return process.ask(order)
        except WorkerLostError:
            process = self._start()
            raise
        finally:
            self._idle.put(process)

    def _start(self) -> _Process:
        with self._starting:
            if self._is_closed:
                raise WorkerLostError
            self._started.append(_Process())
            return self._started[-1]


class _Process:
    def __init__(self) -> None:
        self._key: str | None = None  # of the job that it has; None until it has said that it runs
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "deepweave.workspace.workers.child"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                process_group=0,  # Ctrl-C is for the parent to handle
            )
        except OSError as error:
            raise _cannot_start(error.strerror) from None
        assert self._process.stdin and self._process.stdout
        self._orders, self._answers = self._process.stdin, self._process.stdout

    def ask(self, order: Order) -> bytes:
        try:
            if self._key is None:
                self._key = pickle.load(self._answers)
            pickle.dump(order._replace(job=b"") if order.key == self._key else order, self._orders)
            self._orders.flush()
            self._key, answer = pickle.load(self._answers)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            self.dismiss()
            if (status := self.reap()) > 0 and self._key is None:
                raise _cannot_start(f"{sys.executable} ended with status {status}") from None
            raise WorkerLostError from None
        return bytes(answer)

    def dismiss(self) -> None:
        with suppress(OSError):
            self._orders.close()

    def reap(self) -> int:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_GRACE_SECONDS)
        self._process.kill()
        status = self._process.wait()
        self._answers.close()
        return status


def _cannot_start(cause: str | None) -> DeepweaveError:
    return DeepweaveError(f"cannot start a worker process: {cause}; --jobs 1 needs none")
