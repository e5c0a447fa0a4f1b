"""Rows as plain text. On a terminal a table fits its width; in a pipe each row is one whole line."""

from __future__ import annotations

import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells, set_cell_size

from deepweave.workspace import cell_text

_GAP = "  "
_NARROWEST = 14  # for a column that must be cut or wrapped
_WIDEST_PADDED = 60
_NUMBER = re.compile(r"-?[0-9]{1,12}(?:\.[0-9]+)?")
_WORD = re.compile(r"\S+\s*")


class Table:
    def __init__(self, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
        by_column = [_texts(cells) for cells in zip(columns, *rows, strict=True)]
        self._lines = list(zip(*by_column, strict=True))
        self._widths = [max(map(cell_len, cells)) for cells in by_column]
        self._is_number = [all(_NUMBER.fullmatch(cell) for cell in cells[1:] if cell) for cells in by_column]
        self._extra: dict[int, int] = {}
        self._room = shutil.get_terminal_size().columns if sys.stdout.isatty() else None

    def print_whole(self) -> None:
        """Show every cell in full: wrapped, or one field a line if there are too many columns."""
        widths = self._fitted(range(len(self._widths)))
        if widths is None:
            self._print_fields()
        else:
            self._print(widths, wrap=True)

    def print_preview(self, by_importance: Sequence[int]) -> list[str]:
        """Show a line for each row, with the columns that fit. Returns the names of the others."""
        chosen = [by_importance[0]]
        self._extra = {chosen[0]: _NARROWEST}  # the first says what a row is, so it gets more room
        for column in by_importance[1:]:
            if self._fitted([*chosen, column]):
                chosen.append(column)
        self._print(self._fitted(sorted(chosen)) or {chosen[0]: _NARROWEST}, wrap=False)
        return [name for column, name in enumerate(self._lines[0]) if column not in chosen]

    def _fitted(self, columns: Sequence[int]) -> dict[int, int] | None:
        """Widths by column, with the widest narrowed until all fit."""
        if self._room is None:
            return {column: min(self._widths[column], _WIDEST_PADDED) for column in columns}
        for widest in range(self._room, _NARROWEST - 1, -1):
            widths = {
                column: min(self._widths[column], widest + self._extra.get(column, 0)) for column in columns
            }
            if sum(widths.values()) + len(_GAP) * (len(widths) - 1) <= self._room:
                return widths
        return None

    def _print(self, widths: dict[int, int], wrap: bool) -> None:
        for number, line in enumerate(self._lines):
            pieces = [self._pieces(line[column], width, wrap) for column, width in widths.items()]
            for cells in zip_longest(*pieces, fillvalue=""):
                padded = (
                    self._padded(cell, *place) for cell, place in zip(cells, widths.items(), strict=True)
                )
                print(_GAP.join(padded).rstrip())
            if number == 0:
                print(_GAP.join("-" * width for width in widths.values()))

    def _pieces(self, cell: str, width: int, wrap: bool) -> Iterable[str]:
        if self._room is None or cell_len(cell) <= width:
            return [cell]
        return _wrapped(cell, width) if wrap else [set_cell_size(cell, width - 1) + "…"]

    def _padded(self, cell: str, column: int, width: int) -> str:
        padding = " " * (width - cell_len(cell))
        return padding + cell if self._is_number[column] else cell + padding

    def _print_fields(self) -> None:
        columns, *rows = self._lines
        width = max(map(cell_len, columns))
        for row in rows:
            for column, cell in zip(columns, row, strict=True):
                print(f"{set_cell_size(column, width)}{_GAP}{cell}".rstrip())
            print()


def _texts(cells: Sequence[object]) -> list[str]:
    """A column's cells. Amounts get one number of decimals, so that 8.5 lines up with 8.99."""
    places = max((len(repr(cell).partition(".")[2]) for cell in cells if isinstance(cell, float)), default=0)
    is_amount = 0 < places <= 2
    return [
        f"{cell:.{places}f}" if is_amount and isinstance(cell, int | float) else cell_text(cell)
        for cell in cells
    ]


def _wrapped(text: str, width: int) -> Iterator[str]:
    line = ""
    for word in _WORD.findall(text):
        if line and cell_len(line + word.rstrip()) > width:
            yield line.rstrip()
            line = ""
        *whole, rest = chop_cells(line + word.rstrip(), width)
        yield from whole
        line = rest + " "
    yield line.rstrip()
