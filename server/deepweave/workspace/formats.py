"""The formats of answers and records, in which text from a page stays text."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

CSV = "text/csv"
TSV = "text/tab-separated-values"
TURTLE = "text/turtle"
N_TRIPLES = "application/n-triples"
RESULTS_JSON = "application/sparql-results+json"
RESULTS_XML = "application/sparql-results+xml"
JSON_LD = "application/ld+json"
RDF_XML = "application/rdf+xml"


class MediaTypes(NamedTuple):
    rows: str | None  # for SELECT and ASK
    graph: str | None  # for CONSTRUCT and DESCRIBE


FORMATS: Mapping[str, MediaTypes] = {
    "json": MediaTypes(RESULTS_JSON, JSON_LD),
    "xml": MediaTypes(RESULTS_XML, RDF_XML),
    "csv": MediaTypes(CSV, None),
    "tsv": MediaTypes(TSV, None),
    "turtle": MediaTypes(None, TURTLE),
    "ntriples": MediaTypes(None, N_TRIPLES),
    "jsonld": MediaTypes(None, JSON_LD),
    "rdfxml": MediaTypes(None, RDF_XML),
}

_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=datetime.isoformat).encode
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?(?:[0-9]*\.)?[0-9]+(?:[eE][+-]?[0-9]+)?")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str) -> str:
    """Text that cannot move a terminal's cursor, recolour it or reverse its neighbours."""
    return _CONTROLS.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def cell_text(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(cell_text, value))
    return "" if value is None else one_line(str(value))


def json_line(value: object) -> str:
    line = _as_json(value)
    if not line.isprintable():  # quicker than the search
        line = _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
    return line + "\n"


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """A cell that a spreadsheet would run as a formula gets an apostrophe in front."""
    line = io.StringIO()
    writer = csv.writer(line)
    for row in rows:
        cells = map(cell_text, row)
        writer.writerow(
            f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell for cell in cells
        )
        yield line.getvalue()
        line.seek(0)
        line.truncate()
