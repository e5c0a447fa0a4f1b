"""An attribute while it is being built."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from enum import IntEnum
from statistics import fmean

from deepweave.evolution.building.columns import Sheet, SiteColumn
from deepweave.ontology import Attribute
from deepweave.values import Kind

PRICE = "price"  # in the stock
DERIVED = (Kind.LINK, Kind.IMAGE, Kind.UNIT)  # these come with other values, and from no column


class Origin(IntEnum):
    """Where an attribute comes from. An earlier origin wins a phrase that two attributes claim."""

    EXAMPLES = 0
    FORMS = 1
    STOCK = 2
    PAGES = 3


@dataclass(eq=False)
class Draft:
    given: Attribute  # what is known of it without the matched columns
    origin: Origin
    values: list[str] = field(default_factory=list)  # from the examples or a form's options
    is_kind_open: bool = False  # whether more values may change its kind
    opens_names: bool = False  # whether the examples' values are the first word of their records' names
    is_stocked: bool = False  # whether it has the words of a stock attribute
    is_main_amount: bool = False
    columns: list[SiteColumn] = field(default_factory=list)  # matched on any site
    lost_labels: set[tuple[str, ...]] = field(default_factory=set)  # seen beside it, on another column

    @property
    def name(self) -> str:
        return self.given.name

    @property
    def sources(self) -> set[str]:
        return {column.source for column in self.columns}

    def columns_on(self, sheet: Sheet) -> list[SiteColumn]:
        return [column for column in self.columns if column.table is sheet.table]

    def shares(self, sheets: list[Sheet]) -> dict[str, float]:
        """By source, the share of records that have it."""
        shares: dict[str, list[float]] = defaultdict(list)
        for sheet in sheets:
            matched = (column.column.by_record for column in self.columns_on(sheet))
            shares[sheet.source].append(
                len(sheet.named.get(self.name, set()).union(*matched)) / sheet.records
            )
        return {source: fmean(each) for source, each in shares.items()}
