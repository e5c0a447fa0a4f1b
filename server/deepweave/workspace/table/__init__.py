"""A domain's current records from all sources, as one table."""

from deepweave.workspace.table.model import (
    MARK,
    SOURCE,
    Column,
    Facet,
    Group,
    Range,
    Row,
    Selection,
    TablePage,
)
from deepweave.workspace.table.table import Table

__all__ = ["MARK", "SOURCE", "Column", "Facet", "Group", "Range", "Row", "Selection", "Table", "TablePage"]
