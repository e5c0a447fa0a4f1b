"""What the Python API gives back."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from deepweave.errors import PageError
from deepweave.workspace.formats import one_line

if TYPE_CHECKING:
    from deepweave.annotation import AnnotatedRecord, Annotation
    from deepweave.evolution.changes import Change
    from deepweave.evolution.proposals import Proposal
    from deepweave.ontology import Attribute
    from deepweave.values import Scalar
    from deepweave.wrappers import Field

Shape = TypeVar("Shape")

_log = logging.getLogger("deepweave")


class PageWarning(UserWarning):
    """A page could not be read, and the others were."""


@dataclass(slots=True)
class Record:
    """One result on a page. An attribute that may have many values always has a list."""

    page: str
    source: str
    text: str
    fields: dict[str, Any]  # typed: text, int or float
    shown: dict[str, Any]  # as the page spells them
    confidence: dict[str, Any]


@dataclass(frozen=True, slots=True)
class PageResult:
    page: str
    source: str
    records: list[Record]
    annotation: Annotation = field(repr=False)  # with exact decimals and each value's place on the page

    @property
    def why_empty(self) -> str | None:
        return self.annotation.why_empty


@dataclass(frozen=True, slots=True)
class ShapedPage(Generic[Shape]):
    """A page's result in the form that a worker gave it. The source is settled later, and is not in it."""

    page: str
    source: str
    records: int
    why_empty: str | None
    shape: Shape

    @classmethod
    def of(cls, result: PageResult, shaper: Callable[[PageResult], Shape]) -> ShapedPage[Shape]:
        return cls(result.page, result.source, len(result.records), result.why_empty, shaper(result))


class Rows(list[dict[str, Any]]):
    """Each row has every column; a missing value is None."""

    def __init__(self, columns: Sequence[str], rows: Iterable[Iterable[object]] = ()) -> None:
        super().__init__(dict(zip(columns, row, strict=True)) for row in rows)
        self.columns = list(columns)


class Records(list[Record]):
    def __init__(self, records: Iterable[Record] = ()) -> None:
        super().__init__(records)
        self.failures: list[PageError] = []
        self.empty: dict[str, str | None] = {}  # why, by page

    def rows(self, attributes: Sequence[str] | None = None) -> Rows:
        """One flat table: page, source, and these attributes, or else all that occur."""
        if attributes is None:
            attributes = list({name: None for record in self for name in record.fields})
        # A page may have a column of its own called "source".
        origin = [f"_{name}" if name in attributes else name for name in ("page", "source")]
        cells = ([record.page, record.source, *map(record.fields.get, attributes)] for record in self)
        return Rows([*origin, *attributes], cells)


@dataclass(frozen=True, slots=True)
class PageReport:
    """What ingest did with one page."""

    page: str
    outcome: str  # "stored", "unchanged" or "outdated"
    records: int  # that passed validation
    records_set_aside: int
    values_set_aside: int  # of records that passed
    why_empty: str | None


@dataclass(frozen=True)
class Evolution:
    """What an ingest taught its domain, and what waits for a person's word."""

    version: int  # the domain's, afterwards
    learned: tuple[Change, ...] = field(default=(), repr=False)
    pages: int = 0  # annotated again
    failures: tuple[PageError, ...] = ()  # stored pages that could not be, and keep their records
    waiting: tuple[Proposal, ...] = field(default=(), repr=False)


@dataclass
class IngestReport:
    domain: str
    version: int  # that the pages were read with
    is_new_version: bool
    pages: list[PageReport] = field(default_factory=list, repr=False)
    failures: list[PageError] = field(default_factory=list)
    records: int = 0  # from pages that the store did not have
    records_set_aside: int = 0
    values_set_aside: int = 0
    evolution: Evolution = field(init=False)

    def __post_init__(self) -> None:
        self.evolution = Evolution(self.version)

    def add(self, page: PageReport | PageError) -> None:
        if isinstance(page, PageError):
            self.failures.append(page)
            return
        self.pages.append(page)
        if page.outcome != "unchanged":
            self.records += page.records
            self.records_set_aside += page.records_set_aside
            self.values_set_aside += page.values_set_aside


def page_result(
    page: str, source: str, annotation: Annotation, declared: Iterable[Attribute | Field]
) -> PageResult:
    many = {
        name for record in annotation.records for name, values in record.values.items() if len(values) > 1
    }
    many |= {each.name for each in declared if each.many}
    return PageResult(
        page, source, [_record(page, source, each, many) for each in annotation.records], annotation
    )


def _record(page: str, source: str, annotated: AnnotatedRecord, many: set[str]) -> Record:
    fields: dict[str, Any] = {}
    shown: dict[str, Any] = {}
    confidence: dict[str, Any] = {}
    for name, values in annotated.values.items():
        if values and name in many:
            fields[name] = [_plain(value.typed) for value in values]
            shown[name] = [value.shown for value in values]
            confidence[name] = [round(value.confidence, 3) for value in values]
        elif values:
            value = values[0]
            fields[name], shown[name] = _plain(value.typed), value.shown
            confidence[name] = round(value.confidence, 3)
    return Record(page, source, annotated.text, fields, shown, confidence)


def _plain(value: Scalar) -> str | int | float:
    if not isinstance(value, Decimal):
        return value
    return float(value) if "." in f"{value:f}" else int(value)


def tell(lines: Iterable[str]) -> None:
    """For what happens along the way. Unless logging is set up, it goes to standard error."""
    for line in lines:
        _log.warning("%s", one_line(line))


def announce(failures: Sequence[PageError], any_was_read: bool) -> None:
    """Keep failures from passing in silence, for callers who do not look at them."""
    raised = 0 if any_was_read else 1
    for failure in failures[raised:]:
        warnings.warn(str(failure), PageWarning, stacklevel=3)
    if failures and raised:
        raise failures[0]
