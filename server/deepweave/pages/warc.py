"""WARC files (ISO 28500). Each page is named FILE#OFFSET, and is read only when its turn comes."""

from __future__ import annotations

import json
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from warcio.bufferedreaders import ChunkedDataReader

from deepweave.errors import PageError
from deepweave.pages.document import Document, in_utc
from deepweave.pages.reading import too_large
from deepweave.pages.remote import RemoteFile, file_at
from deepweave.pages.responses import is_html, served_document, unpacked
from deepweave.pages.warc_frames import BLOCK, DamageError, frame, opened, records_in
from deepweave.settings import Settings

ASIDE = "Deepweave-Aside"  # marks what a harvest fetched on its way, and did not take as results
# Marks a record that stands for this list together with its detail pages. It holds their IDs by link.
DETAILS_OF = "Deepweave-Details-Of"
RECORD_ID = "WARC-Record-ID"


def warc_pages(name: str) -> list[str | PageError]:
    """The HTML pages that were answered with success, and an error for each damaged stretch."""
    pages: list[str | PageError] = []
    places: dict[str, int] = {}  # among the pages, by ID
    for offset, record in records_in(file_at(name)):
        if isinstance(record, DamageError):
            pages.append(PageError(f"{name}#{offset}", f"is a damaged WARC record: {record}"))
        elif _is_page(record) and not record.rec_headers.get_header(ASIDE):
            places[record.rec_headers.get_header(RECORD_ID, "")] = len(pages)
            pages.append(f"{name}#{offset}")
        elif (listed := record.rec_headers.get_header(DETAILS_OF)) in places:
            pages[places[listed]] = f"{name}#{offset}"
    return pages


def read_record(name: str, path: Path | RemoteFile, offset: int, settings: Settings) -> Document:
    try:
        with opened(path) as file:
            record, data, _ = frame(file, offset, settings.max_page_bytes + BLOCK)
    except DamageError as damage:
        raise PageError(name, f"is a damaged WARC record: {damage}") from None
    if not _is_page(record):
        return _with_details(name, path, record, settings)
    if record.length > len(data):
        raise too_large(name, settings)
    fields, headers, payload = record.rec_headers, record.http_headers, record.raw_stream
    if fields.get_header("WARC-Truncated") or fields.get_header("WARC-Segment-Number"):
        raise PageError(name, "is a WARC record with only a part of its page")
    if headers and "chunked" in headers.get_header("Transfer-Encoding", "").lower():
        payload = ChunkedDataReader(payload)
    body = unpacked(
        payload.read(), headers.get_header("Content-Encoding", "") if headers else "", name, settings
    )
    address, date = fields.get_header("WARC-Target-URI"), _date(fields.get_header("WARC-Date", ""))
    document = served_document(body, _content_type(record), name, address, date, settings)
    return replace(document, file_date=datetime.fromtimestamp(path.stat().st_mtime, UTC))


def _with_details(name: str, path: Path | RemoteFile, record: Any, settings: Settings) -> Document:
    """A detail page that the file has lost is left out. Listing the file reports the damage."""
    status, listed = path.stat(), record.rec_headers.get_header(DETAILS_OF)
    if not listed or listed not in (offsets := _offsets(path.resolve(), status.st_size, status.st_mtime)):
        raise PageError(name, "is a WARC record, but not of a page")
    try:
        links = {link: offsets.get(each) for link, each in json.load(record.raw_stream).items()}
    except (ValueError, AttributeError, TypeError, RecursionError):
        raise PageError(name, "is a damaged WARC record: its list of detail pages cannot be read") from None
    details = {link: read_record(name, path, at, settings) for link, at in links.items() if at is not None}
    return replace(read_record(name, path, offsets[listed], settings), details=details)


@lru_cache(maxsize=4)
def _offsets(path: Path | RemoteFile, *_: float) -> dict[str, int]:
    """Of the pages, by ID. The file cannot hold offsets, which unpacking or joining files would change."""
    return {
        record.rec_headers.get_header(RECORD_ID): offset
        for offset, record in records_in(path)
        if not isinstance(record, DamageError) and _is_page(record)
    }


def _is_page(record: Any) -> bool:
    address = record.rec_headers.get_header("WARC-Target-URI", "")
    if not address.startswith(("http://", "https://")) or not is_html(_content_type(record)):
        return False
    if record.rec_type == "response":
        return bool(record.http_headers) and record.http_headers.get_statuscode() in ("200", "203")
    return record.rec_type in ("resource", "conversion")


def _content_type(record: Any) -> str:
    return str((record.http_headers or record.rec_headers).get_header("Content-Type", ""))


def _date(text: str) -> datetime | None:
    try:
        return in_utc(datetime.fromisoformat(text))
    except (ValueError, OverflowError):
        return None
