"""What the columns named so far say about naming one more."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from deepweave.annotation.columns import Column
from deepweave.annotation.traits import Features
from deepweave.ontology import Attribute, Ontology
from deepweave.values import Kind

MINOR = "minor"  # the role of an attribute that is named only on a clue
_HOLDS_OTHERS = (Kind.NAME, Kind.TEXT)


@dataclass(slots=True, eq=False)
class Option:
    """A column as the values of an attribute."""

    column: Column
    attribute: Attribute
    role: str  # attributes of one role share their weights, in any domain
    traits: Features
    clues: Features


def naming_order(ontology: Ontology) -> list[Attribute]:
    """The name first, then by probability, but no attribute before one that it depends on."""

    def rank(attribute: Attribute) -> tuple[bool, float, bool]:
        leader = ontology.by_name.get(attribute.follows or attribute.exceeds or "")
        probability = min(attribute.probability, leader.probability if leader else 1.0)
        return attribute.kind is not Kind.NAME, -probability, leader is not None

    return sorted(ontology.attributes, key=rank)


class History:
    """Relates the options of one data area to each other, each pair once."""

    def __init__(self) -> None:
        self._relation = cache(_relation)

    def features(self, option: Option, named: Sequence[Option]) -> Features | None:
        """None where the ontology's constraints rule the option out."""
        features: Features = {}
        slot, attribute = option.column.slot, option.attribute
        for earlier in named:
            other = earlier.attribute
            if (
                earlier.column.slot == slot
                or other.kind is attribute.kind
                or other.name in (attribute.follows, attribute.exceeds)
            ):
                if (relation := self._relation(option, earlier)) is None:
                    return None
                for name in relation:
                    features[name] = 1.0
        return features


def _relation(option: Option, earlier: Option) -> tuple[str, ...] | None:
    column, other = option.column, earlier.column
    if column.overlaps(other):
        inside = column.width <= other.width
        outer, inner = (earlier, option) if inside else (option, earlier)
        kind = outer.attribute.kind
        if kind not in _HOLDS_OTHERS or inner.attribute.kind in (Kind.NAME, kind):
            return None
        if column is other and inner.attribute.kind is not Kind.CHOICE:
            return None
        return (f"inside a {kind}",) if inside else ("holds a value",)
    if _share_a_list(option, earlier):
        return None
    if earlier.attribute.name == option.attribute.exceeds:
        # A plain amount before one with a label of its own is the price, and the other a part of it.
        is_plain = not (column.sample[0].label or option.traits.get("struck") or column.sample[0].before)
        if is_plain and column.place < other.place and earlier.clues.get("other: unknown label", 0) > 0.5:
            return None
        return _compare_amounts(column, other)
    if earlier.attribute.name == option.attribute.follows:
        if column.sample[0].piece.text == other.sample[0].piece.text or _spell_the_same(column, other):
            return ("same as its leader",)
        distance = column.place - other.place
        return (
            ("before its leader",)
            if distance < 0
            else ("just after its leader",) * (distance <= 3) + ("after its leader",)
        )
    if column.slot == other.slot:
        return ("shares a cell with another value",)
    return ()


def _share_a_list(option: Option, earlier: Option) -> bool:
    """Whether two attributes would divide one list of people, with no word to say that their roles differ."""
    if not (option.attribute.kind is earlier.attribute.kind is Kind.PERSON):
        return False
    first, second = sorted((option, earlier), key=lambda each: each.column.place)
    a, b = first.column.sample[0], second.column.sample[0]
    is_listed = a.cell.slot == b.cell.slot or (b.continues and second.column.place - first.column.place < 8)
    is_told = any(f.after for f in (a, b)) or b.before not in ((), a.before) or "class" in second.clues
    return is_listed and a.label == b.label and not is_told


def _spell_the_same(column: Column, other: Column) -> bool:
    first, second = ({known.instance.value for known in c.sample[0].piece.known} for c in (column, other))
    return not first.isdisjoint(second)


def _compare_amounts(column: Column, other: Column) -> tuple[str, ...] | None:
    lower = {f.record: other.read(Kind.MONEY)[f] for f in other.fragments}
    ratios = []
    for fragment in column.fragments:
        high, low = column.read(Kind.MONEY)[fragment], lower.get(fragment.record)
        if high and low and isinstance(high.value, Decimal) and isinstance(low.value, Decimal) and low.value:
            ratios.append(
                high.value / low.value if high.unit == low.unit or not (high.unit and low.unit) else 0
            )
    if not ratios:
        return ()
    if 2 * sum(ratio > 1 for ratio in ratios) < len(ratios):
        return None
    near = ("next to the lower amount",) * (abs(column.place - other.place) <= 3)
    return ("above the lower amount", *near, *["far above the lower amount"] * (min(ratios) > 10))
