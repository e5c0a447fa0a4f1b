"""Writes the pages of a harvest as a WARC file."""

from __future__ import annotations

import json
import uuid
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import Any

import httpx
import webencodings
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from deepweave.errors import DeepweaveError
from deepweave.harvest.fetching.secrets import Secrets
from deepweave.pages import Document
from deepweave.pages.sniffing import starts_as_warc
from deepweave.pages.warc import ASIDE, DETAILS_OF, RECORD_ID
from deepweave.store.disk import append_whole

# Any other header may hold a secret.
_REQUEST_HEADERS = ("host", "user-agent", "accept", "content-type")
_RESPONSE_HEADERS = ("date", "last-modified", "content-language")
_UTF8 = "text/html; charset=utf-8"


class Archive:
    """It adds to the file, so that a harvest that is resumed keeps its earlier pages."""

    def __init__(self, path: Path) -> None:
        self._path = path
        if path.is_file() and path.stat().st_size and not starts_as_warc(path):
            raise DeepweaveError(f"{path}: exists and is not a WARC file; give another name")
        self._records = WARCWriter(None, warc_version="1.1")
        fields = {
            "software": f"deepweave/{version('deepweave')}",
            "format": "WARC File Format 1.1",
            "robots": "obey",
        }
        self._append(self._records.create_warcinfo_record(path.name, fields))

    def add_fetched(
        self, document: Document, response: httpx.Response, is_changed: bool, secrets: Secrets, aside: str
    ) -> None:
        """The page's own bytes, unless secrets were taken out of it."""
        body, content_type = response.content, response.headers.get("content-type", "text/html")
        if is_changed:
            encoding = webencodings.lookup(document.charset or "utf-8")
            body = webencodings.encode(document.html, encoding, "xmlcharrefreplace")
            content_type = f"text/html; charset={encoding.name}"
        headers = [*_some(response.headers, _RESPONSE_HEADERS), ("Content-Type", content_type)]
        line = f"{response.status_code} {response.reason_phrase}"
        answer = self._record("response", document, body, StatusAndHeaders(line, headers, "HTTP/1.1"))
        request = response.request
        is_form = "urlencoded" in request.headers.get("content-type", "")
        sent = secrets.removed_from(f"?{request.content.decode('latin-1')}")[1:] if is_form else ""
        line = f"{request.method} {httpx.URL(document.address or '').raw_path.decode()} HTTP/1.1"
        head = StatusAndHeaders(line, _some(request.headers, _REQUEST_HEADERS), is_http_request=True)
        question = self._record("request", document, sent.encode("latin-1"), head)
        question.rec_headers.add_header("WARC-Concurrent-To", answer.rec_headers[RECORD_ID])
        self._append(question, _marked(answer, aside))

    def add_rendered(self, document: Document, aside: str) -> None:
        record = self._record("resource", document, document.html.encode("utf-8", "replace"), None)
        self._append(_marked(record, aside))

    def add_details(self, document: Document) -> None:
        """Tie a list to its detail pages, all of which are in the file by now."""
        body = json.dumps({link: _id_of(each) for link, each in document.details.items()}).encode()
        fields = {"WARC-Refers-To": _id_of(document), DETAILS_OF: _id_of(document)}
        self._append(
            self._records.create_warc_record(
                document.address, "metadata", BytesIO(body), len(body), "application/json", fields
            )
        )

    def _record(self, kind: str, document: Document, body: bytes, head: StatusAndHeaders | None) -> Any:
        assert document.captured
        fields = {"WARC-Date": f"{document.captured:%Y-%m-%dT%H:%M:%S.%fZ}"}
        if kind != "request":
            fields[RECORD_ID] = _id_of(document)
        if head and body:
            head.add_header("Content-Length", str(len(body)))
        return self._records.create_warc_record(
            document.address,
            kind,
            BytesIO(body),
            len(body),
            warc_content_type="" if head else _UTF8,
            warc_headers_dict=fields,
            http_headers=head,
        )

    def _append(self, *records: Any) -> None:
        packed = BytesIO()
        writer = WARCWriter(packed, gzip=self._path.suffix.lower() == ".gz")
        for record in records:
            writer.write_record(record)
        try:
            append_whole(self._path, packed.getvalue())
        except OSError as error:
            raise DeepweaveError(f"{self._path}: cannot be written: {error.strerror}") from None


def _id_of(document: Document) -> str:
    return f"<{uuid.uuid5(uuid.NAMESPACE_URL, f'{document.address} {document.captured}').urn}>"


def _marked(record: Any, aside: str) -> Any:
    if aside:
        record.rec_headers.add_header(ASIDE, aside)
    return record


def _some(headers: httpx.Headers, names: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(name.title(), headers[name]) for name in names if name in headers]
