"""The public Python API: extract, inspect, ingest and query."""

from importlib import import_module
from typing import TYPE_CHECKING

from deepweave.workspace.formats import FORMATS, MediaTypes, cell_text, csv_lines, json_line, one_line
from deepweave.workspace.results import (
    IngestReport,
    PageReport,
    PageResult,
    PageWarning,
    Record,
    Records,
    Rows,
)

if TYPE_CHECKING:
    from deepweave.workspace.analyses import ontology_of, suggest_domain
    from deepweave.workspace.extraction import extract, extract_pages
    from deepweave.workspace.inspection import Inspection, inspect, inspect_pages
    from deepweave.workspace.saved import SavedQuery, saved_queries
    from deepweave.workspace.teaching import LearnReport, learn
    from deepweave.workspace.turtle import write_turtle
    from deepweave.workspace.workspace import Workspace

__all__ = [
    "FORMATS",
    "IngestReport",
    "Inspection",
    "LearnReport",
    "MediaTypes",
    "PageReport",
    "PageResult",
    "PageWarning",
    "Record",
    "Records",
    "Rows",
    "SavedQuery",
    "Workspace",
    "cell_text",
    "csv_lines",
    "extract",
    "extract_pages",
    "inspect",
    "inspect_pages",
    "json_line",
    "learn",
    "one_line",
    "ontology_of",
    "saved_queries",
    "suggest_domain",
    "write_turtle",
]

# Extracting needs no store, and querying needs no extractor.
_MODULES = {
    "extract": "extraction",
    "extract_pages": "extraction",
    "inspect": "inspection",
    "inspect_pages": "inspection",
    "Inspection": "inspection",
    "learn": "teaching",
    "LearnReport": "teaching",
    "ontology_of": "analyses",
    "SavedQuery": "saved",
    "saved_queries": "saved",
    "suggest_domain": "analyses",
    "write_turtle": "turtle",
    "Workspace": "workspace",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
