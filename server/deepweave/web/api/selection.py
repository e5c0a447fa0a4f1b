"""A selection of a table's rows, as a query string gives it."""

from __future__ import annotations

from collections import defaultdict

from flask import abort
from werkzeug.datastructures import MultiDict

from deepweave.web.api.schemas import Explained
from deepweave.web.api.searches import records_found
from deepweave.workspace.table import SOURCE, Range, Selection

PARAMETERS = {
    "q": Explained(str, "Words that must all occur."),
    "filter": Explained([str], "COLUMN:VALUE, as in format:Paperback. One column's values are alternatives."),
    "source": Explained([str], "A source's name."),
    "min": Explained([str], "COLUMN:VALUE, as in price:5."),
    "max": Explained([str], "COLUMN:VALUE, as in published:1999."),
    "unit": Explained([str], "COLUMN:UNIT, as in price:USD, for min and max where the amounts differ in it."),
    "sort": Explained(str, "A column, with - before it for high to low. Amounts sort within their unit."),
    "search": Explained(str, "The job of a search of live sources: only its matches. It is not public."),
}


def selection_of(arguments: MultiDict[str, str]) -> Selection:
    filters: dict[str, list[str]] = defaultdict(list)
    sources = [(SOURCE, name) for name in arguments.getlist("source") if name]
    for name, value in (*_pairs(arguments, "filter"), *sources):
        filters[name].append(value)
    low, high, units = (dict(_pairs(arguments, key)) for key in ("min", "max", "unit"))
    ranges = {name: Range(low.get(name), high.get(name), units.get(name)) for name in low | high | units}
    records = records_found(job) if (job := arguments.get("search")) else None
    return Selection(arguments.get("q", ""), dict(filters), ranges, arguments.get("sort", ""), records)


def _pairs(arguments: MultiDict[str, str], key: str) -> list[tuple[str, str]]:
    pairs = []
    for text in filter(None, arguments.getlist(key)):
        prefix = "dw:" if text.startswith("dw:") else ""
        name, colon, value = text.removeprefix(prefix).partition(":")
        if not colon:
            abort(400, f"{key}={text} is not {key}=COLUMN:VALUE")
        if value:
            pairs.append((prefix + name, value))
    return pairs
