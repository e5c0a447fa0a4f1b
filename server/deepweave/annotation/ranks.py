"""How a value compares with the others of its kind in the same record."""

from __future__ import annotations

from collections import defaultdict
from decimal import Decimal

from deepweave.annotation.fragments import Fragment
from deepweave.records import Carrier
from deepweave.values import Kind

_NEARBY = 12  # amounts, and cells


def rank_amounts(amounts: list[tuple[Fragment, Decimal]], lead: int) -> None:
    """`lead` is the node that heads the record."""
    for fragment, amount in amounts:
        fragment.rank = () if amount else ("zero",)
    shown = [pair for pair in amounts if pair[0].cell.carrier is Carrier.TEXT and pair[1]]
    shown = [pair for pair in shown if not pair[0].cell.node.hidden] or shown
    shown = [pair for pair in shown if pair[0].piece.form is Kind.MONEY] or shown
    payable = [pair for pair in shown if not pair[0].cell.node.struck]
    first = next((amount for fragment, amount in payable if fragment.cell.node.index >= lead), None)
    for number, (fragment, amount) in enumerate(shown):
        nearby = shown[max(0, number - _NEARBY) : number + _NEARBY]
        others = {value for other, value in nearby if abs(other.place - fragment.place) <= _NEARBY} - {amount}
        beside = {value for other, value in nearby if abs(other.place - fragment.place) <= 2}
        ranks = {
            "only amount": not others,
            "first amount": amount == first,
            "highest amount": bool(others) and amount > max(others),
            "above a like amount": any(amount / 4 < other < amount for other in others),
            "above the amount beside it": any(amount / 10 < other < amount for other in beside),
            "below another amount": any(amount < other for other in others),
            "far below another amount": any(amount * 5 < other for other in others),
            "a difference": any(amount < other and amount + other in others for other in others),
            "beside a struck amount": any(
                other.cell.node.struck and abs(other.place - fragment.place) <= 3
                for other, value in nearby
                if value > amount
            ),
        }
        fragment.rank = tuple(name for name, holds in ranks.items() if holds)


def rank_series(record: list[Fragment]) -> None:
    """Mark the first and last of several times or places, the ends of a journey, and a year beside a date."""
    series: dict[str, list[tuple[Fragment, str]]] = defaultdict(list)
    for fragment in record:
        piece = fragment.piece
        if fragment.cell.carrier is Carrier.TEXT and not fragment.cell.node.hidden:
            if piece.form in (Kind.TIME, Kind.DURATION, Kind.DATE):
                series[piece.form].append((fragment, piece.text))
            elif piece.known and len(piece.text) < 80 and _is_shared(fragment):
                series[piece.known[0].attribute].append((fragment, piece.known[0].instance.value))
    for members in series.values():
        first, last = members[0], members[-1]
        if first[1] != last[1]:
            for fragment, value in members:
                is_first = value == first[1] or (
                    fragment.cell is first[0].cell is not last[0].cell and bool(fragment.piece.known)
                )
                is_last = value == last[1] or (
                    fragment.cell is last[0].cell is not first[0].cell and bool(fragment.piece.known)
                )
                fragment.rank = (f"{'first' if is_first else 'last' if is_last else 'middle'} of its kind",)
    if Kind.DATE in series:
        for fragment in record:
            if fragment.piece.form is Kind.DECIMAL and len(fragment.piece.text) == 4 and not fragment.rank:
                fragment.rank = ("beside a date",)


def _is_shared(fragment: Fragment) -> bool:
    """Whether it names an instance that two attributes have in common."""
    first, *others = fragment.piece.known
    return any(other.instance == first.instance and other.attribute != first.attribute for other in others)
