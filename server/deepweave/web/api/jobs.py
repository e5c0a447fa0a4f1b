"""Long work runs after the answer, one job at a time, in the order of the requests."""

from __future__ import annotations

import logging
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from flask import Response, abort, current_app, request, url_for

from deepweave.errors import DeepweaveError
from deepweave.web.api.routes import as_json, route
from deepweave.web.api.schemas import Explained, Named
from deepweave.workspace.batches import Progress

_CONFLICT = Named(
    "Conflict", {"check": str, "message": str, "records": [{"iri": str, "page": str, "text": str}]}
)
JOB = Named(
    "Job",
    {
        "id": str,
        "kind": Explained(str, "The operation that started it."),
        "state": {"waiting", "running", "done", "failed"},
        "done": Explained(int, "Pages so far. It starts again if stored pages are then annotated anew."),
        "total": (int, None),
        "result": Explained(object, "Once it is done: see the operation's x-result."),
        "error": (str, None),
        "conflicts": Explained([_CONFLICT], "Why the checks refused a change."),
    },
)

_MOST_WAITING = 16  # each may hold an upload in memory
_MOST_KEPT = 100


@dataclass
class Job:
    id: str
    kind: str
    state: str = "waiting"
    done: int = 0
    total: int | None = None
    result: object = None
    error: str | None = None
    conflicts: list[dict[str, Any]] = field(default_factory=list)

    @property
    def has_ended(self) -> bool:
        return self.state in ("done", "failed")

    def run(self, work: Callable[[Progress], object], after: threading.Thread | None) -> None:
        if after:
            after.join()
        self.state = "running"
        try:
            self.result = work(self._advance)
        except DeepweaveError as error:
            self.error, self.conflicts = str(error), _conflicts(error)
        except Exception as error:
            logging.getLogger(__name__).exception("the job %s failed", self.id)
            self.error = f"deepweave failed: {type(error).__name__}: {error}"
        self.state = "done" if self.error is None else "failed"

    def _advance(self, done: int, total: int) -> None:
        self.done, self.total = done, total


class _Queue:
    def __init__(self) -> None:
        self.jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._last: threading.Thread | None = None

    def add(self, kind: str, work: Callable[[Progress], object], result: object) -> Job:
        with self._lock:
            if sum(not job.has_ended for job in self.jobs.values()) >= _MOST_WAITING:
                abort(429, f"{_MOST_WAITING} jobs are under way; try again when one has ended")
            job = Job(secrets.token_hex(8), kind, result=result)
            self.jobs = dict([*self.jobs.items(), (job.id, job)][-_MOST_KEPT:])
            # Ctrl-C need not wait for it: a kill at any moment leaves the store whole.
            self._last = threading.Thread(target=job.run, args=(work, self._last), daemon=True)
            self._last.start()
            return job


def start(work: Callable[[Progress], object], result: object = None) -> Response:
    """`work` runs outside the request, so it must have all that it needs of it. It may fill in `result`."""
    job = _queue().add(str(request.endpoint).removeprefix("api."), work, result)
    response = as_json(Job(job.id, job.kind), 202)
    response.location = url_for("api.job", job=job.id)
    return response


def start_if_asked(work: Callable[[Progress | None], object]) -> object:
    """A job for a client that prefers one, and for any other the result."""
    return start(work) if "respond-async" in request.headers.get("Prefer", "") else work(None)


@route("GET", "/jobs", {"jobs": [JOB]})
def jobs() -> object:
    """The newest jobs since the server started, oldest first."""
    return {"jobs": list(_queue().jobs.values())}


@route("GET", "/jobs/<job>", JOB)
def job(job: str) -> object:
    """A job's progress and, once it has ended, its result or error."""
    return job_named(job)


def job_named(job: str) -> Job:
    return _queue().jobs.get(job) or abort(404, f"{job}: no such job; jobs are forgotten at a restart")


def _queue() -> _Queue:
    queue: _Queue = current_app.extensions.setdefault("jobs", _Queue())
    return queue


def _conflicts(error: DeepweaveError) -> list[dict[str, Any]]:
    from deepweave.evolution.checks import RefusedError

    return [
        {"check": each.check, "message": each.message, "records": [own._asdict() for own in each.records]}
        for each in (error.report.conflicts if isinstance(error, RefusedError) else ())
    ]
