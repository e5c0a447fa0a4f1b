"""Groups pages for writing. Each batch costs a snapshot, and keeps other writers waiting."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_RECORDS = 4000
_SECONDS = 3


def in_batches(pages: Iterable[Item], records_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    """A batch ends once it is large, or its pages have taken a while to come."""
    batch: list[Item] = []
    records, started = 0, time.monotonic()
    for page in pages:
        batch.append(page)
        records += records_of(page)
        if records >= _RECORDS or time.monotonic() - started >= _SECONDS:
            yield batch
            batch, records, started = [], 0, time.monotonic()
    if batch:
        yield batch
