"""The forms that a worker gives a page's records, and how the parent puts the page's source into them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from deepweave.workspace.formats import csv_lines, json_line
from deepweave.workspace.results import PageResult, Record, ShapedPage


def whole(result: PageResult) -> PageResult:
    return result


def result_of(shaped: ShapedPage[PageResult]) -> PageResult:
    page, source, result = shaped.page, shaped.source, shaped.shape
    records = [Record(page, source, r.text, r.fields, r.shown, r.confidence) for r in result.records]
    return PageResult(page, source, records, result.annotation)


def fields_only(result: PageResult) -> list[dict[str, Any]]:
    return [record.fields for record in result.records]


def json_ends(result: PageResult) -> list[str]:
    """Each record's line after its page and source."""
    return [
        json_line({"text": r.text, "fields": r.fields, "shown": r.shown, "confidence": r.confidence})[1:]
        for r in result.records
    ]


def json_text(shaped: ShapedPage[list[str]]) -> str:
    start = json_line({"page": shaped.page, "source": shaped.source}).removesuffix("}\n")
    return "".join(f"{start}, {end}" for end in shaped.shape)


def csv_ends(names: Sequence[str], result: PageResult) -> list[str]:
    """Each record's line after its page and source."""
    return list(csv_lines(["", *map(record.fields.get, names)] for record in result.records))


def csv_text(shaped: ShapedPage[list[str]]) -> str:
    start = next(csv_lines([[shaped.page, shaped.source]])).removesuffix("\r\n")
    return "".join(start + end for end in shaped.shape)
