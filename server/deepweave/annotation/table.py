"""A data area as columns that await their attributes."""

from __future__ import annotations

from dataclasses import dataclass

from deepweave.annotation.clues import Clues
from deepweave.annotation.columns import build_columns
from deepweave.annotation.embedded import embedded_cells
from deepweave.annotation.fragments import fragments_of
from deepweave.annotation.headings import stated_currency
from deepweave.annotation.labels import Labels
from deepweave.annotation.lead import Leads
from deepweave.annotation.options import options_for
from deepweave.annotation.search import Candidate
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
    candidates: list[Candidate]


def hints_for(records: list[Record], context: Context) -> Hints:
    return Hints(context.page.language, context.page.host, stated_currency(records, context))


def build_table(records: list[Record], form: Form, context: Context, lexicon: Lexicon) -> Table:
    labels, leads = Labels(records, context), Leads(records, form, context)
    for record, cells in zip(records, embedded_cells(records, form, context), strict=True):
        record.cells.extend(cells)
    fragments = [fragments_of(number, r.cells, labels, lexicon) for number, r in enumerate(records)]
    traits, clues = Traits(len(records), form, leads, context), Clues(fragments, context, lexicon)
    candidates = [
        Candidate(column, traits.of(column), options)
        for column in build_columns(fragments, hints_for(records, context))
        if (options := options_for(column, clues.of(column), lexicon))
    ]
    return Table(context, lexicon, records, leads, candidates)
