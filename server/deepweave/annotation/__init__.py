"""Columns to attributes."""

from deepweave.annotation.pipeline import annotate_page
from deepweave.annotation.results import AnnotatedRecord, Annotation, Value

__all__ = ["AnnotatedRecord", "Annotation", "Value", "annotate_page"]
