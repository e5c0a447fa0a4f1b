"""MHTML (RFC 2557): a page and its resources as one MIME message."""

from __future__ import annotations

import re
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from deepweave.errors import PageError
from deepweave.pages.document import in_utc

if TYPE_CHECKING:
    from email.message import Message

MAX_MHTML_LINES = 4_000_000  # the parser holds each as an object; 64 MB of base64 has 850,000

_BEFORE_HEADERS = b"\xef\xbb\xbf \t\r\n"
_HEADER = re.compile(rb"[A-Za-z][\w-]*:")
_MIME_HEADER = re.compile(rb"(?:^|[\r\n])(?:mime-version:|content-type:\s*multipart/)", re.IGNORECASE)
_BINARY_PART = re.compile(rb"-Encoding:[ \t]*binary", re.IGNORECASE)
PAGE_TYPES = ("text/html", "application/xhtml+xml")


class Archive(NamedTuple):
    page: bytes
    address: str | None
    captured: datetime | None
    parts: dict[str, bytes]


def is_mhtml(data: bytes) -> bool:
    head = data[:8192].lstrip(_BEFORE_HEADERS)
    return bool(_HEADER.match(head) and _MIME_HEADER.search(head))


def unpack_mhtml(data: bytes, name: str) -> Archive:
    import email.errors  # slow to import

    if max(data.count(b"\n"), data.count(b"\r")) > MAX_MHTML_LINES:
        raise PageError(name, f"is an MHTML file with more than the limit of {MAX_MHTML_LINES:,} lines")
    if not _BINARY_PART.search(data):
        # RFC 2045 has decoders drop the white space that ends a line; Python's does not.
        data = b"\n".join([line.rstrip() for line in data.splitlines()])
    try:
        message = email.message_from_bytes(data.lstrip(_BEFORE_HEADERS))
        parts = [part for part in message.walk() if not part.is_multipart()]
    except RecursionError:
        raise PageError(name, "is an MHTML file whose parts nest too deeply") from None
    pages = [part for part in parts if part.get_content_type() in PAGE_TYPES]
    if not pages:
        raise PageError(name, "is an MHTML file with no HTML page in it")
    start = message.get_param("start")
    page = next((part for part in pages if start and part["Content-ID"] == start), pages[0])
    unclosed = any(isinstance(defect, email.errors.CloseBoundaryNotFoundDefect) for defect in message.defects)
    if unclosed and page is parts[-1]:
        raise PageError(name, "is an MHTML file that is cut off in the middle of its page")
    resources = (part for part in parts if part.get_content_type() not in PAGE_TYPES)
    return Archive(
        _content(page),
        _header(page, "Content-Location") or _header(message, "Snapshot-Content-Location") or None,
        _date(message),
        {address: _content(part) for part in resources for address in _addresses(part)},
    )


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _header(part: Message, name: str) -> str:
    """An address, which may be folded over lines."""
    return "".join(str(part.get(name, "")).split())


def _addresses(part: Message) -> list[str]:
    location, identifier = _header(part, "Content-Location"), _header(part, "Content-ID").strip("<>")
    return [address for address in (location, identifier and f"cid:{identifier}") if address]


def _date(message: Message) -> datetime | None:
    from email.utils import parsedate_to_datetime

    try:
        return in_utc(parsedate_to_datetime(str(message["Date"])))  # Chromium's "-0000" gives no zone
    except (ValueError, OverflowError):
        return None
