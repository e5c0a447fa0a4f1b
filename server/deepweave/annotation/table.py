"""A data area as columns that await their attributes."""

from __future__ import annotations

from dataclasses import dataclass

from deepweave.annotation.clues import Clues
from deepweave.annotation.columns import build_columns
from deepweave.annotation.embedded import embedded_cells
from deepweave.annotation.fragments import fragments_of
from deepweave.annotation.headings import stated_currency
from deepweave.annotation.history import Option
from deepweave.annotation.labels import Labels
from deepweave.annotation.lead import Leads
from deepweave.annotation.options import options_for
from deepweave.annotation.traits import Traits
from deepweave.ontology import Lexicon
from deepweave.records import Context, Form, Record
from deepweave.values import Hints


@dataclass(frozen=True)
class Table:
    context: Context
    lexicon: Lexicon
    records: list[Record]
    leads: Leads
    options: list[Option]


def hints_for(records: list[Record], context: Context) -> Hints:
    return Hints(context.page.language, context.page.host, stated_currency(records, context))


def build_table(records: list[Record], form: Form, context: Context, lexicon: Lexicon) -> Table:
    labels, leads = Labels(records, context), Leads(records, form, context)
    for record, cells in zip(records, embedded_cells(records, form, context), strict=True):
        record.cells.extend(cells)
    fragments = [fragments_of(number, r.cells, labels, lexicon) for number, r in enumerate(records)]
    traits, clues = Traits(len(records), form, leads, context), Clues(fragments, context, lexicon)
    columns = build_columns(fragments, hints_for(records, context), lexicon)
    options = [
        option for column in columns for option in options_for(column, clues.of(column), traits, lexicon)
    ]
    return Table(context, lexicon, records, leads, options)
