"""An attribute's regular expressions. A careless one could run for years, so each search is timed."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from deepweave.errors import OntologyError

if TYPE_CHECKING:
    from regex import Match

MAX_PATTERN_SECONDS = 1
MAX_PATTERN_REPEATS = 100_000

Found = TypeVar("Found")


def repeats_too_often(source: str) -> bool:
    """The compiler writes counted repeats out, and those of nested groups multiply."""
    of_groups = [max(1, int(count)) for count in re.findall(r"\)\{([0-9]{1,10})", source)]
    of_letters = [int(count) for count in re.findall(r"(?<!\))\{([0-9]{1,10})", source)]
    return math.prod(of_groups) * max([1, *of_letters]) > MAX_PATTERN_REPEATS


class Pattern:
    def __init__(self, attribute: str, source: str) -> None:
        import regex  # unlike `re` it can be stopped; many commands need no pattern

        self._attribute = attribute
        self._compiled = regex.compile(source)
        self.groups = self._compiled.groups

    def finditer(self, text: str) -> list[Match[str]]:
        return self._timed(self._find_all, text) if self._timed(self._compiled.search, text) else []

    def search(self, text: str) -> Match[str] | None:
        return self._timed(self._compiled.search, text)

    def fullmatch(self, text: str) -> Match[str] | None:
        return self._timed(self._compiled.fullmatch, text)

    def _find_all(self, text: str, *_: object) -> list[Match[str]]:
        return list(self._compiled.finditer(text, timeout=MAX_PATTERN_SECONDS))

    def _timed(self, search: Callable[..., Found], text: str, tries: int = 2) -> Found:
        try:
            # pos, endpos, concurrent and partial come by place: keywords would double the time.
            return search(text, None, None, False, False, MAX_PATTERN_SECONDS)
        except TimeoutError:
            if tries > 1:  # the timer also runs while the process is paused
                return self._timed(search, text, tries - 1)
        raise OntologyError(
            f"the dw:pattern {self._compiled.pattern!r} of {self._attribute} took over "
            f"{MAX_PATTERN_SECONDS} s on one text; write it with no repeat inside a repeat"
        )
