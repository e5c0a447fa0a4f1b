"""Where the records of a WARC file start and end.

warcio parses the records. They are framed here, because its own iterator ends at the first damaged one.
"""

from __future__ import annotations

import errno
import gzip
import io
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import IO, Any

from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader

from deepweave.pages.reading import GZIP_MAGIC, UNPACKS_TOO_FAR, WARC_MAGIC, unpacks_too_far
from deepweave.pages.remote import RemoteFile

BLOCK = 1 << 16  # also the most that a record's headers may take
_END_OF_HEADERS = re.compile(rb"\r?\n\r?\n")
_PLAIN_START = re.compile(rb"WARC/[01]\.[0-9]+\r?\n")
_PACKED_START = re.compile(GZIP_MAGIC + b"\x08")


def records_in(path: Path | RemoteFile) -> Iterator[tuple[int, Any]]:
    """By their offsets: each record's headers, and a `DamageError` for each damaged stretch."""
    with opened(path) as file:
        size, offset, is_lost = file.seek(0, io.SEEK_END), 0, False
        is_packed = _is_packed(file, 0) or (path.name.lower().endswith(".gz") and not _copy_of(path))
        while offset < size:
            try:
                record, _, end = frame(file, offset)
            except DamageError as damage:
                if not is_lost:
                    yield offset, damage
                offset, is_lost = _find(file, _PACKED_START if is_packed else _PLAIN_START, offset + 1), True
                continue
            yield offset, record
            offset, is_lost = end, False


class DamageError(Exception):
    pass


class _OverlongError(DamageError):
    """A gzip member goes on after its record."""


def frame(file: IO[bytes], offset: int, kept: int = BLOCK) -> tuple[Any, bytes, int]:
    """The record at an offset with the first `kept` of its bytes, and where the next one starts."""

    def parse(data: bytes) -> Any:
        return ArcWarcRecordLoader(False, False).parse_record_stream(io.BytesIO(data), known_format="warc")

    is_packed = _is_packed(file, offset)
    try:
        blocks = _blocks(file, offset)
        data = bytearray(next(blocks))
        record, headers = parse(bytes(data)), _END_OF_HEADERS.search(data)
        size = headers.end() + int(record.rec_headers.get_header("Content-Length")) if headers else 0
        if not record.rec_type or not headers or size < headers.end():
            raise ValueError
        if _PLAIN_START.search(data, 1, headers.end()):  # it ends in its headers, and the next one follows
            raise EOFError
        if is_packed:
            total = len(data)
            for block in chain([b""], blocks):
                if (total := total + len(block)) > size + 16:
                    raise _OverlongError("it is longer than it says")
                data += block[: max(0, kept - len(data))]
            is_whole, end = total >= size, file.tell()
        else:
            data += file.read(max(0, min(size, kept) - len(data)))
            file.seek(offset + size - 1)
            tail = file.read(16)
            rest = tail[1:].lstrip(b"\r\n")
            is_whole = bool(tail) and (tail[1:5] == b"\r\n\r\n" or WARC_MAGIC.startswith(rest[:5]))
            end = file.tell() - len(rest)
        if not is_whole:
            raise DamageError("it is not as long as it says")
        return parse(bytes(data)) if kept > BLOCK else record, bytes(data), end
    except (zlib.error, EOFError):
        raise DamageError("it is cut off, or cannot be unpacked") from None
    except (ArchiveLoadFailed, ValueError, TypeError, AttributeError, OverflowError):
        raise DamageError("its headers cannot be read") from None


def _is_packed(file: IO[bytes], offset: int) -> bool:
    file.seek(offset)
    return file.read(2) == GZIP_MAGIC


def _blocks(file: IO[bytes], offset: int) -> Iterator[bytes]:
    """A gzip member unpacked, which leaves the file at its end; or the first block of a plain record."""
    is_packed = _is_packed(file, offset)
    file.seek(offset)
    if not is_packed:
        yield file.read(BLOCK)
        return
    unpacker = zlib.decompressobj(16 + zlib.MAX_WBITS)
    while not unpacker.eof:
        packed = unpacker.unconsumed_tail or file.read(BLOCK)
        if not (block := unpacker.decompress(packed, BLOCK)) and not packed:
            raise EOFError
        yield block
    file.seek(-len(unpacker.unused_data), io.SEEK_CUR)


def _find(file: IO[bytes], start: re.Pattern[bytes], offset: int) -> int:
    """Where a record may start next, or else the file's end."""
    while True:
        file.seek(offset)
        block = file.read(BLOCK)
        if found := start.search(block):
            return offset + found.start()
        if len(block) < BLOCK:
            return offset + len(block)
        offset += BLOCK - 16


@contextmanager
def opened(path: Path | RemoteFile) -> Iterator[IO[bytes]]:
    copy = _copy_of(path)
    with (Path(copy.name) if copy else path).open("rb") as file:
        yield file


def _copy_of(path: Path | RemoteFile) -> IO[bytes] | None:
    status = path.stat()
    return _unpacked_copy(path.resolve(), status.st_size, status.st_mtime)


@lru_cache(maxsize=1)
def _unpacked_copy(path: Path | RemoteFile, *_: float) -> IO[bytes] | None:
    """For a file that was gzipped as a whole and not record by record, since that allows no seeking."""
    with path.open("rb") as file, suppress(DamageError):
        try:
            frame(file, 0)
        except _OverlongError:
            copy = tempfile.NamedTemporaryFile(suffix=".warc")  # noqa: SIM115 - it goes when the cache drops it
            file.seek(0)
            # What a damaged end costs is reported with the record that it cuts.
            with suppress(zlib.error, EOFError, gzip.BadGzipFile), gzip.open(file) as whole:
                while block := whole.read(io.DEFAULT_BUFFER_SIZE):
                    copy.write(block)
                    if unpacks_too_far(copy.tell(), file.tell()):
                        copy.close()
                        raise OSError(errno.EFBIG, f"{UNPACKS_TOO_FAR}; gunzip it first") from None
            copy.flush()
            return copy
    return None
