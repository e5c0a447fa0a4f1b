"""Commands as forks of a warm process, which tell how far they have come.

The process that forks must never open a store: RocksDB's threads do not survive a fork.
"""

import gc
import multiprocessing.connection
import os
import pkgutil
import secrets
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock
from typing import Any

import deepweave
from deepweave.cli import main
from deepweave.evolution.checks import consistency
from deepweave.integration import batching
from deepweave.integration.validation import validator_of
from deepweave.ontology import load_ontology
from deepweave.store import Store, Writer, dw, term

PATIENCE_SECONDS = 120

_FORK = multiprocessing.get_context("fork")
_TAG = "KILLS_COMMAND"


def warm_up(pages: Path) -> None:
    for module in pkgutil.walk_packages(deepweave.__path__, "deepweave."):
        if not any(part in module.name for part in ("__main__", "cluster", "learners", "reasoner")):
            import_module(module.name)
    validator_of(load_ontology("books")).check([[(term("rdf", "type"), dw("Record"))]])
    deepweave.extract(pages, "books", jobs=1)
    batching._PAGES = 2  # so that a few pages take several writes
    consistency._has_java = lambda: False  # the reasoner is slow, and comes before any write
    gc.freeze()


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """The function's result, from a fork."""
    ours, theirs = _FORK.Pipe(duplex=False)
    process = _FORK.Process(target=lambda: theirs.send(function(*arguments)))
    process.start()
    theirs.close()
    result = ours.recv()
    process.join()
    return result


@contextmanager
def meanwhile(manager: Callable[[], Any]) -> Iterator[Any]:
    """What a context manager gives, while a fork stays inside it."""
    ours, theirs = _FORK.Pipe()

    def hold() -> None:
        with manager() as value:
            theirs.send(value)
            multiprocessing.connection.wait([multiprocessing.parent_process().sentinel])

    process = _FORK.Process(target=hold)
    process.start()
    theirs.close()
    try:
        yield ours.recv()
    finally:
        process.kill()


class Command:
    """`marks` are the times at which it began, began a write, changed quads, ended a write, and ended."""

    def __init__(self, words: Sequence[object], folder: Path) -> None:
        self.marks: list[float] = []
        self.acknowledged: set[str] = set()  # the pages that it has reported as stored
        self._errors, self._tag = TemporaryFile("w+"), secrets.token_hex(8)  # noqa: SIM115
        self._news, theirs = _FORK.Pipe(duplex=False)
        self._process = _FORK.Process(target=self._run, args=(words, folder, theirs))
        self._process.start()
        self.pid = self._process.pid
        theirs.close()

    def reaches(self, mark: int, delay: float = 0) -> bool:
        """Wait until so long after that mark. False if the command ends first."""
        with suppress(EOFError):
            while len(self.marks) <= mark and self._news.poll(PATIENCE_SECONDS):
                news = self._news.recv()
                (self.acknowledged.add if isinstance(news, str) else self.marks.append)(news)
            time.sleep(max(0, self.marks[-1] + delay - time.monotonic()))
            return self._process.is_alive()
        return False

    def status(self) -> int | None:
        """Once it has ended. None if it hangs."""
        self.reaches(sys.maxsize)
        self._process.join(PATIENCE_SECONDS / 10)
        status = self._process.exitcode
        self._process.kill()
        return status

    def errors(self) -> str:
        return os.pread(self._errors.fileno(), 100_000, 0).decode()

    def strays(self) -> list[int]:
        """The programs that it started and that outlast it by five seconds."""
        for _ in range(50):
            if not (found := [int(each.parent.name) for each in self._tagged()]):
                break
            time.sleep(0.1)
        return found

    def _tagged(self) -> Iterator[Path]:
        for environment in Path("/proc").glob("[0-9]*/environ"):
            with suppress(OSError):
                if self._tag.encode() in environment.read_bytes():
                    yield environment

    def _run(self, words: Sequence[object], folder: Path, news: Any) -> None:
        os.setsid()
        os.chdir(folder)
        os.environ[_TAG] = self._tag
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.dup2(self._errors.fileno(), 2)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        turn, writing, replace = Lock(), Store.writing, Writer.replace

        def tell(what: object) -> None:
            with turn:
                news.send(what)

        @contextmanager
        def marked(store: Store) -> Iterator[object]:
            tell(time.monotonic())
            with writing(store) as writer:
                yield writer
            tell(time.monotonic())

        def replaced(*arguments: Any) -> None:
            replace(*arguments)
            tell(time.monotonic())

        Store.writing, Writer.replace = marked, replaced
        _overhear("ingest", "on_page", tell)
        _overhear("harvest", "on_event", tell)
        sys.argv[1:] = map(str, words)
        tell(time.monotonic())
        try:
            main()
        finally:
            tell(time.monotonic())


def _overhear(name: str, callback: str, tell: Callable[[str], None]) -> None:
    method = getattr(deepweave.Workspace, name)

    def overheard(*arguments: object, **options: Any) -> object:
        def hear(event: object) -> None:
            if page := getattr(event, "page", None) or getattr(event, "address", None):
                tell(page)
            options[callback](event)

        return method(*arguments, **options | {callback: hear})

    setattr(deepweave.Workspace, name, overheard)
