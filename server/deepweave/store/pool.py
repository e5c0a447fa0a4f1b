"""Runs users' queries in worker processes, which are reused, watched, and killed past a limit."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from deepweave.errors import QueryError, StoreError
from deepweave.settings import Settings
from deepweave.store.answers import Answer
from deepweave.store.clauses import Dataset, dataset_of, without_services
from deepweave.store.query_faults import QueryStoppedError, explain_syntax, stopped, too_large
from deepweave.store.store import Store
from deepweave.store.visibility import public_graphs

_MOST_WORKERS = max(8, os.cpu_count() or 1)  # enough that a few slow queries keep no other waiting
_WATCH_SECONDS = 0.05
_MEGABYTE = 1_000_000


class QueryPool:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._settings = store.settings
        self._turns = threading.Semaphore(_MOST_WORKERS)
        self._idle: list[_Worker] = []
        self._prefixes = store.names.query_prefixes

    def answer(
        self,
        query: str,
        rows_type: str,
        graph_type: str,
        default_graphs: Sequence[str] = (),
        named_graphs: Sequence[str] = (),
        public: bool = False,
    ) -> Answer:
        """Answer in the media type that fits the query's form. Any graph given replaces the whole dataset.

        For the `public`, private graphs are empty and SERVICE reaches no host.
        """
        if not query.strip():
            raise QueryError("the query is empty")
        if len(query.encode(errors="replace")) > (longest := self._settings.max_query_bytes):
            raise QueryError(
                f"the query is longer than {longest:,} bytes; the setting max_query_bytes raises the limit"
            )
        dataset = (list(default_graphs), list(named_graphs)) if default_graphs or named_graphs else None
        if self._settings.store_url:
            from deepweave.store.external.relay import Relay  # slow to import

            relay = Relay(self._store, self._prefixes, partial(self._rehearse, public), public)
            return relay.answer(query, rows_type, graph_type, dataset)
        with self._store.snapshot() as snapshot:
            prefixes = {**self._prefixes, **snapshot.prefixes}
            if public and not dataset:
                try:
                    dataset = dataset_of(query, partial(self._rehearse, public, prefixes))
                except QueryError:  # the query itself has the same fault, and reports it in its own place
                    dataset = [], []
            return self._run(query, rows_type, graph_type, dataset, public, prefixes, str(snapshot.path))

    def close(self) -> None:
        while self._idle:
            self._idle.pop().stop()

    def _rehearse(self, public: bool, prefixes: dict[str, str], query: str) -> Answer:
        """Run it over no data, and with no call of a SERVICE."""
        query = without_services(query, () if public else self._settings.federation_hosts)
        return self._run(
            query, "text/tab-separated-values", "application/n-triples", None, public, prefixes, ""
        )

    def _run(
        self,
        query: str,
        rows_type: str,
        graph_type: str,
        dataset: Dataset | None,
        public: bool,
        prefixes: dict[str, str],
        snapshot: str,
    ) -> Answer:
        names, hosts = self._store.names, () if public else self._settings.federation_hosts
        job = SimpleNamespace(
            snapshot=snapshot,
            query=query,
            without_services=without_services(query, hosts),
            base=names.base,
            prefixes=prefixes,
            dataset=dataset,
            visible=public_graphs(names) if public else None,
            rows_type=rows_type,
            graph_type=graph_type,
            limit=self._settings.max_result_bytes,
        )
        with self._worker() as worker:
            form, media_type, body = worker.ask(job)
        match form:
            case "syntax":
                raise QueryError(explain_syntax(query, body, job.prefixes))
            case "service" if public:
                raise QueryError("SERVICE is not allowed without the token")
            case "service":
                raise QueryError(
                    "SERVICE is not allowed; it needs an <IRI> on a host in the setting federation_hosts: "
                    + (", ".join(hosts) or "it has none")
                )
            case "remote":
                raise QueryStoppedError(f"a SERVICE failed: {body[:300].strip()}")
            case "evaluation":
                raise QueryError(f"the query cannot be evaluated: {body}")
            case "storage":
                raise StoreError(f"{self._store.path}: cannot read the store: {body}")
            case "size":
                raise too_large(self._settings)
        return Answer(form, media_type, body)

    @contextmanager
    def _worker(self) -> Iterator[_Worker]:
        with self._turns:
            try:
                worker = self._idle.pop()
            except IndexError:
                worker = _Worker(self._settings)
            if not worker.is_alive():
                worker = _Worker(self._settings)
            try:
                yield worker
            except BaseException:  # it may be in the middle of a query
                worker.stop()
                raise
            self._idle.append(worker)


class _Worker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._verdict: str | None = None
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the parent to handle
        )
        self.stop = weakref.finalize(self, _end, self._process)

    def is_alive(self) -> bool:
        return self._verdict is None and self._process.poll() is None

    def ask(self, job: SimpleNamespace) -> Any:
        assert self._process.stdin and self._process.stdout
        answered = threading.Event()
        watch = threading.Thread(target=self._watch, args=(answered,), daemon=True)
        watch.start()
        try:
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            crash = "the query crashed its worker; the usual cause is nesting thousands of levels deep"
            raise QueryStoppedError(self._verdict or crash) from None
        finally:
            answered.set()
            watch.join()

    def _watch(self, answered: threading.Event) -> None:
        seconds, megabytes = self._settings.query_timeout_seconds, self._settings.query_memory_mb
        deadline = time.monotonic() + seconds
        while not answered.wait(_WATCH_SECONDS):
            if time.monotonic() > deadline:
                self._verdict = stopped(f"after {seconds:g} s", "query_timeout_seconds")
            elif self._memory() > megabytes * _MEGABYTE:
                self._verdict = stopped(f"at {megabytes} MB of memory", "query_memory_mb")
            if self._verdict:
                self._process.kill()
                return

    def _memory(self) -> int:
        import psutil  # most queries end before the first look

        try:
            return psutil.Process(self._process.pid).memory_info().rss
        except psutil.Error:
            return 0


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:  # leaving the block closes its pipes and reaps it
        process.kill()
