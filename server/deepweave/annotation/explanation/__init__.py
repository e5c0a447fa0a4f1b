"""The steps of an analysis as plain data: the readings weighed, and why each column got its name."""

from deepweave.annotation.explanation.columns import ExplainedColumn, explain_columns
from deepweave.annotation.explanation.readings import Difference, ExplainedReading, explain_readings
from deepweave.annotation.explanation.reasons import Reason

__all__ = [
    "Difference",
    "ExplainedColumn",
    "ExplainedReading",
    "Reason",
    "explain_columns",
    "explain_readings",
]
