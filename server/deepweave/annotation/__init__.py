"""Columns to attributes."""

from deepweave.annotation.details import link_of, with_details
from deepweave.annotation.domains import DomainPoll
from deepweave.annotation.explanation import (
    Difference,
    ExplainedColumn,
    ExplainedReading,
    Reason,
    explain_columns,
    explain_readings,
)
from deepweave.annotation.pipeline import Analysis, Method, analyse, annotate_page
from deepweave.annotation.results import AnnotatedRecord, Annotation, Value

__all__ = [
    "Analysis",
    "AnnotatedRecord",
    "Annotation",
    "Difference",
    "DomainPoll",
    "ExplainedColumn",
    "ExplainedReading",
    "Method",
    "Reason",
    "Value",
    "analyse",
    "annotate_page",
    "explain_columns",
    "explain_readings",
    "link_of",
    "with_details",
]
