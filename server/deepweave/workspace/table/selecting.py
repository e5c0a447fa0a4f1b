"""Which of a frame's records a selection means, and in what order."""

from __future__ import annotations

import re
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from deepweave.errors import QueryError
from deepweave.values import Hints, Kind, Scalar, fold, read_column
from deepweave.workspace.table.frame import Frame
from deepweave.workspace.table.model import Column, Given, Range, Selection
from deepweave.workspace.table.sheets import BETWEEN_TEXTS

Places = Sequence[int]

_MOST_WORDS = 20
_MOST_SHARED = 1 << 15  # keys of a sort, so that equal values take no more memory
_NUMBER = re.compile(r"[+-]?(?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:[eE][+-]?[0-9]{1,2})?")
_DURATION_PART = re.compile(r"([0-9]{1,9})([DHMS])")
_SECONDS = {"D": 86_400, "H": 3600, "M": 60, "S": 1}
_BOUNDS = {
    Kind.DATE: ("2025-03-31, 2025-03 or 2025", re.compile(r"[0-9]{4}(-[0-9]{2}){0,2}")),
    Kind.TIME: ("14:30", re.compile(r"[0-9]{2}(:[0-9]{2}){1,2}")),
    Kind.DURATION: ("PT2H5M", re.compile(r"P(?=.*[0-9])([0-9]{1,9}D)?(T([0-9]{1,9}[HMS]){1,3})?")),
}


class Selected:
    def __init__(self, frame: Frame, selection: Selection) -> None:
        self._frame = frame
        self.filters = {name: _wanted(frame.column(name), given) for name, given in selection.filters.items()}
        self._found = _searched(frame, selection.search)
        if selection.records is not None:
            named = set(map(frame.place_of, selection.records))
            self._found = [place for place in self._found if place in named]
        filtered = self._filtered(self._found)
        for name, bounds in selection.ranges.items():
            self._found = _within(frame, frame.column(name), bounds, self._found, filtered)
        self.places = self._filtered(self._found) if selection.ranges else filtered
        self._ranks = _ranks(frame, selection.sort) if selection.sort else None

    def in_order(self) -> Places:
        return sorted(self.places, key=self._ranks.__getitem__) if self._ranks else self.places

    def without_filter(self, name: str) -> Places:
        """What a facet counts, so that its other values can still be chosen."""
        return self._filtered(self._found, name) if name in self.filters else self.places

    def _filtered(self, places: Places, apart_from: str | None = None) -> Places:
        for name, wanted in self.filters.items():
            if name == apart_from or not wanted:
                continue
            values = self._frame.values(name)
            if self._frame.columns[name].many:
                places = [place for place in places if not wanted.isdisjoint(values[place] or ())]
            else:
                places = [place for place in places if values[place] in wanted]
        return places


def _searched(frame: Frame, search: str) -> Places:
    if not (words := set(fold(search).split())):
        return range(frame.size)
    if len(words) > _MOST_WORDS:
        raise QueryError(f"a search takes at most {_MOST_WORDS} words")
    sought = [(word, _as_isbn(word) or word) for word in sorted(words, key=len, reverse=True)]
    places: list[int] = []
    for start, sheet in zip(frame.starts, frame.sheets, strict=True):
        if all(word in sheet.texts or other in sheet.texts for word, other in sought):
            found = list(enumerate(sheet.texts.split(BETWEEN_TEXTS), start))
            for word, other in sought:
                found = [(place, text) for place, text in found if word in text or other in text]
            places += [place for place, _ in found]
    return places


def _as_isbn(word: str) -> str | None:
    """It is stored in one spelling, and printed in several."""
    isbn = read_column(Kind.ISBN, [word], Hints())[0]
    return str(isbn.value) if isbn else None


def _wanted(column: Column, given: Given | Sequence[Given]) -> set[Scalar]:
    if column.unit:
        raise QueryError(f"{column.name} is an amount with a {column.unit}; give it a range, not a filter")
    values = [given] if isinstance(given, Given) else given
    return {_number(column, value) if column.numeric else str(value) for value in values}


def _within(frame: Frame, column: Column, bounds: Range, places: Places, filtered: Places) -> Places:
    values, units = frame.values(column.name), frame.units(column)
    present = {units[place] for place in filtered if values[place] is not None}
    if bounds.unit is None and len(present) > 1:
        choices = ", ".join(sorted(filter(None, present)))
        raise QueryError(f"{column.name} comes in more than one {column.unit}; give one of: {choices}")
    if bounds.unit and not column.unit:
        raise QueryError(f"{column.name} has no currency or unit")
    unit = fold(bounds.unit or next(iter(present), None) or "")
    alike = {each for each in set(units) if fold(each or "") == unit}
    low, high = _bound(column, bounds.low), _bound(column, bounds.high)
    if isinstance(high, str):
        high += "~"  # up to 2020 means to its end
    key = _key(column)
    inside = {
        value
        for value in frame.counts(column, places)
        if (low is None or low <= key(value)) and (high is None or key(value) <= high)
    }
    if column.many:
        return [place for place in places if units[place] in alike and inside & set(values[place] or ())]
    return [place for place in places if values[place] in inside and units[place] in alike]


def _bound(column: Column, given: Given | None) -> Any:
    if not column.numeric and column.kind not in _BOUNDS:
        raise QueryError(f"{column.name} is of the kind {column.kind}, which has no range")
    if given is None:
        return None
    if column.numeric:
        return _number(column, given)
    example, pattern = _BOUNDS[column.kind]
    if not pattern.fullmatch(text := str(given).strip().upper()):
        raise QueryError(f"{column.name}: {given!r} is not a {column.kind} such as {example}")
    return _key(column)(text)


def _number(column: Column, given: Given) -> Decimal:
    if not _NUMBER.fullmatch(text := str(given).strip()):
        raise QueryError(f"{column.name}: {given!r} is not a number such as 1234.5")
    return Decimal(text)


def _key(column: Column) -> Callable[[Any], Any]:
    if column.kind is Kind.DURATION:
        return lambda text: sum(int(n) * _SECONDS[unit] for n, unit in _DURATION_PART.findall(text))
    return (lambda value: value) if column.numeric or column.kind in _BOUNDS else fold


def _ranks(frame: Frame, sort: str) -> Sequence[int]:
    """Amounts sort within their currency or unit, the commonest first. Records with no value come last."""
    if sort not in frame.ranks:
        column = frame.column(sort.removeprefix("-"))
        cells, units = frame.cells(column.name), frame.units(column)
        key = lru_cache(_MOST_SHARED)(_key(column))
        keys = [None if cell is None else key(cell[0] if column.many else cell) for cell in cells]
        ranks = dict.fromkeys((each for each in keys if each is not None), 0)
        for rank, each in enumerate(sorted(ranks, reverse=sort.startswith("-"))):
            ranks[each] = rank
        counts = Counter(units)
        by_use = sorted(counts, key=lambda unit: (unit is None, -counts[unit], unit))
        starts = {unit: place * len(ranks) for place, unit in enumerate(by_use)}
        last = len(starts) * len(ranks)
        pairs = zip(keys, units, strict=True)
        frame.ranks[sort] = array("q", (last if k is None else starts[unit] + ranks[k] for k, unit in pairs))
    return frame.ranks[sort]
