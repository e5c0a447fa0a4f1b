"""Finding a known word right before or after a number."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

# Thai, Lao, Hangul, kana and Han run on into numbers and other words without a space.
_THAI_AND_LAO = ("\u0e00", "\u0eff")
_FIRST_EAST_ASIAN = "\u3000"
_MARK = re.compile(r"[A-Za-z]+|[^ -#%-~]")  # a run of ASCII letters, a dollar, or a character past ASCII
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

    @cached_property
    def _by_opening(self) -> dict[str, list[int]]:
        return self._lengths(slice(2))

    @cached_property
    def _by_ending(self) -> dict[str, list[int]]:
        return self._lengths(slice(-2, None))

    @cached_property
    def _marks(self) -> frozenset[str]:
        """One for each word, which any text that holds the word has too."""
        return frozenset(
            min(_MARK.findall(word), key=lambda m: m.isascii() and m.isalpha()) for word in self._words
        )

    def may_be_in(self, text: str) -> bool:
        """A quick look, which spares most texts a search beside each of their numbers."""
        return not self._marks.isdisjoint(_marks_of(text))

    def _lengths(self, edge: slice) -> dict[str, list[int]]:
        """Those of the words that have the same two characters at an edge, longest first."""
        lengths: dict[str, list[int]] = {}
        for length, pair in sorted(
            {(len(word), word[edge].casefold()) for word in self._words}, reverse=True
        ):
            lengths.setdefault(pair, []).append(length)
        return lengths

    def after(self, text: str, position: int) -> Word[T] | None:
        """The word that begins at a position, or after a space there."""
        start = position
        while (pair := text[start : start + 2])[:1] == " " and start - position < _WIDEST_GAP:
            start += 1
        lengths = self._by_opening.get(pair.casefold(), [])
        for length in [*lengths, 1] if pair[:1].casefold() in self._by_opening else lengths:
            end = start + length
            if end <= len(text) and (word := self._look_up(text, start, end)) and not _splits(text, end):
                return word
        return None

    def before(self, text: str, position: int, floor: int) -> Word[T] | None:
        """The word that ends at a position, or before a space there, and begins no earlier than `floor`."""
        end = min(position, len(text))
        while end > floor and text[end - 1] == " " and position - end < _WIDEST_GAP:
            end -= 1
        if end <= floor:
            return None
        pair = text[end - 2 : end] or text[0]
        lengths = self._by_ending.get(pair.casefold(), [])
        for length in [*lengths, 1] if pair[-1].casefold() in self._by_ending else lengths:
            start = end - length
            if start >= floor and (word := self._look_up(text, start, end)) and not _splits(text, start):
                return word
        return None

    def _look_up(self, text: str, start: int, end: int) -> Word[T] | None:
        spelling = text[start:end]
        if spelling in self._words or (spelling := spelling.lower()) in self._words:
            return Word(start, end, spelling, self._words[spelling])
        return None


@lru_cache(maxsize=4)  # each number of a text asks
def _marks_of(text: str) -> frozenset[str]:
    return frozenset(_MARK.findall(f"{text} {text.lower()}"))


def _splits(text: str, position: int) -> bool:
    """Whether a position is inside a word."""
    return is_letter(text, position - 1) and is_letter(text, position)
