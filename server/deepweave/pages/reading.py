"""Files and bytes to documents: plain, gzipped or MHTML."""

from __future__ import annotations

import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import IO

from deepweave.errors import PageError
from deepweave.pages.document import Document
from deepweave.pages.mhtml import is_mhtml, unpack_mhtml
from deepweave.pages.remote import RemoteFile, file_at, is_remote
from deepweave.settings import Settings, default_settings
from deepweave.texts import TextError, encoding_of, with_plain_lines

STANDARD_INPUT = "-"
GZIP_MAGIC = b"\x1f\x8b"
WARC_MAGIC = b"WARC/"
MAX_UNPACKING = 200  # times its size; real archives unpack to 5 to 30 times theirs
UNPACKS_TOO_FAR = f"it unpacks to over {MAX_UNPACKING} times its size"
_RECORD_NAME = re.compile(r"(.+)#([0-9]{1,18})", re.DOTALL)
_TAG = re.compile(r"<(?:!doctype\s+html|[a-z][a-z0-9:-]*[\s/>])", re.IGNORECASE)
_SVG = re.compile(r"(?:\s|<[?!][^<>]*>)*+<svg\b(?:(?!</svg>).)*+</svg>\s*\Z", re.DOTALL)


def read_document(name: str | Path, settings: Settings | None = None) -> Document:
    """Read a saved page, a page of a WARC file as FILE#OFFSET, or standard input for "-"."""
    return _read(str(name), settings or default_settings(), file_at)


def document_reader(settings: Settings) -> Callable[[str | Document], Document]:
    """For one batch. Neighbours in a remote WARC file then share their requests."""
    archive_at = lru_cache(1)(file_at)
    return lambda item: _read(item, settings, archive_at) if isinstance(item, str) else item


def _read(name: str, settings: Settings, archive_at: Callable[[str], Path | RemoteFile]) -> Document:
    path = file_date = None
    try:
        if name == STANDARD_INPUT:
            data = _read_within_limit(sys.stdin.buffer, name, settings)
        elif record := record_named(name):
            from deepweave.pages.warc import read_record  # which builds on this module

            return read_record(name, archive_at(record[0]), record[1], settings)
        else:
            place = file_at(name)
            path = place.absolute()
            with place.open("rb") as file:
                data = _read_within_limit(file, name, settings)
            # The fraction of a second tells apart two pages that a script saves under one name.
            file_date = datetime.fromtimestamp(place.stat().st_mtime, UTC)
    except OSError as error:
        raise unreadable(name, error) from None
    return replace(make_document(data, name, settings=settings), path=path, file_date=file_date)


def record_named(name: str) -> tuple[str, int] | None:
    """The file and offset, if the name is that of a record in a WARC file."""
    found = _RECORD_NAME.fullmatch(name)
    if found and (is_remote(name) or (not Path(name).exists() and Path(found[1]).is_file())):
        return found[1], int(found[2])
    return None


def make_document(
    content: bytes | str,
    name: str = STANDARD_INPUT,
    *,
    address: str | None = None,
    captured: datetime | None = None,
    settings: Settings | None = None,
) -> Document:
    """A document from HTML text, or from the bytes of any file that `read_document` takes."""
    settings = settings or default_settings()
    check_size(content, name, settings)
    parts: dict[str, bytes] = {}
    if isinstance(content, bytes):
        if content.startswith(GZIP_MAGIC):
            content = gunzip(content, name, settings)
        if content.startswith(WARC_MAGIC):
            raise PageError(name, "is a WARC file, which is read only from disk: give its path")
        if is_mhtml(content):
            archive = unpack_mhtml(content, name)
            content, parts = archive.page, archive.parts
            address, captured = address or archive.address, captured or archive.captured
        content = content.decode(page_encoding(content, name), "replace")
    # The parser ignores these differences, so the page's digest must too.
    html = with_plain_lines(content)
    if _SVG.match(html):
        raise PageError(name, "is not an HTML page: it holds image/svg+xml data")
    if not _TAG.search(html):
        raise PageError(name, "is not an HTML page: it has no tags" if html.strip() else "is empty")
    return Document(name, html, None, address, captured and captured.astimezone(UTC), parts)


def page_encoding(data: bytes, name: str) -> str:
    try:
        return encoding_of(data, from_web=True)
    except TextError as error:
        raise PageError(name, f"is not an HTML page: {error}") from None


def gunzip(data: bytes, name: str, settings: Settings) -> bytes:
    try:
        return _read_within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)), name, settings)
    except (OSError, EOFError, zlib.error) as error:
        raise PageError(name, f"is a damaged gzip file: {error}") from None


def _read_within_limit(stream: IO[bytes] | gzip.GzipFile, name: str, settings: Settings) -> bytes:
    data = bytearray()
    while chunk := stream.read(1 << 20):
        data += chunk
        check_size(data, name, settings)
    return bytes(data)


def unpacks_too_far(unpacked: int, packed: int) -> bool:
    """For archives of many pages, which no fixed size suits."""
    return unpacked > max(MAX_UNPACKING * packed, default_settings().max_page_bytes)


def unreadable(name: str, error: OSError) -> PageError:
    return PageError(name, f"cannot be read: {error.strerror}")


def check_size(content: bytes | bytearray | str, name: str, settings: Settings) -> None:
    if len(content) > settings.max_page_bytes:
        raise too_large(name, settings)


def too_large(name: str, settings: Settings) -> PageError:
    limit = settings.max_page_bytes
    return PageError(name, f"is larger than {limit:,} bytes; the setting max_page_bytes raises the limit")
