"""Hands out a batch's pages, a few at a time, and gives the results back in the pages' order."""

from __future__ import annotations

import os
import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import islice, repeat
from math import ceil
from pathlib import Path
from typing import Any

from deepweave.errors import DeepweaveError, PageError
from deepweave.pages import read_document
from deepweave.settings import Settings
from deepweave.workspace.batches import Input, Progress, Result
from deepweave.workspace.workers.jobs import Job, Order, Task, WorkerLostError, Workers, packed, packed_job

_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_PAGES_A_WORKER = 20  # fewer do not repay its start
_ORDER_SECONDS = 0.2
_MOST_PAGES_AN_ORDER = 64
_ORDERS_A_WORKER = 8  # in flight: enough to outlast a slow page or a write to the store


class Crew(ExitStack):
    """A context with the workers that the settings ask for, which for a small batch are none."""

    def __init__(self, settings: Settings, pages: int = 0, pages_a_worker: int = _PAGES_A_WORKER) -> None:
        super().__init__()
        self.settings = settings
        self._workers: Workers | None = None
        size = min(settings.jobs, pages) or min(usable_cores(), pages // pages_a_worker)
        if settings.scheduler and pages:
            from deepweave.workspace.workers.cluster import Cluster

            self._workers = self.enter_context(Cluster(settings))
        elif size > 1:
            from deepweave.workspace.workers.processes import Processes

            self._workers = self.enter_context(Processes(size))

    @property
    def has_workers(self) -> bool:
        return self._workers is not None

    def map(
        self,
        job: Job[Result],
        inputs: Sequence[Input],
        notes: Iterable[object] | None = None,
        progress: Progress | None = None,
        together: int = 1,
    ) -> Generator[Result | PageError]:
        """A note is drawn when its page is handed out. Without workers, a step gets `together` pages."""
        given = repeat(None) if notes is None else notes
        tasks = zip(map(self.portable, inputs), given, strict=False)
        results: Generator[Result | PageError] = (
            _Dispatch(self._workers, job).results(tasks, len(inputs))
            if self._workers
            else _here(job, tasks, together)
        )
        self.callback(results.close)
        for done, result in enumerate(results, 1):
            yield result
            if progress:
                progress(done, len(inputs))

    def reaches(self, name: str) -> bool:
        return not self._workers or self._workers.reaches(name)

    def portable(self, item: Input) -> Input:
        """The page itself, where the workers could not read it by its name."""
        return loaded(item, self.settings) if isinstance(item, str) and not self.reaches(item) else item


def usable_cores() -> int:
    """A container may see many cores and have the time of two."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # there is no such file, or it says "max"
        quota, period = map(int, _CPU_QUOTA.read_bytes().split())
        cores = min(cores, ceil(quota / period))
    return cores


def loaded(name: str, settings: Settings) -> Input:
    try:
        return read_document(name, settings)
    except PageError as error:
        return error


def _here(job: Job[Result], tasks: Iterator[Task], together: int) -> Generator[Result | PageError]:
    with job() as step:
        while some := list(islice(tasks, together)):
            yield from step(some)


class _Dispatch:
    def __init__(self, workers: Workers, job: Job[Any]) -> None:
        self._workers = workers
        self._key, self._job = os.urandom(16).hex(), packed_job(job)
        self._pages_an_order = 1

    def results(self, tasks: Iterator[Task], left: int) -> Generator[Any]:
        flying: deque[tuple[list[Task], Callable[[], bytes]]] = deque()
        while left or flying:
            while left and len(flying) < _ORDERS_A_WORKER * self._workers.size:
                # Orders shrink towards the end, so that the workers finish together.
                some = list(islice(tasks, min(self._pages_an_order, left // (3 * self._workers.size) + 1)))
                flying.append((some, self._submit(some)))
                left -= len(some)
            yield from self._collected(*flying.popleft())

    def _submit(self, tasks: list[Task]) -> Callable[[], bytes]:
        return self._workers.submit(Order(self._key, self._job, packed(tasks)))

    def _collected(self, tasks: list[Task], answer: Callable[[], bytes], is_retry: bool = False) -> list[Any]:
        """After a crash each page is tried alone, so only one that crashes a worker again is lost."""
        try:
            outcome = pickle.loads(answer())
        except WorkerLostError:
            if is_retry:
                return [_crashed(item) for item, _ in tasks]
            again = [([task], self._submit([task])) for task in tasks]
            return [result for each in again for result in self._collected(*each, is_retry=True)]
        if isinstance(outcome, DeepweaveError):
            raise outcome
        results, seconds = outcome
        fitting = int(_ORDER_SECONDS * len(tasks) / max(seconds, 1e-6))
        self._pages_an_order = max(1, min(fitting, 2 * self._pages_an_order, _MOST_PAGES_AN_ORDER))
        return list(results)


def _crashed(item: Input) -> PageError:
    if isinstance(item, PageError):
        return item
    name = item if isinstance(item, str) else item.name
    return PageError(name, "crashed its worker twice; the usual cause is too little memory")
