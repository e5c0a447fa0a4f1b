"""Reads a watchlist: a table with a query in each row, as people and spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from deepweave.errors import HarvestError
from deepweave.texts import naming, read_text

MAX_WATCHLIST_BYTES = 2_000_000
MOST_QUERIES = 5_000

_SEPARATORS = "\t,;|"  # a list of one column is read whole, commas and all
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_FAILED_FORMULA = re.compile(r"#(?:N/A|[A-Z/0]{3,8}[!?])")
_OPERATOR = r"(?:!=|<=|>=|[=<>])"
NEXT_CONDITION = re.compile(rf"(?<![\s;,&])[\s;,&]++(?=[^\W\d][\w-]*\s*{_OPERATOR})")
_LIMIT = re.compile(r"(?i)(?:(max|min)(?:imum)?[ _.-]++)?(.*?)(?:[ _-]{1,3}\(?(max|min)(?:imum)?\)?)?")
_LIMITS = {"max": "<=", "min": ">="}
_QUERY, _DOMAIN = "query", "domain"
_SPECIAL = {
    **dict.fromkeys(("query", "queries", "keyword", "keywords", "search"), _QUERY),
    **dict.fromkeys(("note", "notes", "comment", "comments"), ""),
    _DOMAIN: _DOMAIN,
}


class Wanted(NamedTuple):
    conditions: list[str]
    domain: str = ""
    place: str = ""  # the file and line, for an error


def condition_text(name: str, value: object) -> str:
    """A value may bring its own operator, as "<=20" does."""
    text = str(value).strip()
    return name + text if re.match(_OPERATOR, text) else f"{name}={text}"


def read_watchlist(path: Path, is_attribute: Callable[[str], bool]) -> list[Wanted]:
    with naming(path, HarvestError):
        text = normalize("NFC", read_text(path, MAX_WATCHLIST_BYTES))
    try:
        tables = [_rows(text, separator) for separator in _SEPARATORS]
    except csv.Error as error:
        raise HarvestError(f"{path}: not CSV: {error}") from None
    if max(map(len, tables)) > MOST_QUERIES:
        raise HarvestError(f"{path}: more than the limit of {MOST_QUERIES:,} rows")

    def column(cell: str) -> str | None:
        """What a header's cell stands for: an attribute with any operator, or a special column."""
        if cell.lower() in _SPECIAL or is_attribute(cell):
            return _SPECIAL.get(cell.lower(), cell)
        before, name, after = _LIMIT.fullmatch(cell).groups("")  # type: ignore[union-attr]
        if not before + after:
            name = cell.rstrip("<>=! ")
        operator = _LIMITS.get((before or after).lower()) or cell[len(name) :].strip()
        return name + operator if is_attribute(name) else None

    headers = [
        (sum(bool(column(cell)) for cell in cells if cell), -at, -order)
        for order, rows in enumerate(tables)
        for at, (_, cells) in enumerate(rows[:10])
    ]
    known, at, order = max(headers, default=(0, 0, 0))
    if known:
        wanted = list(_under_header(tables[-order][-at:], column, path))
    elif all(re.search(_OPERATOR, cells[0]) for _, cells in tables[0]):  # a query a line, with no header
        wanted = [Wanted(_split(" ".join(cells)), "", f"{path}, line {line}") for line, cells in tables[0]]
    else:
        raise HarvestError(f"{path}: no header row names an attribute, such as title, or a column query")
    if not wanted:
        raise HarvestError(f"{path}: it has no query")
    return wanted


def _rows(text: str, separator: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = (
        (reader.line_num, [" ".join(_CONTROLS.sub(" ", cell).split()) for cell in cells]) for cells in reader
    )
    filled = ((line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("# "))
    return list(islice(filled, MOST_QUERIES + 1))


def _under_header(
    rows: list[tuple[int, list[str]]], column: Callable[[str], str | None], path: Path
) -> Iterator[Wanted]:
    (first, header), *body = rows
    columns = [column(cell) if cell else None for cell in header]
    for cell, name in zip(header, columns, strict=True):
        if cell and name is None:  # left out, it would widen every query
            raise HarvestError(
                f"{path}, line {first}: the column {cell!r} is no attribute; call it note to skip it"
            )
    for line, cells in body:
        conditions, domain, place = list[str](), "", f"{path}, line {line}"
        for at, cell in enumerate(cells if cells != header else ()):
            name = columns[at] if at < len(columns) else None
            if cell and name is None:
                raise HarvestError(
                    f"{place}: {cell!r} is under no header; quote a value that holds a separator"
                )
            if name and _FAILED_FORMULA.fullmatch(cell):
                raise HarvestError(f"{place}: {cell} is a spreadsheet's error; mend or empty the cell")
            if name == _DOMAIN:
                domain = cell
            elif name == _QUERY:
                conditions += _split(cell)
            elif cell and name:
                conditions.append(name + cell if name[-1] in "=<>" else condition_text(name, cell))
        if conditions:
            yield Wanted(conditions, domain, place)


def _split(text: str) -> list[str]:
    """`title=dune author=herbert` is two conditions, and `list price<20` one."""
    conditions: list[str] = []
    for part in NEXT_CONDITION.split(text.strip(" ;,")):
        if conditions and not re.search(_OPERATOR, conditions[-1]):
            conditions[-1] += f" {part}"
        elif part:
            conditions.append(part)
    return conditions
