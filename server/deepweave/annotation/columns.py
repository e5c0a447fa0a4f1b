"""Groups the fragments of aligned records into columns, and reads each column's values together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, partial
from itertools import chain
from operator import attrgetter

from deepweave.annotation.fragments import Fragment
from deepweave.annotation.pieces import RUN
from deepweave.annotation.ranks import rank_amounts, rank_series
from deepweave.ontology import Lexicon
from deepweave.records import Carrier
from deepweave.values import Hints, Kind, Reading, read_column

_MOST_SAMPLED = 8
_FEW = 3  # show what a column of equal texts or of these kinds is like
_EVEN = (Kind.MONEY, Kind.PERCENT, Kind.ISBN, Kind.DATE)
_COMPARED = (Kind.MONEY, Kind.DECIMAL, Kind.PERCENT)
_part_played = attrgetter("rank", "member_of")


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
        is_even = len(fragments) > _FEW and (
            self.form in _EVEN or len({f.piece.text for f in fragments}) == 1
        )
        self.sample = fragments[:: 1 + (len(fragments) - 1) // (_FEW if is_even else _MOST_SAMPLED)]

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


def _grouped(fragments: Iterable[Fragment], key: Callable[[Fragment], Hashable]) -> list[list[Fragment]]:
    groups: dict[Hashable, list[Fragment]] = defaultdict(list)
    for fragment in fragments:
        groups[key(fragment)].append(fragment)
    return list(groups.values())


def _key(lexicon: Lexicon, fragment: Fragment) -> Hashable:
    piece, label = fragment.piece, fragment.label
    key = fragment.cell.slot, label and (lexicon.aliases.exact(label) or label), piece.position
    if not (fragment.before or fragment.after or fragment.units):
        return key
    if isinstance(piece.form, Kind):
        return key, fragment.before[:1], fragment.after[:1], fragment.units and fragment.units[0].attribute
    before = fragment.before[:1] if piece.form == RUN else ()
    return (key, before, fragment.after[:1]) if before or fragment.after else key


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
    groups = _grouped(chain.from_iterable(records), partial(_key, lexicon))
    coarse = [Column(group, hints, kin=group) for group in groups]
    _rank(records, leads, coarse, lexicon)
    places = {f.cell.slot: f.place for record in sorted(records, key=len) for f in record}
    columns = []
    for column in coarse:
        first = column.fragments[0]
        column.place = places[column.slot] + first.span[0] / (len(first.cell.text) + 1)
        columns += _divided(column) if len(column.fragments) > 1 else [column]
    return sorted(columns, key=attrgetter("place"))


def _rank(records: list[list[Fragment]], leads: list[int], columns: list[Column], lexicon: Lexicon) -> None:
    amounts: dict[Fragment, Decimal] = {}
    percents: list[list[Decimal]] = [[] for _ in records]
    for column in (each for each in columns if each.form in _COMPARED):
        if column.form is Kind.PERCENT:
            for fragment, percent in _numbers(column, Kind.PERCENT):
                percents[fragment.record].append(percent)
        elif column.form is Kind.MONEY or _shows_cents(column):
            amounts.update(_numbers(column, Kind.MONEY))
    totals = {attribute.name for attribute in lexicon.ontology.attributes if attribute.pick == "only"}
    for record, shares, lead in zip(records, percents, leads, strict=True):
        rank_amounts([(f, amounts[f]) for f in record if f in amounts], shares[:4], lead)
        rank_series(record, totals)


def _numbers(column: Column, kind: Kind) -> list[tuple[Fragment, Decimal]]:
    return [
        (f, read.value) for f, read in column.read(kind).items() if read and isinstance(read.value, Decimal)
    ]


def _divided(column: Column) -> list[Column]:
    _mark_members(column)
    if len(set(map(_part_played, column.fragments))) == 1:
        return [column]
    groups = _grouped(column.fragments, _part_played)
    return [Column(group, column.hints, column.place, column.readings, column.kin) for group in groups]


def _shows_cents(column: Column) -> bool:
    return all(fragment.piece.text[-3:-2] in (".", ",", " ") for fragment in column.sample)
