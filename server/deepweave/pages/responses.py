"""The body of an HTTP response to a document, whether it was fetched just now or comes from a WARC file."""

from __future__ import annotations

import codecs
import re
import zlib
from dataclasses import replace
from datetime import datetime

import webencodings

from deepweave.errors import PageError
from deepweave.pages.document import Document
from deepweave.pages.mhtml import PAGE_TYPES
from deepweave.pages.reading import GZIP_MAGIC, check_size, gunzip, make_document, page_encoding
from deepweave.settings import Settings

_CHARSET = re.compile(r""";\s*charset\s*=\s*["']?([\w:.-]+)""", re.IGNORECASE)


def is_html(content_type: str) -> bool:
    return content_type.partition(";")[0].strip().lower() in PAGE_TYPES


def unpacked(body: bytes, content_encoding: str, name: str, settings: Settings) -> bytes:
    """Never more than `max_page_bytes`, however well the body is packed."""
    if body.startswith(GZIP_MAGIC):  # some archivers unpack a body and keep its header
        return gunzip(body, name, settings)
    coding = content_encoding.strip().lower()
    if coding == "deflate" and body:
        window = zlib.MAX_WBITS if body[0] & 0x0F == zlib.DEFLATED else -zlib.MAX_WBITS  # servers send both
        try:
            body = zlib.decompressobj(window).decompress(body, settings.max_page_bytes + 1)
        except zlib.error as error:
            raise PageError(name, f"has a damaged body: {error}") from None
    elif coding in ("br", "zstd", "compress"):
        raise PageError(name, f"is packed with {coding}; deepweave unpacks gzip and deflate")
    check_size(body, name, settings)
    return body


def served_document(
    body: bytes, content_type: str, name: str, address: str, captured: datetime | None, settings: Settings
) -> Document:
    """As in a browser, a byte order mark outranks the header's charset, and that outranks the page's."""
    label = _CHARSET.search(content_type)
    if declared := label and webencodings.lookup(label[1]):
        html, encoding = webencodings.decode(body, declared)
        charset = encoding.name
    else:
        codec = page_encoding(body, name) if body else "ascii"
        html, charset = body.decode(codec, "replace"), None if body.isascii() else _label_of(codec)
    document = make_document(html, name, address=address, captured=captured, settings=settings)
    return replace(document, charset=charset)


def _label_of(codec: str) -> str | None:
    """What the web calls one of Python's codecs."""
    wanted = codecs.lookup(codec).name.removesuffix("-sig")
    known = map(webencodings.lookup, (codec, *webencodings.LABELS.values()))
    return next((each.name for each in known if each and each.codec_info.name == wanted), None)
