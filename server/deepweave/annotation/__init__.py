"""Columns to attributes."""

from deepweave.annotation.details import link_of, with_details
from deepweave.annotation.domains import DomainPoll
from deepweave.annotation.pipeline import Analysis, Method, analyse, annotate_page
from deepweave.annotation.results import AnnotatedRecord, Annotation, Value

__all__ = [
    "Analysis",
    "AnnotatedRecord",
    "Annotation",
    "DomainPoll",
    "Method",
    "Value",
    "analyse",
    "annotate_page",
    "link_of",
    "with_details",
]
