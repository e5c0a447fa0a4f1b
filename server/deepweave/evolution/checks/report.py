"""What the checks find."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from deepweave.errors import OntologyError

_RECORDS_NAMED = 3


class Check(StrEnum):
    SHAPES = "shapes"
    ALIASES = "aliases"
    SYNONYMY = "synonymy"
    DEPENDENCE = "dependence"
    RECORDS = "records"
    CONFIRMED = "confirmed"
    CONSISTENCY = "consistency"
    # Only learned changes meet these two.
    PINNED = "pinned"
    UNDONE = "undone"


WAIVABLE = (Check.ALIASES, Check.SYNONYMY, Check.DEPENDENCE, Check.RECORDS)


class BrokenRecord(NamedTuple):
    iri: str
    page: str
    text: str

    def __str__(self) -> str:
        return f'<{self.iri}> "{self.text[:50]}" in {self.page}'


@dataclass(frozen=True)
class Conflict:
    check: Check
    message: str
    records: tuple[BrokenRecord, ...] = ()
    has_more: bool = False  # the search stopped at these records

    @property
    def summary(self) -> str:
        count = len(self.records)
        breaks = f"; it would break {'at least ' * self.has_more}{count:,} record{'s' * (count > 1)}"
        return f"{self.check}: {self.message}{breaks if count else ''}"

    def __str__(self) -> str:
        named = ", ".join(map(str, self.records[:_RECORDS_NAMED]))
        return self.summary + (f": {named}" if named else "") + ", ..." * (len(self.records) > _RECORDS_NAMED)


@dataclass(frozen=True)
class Report:
    conflicts: tuple[Conflict, ...] = ()
    skipped: tuple[str, ...] = ()  # what could not be checked, and why
    waived: tuple[str, ...] = ()

    @property
    def notes(self) -> tuple[str, ...]:
        waived = (f"waived: {each}" for each in self.waived)
        return *waived, *(f"not checked: {each}" for each in self.skipped)

    @property
    def passed(self) -> bool:
        return not self.conflicts


class RefusedError(OntologyError):
    """A change failed the checks, and nothing was changed."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return "the change is refused: " + "; ".join(map(str, self.report.conflicts))
