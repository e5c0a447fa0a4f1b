"""Writes that leave either the old file or the new one, whenever the process dies."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from deepweave.errors import DeepweaveError

PARTIAL = ".partial"

_NAME_KEPT = 50  # so that the longest name that a file can have leaves room


def partial_name(path: Path) -> Path:
    return path.with_name(f"{path.name[:_NAME_KEPT]}.{secrets.token_hex(4)}{PARTIAL}")


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that gets its name only when the block has ended well. Links and permissions stay."""
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced by a file
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve() if path.is_symlink() else path
    partial = partial_name(path)
    try:
        with partial.open("wb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def writing_to(path: Path, error_type: type[DeepweaveError] = DeepweaveError) -> Iterator[IO[bytes]]:
    """`whole_file` for a file that the user has named."""
    try:
        with whole_file(path) as file:
            yield file
    except OSError as error:
        raise error_type(f"{path}: cannot be written: {error.strerror or error}") from None


def write_whole(path: Path, content: bytes) -> None:
    with whole_file(path) as file:
        file.write(content)


def append_whole(path: Path, content: bytes) -> None:
    """In one write, so that two commands' additions do not mingle. A part of it is taken back."""
    with path.open("ab", buffering=0) as file:
        if (written := file.write(content)) < len(content):
            file.truncate(file.tell() - written)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def sync_folder(folder: Path) -> None:
    """Make its files' new names outlast a power cut, where the system offers that."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
