"""The text of a file that a user wrote."""

from __future__ import annotations

from pathlib import Path
from unicodedata import normalize

import chardet

from deepweave.errors import HarvestError

_MOST_BYTES = 2_000_000


def text_in(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise HarvestError(f"{path}: {error.strerror}") from None
    if len(data) > _MOST_BYTES:
        raise HarvestError(f"{path}: larger than the limit of {_MOST_BYTES // 10**6} MB")
    if not (encoding := chardet.detect(data, max_bytes=_MOST_BYTES, prefer_superset=True)["encoding"]):
        raise HarvestError(f"{path}: not a text file")
    text = normalize("NFC", data.decode(encoding, "replace")).lstrip("\ufeff").rstrip("\x1a\0")
    return text.replace("\r\n", "\n").replace("\r", "\n")
