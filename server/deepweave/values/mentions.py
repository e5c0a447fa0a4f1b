"""The stretches of a text that show their kind by themselves."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from deepweave.values.dates import match_date
from deepweave.values.durations import match_duration
from deepweave.values.folding import level
from deepweave.values.identifiers import VIN, match_gtin, match_isbn
from deepweave.values.kinds import Kind, Mention
from deepweave.values.money_ranges import match_price
from deepweave.values.numerals import match_signed
from deepweave.values.ratings import STARS, is_star_rating, match_percent, match_rating
from deepweave.values.scanning import Span, scan
from deepweave.values.times import match_time

_may_mention = re.compile(r"[\d★⭐☆]|://|www\.").search
_may_hold_whole = re.compile(r"[★⭐☆]|://|www\.|[A-Z0-9]{17}").search
# Values whose digits are not to be looked at one by one.
_WHOLE = re.compile(rf"(?P<link>\b(?:https?://|www\.)[^\s<>\"]*[\w/=#])|(?P<vin>{VIN})|(?P<rating>{STARS})")
_LONGEST_CACHED = 200

# The first to match wins.
_MATCHERS: tuple[tuple[Kind, Callable[[str, int, int], Span | None]], ...] = (
    (Kind.MONEY, match_price),
    (Kind.ISBN, match_isbn),
    (Kind.GTIN, match_gtin),
    (Kind.DATE, match_date),
    (Kind.DURATION, match_duration),
    (Kind.TIME, match_time),
    (Kind.PERCENT, match_percent),
    (Kind.RATING, match_rating),
    (Kind.DECIMAL, match_signed),
)


def find_mentions(text: str) -> tuple[Mention, ...]:
    """The mentions in one line of text, left to right and without overlap."""
    if not _may_mention(text):
        return ()
    return _find_cached(text) if len(text) <= _LONGEST_CACHED else _find(text)


def _find(text: str) -> tuple[Mention, ...]:
    text = level(text)
    if not _may_hold_whole(text):
        return tuple(scan(text, _match))
    mentions: list[Mention] = []
    position = 0
    for whole in _find_whole(text):
        mentions += [*_scan_part(text, position, whole.start), whole]
        position = whole.end
    return (*mentions, *_scan_part(text, position, len(text)))


_find_cached = lru_cache(maxsize=1 << 15)(_find)


def _find_whole(text: str) -> Iterator[Mention]:
    for found in _WHOLE.finditer(text):
        if not found["rating"] or is_star_rating(found[0], text):
            yield Mention(Kind(str(found.lastgroup)), *found.span())


def _scan_part(text: str, start: int, end: int) -> list[Mention]:
    return [Mention(m.kind, m.start + start, m.end + start) for m in scan(text[start:end], _match)]


def _match(text: str, position: int, floor: int) -> Mention | None:
    for kind, match in _MATCHERS:
        if span := match(text, position, floor):
            return Mention(kind, span.start, span.end)
    return None
