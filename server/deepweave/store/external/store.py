"""`Store` for a server: its header and lock are in the server, and its saved pages anywhere."""

from __future__ import annotations

import os
import secrets
import socket
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pyoxigraph import NamedNode

from deepweave.errors import StoreError
from deepweave.settings import Settings, without_login
from deepweave.store.disk import write_whole
from deepweave.store.external.commits import commit
from deepweave.store.external.control import Control, State
from deepweave.store.external.graphs import size_of
from deepweave.store.external.layout import Layout
from deepweave.store.external.locks import claimed
from deepweave.store.external.pages import MARK, RemotePages, given_place
from deepweave.store.external.sessions import ExternalReader, ExternalWriter
from deepweave.store.failures import explained, no_store
from deepweave.store.locks import file_lock
from deepweave.store.names import Names
from deepweave.store.pages import PageFolder
from deepweave.store.sessions import Reader, Writer
from deepweave.store.store import Store, check_format
from deepweave.store.versions import domain_prefixes

Result = TypeVar("Result")

_ATTEMPTS = 3


class ExternalStore(Store):
    def __init__(self, settings: Settings, header: dict[str, Any] | None = None) -> None:
        """`header` is for a store that is being made."""
        self.settings, self._shown = settings, settings.store_name
        self._control = Control(settings)
        self.server = self._control.server
        self._header = header or self._control.state().header
        if not self._header:
            raise no_store(self._shown)
        check_format(self._header, self._shown)
        if self._header.get("restoring") and not header:
            raise StoreError(f"{self._shown}: a restore has not finished; wait for it, or run it again")
        self.names = Names(self._header["base"])
        self.layout = Layout(self.names)
        self._prefixes: tuple[str, dict[str, str]] = "", {}
        data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share"
        self.path = Path(data, "deepweave", Path(self._header["id"]).name).absolute()
        with explained(self.path):
            self.path.mkdir(parents=True, exist_ok=True)

    @staticmethod
    def exists(settings: Settings) -> bool:
        return bool(Control(settings).state().header)

    @contextmanager
    def locked(self) -> Iterator[None]:
        with self._claimed():
            yield

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        """All that the block writes is one commit. If the block raises, nothing is written."""
        with self._claimed() as (claim, state):
            writer = ExternalWriter(self.server, self.layout, state)
            yield writer
            if changes := writer.changes():
                self._check_unused({graph.value for _, graph, _ in changes} - state.graphs)
                commit(self._control, claim, state, changes, self.layout.stages)

    @contextmanager
    def staying_open(self) -> Iterator[None]:
        yield

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        yield ExternalReader(self.server, self.layout, self._settled())

    @contextmanager
    def at_one_moment(self, may_lock: bool) -> Iterator[Reader]:
        with self._claimed() if may_lock else ExitStack(), self.reading() as reader:
            yield reader
            if not self._is_still(reader.revision):
                raise self._restless()

    def consistently(self, read: Callable[[], Result]) -> Result:
        """It reads again if a commit came between, and in the end makes the writers wait."""
        for _ in range(_ATTEMPTS):
            revision, result = self._settled().revision, read()
            if self._is_still(revision):
                return result
        with self._claimed():
            return read()

    def verify_database(self) -> None:
        """That is the server's own affair."""

    def prefixes(self) -> dict[str, str]:
        """Those of its domains."""
        with self.reading() as reader:
            if self._prefixes[0] != reader.revision:
                self._prefixes = reader.revision, domain_prefixes(reader)
        return self._prefixes[1]

    def steadily(self, ask: Callable[[Sequence[NamedNode]], Result], may_lock: bool) -> Result:
        """The answer of one query, given the named graphs, which has seen all of each commit or none."""
        for _ in range(_ATTEMPTS):
            state = self._settled()
            result = ask(list(self.layout.named(state)))
            if self.server.has_snapshots or self._is_still(state.revision):
                return result
        if not may_lock:
            raise self._restless()
        with self._claimed() as (_, state):
            return ask(list(self.layout.named(state)))

    @contextmanager
    def annotating(self, wait: bool) -> Iterator[bool]:
        """A machine without the saved pages leaves the backlog to one that has them."""
        try:
            _ = self.pages
        except StoreError:
            if wait:
                raise
            yield False
        else:
            with super().annotating(wait) as is_our_turn:
                yield is_our_turn

    @cached_property
    def pages(self) -> PageFolder:  # type: ignore[override]
        pages, place = self._pages_and_place()
        try:
            pages.get(MARK)
        except OSError:
            raise StoreError(
                f"{self._shown}: its saved pages are not in {without_login(place)}; "
                "name their place in the setting saved_pages, and share it between machines"
            ) from None
        return pages

    def _pages_and_place(self) -> tuple[PageFolder, str]:
        shared = given_place(self.settings) or self._header["pages"]
        place = f"{shared.rstrip('/')}/{self.path.name}" if shared else str(self.path / "pages")
        return RemotePages(place) if "://" in place else PageFolder(Path(place)), place

    def _check_unused(self, graphs: Iterable[str]) -> None:
        for graph in graphs:
            if size_of(self.server, "GRAPH ?g { ?s ?p ?o }", [graph], 1):
                raise StoreError(
                    f"{self._shown}: the server has a graph <{graph}> that is not this store's; "
                    "give the store another base IRI, with the setting base_iri or, for a backup, with rebase"
                )

    @contextmanager
    def _claimed(self) -> Iterator[tuple[NamedNode, State]]:
        with explained(self._shown), file_lock(self.path, self.settings):
            if not (machine := self.path / "machine.lock").exists():
                write_whole(machine, secrets.token_hex(8).encode())
            name = machine.read_text() + socket.gethostname().encode().hex()  # the folder may be in an image
            with claimed(self._control, name, self.settings.lock_timeout_seconds) as (claim, state):
                yield claim, self._checked(state)

    def _settled(self) -> State:
        """Wait for a half-made commit, or finish it if its writer is dead."""
        if not (state := self._checked(self._control.state())).is_torn:
            return state
        with self._claimed() as (_, state):
            return state

    def _checked(self, state: State) -> State:
        if state.header.get("id") != self._header["id"]:
            raise StoreError(f"{self._shown}: the store has been removed or replaced; start deepweave again")
        return state

    def _is_still(self, revision: str) -> bool:
        state = self._control.state()
        return state.revision == revision and not state.is_torn

    def _restless(self) -> StoreError:
        return StoreError(f"{self._shown}: the store changed while it was read; try again")
