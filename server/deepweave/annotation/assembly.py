"""From named columns back to records: each one's values, under the ontology's constraints."""

from __future__ import annotations

import re
from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple

from deepweave.annotation.fragments import Fragment
from deepweave.annotation.headings import add_stated_values
from deepweave.annotation.results import AnnotatedRecord, Value
from deepweave.annotation.search import Naming
from deepweave.annotation.table import Table
from deepweave.annotation.typed import Typed, type_fragment
from deepweave.ontology import Attribute, words_of
from deepweave.records import Carrier, cue_phrases
from deepweave.values import Kind

_LINK_CONFIDENCE = 0.85
_MAKERS = (Kind.PERSON, Kind.ORGANIZATION)
_USUAL = 0.3


class _Found(NamedTuple):
    typed: Typed
    confidence: float
    fragment: Fragment

    def value(self) -> Value:
        cell = self.fragment.cell
        node = None if cell.carrier is Carrier.EMBEDDED else cell.node.index
        return Value(self.typed.value, self.typed.shown, round(self.confidence, 3), node)


def assemble(table: Table, namings: list[list[Naming]]) -> list[AnnotatedRecord]:
    attributes = table.lexicon.ontology.attributes
    found: list[dict[str, list[_Found]]] = [defaultdict(list) for _ in table.records]
    for number, row_namings in enumerate(namings):
        for option, _, confidence in row_namings:
            fragment = option.column.by_record[number]
            for typed in type_fragment(
                fragment, option.column, option.attribute, table.context, table.lexicon
            ):
                if (
                    "missing" not in cue_phrases().exact(typed.shown[:40])
                    or option.attribute.kind is Kind.NAME
                ):
                    found[number][option.attribute.name].append(_Found(typed, confidence, fragment))
    chosen = [_choose(row, attributes) for row in found]
    rows = [{name: [f.value() for f in values] for name, values in row.items()} for row in chosen]
    add_stated_values(rows, table.records, table.context, table.lexicon)
    annotated = []
    for number, (record, row, own) in enumerate(zip(table.records, rows, chosen, strict=True)):
        row |= _derived(number, own, table)
        used = {f.fragment.cell for values in own.values() for f in values}
        leftover = tuple(c.text for c in record.cells if c.carrier is Carrier.TEXT and c not in used)
        values = {a.name: tuple(row[a.name]) for a in attributes if a.name in row}
        annotated.append(AnnotatedRecord(record.place, record.text, values, leftover))
    return annotated


def _choose(found: dict[str, list[_Found]], attributes: tuple[Attribute, ...]) -> dict[str, list[_Found]]:
    chosen: dict[str, list[_Found]] = {}
    for attribute in attributes:
        if values := found.get(attribute.name):
            chosen[attribute.name] = _distinct(values) if attribute.many else values[:1]
    for attribute in attributes:
        if attribute.exceeds and attribute.name in chosen:
            _order_amounts(chosen, attribute.name, attribute.exceeds)
        if attribute.kind is Kind.NAME and attribute.name in chosen:
            chosen[attribute.name][0] = _without_named_ends(chosen[attribute.name][0], chosen, attributes)
    return chosen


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


def _order_amounts(chosen: dict[str, list[_Found]], higher: str, lower: str) -> None:
    """An amount that stands alone and is not struck out is the lower attribute, whatever its label."""
    upper = chosen.pop(higher)
    if lower not in chosen:
        chosen[higher if upper[0].fragment.cell.node.struck else lower] = upper
        return
    a, b = upper[0].typed, chosen[lower][0].typed
    comparable = a.unit == b.unit or None in (a.unit, b.unit)
    if comparable and isinstance(a.value, Decimal) and isinstance(b.value, Decimal) and a.value > b.value:
        chosen[higher] = upper


def _without_named_ends(
    name: _Found, chosen: dict[str, list[_Found]], attributes: tuple[Attribute, ...]
) -> _Found:
    """Cut what other attributes have taken off "Frank Herbert - Dune (Paperback)"."""
    text = str(name.typed.value)
    inside = [f for values in chosen.values() if (f := values[0].fragment).cell is name.fragment.cell]
    for other in sorted(inside, key=lambda fragment: -fragment.span[1]):
        if other.piece.text in text[1:]:  # spares compiling a pattern for each record's own name
            value = re.escape(other.piece.text)
            text = re.sub(rf"(?<=\S) *[(\[]{value}[)\]]$|(?<=[)\]])[ ,–-]+{value}$", "", text)
    for maker in (a for a in attributes if a.kind in _MAKERS and a.probability > _USUAL and a.name in chosen):
        if (other := chosen[maker.name][0].fragment) in inside:
            value = re.escape(other.piece.text)
            text = re.sub(rf"^{value}(?: [-–—|]|:) (?=\S)|(?<=\S) [-–—|] {value}$", "", text, count=1)
    return name._replace(typed=name.typed._replace(value=text))


def _broader_within(found: _Found, name: str) -> dict[str, list[Value]]:
    """A narrower value may spell out its broader one: "Mazda 3" names the make too."""
    words = set(words_of(found.typed.shown))
    for known in found.fragment.piece.known:
        if (broader := known.instance.broader) and words.issuperset(words_of(broader)):
            return {name: [found._replace(typed=Typed(broader, broader)).value()]}
    return {}


def _derived(number: int, chosen: dict[str, list[_Found]], table: Table) -> dict[str, list[Value]]:
    """Units, the link and the picture, which come with other values and from no column."""
    derived: dict[str, list[Value]] = {}
    attributes = table.lexicon.ontology.attributes
    names = [chosen[a.name][0].fragment.cell for a in attributes if a.kind is Kind.NAME and a.name in chosen]
    done: set[Kind] = set()
    for attribute in attributes:
        if attribute.follows and attribute.follows not in chosen and attribute.name in chosen:
            derived |= _broader_within(chosen[attribute.name][0], attribute.follows)
        elif attribute.unit_of in chosen and attribute.unit_of:
            amount = chosen[attribute.unit_of][0]
            if unit := amount.typed.unit:
                derived[attribute.name] = [amount._replace(typed=Typed(unit, unit)).value()]
        elif attribute.kind in (Kind.LINK, Kind.IMAGE) and attribute.kind not in done:
            done.add(attribute.kind)
            lead = names[0] if names else table.leads.cell(number)
            if (
                found := table.leads.link(number, lead)
                if attribute.kind is Kind.LINK
                else table.leads.picture(number)
            ):
                derived[attribute.name] = [Value(found[0], found[0], _LINK_CONFIDENCE, found[1].index)]
    return derived
