"""What a run knows about each host, whichever source or thread asks: its pace and its robots.txt."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from threading import Event, Lock

import httpx
from protego import Protego

from deepweave.harvest.fetching.guard import Origin, RefusalError
from deepweave.harvest.fetching.wire import STOPPED

# RFC 9309, 2.4 and 2.5
_ROBOTS_SECONDS = 24 * 60 * 60
_ROBOTS_BYTES = 512 * 1024


class HeldError(Exception):
    """The host has asked to be left alone for longer than a request may wait."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Pace:
    """One request at a time, with a pause after each."""

    def __init__(self, stopped: Event) -> None:
        self._stopped = stopped
        self._turn = Lock()
        self._last = self._held_until = -math.inf

    @contextmanager
    def turn(self, delay: float, longest_hold: float) -> Iterator[None]:
        with self._turn:
            now = time.monotonic()
            if (held := self._held_until - now) > longest_hold:
                raise HeldError(held)
            if self._stopped.wait(max(0, self._last + delay - now, held)):
                raise RefusalError(STOPPED)
            try:
                yield
            finally:
                self._last = time.monotonic()

    def hold(self, seconds: float) -> None:
        self._held_until = time.monotonic() + seconds


class Hosts:
    def __init__(self) -> None:
        self.stopped = Event()
        self._paces: dict[tuple[str, int | None], Pace] = {}
        self._robots: dict[Origin, tuple[float, Protego]] = {}
        self._robots_locks: dict[Origin, Lock] = {}

    def pace(self, origin: Origin) -> Pace:
        return self._paces.setdefault(origin.site, Pace(self.stopped))

    def robots(self, origin: Origin, download: Callable[[Origin], bytes]) -> Protego:
        with self._robots_locks.setdefault(origin, Lock()):
            if origin not in self._robots or self._robots[origin][0] < time.monotonic():
                rules = Protego.parse(download(origin)[:_ROBOTS_BYTES].decode("utf-8-sig", "replace"))
                self._robots[origin] = time.monotonic() + _ROBOTS_SECONDS, rules
            return self._robots[origin][1]


def retry_after(headers: httpx.Headers) -> float | None:
    """In seconds. A date is counted from the server's own clock."""
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", value):
        return float(value)
    until, now = _date(value), _date(headers.get("date", "")) or datetime.now(UTC)
    return max(0, (until - now).total_seconds()) if until else None


def _date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date.replace(tzinfo=date.tzinfo or UTC)
