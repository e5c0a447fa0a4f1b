"""What the sessions of one run share."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Self

from deepweave.harvest.fetching.client import Client
from deepweave.harvest.fetching.hosts import Hosts
from deepweave.harvest.fetching.session import Session
from deepweave.settings import Settings


class Fetcher:
    """One for a run, and for all its threads. Use it as a context manager, which closes its sessions."""

    def __init__(self, settings: Settings, warc: str | Path | None = None) -> None:
        self._settings, self._hosts, self._sessions = settings, Hosts(), ExitStack()
        self._archive = None
        if warc:
            from deepweave.harvest.fetching.archive import Archive  # slow to import

            self._archive = Archive(Path(warc))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._sessions.close()

    def session(
        self,
        address: str,
        headers: Mapping[str, str] | None = None,
        proxy: str | None = "",
        delay: float | None = None,
    ) -> Session:
        """`address` is the source's own. A user and password in it are sent as Basic authentication."""
        settings = replace(
            self._settings,
            fetch_proxy=proxy or self._settings.fetch_proxy,
            fetch_delay_seconds=self._settings.fetch_delay_seconds if delay is None else delay,
        )
        session = Session(Client(address, headers or {}, self._hosts, settings), self._archive)
        self._sessions.callback(session.close)
        return session

    def stop(self) -> None:
        """From any thread: waits end at once, and every request from now on raises `FetchError`."""
        self._hosts.stopped.set()
