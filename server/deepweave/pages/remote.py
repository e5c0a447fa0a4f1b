"""Files at fsspec addresses, such as s3://bucket/pages. Web addresses are the fetcher's, and never these."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any, NamedTuple

_ADDRESS = re.compile(r"(?!https?://)(?:\w+::)*[a-z][a-z0-9+]+://", re.IGNORECASE)
_PASSWORD = re.compile(r"://[^/:]*:[^/]*@")
_BLOCK = 1 << 19  # some file systems would fetch 50 MB for each record of a WARC file
_BLOCKS_KEPT = 4


def is_remote(name: str) -> bool:
    return bool(_ADDRESS.match(name))


def file_at(name: str) -> Path | RemoteFile:
    return RemoteFile(name) if is_remote(name) else Path(name)


class Status(NamedTuple):
    st_size: int
    st_mtime: float


@dataclass(frozen=True)
class RemoteFile:
    """As much of a `Path` as reading pages takes. Every failure is an `OSError` with its cause.

    It keeps its status and the blocks that it read last, so it serves one thread, and for one batch at most.
    """

    address: str

    @property
    def name(self) -> str:
        return self.address.rpartition("/")[2]

    def absolute(self) -> Path:
        """A path that names sources as a local one would. Only that of a file: address exists."""
        protocol, _, rest = self.address.partition("://")
        return Path(rest).absolute() if protocol in ("file", "local") else Path("/", f"{protocol}:/{rest}")

    def resolve(self) -> RemoteFile:
        return self

    def is_file(self) -> bool:
        with _reached(self.address) as (files, path):
            return bool(files.isfile(path))

    def stat(self) -> Status:
        return self._status

    @cached_property
    def _status(self) -> Status:
        with _reached(self.address) as (files, path):
            try:
                changed = files.modified(path).timestamp()
            except NotImplementedError:
                changed = 0
            return Status(files.size(path), changed)

    @contextmanager
    def open(self, mode: str) -> Iterator[IO[bytes]]:
        self._file.seek(0)
        yield self._file

    @cached_property
    def _file(self) -> Any:
        """It holds no connection. A file system's own would ask for the size again, and raise anything."""
        from fsspec.caching import BlockCache  # slow to import
        from fsspec.spec import AbstractBufferedFile

        size = self._status.st_size
        file = AbstractBufferedFile(None, self.address, size=size, cache_type="none")
        file.cache = BlockCache(_BLOCK, partial(_fetch, self.address, size), size, _BLOCKS_KEPT)
        return file

    def files(self, is_pattern: bool) -> dict[str, list[str]]:
        """The addresses of the files here or below, each with the steps that were not given literally."""
        with _reached(self.address) as (files, root):
            found = files.glob(root, detail=True) if is_pattern else {root: files.info(root)}
            paths = [
                path
                for match, facts in found.items()
                for path in (files.find(match) if facts["type"] == "directory" else [match])
            ]
            root, given = root.rstrip("/"), self.address.rstrip("/")
            # A file system's own names for its files lack the host.
            start = given.removesuffix(root) if given.endswith(root) else files.unstrip_protocol("")
        literal = re.split(r"[*?[]", root)[0].count("/") + (not is_pattern)
        return {start + path: path.split("/")[literal:] for path in paths}


def _fetch(address: str, size: int, start: int, end: int) -> bytes:
    with _reached(address) as (files, path):
        return bytes(files.cat_file(path, start=start, end=min(end, size)))


@contextmanager
def _reached(address: str) -> Iterator[tuple[Any, str]]:
    import fsspec  # slow to import

    if "::" in address.replace("[::", "["):  # a chain could end in a web address
        raise OSError(0, "chained addresses are not supported")
    if _PASSWORD.search(address):  # it would be printed and stored with each record
        raise OSError(0, "a password belongs in fsspec's configuration, and not in the address")
    try:
        files, path = fsspec.url_to_fs(address, use_listings_cache=False)
        yield files, path
    except FileNotFoundError:
        raise OSError(0, "no such file or folder") from None
    except Exception as error:  # each file system has exceptions of its own
        raise OSError(0, str(error) or type(error).__name__) from None
