"""A data area as columns that await their attributes."""

from __future__ import annotations

from typing import NamedTuple

from deepweave.annotation.clues import Clues
from deepweave.annotation.columns import Column, build_columns
from deepweave.annotation.embedded import embedded_cells
from deepweave.annotation.fragments import Fragment, fragments_of
from deepweave.annotation.headings import stated_currency
from deepweave.annotation.history import Option
from deepweave.annotation.labels import Labels
from deepweave.annotation.lead import Leads
from deepweave.annotation.options import options_for
from deepweave.annotation.prospects import prospects_of
from deepweave.annotation.traits import Traits
from deepweave.ontology import Lexicon, words_of
from deepweave.records import Carrier, Cell, Context, Form, Record
from deepweave.values import Hints, Kind

_NEAR = range(-3, 60)  # cells from the headline
_NEAR_PRICE = range(-25, 120)


class Table(NamedTuple):
    context: Context
    lexicon: Lexicon
    records: list[Record]
    leads: Leads
    fragments: list[list[Fragment]]  # by record
    columns: list[Column]
    options: list[Option]


def hints_for(records: list[Record], context: Context) -> Hints:
    page = context.page
    return Hints(page.language, page.host, page.document.currency or stated_currency(records, context))


def _near_or_labelled(fragments: list[Fragment], lead: Cell, lexicon: Lexicon) -> list[Fragment]:
    """Far from a page's headline, only a label shows that a value is still about the same thing."""
    start = next((fragment.place for fragment in fragments if fragment.cell is lead), 0)

    def is_labelled(fragment: Fragment) -> bool:
        named = lexicon.aliases.among(words_of(fragment.label))
        return bool(named or (fragment.before and len(fragment.cell.text) < 80))

    return [
        fragment
        for fragment in fragments
        if fragment.cell.carrier is Carrier.EMBEDDED
        or fragment.piece.form in (Kind.ISBN, Kind.VIN)
        or fragment.place - start in (_NEAR_PRICE if isinstance(fragment.piece.form, Kind) else _NEAR)
        or is_labelled(fragment)
    ]


def build_table(records: list[Record], form: Form, context: Context, lexicon: Lexicon) -> Table:
    labels, leads = Labels(records, context), Leads(records, form, context)
    for record, cells in zip(records, embedded_cells(records, form, context), strict=True):
        record.cells.extend(cells)
    fragments = fragments_of(records, labels, lexicon)
    if form is Form.DETAIL:
        fragments = [_near_or_labelled(fragments[0], leads.cell(0), lexicon)]
    traits, clues = Traits(len(records), form, leads, context), Clues(fragments, context, lexicon)
    heads = [leads.cell(number).node.index for number in range(len(records))]
    columns = build_columns(fragments, heads, hints_for(records, context), lexicon)
    options = [
        option
        for column in columns
        if (prospects := prospects_of(column, leads, len(records), context.outline)).with_a_clue
        for option in options_for(column, clues, traits, prospects, lexicon)
    ]
    return Table(context, lexicon, records, leads, fragments, columns, options)
