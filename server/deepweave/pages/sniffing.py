"""Tells pages and WARC files from other files, by their names or their first bytes."""

from __future__ import annotations

import gzip
import os
import re
import zlib
from pathlib import Path

from deepweave.pages.mhtml import is_mhtml
from deepweave.pages.reading import GZIP_MAGIC, STANDARD_INPUT, WARC_MAGIC
from deepweave.pages.remote import RemoteFile, file_at

PAGE_SUFFIX = re.compile(r"\.(?:[sx]?html?|mht(?:ml)?)(?:\.gz)?$", re.IGNORECASE)
_WARC_SUFFIX = re.compile(r"\.warc(?:\.gz)?$", re.IGNORECASE)
_STRAY_SUFFIX = re.compile(r"\.(?:pdf|png|jpe?g|gif|webp|avif|heic|bmp|tiff?|svg)$", re.IGNORECASE)
_HTML_START = re.compile(
    rb"[\s\xef\xbb\xbf\xfe\xff]*(?:<[!?].*?)?<(?:!doctype\s+html|html|head|body|meta|div|table)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


def is_warc(name: str) -> bool:
    """Its name counts too, since its first record may be damaged."""
    if name == STANDARD_INPUT or PAGE_SUFFIX.search(name):
        return False
    return bool(_WARC_SUFFIX.search(name)) or starts_as_warc(file_at(name))


def starts_as_warc(path: Path | RemoteFile) -> bool:
    return start_of(path, len(WARC_MAGIC)) == WARC_MAGIC


def is_page(file: os.DirEntry[str] | Path | RemoteFile) -> bool:
    """By its name, or by its start: crawlers save pages as "search.php?q=dune" or with no extension."""
    if PAGE_SUFFIX.search(file.name) or _WARC_SUFFIX.search(file.name):
        return True
    start = start_of(file if isinstance(file, RemoteFile) else Path(file), 2048)
    return is_mhtml(start) or (b"<svg" not in start[:512].partition(b"<html")[0] and _starts_as_html(start))


def is_stray(file: os.DirEntry[str]) -> bool:
    """A PDF, an image or an empty file with no ending. An empty out.csv may be about to take the records."""
    if "." in file.name:
        return bool(_STRAY_SUFFIX.search(file.name)) and file.is_file()
    return file.is_file() and not file.stat().st_size


def _starts_as_html(start: bytes) -> bool:
    return bool(_HTML_START.match(start.replace(b"\0", b"")))  # the zeros are those of UTF-16


def start_of(path: Path | RemoteFile, size: int) -> bytes:
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            is_packed = file.read(2) == GZIP_MAGIC
            file.seek(0)
            return gzip.open(file).read(size) if is_packed else file.read(size)
    except (OSError, EOFError, zlib.error):
        return b""
