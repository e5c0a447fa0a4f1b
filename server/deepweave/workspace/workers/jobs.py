"""What a worker is given, and how it runs it, wherever it is."""

from __future__ import annotations

import io
import pickle
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import fields
from typing import Any, NamedTuple, Protocol

from deepweave.errors import DeepweaveError, PageError
from deepweave.pages import Page
from deepweave.settings import Settings
from deepweave.workspace.batches import Input, PageReader, Result, run_step

Task = tuple[Input, Any]  # a page, and a note on what to do with it
Step = Callable[[list[Task]], list[Result | PageError]]  # one result for each task
Job = Callable[[], AbstractContextManager[Step[Result]]]  # pickled once, and started once in each worker


class Order(NamedTuple):
    """Some pages for one worker."""

    key: str  # of the job
    job: bytes
    tasks: bytes


class WorkerLostError(Exception):
    """The worker ended before it answered."""


class Workers(Protocol):
    """Processes on this machine, or a cluster."""

    size: int

    def reaches(self, name: str) -> bool:
        """Whether the workers can read this input themselves."""

    def submit(self, order: Order) -> Callable[[], bytes]:
        """Gives a function that waits for `Runner.run`'s answer, or raises `WorkerLostError`."""


class Runner(ExitStack):
    """A worker's side. It keeps a job started, with its caches and its browser, until another comes."""

    key = ""

    def run(self, order: Order) -> bytes:
        """The results and the seconds that they took, or the error that ends the batch."""
        try:
            if order.key != self.key:
                self.key = ""
                self.close()
                self._step = self.enter_context(pickle.loads(order.job)())
                self.key = order.key
            started = time.perf_counter()
            return packed((self._step(pickle.loads(order.tasks)), time.perf_counter() - started))
        except DeepweaveError as error:
            return packed(error)
        except Exception as error:
            return packed(DeepweaveError(f"a worker failed: {type(error).__name__}: {error}"))


def per_page(read: PageReader, step: Callable[[Page, Any], Result]) -> Step[Result]:
    def run(item: Input, note: object) -> Result | PageError:
        return run_step(item, read, lambda page: step(page, note))

    return lambda tasks: [run(*task) for task in tasks]


def packed(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def packed_job(job: Job[Any]) -> bytes:
    _Discreet(data := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(job)
    return data.getvalue()


class _Discreet(pickle.Pickler):
    """Workers need no token or password, and a cluster may be shared."""

    def reducer_override(self, value: object) -> Any:
        if not isinstance(value, Settings):
            return NotImplemented
        return Settings, tuple(getattr(value, each.name) if each.repr else "" for each in fields(value))
