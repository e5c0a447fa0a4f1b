"""Workers on a dask.distributed cluster."""

from __future__ import annotations

import importlib.metadata
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from typing import Any, Self

from deepweave.errors import ClusterError
from deepweave.pages import is_remote
from deepweave.settings import Settings
from deepweave.workspace.workers.jobs import Order, Runner, WorkerLostError, packed

try:
    import distributed
    from distributed.utils import silence_logging_cmgr
except ImportError:
    raise ClusterError("--scheduler needs Dask: run `pip install 'deepweave[dask]'`") from None

_LOOK_SECONDS = 1
_LAST_PORT = 65535
_runners: dict[int, Runner] = {}  # in a worker, by thread


class Cluster:
    def __init__(self, settings: Settings) -> None:
        self.size = 0
        self._address, self._patience = settings.scheduler, settings.cluster_timeout_seconds
        self._version = importlib.metadata.version("deepweave")
        self._jobs: dict[str, Any] = {}
        self._looked = 0.0

    def __enter__(self) -> Self:
        dask: Any = distributed
        if (port := self._address.rstrip("/").rpartition(":")[2]).isdigit() and int(port) > _LAST_PORT:
            raise self._error(f"a port is at most {_LAST_PORT}")  # Dask would connect to another one
        try:
            self._client = dask.Client(self._address, timeout=self._patience, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            cause = str(error.__cause__ or error).rpartition(">: ")[2] or "no answer"
            raise self._error(f"cannot reach the scheduler: {cause}") from None
        try:
            self._await_workers()
            self._check_versions()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        if self._jobs and self._client.status == "running":
            with suppress(Exception):  # only to close browsers sooner
                self._client.run(_release, list(self._jobs), on_error="ignore", wait=True)
        with silence_logging_cmgr(logging.CRITICAL):  # of a lost scheduler it would log a traceback
            self._client.close()

    def reaches(self, name: str) -> bool:
        """A plain path is this machine's, and the workers may have no such file or another one."""
        return is_remote(name) and not name.startswith("memory:")

    def submit(self, order: Order) -> Callable[[], bytes]:
        if self._client.status != "running":
            raise self._lost()
        if order.key not in self._jobs:
            # A task and not scattered data, which would be lost with the workers that hold it.
            self._jobs[order.key] = self._client.submit(bytes, order.job, key=f"deepweave-job-{order.key}")
        arguments = (self._version, order.key, self._jobs[order.key], order.tasks)
        return partial(self._answer, self._client.submit(_read_pages, *arguments, pure=False))

    def _answer(self, future: Any) -> bytes:
        while True:
            if time.monotonic() - self._looked > _LOOK_SECONDS:
                self._await_workers()
            try:
                return bytes(future.result(_LOOK_SECONDS))
            except TimeoutError:
                continue
            except distributed.KilledWorker:
                raise WorkerLostError from None
            except Exception as error:
                if isinstance(error, OSError | CancelledError):  # a job's own errors are in its answer
                    raise self._lost() from None
                raise self._error(f"a worker failed: {type(error).__name__}: {error}") from None

    def _await_workers(self) -> None:
        """Workers come and go, and with them the number of orders that are worth having in flight."""
        deadline = time.monotonic() + self._patience
        while not (threads := self._threads()):
            if time.monotonic() > deadline:
                raise self._error(
                    f"has had no workers for {self._patience:g} s; start some with `dask worker "
                    f"{self._address}`, or raise the setting cluster_timeout_seconds"
                )
            time.sleep(0.1)
        self.size, self._looked = threads, time.monotonic()

    def _threads(self) -> int:
        if self._client.status == "running":
            with suppress(OSError):
                return int(sum(self._client.nthreads().values()))
        raise self._lost()

    def _check_versions(self) -> None:
        found = self._client.run(importlib.metadata.version, "deepweave", on_error="return")
        for worker, version in found.items():
            # One that cannot answer is leaving, and each order is checked as well.
            if version != self._version and not isinstance(version, OSError):
                has = f"deepweave {version}" if isinstance(version, str) else "no deepweave"
                raise self._error(_other_version(f"the worker {worker}", has, self._version))

    def _lost(self) -> ClusterError:
        return self._error("the connection to the scheduler was lost; run the command again")

    def _error(self, cause: str) -> ClusterError:
        return ClusterError(f"{self._address}: {cause}")


def _read_pages(version: str, key: str, job: bytes, tasks: bytes) -> bytes:
    runner = _runners.setdefault(threading.get_ident(), Runner())
    if runner.key != key and (own := importlib.metadata.version("deepweave")) != version:
        return packed(ClusterError(_other_version("a worker", f"deepweave {own}", version)))
    return runner.run(Order(key, job, tasks))


def _release(keys: list[str]) -> None:
    for thread, runner in list(_runners.items()):
        if runner.key in keys:
            _runners.pop(thread).close()


def _other_version(worker: str, has: str, wanted: str) -> str:
    return f"{worker} has {has}, and this is {wanted}; install the same version on all workers"
