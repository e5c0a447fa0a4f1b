"""A record's findings under the ontology's constraints, and the values that come with them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from deepweave.annotation.results import Value
from deepweave.annotation.typed import Finding
from deepweave.ontology import Lexicon, words_of
from deepweave.values import Kind

_LINK_CONFIDENCE = 0.85
_MAKERS = (Kind.PERSON, Kind.ORGANIZATION)
_USUAL = 0.3

Found = tuple[Finding, int, int | None]  # with its cell's place in the record, and its node
Chosen = dict[str, list[Found]]
Reference = tuple[str, int]  # an address, and its node
Values = dict[str, tuple[Value, ...]]


class Settler:
    def __init__(self, lexicon: Lexicon) -> None:
        attributes = lexicon.ontology.attributes
        self._order = [a.name for a in attributes]
        self._many = {a.name for a in attributes if a.many}
        self._names = [a.name for a in attributes if a.kind is Kind.NAME]
        self._makers = [a.name for a in attributes if a.kind in _MAKERS and a.probability > _USUAL]
        self._exceeding = [(a.name, a.exceeds) for a in attributes if a.exceeds]
        self._narrower = [(a.name, a.follows) for a in attributes if a.follows]
        self._units = [(a.name, a.unit_of) for a in attributes if a.unit_of]
        self.link = next((a.name for a in attributes if a.kind is Kind.LINK), None)
        self.picture = next((a.name for a in attributes if a.kind is Kind.IMAGE), None)

    def choose(self, findings: Iterable[Found]) -> Chosen:
        chosen: Chosen = {}
        several = set()
        for found in findings:
            if (name := found[0].name) not in chosen:
                chosen[name] = [found]
            elif name in self._many:
                chosen[name].append(found)
                several.add(name)
        for name in several:
            chosen[name] = _distinct(chosen[name])
        for name in self._names:
            if name in chosen:
                chosen[name][0] = _without_named_ends(chosen[name][0], chosen, self._makers)
        for higher, lower in self._exceeding:
            if higher in chosen:
                _order_amounts(chosen, higher, lower)
        return chosen

    def name_in(self, chosen: Chosen) -> str | None:
        """The attribute that is the record's name."""
        for name in self._names:
            if name in chosen:
                return name
        return None

    def values(self, chosen: Chosen, link: Reference | None, picture: Reference | None) -> Values:
        """In the ontology's order, with those that come from no column of their own."""
        row: Values = {}
        for name, findings in chosen.items():
            for each, _, node in findings:
                value = Value(each.value, each.shown, each.confidence, node)
                row[name] = (*row[name], value) if name in row else (value,)
        for name, broader in self._narrower:
            if name in chosen and broader not in chosen and (said := _broader_within(chosen[name][0][0])):
                row[broader] = (_beside(row[name][0], said),)
        for name, amount in self._units:
            if amount in chosen and (unit := chosen[amount][0][0].unit):
                row[name] = (_beside(row[amount][0], unit),)
        if link and self.link:
            row[self.link] = (Value(link[0], link[0], _LINK_CONFIDENCE, link[1]),)
        if picture and self.picture:
            row[self.picture] = (Value(picture[0], picture[0], _LINK_CONFIDENCE, picture[1]),)
        return {name: row[name] for name in self._order if name in row}


settler_of = lru_cache(maxsize=16)(Settler)


def _beside(value: Value, text: str) -> Value:
    return Value(text, text, value.confidence, value.node)


def _distinct(findings: list[Found]) -> list[Found]:
    """In page order, without repeats and without the parts of a value that is there whole."""
    kept: list[tuple[set[str], Found]] = []
    for found in sorted(findings[:50], key=lambda f: (f[1], f[0].span[0], -f[0].span[1])):
        words = set(words_of(str(found[0].value)))
        if not any(words <= other for other, _ in kept):
            kept.append((words, found))
    return [found for _, found in kept]


def _order_amounts(chosen: Chosen, higher: str, lower: str) -> None:
    """An amount that stands alone and is not struck out is the lower attribute, whatever its label."""
    upper = chosen.pop(higher)
    if lower not in chosen:
        chosen[higher if upper[0][0].is_struck else lower] = upper
        return
    a, b = upper[0][0], chosen[lower][0][0]
    comparable = a.unit == b.unit or None in (a.unit, b.unit)
    if comparable and isinstance(a.value, Decimal) and isinstance(b.value, Decimal) and a.value > b.value:
        chosen[higher] = upper


def _without_named_ends(found: Found, chosen: Chosen, makers: list[str]) -> Found:
    """Cut what other attributes have taken off "Frank Herbert - Dune (Paperback)"."""
    name, place, node = found
    inside = [findings[0][0] for findings in chosen.values() if findings[0][1] == place]
    if len(inside) == 1:
        return found
    text = str(name.value)
    for other in sorted(inside, key=lambda each: -each.span[1]):
        if text.find(other.piece.text, 1) > 0 and (")" in text or "]" in text):  # patterns are slow to make
            value = re.escape(other.piece.text)
            text = re.sub(rf"(?<=\S) *[(\[]{value}[)\]]$|(?<=[)\]])[ ,–-]+{value}$", "", text)
    for maker in makers:
        if maker in chosen and (other := chosen[maker][0][0]) in inside:
            value = re.escape(other.piece.text)
            text = re.sub(rf"^{value}(?: [-–—|]|:) (?=\S)|(?<=\S) [-–—|] {value}$", "", text, count=1)
    return name._replace(value=text), place, node


def _broader_within(finding: Finding) -> str | None:
    """A narrower value may spell out its broader one: "Mazda 3" names the make too."""
    words = set(words_of(finding.shown))
    broader = (known.instance.broader for known in finding.piece.known)
    return next((each for each in broader if each and words.issuperset(words_of(each))), None)
