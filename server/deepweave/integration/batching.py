"""Groups pages for writing. Each batch costs a snapshot, and keeps other writers waiting."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_RECORDS = 4000
_PAGES = 200


def in_batches(pages: Iterable[Item], records_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    """A batch ends once it is large. The clock has no say, so what is stored does not depend on speed."""
    batch: list[Item] = []
    records = 0
    for page in pages:
        batch.append(page)
        records += records_of(page)
        if records >= _RECORDS or len(batch) >= _PAGES:
            yield batch
            batch, records = [], 0
    if batch:
        yield batch
