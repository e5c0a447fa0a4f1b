"""How a value compares with the others of its kind in the same record."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from decimal import Decimal
from math import inf

from deepweave.annotation.fragments import Fragment
from deepweave.records import Carrier
from deepweave.values import Kind

_NEARBY = 12  # amounts, and cells
_WORD = re.compile(r"[^\W\d]{2,}")
_MOST_WORDS = 4
_IN_SERIES = frozenset((Kind.TIME, Kind.DURATION, Kind.DATE, Kind.RATING))

_Series = dict[str, list[tuple[Fragment, str]]]  # by kind or attribute, each with its value


def rank_amounts(amounts: list[tuple[Fragment, Decimal]], percents: list[Decimal], lead: int) -> None:
    """`lead` is the node that heads the record."""
    if not amounts:
        return
    for fragment, amount in amounts:
        fragment.rank = () if amount else ("zero",)
    shown = [pair for pair in amounts if pair[0].cell.carrier is Carrier.TEXT and pair[1]]
    shown = [pair for pair in shown if not pair[0].cell.node.hidden] or shown
    shown = [pair for pair in shown if pair[0].piece.form is Kind.MONEY] or shown
    cells = Counter(fragment.cell for fragment, _ in shown)
    remarks = {f for f, _ in shown if len(_WORD.findall(f.cell.text[:200])) > _MOST_WORDS * cells[f.cell]}
    # "Or $5 with a voucher" takes nothing from an amount that stands alone.
    if any(f not in remarks and not f.cell.node.struck and not (f.before or f.after) for f, _ in shown):
        for fragment in remarks:
            fragment.rank = ("a remark",)
        shown = [pair for pair in shown if pair[0] not in remarks]
    payable = [pair for pair in shown if not pair[0].cell.node.struck]
    first = next((amount for fragment, amount in payable if fragment.cell.node.index >= lead), None)
    for number, (fragment, amount) in enumerate(shown):
        nearby = shown[max(0, number - _NEARBY) : number + _NEARBY]
        others = {value for other, value in nearby if abs(other.place - fragment.place) <= _NEARBY} - {amount}
        beside = {value for other, value in nearby if abs(other.place - fragment.place) <= 2}
        ranks = {
            "only amount": not others,
            "first amount": amount == first,
            "after a plain amount": bool(fragment.label)
            and any(
                not (other.label or other.cell.node.struck) and 0 < fragment.place - other.place <= 6
                for other, _ in nearby
            ),
            "highest amount": bool(others) and amount > max(others),
            "above a like amount": any(amount / 4 < other < amount for other in others),
            "above the amount beside it": any(amount / 10 < other < amount for other in beside),
            "below another amount": any(amount < other for other in others),
            "far below another amount": any(amount * 5 < other for other in others),
            "before a saving": any(_saves(amount, other, others, percents) for other in others),
            "after a saving": any(_saves(other, amount, others, percents) for other in others),
            "a difference": any(amount < other and amount + other in others for other in others),
            "beside a struck amount": any(
                other.cell.node.struck and abs(other.place - fragment.place) <= 3
                for other, value in nearby
                if value > amount
            ),
        }
        fragment.rank = tuple(name for name, holds in ranks.items() if holds)


def _saves(high: Decimal, low: Decimal, amounts: set[Decimal], percents: list[Decimal]) -> bool:
    """Whether the record states the step from one amount down to another, as a sum or in percent."""
    if low >= high or low <= 0:
        return False
    step = high - low
    return any(abs(100 * step / high - abs(percent)) <= 1 for percent in percents) or (
        not percents and step < low and step in amounts
    )


def rank_series(record: list[Fragment], totals: set[str]) -> None:
    """Mark the first and last of several times or places, the ends of a journey, and a year beside a date."""
    series: _Series = defaultdict(list)
    # "1 stop (ORD)" and "duration 8 h 05" speak of the whole journey, not of one of its ends.
    about_totals = {
        fragment.place: fragment.span[0]
        for fragment in (reversed(record) if totals else ())
        if not totals.isdisjoint(
            (*fragment.before, *fragment.after, *(k.attribute for k in fragment.piece.known))
        )
    }
    listed: set[str] = set()
    for fragment in [each for each in record if each.piece.known or each.piece.form in _IN_SERIES]:
        piece = fragment.piece
        if fragment.cell.carrier is Carrier.TEXT and not fragment.cell.node.hidden:
            is_shared = len(piece.known) > 1 and _is_shared(fragment)
            if (piece.form is Kind.TIME or is_shared) and _is_on_the_way(fragment, about_totals, series):
                fragment.rank = ("on the way",)
            elif piece.form in _IN_SERIES:
                series[piece.form].append((fragment, piece.text))
            elif is_shared and len(piece.text) < 80:
                series[piece.known[0].attribute].append((fragment, piece.known[0].instance.value))
            elif piece.spells and piece.known[0].attribute not in listed:
                listed.add(piece.known[0].attribute)
                fragment.leads_its_list = True
    for members in series.values():
        first, last = members[0], members[-1]
        if first[1] != last[1]:
            for fragment, value in members:
                end = "first" if value == first[1] else "last" if value == last[1] else "middle"
                fragment.rank = (f"{end} of its kind",)
    if Kind.DATE in series:
        for fragment in record:
            if fragment.piece.form is Kind.DECIMAL and len(fragment.piece.text) == 4 and not fragment.rank:
                fragment.rank = ("beside a date",)


def _is_on_the_way(fragment: Fragment, about_totals: dict[int, int], series: _Series) -> bool:
    known = fragment.piece.known
    seen = {value for _, value in series.get(known[0].attribute, ())} if known else set()
    explains_total = (
        fragment.place - 1 in about_totals and len(seen) > 1 and len(series.get(Kind.TIME, ())) != 1
    )
    return about_totals.get(fragment.place, inf) <= fragment.span[0] or explains_total


def _is_shared(fragment: Fragment) -> bool:
    """Whether it names an instance that two attributes have in common."""
    first, *others = fragment.piece.known
    return any(other.instance == first.instance and other.attribute != first.attribute for other in others)
