"""Reads a file of examples: JSON Lines, or CSV as spreadsheets save it."""

from __future__ import annotations

import csv
import io
import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from unicodedata import normalize

from deepweave.errors import ExamplesError
from deepweave.texts import naming, read_text

MAX_EXAMPLES_BYTES = 5_000_000
MAX_VALUES = 5_000
MAX_FIELDS = 100

_LONGEST_NAME = 300  # as in a wrapper's file
_PAGE = "page"
_NOT_FIELDS = frozenset({_PAGE, "source", "text", "shown", "confidence"})  # the rest of extract's output
_SEPARATORS = ",;\t|"
_SHAPE = '{"page": "shop/1.html", "fields": {"name": "Oak table"}}'
_Row = tuple[int, Any, Mapping[str, Any], Any]  # its line, page, fields and nodes


@dataclass(frozen=True)
class Example:
    """One record of a page, with its values as a person reads them there."""

    page: str
    fields: Mapping[str, tuple[str, ...]]
    line: int = 0  # in its file
    # For values that were clicked: their places in `Page.nodes`, in the order of the field's values.
    nodes: Mapping[str, tuple[int, ...]] = field(default_factory=dict)


def read_examples(path: str | Path) -> list[Example]:
    """A page's path counts from the working folder or, if it is not there, from the file's."""
    path = Path(path)
    with naming(path, ExamplesError):
        examples = parse_examples(normalize("NFC", read_text(path, MAX_EXAMPLES_BYTES)))
    return [replace(example, page=_located(example.page, path.parent)) for example in examples]


def parse_examples(text: str) -> list[Example]:
    rows = _json_rows(text) if text.lstrip()[:1] in ("{", "[") else _csv_rows(text)
    try:
        examples = [example for row in rows if (example := _example(*row)).fields]
    except csv.Error as error:
        raise ExamplesError(f"not CSV: {error}") from None
    if not examples:
        raise ExamplesError("no example has a value; give a page and the values of one of its records")
    if sum(len(values) for example in examples for values in example.fields.values()) > MAX_VALUES:
        raise ExamplesError(f"more than the limit of {MAX_VALUES:,} values; a few examples do")
    if len({name for example in examples for name in example.fields}) > MAX_FIELDS:
        raise ExamplesError(f"more than the limit of {MAX_FIELDS} fields")
    return examples


def _located(page: str, folder: Path) -> str:
    beside = folder / page
    return str(beside) if not os.path.exists(page) and os.path.exists(beside) else page  # noqa: PTH110 - Path.exists raises on a long name


def _plain_number(text: str) -> str:
    return str(float(text)) if "e" in text.lower() else text


def _tidy(value: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in value).split())


def _json_rows(text: str) -> Iterator[_Row]:
    """Objects one after the other, on a line each or not, or an array of them."""
    decoder, at, line = json.JSONDecoder(parse_float=_plain_number, parse_int=str), 0, 1
    while at < len(text):
        end = at + 1
        if not text[at].isspace():
            try:
                found, end = decoder.raw_decode(text, at)
            except json.JSONDecodeError as error:
                raise ExamplesError(f"line {error.lineno}: not JSON: {error.msg}") from None
            except RecursionError:
                raise ExamplesError(f"line {line}: nested too deeply; write {_SHAPE}") from None
            for row in found if isinstance(found, list) else [found]:
                keys = {key.strip().lower(): row[key] for key in row} if isinstance(row, dict) else {}
                if not isinstance(fields := keys.get("fields"), dict):
                    raise ExamplesError(f'line {line}: no "fields" object; write {_SHAPE}')
                yield line, keys.get(_PAGE), fields, keys.get("nodes")
        line, at = line + text.count("\n", at, end), end


def _csv_rows(text: str) -> Iterator[_Row]:
    """The header is the first row with a cell "page", and the separator is the one that makes it so."""
    for separator in _SEPARATORS:
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        for row in rows:
            header = [cell.strip() for cell in row]
            keys = [name.lower() for name in header]
            if _PAGE in keys and sum(map(bool, keys)) > 1:
                uses = Counter(keys)
                if twice := [name for name in header if name and uses[name.lower()] > 1]:
                    raise ExamplesError(f"line {rows.line_num}: two columns are called {twice[0]!r}")
                for cells in rows:
                    if any(map(str.strip, cells)) and [cell.strip() for cell in cells] != header:
                        yield _csv_row(rows.line_num, header, keys.index(_PAGE), cells)
                return
    raise ExamplesError('not JSON Lines, and no CSV header row has a column "page" beside the fields')


def _csv_row(line: int, header: list[str], page: int, cells: list[str]) -> _Row:
    if any(map(str.strip, cells[len(header) :])):
        raise ExamplesError(f"line {line}: more cells than the header; quote values that hold the separator")
    named = zip(header, cells, strict=False)
    fields = {name: cell for name, cell in named if name and name.lower() not in _NOT_FIELDS}
    return line, "".join(cells[page : page + 1]), fields, None


def _example(line: int, page: Any, fields: Mapping[str, Any], nodes: Any) -> Example:
    if not isinstance(page, str) or not page.strip():
        raise ExamplesError(f"line {line}: no page; give the path of the page that shows these values")
    values: dict[str, tuple[str, ...]] = {}
    for name, given in fields.items():
        listed = [value for value in (given if isinstance(given, list) else [given]) if value is not None]
        if not all(isinstance(value, str) for value in listed):
            raise ExamplesError(f"line {line}: {name} must be a text, a number or a list of them")
        if texts := tuple(filter(None, map(_tidy, listed))):
            if not 0 < len(_tidy(name)) <= _LONGEST_NAME:
                raise ExamplesError(f"line {line}: a field needs a name of 1 to {_LONGEST_NAME} characters")
            values[_tidy(name)] = texts
    clicked = {
        name: tuple(map(int, places))
        for name, places in (nodes.items() if isinstance(nodes, dict) else ())
        if isinstance(places, list) and len(places) == len(values.get(name, ()))
        if all(re.fullmatch("[0-9]{1,9}", str(place)) for place in places)
    }
    return Example(page.strip(), values, line, clicked)
