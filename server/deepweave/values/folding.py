"""Two plain forms of a text: one for comparing words, one for scanning that keeps every offset."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable


class _Table(dict[int, str]):
    """A table for str.translate that works each character out when it first meets it."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self._convert = convert

    def __missing__(self, point: int) -> str:
        self[point] = converted = self._convert(chr(point))
        return converted


# Letters whose stroke or ligature Unicode does not decompose, and typographic quotes.
_UNDECOMPOSED = dict(zip("øłđðıħ’‘", "olddih''", strict=True)) | {"æ": "ae", "œ": "oe"}
_LOOKALIKES = dict(zip("−‐‑’٫٬٪İ", "---'.,%I", strict=True))


def _is_ornament(char: str) -> bool:
    """Accents, Hebrew and Arabic vowel points, and invisible marks. Other scripts' marks change the word."""
    pointing = char < "\u0700" and unicodedata.combining(char) > 0
    return pointing or unicodedata.category(char) == "Cf"


def _fold_character(char: str) -> str:
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", char).casefold())
    return "".join(_UNDECOMPOSED.get(part, part) for part in parts if not _is_ornament(part))


def _level_character(char: str) -> str:
    if char.isdecimal():
        return str(int(char))
    if char.isspace() or unicodedata.category(char) == "Cf":
        return " "
    if unicodedata.decomposition(char).startswith(("<wide>", "<small>")):
        return unicodedata.normalize("NFKC", char)[0]
    return _LOOKALIKES.get(char, char)


_FOLDED = _Table(_fold_character)
_LEVELLED = _Table(_level_character)


def fold(text: str) -> str:
    """The text without differences of case, width and accent. Japanese voicing marks stay."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", text.translate(_FOLDED))


def level(text: str) -> str:
    """The text with ASCII for its digits, spaces, minus and full-width signs, and with the same length."""
    return text if text.isascii() else text.translate(_LEVELLED)
