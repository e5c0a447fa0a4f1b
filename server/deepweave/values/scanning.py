"""Walking a text from number to number, and choosing the value that a cell is about."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar


class Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


S = TypeVar("S", bound=Span)


_RUN = re.compile(r"\d+(?:[.,]\d+)*")
_SETS_ASIDE = re.compile(r"[^(\[/]*[(\[/]|\D{0,4}[-–—~〜→]\D{0,4}$")


def scan(text: str, match: Callable[[str, int, int], S | None]) -> list[S]:
    """What `match(text, position, floor)` finds at each run of digits, reaching back as far as `floor`."""
    spans = []
    position = floor = 0
    while run := _RUN.search(text, position):
        start = run.start()
        if start > floor and text[start - 1] == "." and text[start - 2 : start - 1] in ("", *" $£€("):
            start -= 1  # ".99"
        if span := match(text, start, floor):
            spans.append(span)
            floor = span.end
        position = max(floor, run.start() + 1) if span else run.end()
    return spans


def principal(text: str, spans: Sequence[S]) -> S | None:
    """The only value, or the first if the next is an aside or ends a range: "110 kW (150 PS)", "2-3"."""
    if len(spans) > 1 and not _SETS_ASIDE.match(text[spans[0].end : spans[1].start]):
        return None
    return spans[0] if spans else None
