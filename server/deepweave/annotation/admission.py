"""Rules out, before any weighing, the attributes that a column cannot be."""

from __future__ import annotations

import re

from deepweave.annotation.columns import Column
from deepweave.annotation.fragments import Fragment
from deepweave.annotation.history import MINOR
from deepweave.annotation.pieces import KNOWN, MATCH, RUN, SEQUEL, WHOLE
from deepweave.annotation.traits import Features
from deepweave.ontology import Attribute
from deepweave.records import Carrier
from deepweave.values import NAMED_KINDS, Kind, is_year

USUAL = 0.8  # the probability from which a member of a list is expected without a clue

_WORDS = (Kind.NAME, *NAMED_KINDS, Kind.CHOICE, Kind.TEXT, Kind.CODE)
_NUMBERS = (
    Kind.MONEY,
    Kind.QUANTITY,
    Kind.INTEGER,
    Kind.DECIMAL,
    Kind.RATING,
    Kind.YEAR,
    Kind.DATE,
    Kind.CODE,
)
# The kinds that a form of fragment can be a value of, where that is not just the kind that it shows.
_FITS: dict[str, tuple[Kind, ...]] = {
    WHOLE: _WORDS,
    RUN: _WORDS,
    SEQUEL: (Kind.CHOICE,),
    KNOWN: (),
    MATCH: (),
    Kind.DECIMAL: _NUMBERS,
    Kind.MONEY: (Kind.MONEY, Kind.DECIMAL),
    Kind.DATE: (Kind.DATE, Kind.YEAR),
    Kind.TIME: (Kind.TIME, Kind.DURATION),
    Kind.DURATION: (Kind.DURATION, Kind.TIME),
    Kind.ISBN: (Kind.ISBN, Kind.GTIN),
}
_OWN_SPELLING = frozenset(
    ("instance", "instance with its broader", "instance without its broader", "pattern")
)
_WEAK_CLUES = frozenset(("outer class", "link target", "mentions instance", "earlier label holds alias"))
_NEVER_IN_A_NAME = (Kind.MONEY, Kind.DATE, Kind.TIME, Kind.ISBN)
_CODE = re.compile(r"(?=.*\d)(?=.{1,40}$)(?!.* [a-z]{3})\w\S*(?: \S+){0,4}")
_JOINED_BEFORE = re.compile(r"(?:[A-Za-z0-9][-_/.]?|\+)$")
_JOINED_AFTER = re.compile(r"[-_/.]?[A-Za-z0-9]")
_WIDEST_UNKNOWN_MEMBER = 25
_WIDEST_PLACE = 80


def could_be_unaided(form: str, attribute: Attribute, role: str, attributes: tuple[Attribute, ...]) -> bool:
    """Whether a column of some form may be the attribute when no clue points to it."""
    if attribute.kind is Kind.DATE and form is Kind.DECIMAL:  # a bare year goes to an attribute for years
        return all(other.kind is not Kind.YEAR for other in attributes)
    return attribute.kind in _FITS.get(form, (form,)) and not _needs_clue(attribute, role)


def _needs_clue(attribute: Attribute, role: str) -> bool:
    is_rare = role == MINOR or (attribute.kind is Kind.CHOICE and attribute.probability < USUAL)
    return is_rare and not (attribute.kind is Kind.INTEGER and attribute.follows)


def suits(form: str, attribute: Attribute, role: str, clues: Features) -> bool:
    """Whether any column of this form and with these clues may be the attribute."""
    kind = attribute.kind
    is_spelled = not isinstance(form, Kind) and not _OWN_SPELLING.isdisjoint(clues)
    if not is_spelled and kind not in _FITS.get(form, (form,)):
        return False
    if kind is Kind.PERSON and form == KNOWN:
        return False  # a name counts as a whole part of its text, not where a blurb mentions it
    return has_clue(clues) or not _needs_clue(attribute, role)


def has_clue(clues: Features) -> bool:
    return not _WEAK_CLUES.issuperset(clues)


def could_be(column: Column, attribute: Attribute, clues: Features) -> bool:
    kind, form = attribute.kind, column.form
    is_typed = isinstance(form, Kind)
    is_spelled = not is_typed and not _OWN_SPELLING.isdisjoint(clues)
    sample = column.sample
    if kind is Kind.CODE:
        return any(map(_is_code, sample))
    if is_typed:
        return any(_fits_typed(fragment, kind, has_clue(clues)) for fragment in sample)
    if kind is Kind.NAME:
        return True
    if not is_spelled and all(fragment.piece.is_typed for fragment in sample):
        return False
    if kind is Kind.CHOICE:
        if form == RUN and all(fragment.piece.spells for fragment in sample):
            return False  # the same values are a column of known values too
        if column.width > _WIDEST_UNKNOWN_MEMBER and not is_spelled and "holds instance" not in clues:
            return False
    if kind in (Kind.CHOICE, Kind.PLACE) and column.width > _WIDEST_PLACE:
        return False
    if kind in NAMED_KINDS and all(MATCH in fragment.piece.holds for fragment in sample):
        return False
    is_a_name = kind in NAMED_KINDS or kind is Kind.CHOICE
    return not is_a_name or any(fragment.piece.holds.isdisjoint(_NEVER_IN_A_NAME) for fragment in sample)


def _fits_typed(fragment: Fragment, kind: Kind, is_told: bool) -> bool:
    piece, start = fragment.piece, fragment.span[0]
    if kind in (Kind.YEAR, Kind.DATE) and piece.form is Kind.DECIMAL:
        return is_year(piece.text)
    if kind is Kind.DECIMAL and (piece.form is Kind.MONEY or is_year(piece.text)):
        return is_told
    if kind is Kind.MONEY:  # markup has no other way to say "price on request" than a zero
        return fragment.cell.carrier is not Carrier.EMBEDDED or not set(piece.text).isdisjoint("123456789")
    if kind is Kind.PERCENT and not is_told:
        # "-20%" and "(20%)" speak for themselves; "100% cotton" does not.
        return any(sign in fragment.cell.text[max(0, start - 1) : start + 1] for sign in "-−(")
    return True


def _is_code(fragment: Fragment) -> bool:
    """A short text with a digit that is no amount and no part of a longer code."""
    text, (start, end) = fragment.cell.text, fragment.span
    if Kind.MONEY in fragment.piece.holds or not _CODE.fullmatch(fragment.piece.text):
        return False
    return not (_JOINED_BEFORE.search(text, max(0, start - 2), start) or _JOINED_AFTER.match(text, end))
