"""Finding a known word right before or after a number."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

# Thai, Lao, Hangul, kana and Han run on into numbers and other words without a space.
_THAI_AND_LAO = ("\u0e00", "\u0eff")
_FIRST_EAST_ASIAN = "\u3000"
_WIDEST_GAP = 3  # a space, and the direction marks around it


def is_unspaced(char: str) -> bool:
    return char >= _FIRST_EAST_ASIAN or _THAI_AND_LAO[0] <= char <= _THAI_AND_LAO[1]


def is_letter(text: str, position: int) -> bool:
    """Whether the character there is part of a word, in a script that puts spaces between words."""
    if not 0 <= position < len(text):
        return False
    char = text[position]
    if char < "\x80":
        return char.isalpha()
    return not is_unspaced(char) and unicodedata.category(char)[0] in "LM"


def word_follows(text: str, position: int) -> bool:
    return is_letter(text, position + text.startswith(" ", position))


def digit_follows(text: str, position: int) -> bool:
    return text[position : position + 2].lstrip(" ")[:1].isdecimal()


def ends_text(text: str, position: int) -> bool:
    return text[position : position + 2] in ("", ".")


class Word(NamedTuple, Generic[T]):
    start: int
    end: int
    spelling: str  # as the lexicon has it
    meaning: T


class Lexicon(Generic[T]):
    """Whole words, the longest first. A spelling in lower case matches in any case, others only as given.

    An alternation of thousands of words would take longer to compile than a page takes to extract.
    """

    def __init__(self, words: Mapping[str, T]) -> None:
        self._words = words
        self._lengths_by_first: dict[str, list[int]] = {}
        self._lengths_by_last: dict[str, list[int]] = {}
        for index, side in ((self._lengths_by_first, 0), (self._lengths_by_last, -1)):
            for length, char in sorted({(len(word), word[side].lower()) for word in words}, reverse=True):
                index.setdefault(char, []).append(length)

    def after(self, text: str, position: int) -> Word[T] | None:
        """The word that begins at a position, or after a space there."""
        start = position
        while text.startswith(" ", start) and start - position < _WIDEST_GAP:
            start += 1
        for length in self._lengths_by_first.get(text[start : start + 1].lower(), ()):
            end = start + length
            if end <= len(text) and (word := self._look_up(text, start, end)) and not _splits(text, end):
                return word
        return None

    def before(self, text: str, position: int, floor: int) -> Word[T] | None:
        """The word that ends at a position, or before a space there, and begins no earlier than `floor`."""
        end = min(position, len(text))
        while end > floor and text[end - 1] == " " and position - end < _WIDEST_GAP:
            end -= 1
        for length in self._lengths_by_last.get(text[end - 1 : end].lower(), ()):
            start = end - length
            if start >= floor and (word := self._look_up(text, start, end)) and not _splits(text, start):
                return word
        return None

    def _look_up(self, text: str, start: int, end: int) -> Word[T] | None:
        spelling = text[start:end]
        if spelling in self._words or (spelling := spelling.lower()) in self._words:
            return Word(start, end, spelling, self._words[spelling])
        return None


def _splits(text: str, position: int) -> bool:
    """Whether a position is inside a word."""
    return is_letter(text, position - 1) and is_letter(text, position)
