"""Data areas, segmentation and alignment."""

from deepweave.records.area import Record, cut_records
from deepweave.records.cells import Carrier, Cell
from deepweave.records.choice import Rated, best_first, support
from deepweave.records.context import Context
from deepweave.records.glance import Glance
from deepweave.records.outline import Outline
from deepweave.records.ranking import Ranker, fitted_ranker
from deepweave.records.rating import detail_probability, rate_readings
from deepweave.records.reading import Form, Reading

__all__ = [
    "Carrier",
    "Cell",
    "Context",
    "Form",
    "Glance",
    "Outline",
    "Ranker",
    "Rated",
    "Reading",
    "Record",
    "best_first",
    "cut_records",
    "detail_probability",
    "fitted_ranker",
    "rate_readings",
    "support",
]
