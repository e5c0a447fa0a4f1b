"""Groups the fragments of aligned records into columns, and reads each column's values together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from deepweave.annotation.cutting import KNOWN, WHOLE
from deepweave.annotation.fragments import Fragment
from deepweave.records import Carrier
from deepweave.values import Hints, Kind, Reading, read_column

_MOST_SAMPLED = 8
_MOST_AMOUNTS = 12


@dataclass(eq=False)
class Column:
    fragments: list[Fragment]  # in page order
    hints: Hints
    readings: dict[Kind, dict[Fragment, Reading | None]] = field(default_factory=dict)
    kin: list[Fragment] = field(default_factory=list)  # read with them, since they share their spelling

    @cached_property
    def records(self) -> int:
        """One bit for each record that has a value here."""
        return sum(1 << record for record in {fragment.record for fragment in self.fragments})

    @cached_property
    def sample(self) -> list[Fragment]:
        return self.fragments[:: 1 + (len(self.fragments) - 1) // _MOST_SAMPLED]

    @cached_property
    def width(self) -> float:
        return sum(len(fragment.piece.text) for fragment in self.sample) / len(self.sample)

    @property
    def form(self) -> str:
        return self.fragments[0].piece.form

    def read(self, kind: Kind) -> dict[Fragment, Reading | None]:
        if kind not in self.readings:
            fragments = self.kin or self.fragments
            embedded = fragments[0].cell.carrier is Carrier.EMBEDDED
            # schema.org writes numbers with a decimal point, whatever the page's language.
            hints = Hints("en", self.hints.host, self.hints.currency) if embedded else self.hints
            texts = [fragment.piece.text for fragment in fragments]
            self.readings[kind] = dict(zip(fragments, read_column(kind, texts, hints), strict=True))
        return self.readings[kind]

    def overlaps(self, other: Column) -> bool:
        """Whether the two mostly cover the same text."""
        if self.fragments[0].cell.slot != other.fragments[0].cell.slot or not self.records & other.records:
            return False
        spans = {fragment.cell: fragment.span for fragment in other.fragments}
        shared = [
            (fragment.span, spans[fragment.cell]) for fragment in self.fragments if fragment.cell in spans
        ]
        return 2 * sum(a[0] < b[1] and b[0] < a[1] for a, b in shared) > len(shared)

    def competes_with(self, other: Column) -> bool:
        """Whether records usually have both, so that the two cannot be one single-valued attribute."""
        both = (self.records & other.records).bit_count()
        return 2 * both > min(self.records.bit_count(), other.records.bit_count())


def _grouped(keyed: Iterable[tuple[Hashable, Fragment]]) -> list[list[Fragment]]:
    groups: dict[Hashable, list[Fragment]] = defaultdict(list)
    for key, fragment in keyed:
        groups[key].append(fragment)
    return list(groups.values())


def _key(fragment: Fragment) -> Hashable:
    piece = fragment.piece
    known = piece.known[0].attribute if piece.spells and (piece.ordinal or piece.form == KNOWN) else ""
    place = (
        0 if known and piece.form == KNOWN and not piece.known[0].instance.value.isupper() else piece.ordinal
    )
    beside = fragment.before[:1], fragment.after[:1], bool(fragment.units)
    return fragment.cell.slot, fragment.label, piece.form, place, known, beside


def build_columns(records: list[list[Fragment]], hints: Hints) -> list[Column]:
    """Columns in page order. A slot whose values play different parts in different records is divided."""
    coarse = [Column(group, hints) for group in _grouped((_key(f), f) for record in records for f in record)]
    amounts = {
        fragment: reading.value
        for column in coarse
        if column.form is Kind.MONEY or (column.form is Kind.DECIMAL and _shows_cents(column))
        for fragment, reading in column.read(Kind.MONEY).items()
        if reading and isinstance(reading.value, Decimal)
    }
    for record in records:
        _rank_amounts([(fragment, amounts[fragment]) for fragment in record if fragment in amounts])
        _rank_places(record)
    columns = [
        Column(group, hints, column.readings, column.fragments)
        for column in coarse
        for group in _grouped((fragment.rank, fragment) for fragment in column.fragments)
    ]
    places: dict[int | str, int] = {}
    for record in sorted(records, key=len, reverse=True):
        for fragment in record:
            places.setdefault(fragment.cell.slot, fragment.place)

    def order(column: Column) -> tuple[int, bool, int, int]:
        first = column.fragments[0]
        return places[first.cell.slot], column.form != WHOLE, first.span[0], -first.span[1]

    return sorted(columns, key=order)


def _shows_cents(column: Column) -> bool:
    return all(fragment.piece.text[-3:-2] in (".", ",", " ") for fragment in column.sample)


def _rank_amounts(amounts: list[tuple[Fragment, Decimal]]) -> None:
    shown = [pair for pair in amounts if pair[0].cell.carrier is Carrier.TEXT]
    shown = [pair for pair in shown if not pair[0].cell.node.hidden] or shown
    shown = [pair for pair in shown if pair[0].piece.form is Kind.MONEY] or shown
    for number, (fragment, amount) in enumerate(shown):
        nearby = shown[max(0, number - _MOST_AMOUNTS) : number + _MOST_AMOUNTS]
        others = {value for other, value in nearby if abs(other.place - fragment.place) <= 12} - {amount}
        ranks = {
            "only amount": not others,
            "first amount": bool(others) and number == 0,
            "highest amount": bool(others) and amount > max(others),
            "above a like amount": any(amount / 4 < other < amount for other in others),
            "below another amount": any(amount < other for other in others),
            "far below another amount": any(amount * 5 < other for other in others),
            "a difference": any(amount < other and amount + other in others for other in others),
            "beside a struck amount": any(
                other.cell.node.struck for other, value in nearby if value > amount
            ),
            "zero": not amount,
        }
        fragment.rank = tuple(name for name, holds in ranks.items() if holds)


def _rank_places(record: list[Fragment]) -> None:
    """Mark the first and last time, and known value, of records that show several: the ends of a journey."""
    series: dict[str, list[Fragment]] = defaultdict(list)
    for fragment in record:
        piece = fragment.piece
        if fragment.cell.carrier is Carrier.TEXT and not fragment.cell.node.hidden:
            if piece.form in (Kind.TIME, Kind.DURATION, Kind.DATE):
                series[piece.form].append(fragment)
            elif piece.spells and len({known.attribute for known in piece.known}) > 1:
                series[piece.known[0].attribute].append(fragment)
    for fragments in series.values():
        values = [f.piece.known[0].instance.value if f.piece.spells else f.piece.text for f in fragments]
        if len(set(values)) > 1:
            for fragment, value in zip(fragments, values, strict=True):
                end = "first" if value == values[0] else "last" if value == values[-1] else "middle"
                fragment.rank = (f"{end} of its kind",)
