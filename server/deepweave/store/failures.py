"""What to tell the user of a store that is missing, busy, full or damaged."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deepweave.errors import DamagedError, StoreError

# RocksDB gives no number, only the words.
_NO_ROOM = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]


def no_store(shown: str) -> StoreError:
    return StoreError(f"{shown}: there is no store here; ingest pages first, or name another")


def busy(shown: object, seconds: float) -> StoreError:
    return StoreError(
        f"{shown}: another process has been writing for {seconds:g} s; "
        "try again, or raise the setting lock_timeout_seconds"
    )


def no_room(shown: object, cause: str) -> StoreError:
    return StoreError(f"{shown}: cannot write: {cause.lower()}; make room, and run the command again")


@contextmanager
def explained(path: Path | str, is_reading: bool = False) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # an export's reader has left
        raise
    except FileExistsError:
        raise StoreError(f"{path}: is a file, and a store is a folder") from None
    except OSError as error:
        if cause := next((each for each in _NO_ROOM if each in str(error)), None):
            if is_reading:  # so it is an export's disk that is full
                raise
            raise no_room(path, cause) from error
        raise StoreError(f"{path}: cannot use the store: {error.strerror or error}") from error
    except RuntimeError as error:  # how pyoxigraph reports a corrupt database
        raise DamagedError(str(path), f"the store is damaged: {error}", "restore a backup") from error
