"""What a column may be at first sight. Most are a template's wording, or scraps of a longer value."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple

from deepweave.annotation.columns import Column
from deepweave.annotation.fragments import Fragment
from deepweave.annotation.lead import Leads
from deepweave.annotation.pieces import RUN, WHOLE
from deepweave.annotation.spelling import LIKE_A_PERSON
from deepweave.annotation.traits import RARE, is_in_prose
from deepweave.records import Carrier, Outline
from deepweave.values import Kind, is_year, person_likeness

_ANY = frozenset(Kind)
_NO_NAME = _ANY - {Kind.NAME}
_WIDEST_UNKNOWN_UNIT = 12  # with its number


class Prospects(NamedTuple):
    """The kinds of attribute that are worth weighing."""

    unaided: Container[Kind]
    with_a_clue: Container[Kind] = _ANY  # or for an attribute that each record must have


_OPEN, _NONE = Prospects(_ANY), Prospects((), ())


def prospects_of(column: Column, leads: Leads, records: int, outline: Outline) -> Prospects:
    sample, first = column.sample, column.sample[0]
    if isinstance(column.form, Kind):
        is_wording = column.form is Kind.DECIMAL and all(map(_is_in_wording, sample))
        return Prospects((Kind.YEAR, Kind.DATE, Kind.CODE)) if is_wording else _OPEN
    if first.cell.carrier is Carrier.EMBEDDED:
        return Prospects(())
    if column.form == RUN and len(column.kin) < RARE * records:
        return _NONE if all(map(is_in_prose, sample)) else Prospects(_told_by_spelling(sample), _NO_NAME)
    if column.form == RUN and all(map(is_in_prose, sample)):
        return Prospects(_told_by_spelling(sample))
    if all(fragment.piece.is_typed and Kind.MONEY in fragment.piece.holds for fragment in sample):
        return _NONE  # the amounts are a column too
    if any(fragment.cell is leads.cell(fragment.record) for fragment in sample):
        return _OPEN
    is_template = all(leads.is_template(fragment.cell) for fragment in sample)
    if first.cell.carrier is Carrier.ATTRIBUTE:  # a picture's text may be all that names a record
        return Prospects(() if is_template else (Kind.NAME,))
    may_be_name = column.form == WHOLE and not first.piece.is_typed
    if is_template:  # a search for a person or a title finds it in each record
        is_prominent = outline.links[first.cell.node.index] or outline.headings[first.cell.node.index]
        return Prospects(_told_by_spelling(sample) + (Kind.NAME,) * bool(may_be_name and is_prominent))
    return _OPEN if may_be_name else Prospects(_NO_NAME)


def _told_by_spelling(sample: list[Fragment]) -> tuple[Kind, ...]:
    is_person = any(person_likeness(fragment.piece.text) > LIKE_A_PERSON for fragment in sample)
    return (Kind.CODE, Kind.PERSON) if is_person else (Kind.CODE,)


def _is_in_wording(number: Fragment) -> bool:
    """As in "Learn it in 21 days" and "The 2004 guide"."""
    text, (start, end) = number.cell.text, number.span
    is_slight = end - start < 3 or is_year(number.piece.text)
    return is_slight and len(text) > _WIDEST_UNKNOWN_UNIT and text[end:].strip(")]") != ""
