"""An attribute while it is being built."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum

from deepweave.evolution.building.columns import SiteColumn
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
    is_main_amount: bool = False
    columns: list[SiteColumn] = field(default_factory=list)  # matched on any site
    lost_labels: set[tuple[str, ...]] = field(default_factory=set)  # seen beside it, on another column

    @property
    def name(self) -> str:
        return self.given.name

    @property
    def sources(self) -> set[str]:
        return {column.source for column in self.columns}
