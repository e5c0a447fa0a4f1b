"""From named columns back to records: each one's values, under the ontology's constraints."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from deepweave.annotation.columns import Column
from deepweave.annotation.fragments import Fragment
from deepweave.annotation.headings import add_stated_values
from deepweave.annotation.lead import Leads
from deepweave.annotation.results import AnnotatedRecord, Value
from deepweave.annotation.typed import Typed, type_fragment
from deepweave.ontology import Attribute, Lexicon, words_of
from deepweave.records import Carrier, Context, Record
from deepweave.values import Kind

_LINK_CONFIDENCE = 0.85
_MAKERS = (Kind.PERSON, Kind.ORGANIZATION)
_USUAL = 0.3

Named = tuple[Attribute, Column, Fragment, float]  # with its confidence


class _Found(NamedTuple):
    typed: Typed
    confidence: float
    fragment: Fragment

    def value(self, typed: Typed | None = None) -> Value:
        cell, typed = self.fragment.cell, typed or self.typed
        node = None if cell.carrier is Carrier.EMBEDDED else cell.node.index
        return Value(typed.value, typed.shown, self.confidence, node)


_Chosen = dict[str, list[_Found]]


class _Plan(NamedTuple):
    """The attributes that need more than a column."""

    many: list[str]
    names: list[str]
    makers: list[str]
    exceeding: list[tuple[str, str]]  # each with the attribute that it relates to
    narrower: list[tuple[str, str]]
    units: list[tuple[str, str]]
    link: str | None
    picture: str | None


@lru_cache(maxsize=16)
def _plan(lexicon: Lexicon) -> _Plan:
    attributes = lexicon.ontology.attributes
    return _Plan(
        [a.name for a in attributes if a.many],
        [a.name for a in attributes if a.kind is Kind.NAME],
        [a.name for a in attributes if a.kind in _MAKERS and a.probability > _USUAL],
        [(a.name, a.exceeds) for a in attributes if a.exceeds],
        [(a.name, a.follows) for a in attributes if a.follows],
        [(a.name, a.unit_of) for a in attributes if a.unit_of],
        next((a.name for a in attributes if a.kind is Kind.LINK), None),
        next((a.name for a in attributes if a.kind is Kind.IMAGE), None),
    )


def assemble(
    records: list[Record], named: list[list[Named]], leads: Leads, context: Context
) -> list[AnnotatedRecord]:
    lexicon = context.lexicon
    assert lexicon
    plan, order, text = _plan(lexicon), lexicon.ontology.by_name, Carrier.TEXT
    chosen = [_choose(_typed(row, context, lexicon), plan) for row in named]
    rows = [{name: list(map(_Found.value, values)) for name, values in row.items()} for row in chosen]
    add_stated_values(rows, records, context, lexicon)
    annotated = []
    for number, (record, row, own) in enumerate(zip(records, rows, chosen, strict=True)):
        row |= _derived(number, own, plan, leads)
        used = {found.fragment.cell for values in own.values() for found in values}
        leftover = [cell.text for cell in record.cells if cell.carrier is text and cell not in used]
        values = {name: tuple(row[name]) for name in order if name in row}
        annotated.append(AnnotatedRecord(record.place, record.text, values, tuple(leftover)))
    return annotated


def _typed(row: list[Named], context: Context, lexicon: Lexicon) -> _Chosen:
    found: _Chosen = {}
    for attribute, column, fragment, confidence in row:
        if attribute.many or attribute.name not in found:
            for typed in type_fragment(fragment, column, attribute, context, lexicon):
                found.setdefault(attribute.name, []).append(_Found(typed, round(confidence, 3), fragment))
    return found


def _choose(found: _Chosen, plan: _Plan) -> _Chosen:
    for name, values in found.items():
        if len(values) > 1:
            found[name] = _distinct(values) if name in plan.many else values[:1]
    for name in plan.names:
        if name in found:
            found[name][0] = _without_named_ends(found[name][0], found, plan.makers)
    for higher, lower in plan.exceeding:
        if higher in found:
            _order_amounts(found, higher, lower)
    return found


def _distinct(values: list[_Found]) -> list[_Found]:
    """In page order, without repeats and without the parts of a value that is there whole."""
    kept: list[tuple[set[str], _Found]] = []
    for found in sorted(
        values[:50], key=lambda f: (f.fragment.place, f.fragment.span[0], -f.fragment.span[1])
    ):
        words = set(words_of(str(found.typed.value)))
        if not any(words <= other for other, _ in kept):
            kept.append((words, found))
    return [found for _, found in kept]


def _order_amounts(chosen: _Chosen, higher: str, lower: str) -> None:
    """An amount that stands alone and is not struck out is the lower attribute, whatever its label."""
    upper = chosen.pop(higher)
    if lower not in chosen:
        chosen[higher if upper[0].fragment.cell.node.struck else lower] = upper
        return
    a, b = upper[0].typed, chosen[lower][0].typed
    comparable = a.unit == b.unit or None in (a.unit, b.unit)
    if comparable and isinstance(a.value, Decimal) and isinstance(b.value, Decimal) and a.value > b.value:
        chosen[higher] = upper


def _without_named_ends(name: _Found, chosen: _Chosen, makers: list[str]) -> _Found:
    """Cut what other attributes have taken off "Frank Herbert - Dune (Paperback)"."""
    inside = [f for values in chosen.values() if (f := values[0].fragment).cell is name.fragment.cell]
    if len(inside) == 1:
        return name
    text = str(name.typed.value)
    for other in sorted(inside, key=lambda fragment: -fragment.span[1]):
        if other.piece.text in text[1:]:  # spares compiling a pattern for each record's own name
            value = re.escape(other.piece.text)
            text = re.sub(rf"(?<=\S) *[(\[]{value}[)\]]$|(?<=[)\]])[ ,–-]+{value}$", "", text)
    for maker in makers:
        if maker in chosen and (other := chosen[maker][0].fragment) in inside:
            value = re.escape(other.piece.text)
            text = re.sub(rf"^{value}(?: [-–—|]|:) (?=\S)|(?<=\S) [-–—|] {value}$", "", text, count=1)
    return name._replace(typed=name.typed._replace(value=text))


def _broader_within(found: _Found, name: str) -> dict[str, list[Value]]:
    """A narrower value may spell out its broader one: "Mazda 3" names the make too."""
    words = set(words_of(found.typed.shown))
    for known in found.fragment.piece.known:
        if (broader := known.instance.broader) and words.issuperset(words_of(broader)):
            return {name: [found.value(Typed(broader, broader))]}
    return {}


def _derived(number: int, chosen: _Chosen, plan: _Plan, leads: Leads) -> dict[str, list[Value]]:
    """Units, the link and the picture, which come with other values and from no column."""
    derived: dict[str, list[Value]] = {}
    for name, broader in plan.narrower:
        if name in chosen and broader not in chosen:
            derived |= _broader_within(chosen[name][0], broader)
    for name, amount in plan.units:
        if amount in chosen and (unit := chosen[amount][0].typed.unit):
            derived[name] = [chosen[amount][0].value(Typed(unit, unit))]
    names = [chosen[name][0].fragment.cell for name in plan.names if name in chosen]
    if plan.link and (found := leads.link(number, names[0] if names else leads.cell(number))):
        derived[plan.link] = [Value(found[0], found[0], _LINK_CONFIDENCE, found[1].index)]
    if plan.picture and (found := leads.picture(number)):
        derived[plan.picture] = [Value(found[0], found[0], _LINK_CONFIDENCE, found[1].index)]
    return derived
