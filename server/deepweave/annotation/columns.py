"""Groups the fragments of aligned records into columns, and reads each column's values together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from deepweave.annotation.cutting import KNOWN, WHOLE
from deepweave.annotation.fragments import Fragment
from deepweave.ontology import Lexicon
from deepweave.records import Carrier
from deepweave.values import Hints, Kind, Reading, read_column

_MOST_SAMPLED = 8
_MOST_AMOUNTS = 12


@dataclass(eq=False)
class Column:
    fragments: list[Fragment]  # in page order
    hints: Hints
    place: float = 0.0  # among the cells of the fullest record
    readings: dict[Kind, dict[Fragment, Reading | None]] = field(default_factory=dict)
    kin: list[Fragment] = field(default_factory=list)  # read with them, since they share their spelling

    @cached_property
    def by_record(self) -> dict[int, Fragment]:
        return {fragment.record: fragment for fragment in reversed(self.fragments)}

    @property
    def slot(self) -> int | str:
        return self.fragments[0].cell.slot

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
        if self.slot != other.slot:
            return False
        theirs = other.by_record
        shared = [(f.span, theirs[f.record].span) for f in self.fragments if f.record in theirs]
        return 2 * sum(a[0] < b[1] and b[0] < a[1] for a, b in shared) > len(shared)


def _grouped(keyed: Iterable[tuple[Hashable, Fragment]]) -> list[list[Fragment]]:
    groups: dict[Hashable, list[Fragment]] = defaultdict(list)
    for key, fragment in keyed:
        groups[key].append(fragment)
    return list(groups.values())


def _key(fragment: Fragment, lexicon: Lexicon) -> Hashable:
    piece = fragment.piece
    label = fragment.label and (lexicon.aliases.exact(fragment.label) or fragment.label)
    key = fragment.cell.slot, label, piece.form
    if isinstance(piece.form, Kind):
        beside = fragment.before[:1], fragment.after[:1], [unit.attribute for unit in fragment.units[:1]]
        return *key, piece.ordinal, str(beside)
    if piece.form == KNOWN:
        return *key, piece.ordinal, piece.known[0].attribute if piece.known else ""
    return key if piece.form == WHOLE else (*key, piece.ordinal, fragment.before[:1])


def _members(column: Column) -> None:
    """Mark the members of different lists where one slot holds now a fuel and now a gearbox."""
    spelled = [(f, f.piece.known[0].attribute) for f in column.fragments if f.piece.spells and not f.rank]
    if 2 * len(spelled) > len(column.fragments) and len({attribute for _, attribute in spelled}) > 1:
        for fragment, attribute in spelled:
            fragment.member_of = attribute


def build_columns(records: list[list[Fragment]], hints: Hints, lexicon: Lexicon) -> list[Column]:
    """Columns in page order. A slot whose values play different parts in different records is divided."""
    coarse = [
        Column(group, hints)
        for group in _grouped((_key(f, lexicon), f) for record in records for f in record)
    ]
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
    for column in coarse:
        _members(column)
    places = {f.cell.slot: f.place for record in sorted(records, key=len) for f in record}

    def place(column: Column) -> float:
        return places[column.slot] + column.fragments[0].span[0] / (len(column.fragments[0].cell.text) + 1)

    columns = [
        Column(group, hints, place(column), column.readings, column.fragments)
        for column in coarse
        for group in _grouped(
            ((fragment.rank, fragment.member_of), fragment) for fragment in column.fragments
        )
    ]
    return sorted(columns, key=lambda column: column.place)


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
