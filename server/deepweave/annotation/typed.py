"""A named fragment as the typed values of its attribute."""

from __future__ import annotations

import re
from typing import NamedTuple

from deepweave.annotation.columns import Column
from deepweave.annotation.fragments import Fragment
from deepweave.annotation.pieces import Piece, trim
from deepweave.ontology import Attribute, Instance, Lexicon, cue_phrases
from deepweave.values import Kind, Scalar, read_column, split_people

_AS_SHOWN = (Kind.TEXT, Kind.PERSON, Kind.ORGANIZATION, Kind.CODE)
ELLIPSES = ("...", "…")
_ELLIPSIS = re.compile(r" ?(\.\.\.|…)$")
_LIST_SEPARATOR = re.compile(r" ?[,+/&、·] ?")
_CODE_BESIDE = re.compile(r"[^(),–→-]{0,20}\((\w{2,5})\)")
_RANK = re.compile(r"#?\d{1,4} ?[.)] +(?=\S)")


class Typed(NamedTuple):
    value: Scalar
    shown: str
    unit: str | None = None


class Finding(NamedTuple):
    """A typed value of an attribute, apart from where its cell stands."""

    name: str
    value: Scalar
    shown: str
    unit: str | None
    confidence: float
    piece: Piece
    span: tuple[int, int]  # in its cell
    is_struck: bool


def findings_of(
    fragment: Fragment, column: Column, attribute: Attribute, confidence: float, lexicon: Lexicon
) -> list[Finding]:
    name, piece, is_struck = attribute.name, fragment.piece, fragment.cell.node.struck
    return [
        Finding(name, value, shown, unit, round(confidence, 3), piece, fragment.span, is_struck)
        for value, shown, unit in _typed(fragment, column, attribute, lexicon)
    ]


def _typed(fragment: Fragment, column: Column, attribute: Attribute, lexicon: Lexicon) -> list[Typed]:
    """Nothing for words such as "unknown"."""
    kind, piece = attribute.kind, fragment.piece
    if kind is Kind.NAME:
        return [Typed(_whole_name(fragment, column), piece.text)]
    if kind is Kind.MONEY and piece.form is kind and not attribute.many:
        reading = column.read(kind)[fragment]
        return [Typed(reading.value, piece.text, reading.unit)] if reading else []
    found = _values(fragment, column, attribute, lexicon)
    return [typed for typed in found if "missing" not in cue_phrases().exact(typed.shown[:40])]


def _values(fragment: Fragment, column: Column, attribute: Attribute, lexicon: Lexicon) -> list[Typed]:
    kind, text = attribute.kind, fragment.piece.text
    if kind is Kind.PERSON and "missing" not in cue_phrases().exact(text):
        return [Typed(name, name) for name in split_people(_without_alias(text, attribute, lexicon))]
    if attribute.many and len(several := _several(text, attribute, lexicon)) > 1:
        return [Typed(value, value) for value in several]
    if kind in _AS_SHOWN:
        return [Typed(text, text)]
    instance = _instance(fragment, attribute, lexicon)
    if kind is Kind.PLACE and instance and not (fragment.piece.spells or instance.value.isupper()):
        return [Typed(text, text)]  # an address says more than its town; an airport no more than its code
    if kind in (Kind.CHOICE, Kind.PLACE):
        return [Typed(instance.value if instance else text, text)]
    if instance and not isinstance(fragment.piece.form, Kind):
        reading = read_column(kind, [instance.value], column.hints)[0]
    else:
        reading = column.read(kind)[fragment]
    if reading is None:
        return []
    if kind is not Kind.QUANTITY:
        return [Typed(reading.value, text, reading.unit)]
    said = f"{fragment.label} {fragment.cell.header}"
    units = [*fragment.units, *(unit for hit in lexicon.units.find(said) for unit in hit.meanings)]
    unit = next((unit.instance.value for unit in units if unit.attribute == attribute.name), None)
    rest = fragment.cell.text[fragment.span[1] :]
    beside = [hit for hit in lexicon.units.find(rest[:20]) if hit.start <= 1]
    return [Typed(reading.value, text + rest[: beside[0].end] if beside else text, unit)]


def _several(text: str, attribute: Attribute, lexicon: Lexicon) -> list[str]:
    """The values in "Iberia + Vueling" or "IB 541 / IB 6703"."""
    if attribute.kind is Kind.CHOICE:
        return []
    matches = [
        m[m.lastindex or 0]
        for name, p in lexicon.patterns
        if name == attribute.name
        for m in p.finditer(text)
    ]
    known = [
        h for h in lexicon.instances.find(text) if any(m.attribute == attribute.name for m in h.meanings)
    ]
    parts = _LIST_SEPARATOR.split(text)
    return parts if len(known) > 1 or all(map(str.isdigit, parts)) else matches


def _instance(fragment: Fragment, attribute: Attribute, lexicon: Lexicon) -> Instance | None:
    """The instance that a text stands for; a code that it shows outranks the name beside it."""
    known = [known.instance for known in fragment.piece.known if known.attribute == attribute.name]
    if attribute.kind is Kind.PLACE and (code := _CODE_BESIDE.match(fragment.cell.text, fragment.span[1])):
        beside = [k.instance for k in lexicon.instances.exact(code[1]) if k.instance.value == code[1]]
        return next(iter(beside + known), None)
    shown = [instance for instance in known if instance.value in fragment.piece.text]
    return next(iter(sorted(shown, key=lambda instance: not instance.value.isupper()) or known), None)


def _without_alias(text: str, attribute: Attribute, lexicon: Lexicon) -> str:
    for hit in lexicon.aliases.find(text):
        if attribute.name in hit.meanings and hit.end - hit.start < len(text):
            if hit.start == 0 and text[hit.end] != ".":
                return text[slice(*trim(text, hit.end, len(text)))]
            if hit.end == len(text):
                return text[slice(*trim(text, 0, hit.start))]
    return text


def _whole_name(fragment: Fragment, column: Column) -> str:
    """Without the list's numbering, and in full where the page cuts it short but keeps it in a tooltip."""
    text = fragment.piece.text
    if (rank := _RANK.match(text)) and all(_RANK.match(other.piece.text) for other in column.sample):
        text = text[rank.end() :]
    if text.endswith(ELLIPSES) and (link := fragment.cell.node.link()):
        return in_full(text, link.get("title"))
    return text


def in_full(cut_short: str, tooltip: str) -> str:
    full = " ".join(tooltip.split())
    return full if full.startswith(_ELLIPSIS.sub("", cut_short)) else cut_short
