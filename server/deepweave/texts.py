"""What pages and users write: bytes to text, and what to say when it cannot be used."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from io import IncrementalNewlineDecoder
from pathlib import Path

from deepweave.errors import DeepweaveError

_DECLARATION_BYTES = 4096  # as far as chardet looks for one
_LONG_ASCII = re.compile(rb"[\t\n\r -~]{24,}")
# Hardly anyone uses these, and on a text that declares nothing they outbid Windows-1252.
_RARE_ENCODINGS = ("iso8859-3", "iso8859-4", "iso8859-10", "iso8859-14", "iso8859-16", "johab")
# XML, and so SPARQL's XML results, cannot carry most of these, and terminals obey the rest.
_NOT_TEXT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class TextError(Exception):
    """Why some bytes give no text. The caller knows whose they are."""


def clean_text(text: str) -> str:
    return _NOT_TEXT.sub("\ufffd", text)


def did_you_mean(
    name: str, choices: Iterable[str], likeness: float = 0.6, shown: Callable[[str], str] = str
) -> str:
    """A hint for a message, or "" if no choice is as like the name as that."""
    close = get_close_matches(name, list(choices), 1, likeness)
    return f"did you mean {shown(close[0])}?" if close else ""


def encoding_of(data: bytes, *, from_web: bool = False) -> str:
    """The web has no use for the DOS and Mac code pages that spreadsheets still offer."""
    import chardet  # slow to import, and many commands read no file

    # chardet's statistics end after 16 kB, which a page's scripts alone can fill.
    telling = data[:_DECLARATION_BYTES] + _LONG_ASCII.sub(_ends_of, data[_DECLARATION_BYTES:])
    era = chardet.EncodingEra
    found = chardet.detect(
        telling,
        prefer_superset=True,
        max_bytes=len(telling) or 1,
        encoding_era=era.MODERN_WEB | era.LEGACY_ISO if from_web else era.ALL,
        exclude_encodings=_RARE_ENCODINGS,
    )
    if not found["encoding"]:
        raise TextError(f"it holds {found['mime_type']} data")
    return found["encoding"]


def _ends_of(run: re.Match[bytes]) -> bytes:
    """Whole pairs of bytes go, since in UTF-16 and ISO 2022 the run may be of two-byte letters."""
    return run[0][:8] + run[0][-8 - len(run[0]) % 2 :]


def decoded(data: bytes, limit: int) -> str:
    """A file's text, without what tells one editor or system from another."""
    if len(data) > limit:
        raise TextError(f"larger than the limit of {limit:,} bytes")
    try:
        text = data.decode(encoding_of(data), "replace")
    except TextError as error:
        raise TextError(f"not a text file: {error}") from None
    return with_plain_lines(text).rstrip("\x1a\0")


def read_text(path: Path, limit: int) -> str:
    with path.open("rb") as file:
        return decoded(file.read(limit + 1), limit)


def with_plain_lines(text: str) -> str:
    return IncrementalNewlineDecoder(None, translate=True).decode(text.lstrip("\ufeff"), final=True)


@contextmanager
def naming(file: object, error_type: type[DeepweaveError]) -> Iterator[None]:
    """Whatever keeps a file from being read comes out as one type of error, which names the file."""
    try:
        yield
    except OSError as error:
        raise error_type(f"{file}: {error.strerror}") from None
    except (TextError, error_type) as error:
        raise error_type(f"{file}: {error}") from None
