"""The integrated table as CSV, XLSX and Parquet, a row at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import chain, islice
from shutil import copyfileobj
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

from deepweave.errors import SettingsError
from deepweave.values import WHOLE_KINDS
from deepweave.workspace.formats import cell_text, csv_lines
from deepweave.workspace.table import Column, Row

_PROVENANCE = ("source", "captured", "marks", "record", "entity")
_SHEET_ROWS = 1_048_575  # below the header
_ROW_GROUP = 10_000


def write_csv(columns: Sequence[Column], rows: Iterable[Row], output: IO[bytes]) -> None:
    cells = (map(_spelled, row) for row in _cells(columns, rows))
    output.writelines(line.encode() for line in csv_lines(chain([_header(columns)], cells)))


def write_xlsx(columns: Sequence[Column], rows: Iterable[Row], output: IO[bytes]) -> None:
    """Text goes into text cells, which no spreadsheet evaluates. Rows past a sheet's end go on the next."""
    from xlsxwriter import Workbook

    header = _header(columns)
    with TemporaryDirectory() as folder, TemporaryFile() as file:
        book = Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        bold, moment = book.add_format({"bold": True}), book.add_format({"num_format": "yyyy-mm-dd hh:mm"})

        def new_sheet() -> Any:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(header) - 1, 18)
            for place, name in enumerate(header):
                sheet.write_string(0, place, name, bold)
            return sheet

        sheet, line = new_sheet(), 0
        for cells in _cells(columns, rows):
            sheet, line = (new_sheet(), 1) if line == _SHEET_ROWS else (sheet, line + 1)
            for place, value in enumerate(cells):
                if isinstance(value, datetime):
                    sheet.write_datetime(line, place, value.replace(tzinfo=None), moment)
                elif isinstance(value, int | Decimal):
                    sheet.write_number(line, place, float(value))
                elif value:
                    sheet.write_string(line, place, cell_text(value))
        book.close()
        file.seek(0)
        copyfileobj(file, output)


def write_parquet(columns: Sequence[Column], rows: Iterable[Row], output: IO[bytes]) -> None:
    try:
        import pyarrow
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise SettingsError("Parquet needs pyarrow: run `pip install 'deepweave[parquet]'`") from None

    def type_of(column: Column) -> Any:
        number = pyarrow.int64() if column.kind in WHOLE_KINDS else pyarrow.float64()
        one = number if column.numeric else pyarrow.string()
        return pyarrow.list_(one) if column.many else one

    text = pyarrow.string()
    types = [*map(type_of, columns), text, pyarrow.timestamp("us", "UTC"), pyarrow.list_(text), text, text]
    schema = pyarrow.schema(zip(_header(columns), types, strict=True))
    cells = ([*map(_without_decimals, row)] for row in _cells(columns, rows))
    with ParquetWriter(output, schema, compression="zstd") as writer:
        while group := list(islice(cells, _ROW_GROUP)):
            writer.write_table(pyarrow.table([*map(list, zip(*group, strict=True))], schema=schema))


def _header(columns: Sequence[Column]) -> list[str]:
    names = [column.name for column in columns]
    return [*names, *(f"dw:{name}" if name in names else name for name in _PROVENANCE)]


def _cells(columns: Sequence[Column], rows: Iterable[Row]) -> Iterator[list[Any]]:
    names = [column.name for column in columns]
    for row in rows:
        yield [*map(row.fields.get, names), row.source, row.captured, list(row.marks), row.record, row.entity]


def _spelled(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    return f"{value:f}" if isinstance(value, Decimal) else value


def _without_decimals(value: object) -> object:
    if isinstance(value, list):
        return [*map(_without_decimals, value)]
    return float(value) if isinstance(value, Decimal) else value
