"""Finishes what an interrupted command left, before the next one reads the store."""

from __future__ import annotations

import os

from deepweave.store import Store, backlog
from deepweave.workspace.results import tell


def resumed(store: Store) -> Store:
    with store.reading() as reader:
        waiting = len(backlog(reader))
    if waiting and os.access(store.path, os.W_OK):
        from deepweave.integration import annotate_backlog  # slow to import

        def announce(done: int, total: int) -> None:
            if done == 1:
                tell([f"Finishing an interrupted change; pages left to annotate again: {total:,}"])

        tell(f"error: {failure}" for failure in annotate_backlog(store, announce, wait=False).failures)
    return store
