"""Text to typed values."""

from deepweave.values.columns import read_column
from deepweave.values.currencies import currency_code
from deepweave.values.dates import is_year
from deepweave.values.folding import fold
from deepweave.values.kinds import (
    CHECKED_CODES,
    DECIMAL_KINDS,
    DERIVED_KINDS,
    NAMED_KINDS,
    WHOLE_KINDS,
    Hints,
    Kind,
    Mention,
    Reading,
    Scalar,
)
from deepweave.values.likeness import person_likeness
from deepweave.values.mentions import find_mentions
from deepweave.values.people import split_people

__all__ = [
    "CHECKED_CODES",
    "DECIMAL_KINDS",
    "DERIVED_KINDS",
    "NAMED_KINDS",
    "WHOLE_KINDS",
    "Hints",
    "Kind",
    "Mention",
    "Reading",
    "Scalar",
    "currency_code",
    "find_mentions",
    "fold",
    "is_year",
    "person_likeness",
    "read_column",
    "split_people",
]
