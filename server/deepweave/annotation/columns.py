"""Groups the fragments of aligned records into columns, and reads each column's values together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from deepweave.annotation.fragments import Fragment
from deepweave.annotation.pieces import RUN
from deepweave.annotation.ranks import rank_amounts, rank_series
from deepweave.ontology import Lexicon
from deepweave.records import Carrier
from deepweave.values import Hints, Kind, Reading, read_column

_MOST_SAMPLED = 8


@dataclass(eq=False)
class Column:
    fragments: list[Fragment]  # in page order
    hints: Hints
    place: float = 0.0  # among the cells of the fullest record
    readings: dict[Kind, dict[Fragment, Reading | None]] = field(default_factory=dict)
    kin: list[Fragment] = field(default_factory=list)  # read with them, since they share their spelling

    def __post_init__(self) -> None:
        fragments = self.fragments
        self.slot: int | str = fragments[0].cell.slot
        self.form: str = fragments[0].piece.form
        self.sample = fragments[:: 1 + (len(fragments) - 1) // _MOST_SAMPLED]

    @cached_property
    def by_record(self) -> dict[int, Fragment]:
        return {fragment.record: fragment for fragment in reversed(self.fragments)}

    @cached_property
    def width(self) -> float:
        return sum([len(fragment.piece.text) for fragment in self.sample]) / len(self.sample)

    def read(self, kind: Kind) -> dict[Fragment, Reading | None]:
        if kind not in self.readings:
            fragments = self.kin or self.fragments
            embedded = fragments[0].cell.carrier is Carrier.EMBEDDED
            # schema.org writes numbers with a decimal point, whatever the page's language.
            hints = Hints("en", self.hints.host, self.hints.currency) if embedded else self.hints
            texts = [fragment.piece.text for fragment in fragments]
            read_as = Kind.MONEY if kind is Kind.DECIMAL and self.form is Kind.MONEY else kind
            self.readings[kind] = dict(zip(fragments, read_column(read_as, texts, hints), strict=True))
        return self.readings[kind]

    def overlaps(self, other: Column) -> bool:
        """Whether the two mostly cover the same text."""
        if self.slot != other.slot or self is other:
            return self is other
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
    key = fragment.cell.slot, label, piece.position
    if isinstance(piece.form, Kind):
        return key, fragment.before[:1], fragment.after[:1], fragment.units and fragment.units[0].attribute
    return key, fragment.before[:1] if piece.form == RUN else (), fragment.after[:1]


def _mark_members(column: Column) -> None:
    """Tell the members of different lists apart, where one slot holds now a fuel and now a gearbox."""
    spelled = [(f, f.piece.known[0].attribute) for f in column.fragments if f.piece.spells and not f.rank]
    if 2 * len(spelled) > len(column.fragments) and len({attribute for _, attribute in spelled}) > 1:
        for fragment, attribute in spelled:
            fragment.member_of = attribute


def build_columns(
    records: list[list[Fragment]], leads: list[int], hints: Hints, lexicon: Lexicon
) -> list[Column]:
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
    percents: list[list[Decimal]] = [[] for _ in records]
    for column in coarse:
        for fragment, reading in column.read(Kind.PERCENT).items() if column.form is Kind.PERCENT else ():
            if reading and isinstance(reading.value, Decimal):
                percents[fragment.record].append(reading.value)
    for record, shares, lead in zip(records, percents, leads, strict=True):
        rank_amounts(
            [(fragment, amounts[fragment]) for fragment in record if fragment in amounts], shares[:4], lead
        )
        rank_series(record, lexicon.ontology)
    for column in coarse:
        _mark_members(column)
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
