"""Finds a value, as a person wrote it down, among the texts of a page."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

from deepweave.annotation.kinds import typed_text
from deepweave.values import Hints, Kind, Scalar, find_mentions, fold, read_column

_LONGEST_QUOTED = 120
_LONGEST_SCANNED = 600
_MOST_FOUND = 500
_SHORTEST_CODE = 7  # digits; a shorter number's grouping is part of its value
_FIRST_UNSPACED_SCRIPT = "\u0e00"
_AS_TYPED = (Hints("en-US"), Hints("en-GB"))  # how a person or a spreadsheet may write what a page does not
_NO_LETTER = re.compile(r"[\W_]+")
_DIGITS = re.compile(r"\d+")


class Stretch(NamedTuple):
    """From a place in the first text to a place in the last, which are given by their numbers."""

    first: int
    start: int
    last: int
    end: int


class Miss(NamedTuple):
    field: str
    value: str
    page: str
    nearest: str  # the page's text that is most like the value, if any is

    def __str__(self) -> str:
        hint = f'the nearest text is "{self.nearest}"' if self.nearest else "no text there is like it"
        return f'{self.page}: {self.field} "{self.value}" is not in the example\'s record; {hint}'


def squashed(text: str) -> str:
    """Only the letters and digits, folded."""
    return _NO_LETTER.sub("", fold(text))


class Finder:
    def __init__(self, texts: Sequence[str], hints: Hints) -> None:
        self._texts, self._hints = texts, hints
        parts = [squashed(text) for text in texts]
        self._letters = "".join(parts)
        self._starts = [0, *accumulate(map(len, parts))]

    def spelled(self, value: str) -> Iterator[Stretch]:
        """The same words, whatever their case, accents, punctuation and markup."""
        if not (wanted := squashed(value)):
            found = ((number, text.find(value)) for number, text in enumerate(self._texts))
            yield from (Stretch(number, at, number, at + len(value)) for number, at in found if at >= 0)
            return
        at, count = -1, 0
        while count < _MOST_FOUND and (at := self._letters.find(wanted, at + 1)) >= 0:
            (first, start), (last, end) = self._place(at), self._place(at + len(wanted) - 1)
            stretch = Stretch(first, start, last, end + 1)
            if self._stands_apart(stretch) and _same_numbers(self.text_of(stretch), value):
                count += 1
                yield stretch

    def typed(self, value: str) -> Iterator[Stretch]:
        """The same number, date or time in another spelling: 1250.5 for "1.250,50 €"."""
        if not (numbers := _DIGITS.findall(value)) or (" " in value and not typed_text(value)):
            return
        # Any spelling shares some digits with the value, but for a time on another clock.
        marks = [""] if ":" in value else [number.strip("0")[:2] for number in numbers]
        for number, text in enumerate(self._texts):
            for kind, start, end in find_mentions(text[:_LONGEST_SCANNED]):
                shown = text[start:end]
                digits = "".join(_DIGITS.findall(shown))
                if any(mark in digits for mark in marks) and not _meanings(
                    kind, shown, self._hints
                ).isdisjoint(_meanings(kind, value, self._hints)):
                    yield Stretch(number, start, number, end)

    def text_of(self, stretch: Stretch) -> str:
        text = " ".join(self._texts[stretch.first : stretch.last + 1])
        return text[stretch.start : len(text) - len(self._texts[stretch.last]) + stretch.end]

    def _place(self, letter: int) -> tuple[int, int]:
        number = bisect_right(self._starts, letter) - 1
        return number, bisect_right(_letter_counts(self._texts[number]), letter - self._starts[number])

    def _stands_apart(self, stretch: Stretch) -> bool:
        """Whether it splits no word, and is not only some digits of a number like the "3" of "3.50"."""
        first, last = self._texts[stretch.first], self._texts[stretch.last]
        if _splits_a_word(first, stretch.start) or _splits_a_word(last, stretch.end):
            return False
        start, end = stretch.start, stretch.end if stretch.first == stretch.last else len(first)
        skipped = max(0, start - 60)  # or a long text would be scanned again for every find in it
        first, start, end = first[skipped : end + 20], start - skipped, end - skipped
        return not any(
            kind in (Kind.DECIMAL, Kind.MONEY)
            and opening <= start
            and end <= closing
            and any(map(str.isdigit, first[opening:start] + first[end:closing]))
            and not _is_range(first[opening:closing])
            for kind, opening, closing in find_mentions(first)
        )


@lru_cache(maxsize=256)
def _letter_counts(text: str) -> Sequence[int]:
    return list(accumulate(map(str.isalnum, text) if text.isascii() else (len(squashed(c)) for c in text)))


def _splits_a_word(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return len(pair) == 2 and (pair.isdigit() or (pair.isalpha() and max(pair) < _FIRST_UNSPACED_SCRIPT))


def _is_range(amounts: str) -> bool:
    return bool(re.search(r"\d\D*(?:[-–~]| [^\W\d]+ )\D*\d", amounts))


def _same_numbers(shown: str, value: str) -> bool:
    ours, theirs = _DIGITS.findall(fold(shown)), _DIGITS.findall(fold(value))
    return ours == theirs or sum(map(len, ours)) >= _SHORTEST_CODE


@lru_cache(maxsize=4096)
def _meanings(kind: Kind, text: str, hints: Hints) -> frozenset[Scalar]:
    readings = chain.from_iterable(read_column(kind, [text], each) for each in (hints, *_AS_TYPED))
    return frozenset(reading.value for reading in readings if reading)


def with_lists_split(values: Iterable[str], texts: Sequence[str]) -> tuple[str, ...]:
    """A spreadsheet's cell lists several values with semicolons, unless the page has them too."""

    def parts(value: str) -> list[str]:
        if ";" not in value or any(value in text for text in texts):
            return [value]
        return [part.strip() for part in value.split(";") if part.strip()]

    return tuple(chain.from_iterable(map(parts, values)))


def nearest_text(value: str, own: Sequence[str], everywhere: Sequence[str]) -> str:
    """From the example's own record if that has anything like it, else from the whole page."""
    for texts, least in ((own, 0.5), (everywhere, 0.3)):
        quoted = {text[:_LONGEST_QUOTED].lower(): text[:_LONGEST_QUOTED] for text in texts}
        if close := get_close_matches(value[:_LONGEST_QUOTED].lower(), quoted, 1, least):
            return quoted[close[0]]
    return ""
