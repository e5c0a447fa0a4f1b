"""What a field's values are, and their typed form."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import permutations

from deepweave.annotation.kinds import WORDS, kind_of, typed_text
from deepweave.annotation.stock import stock, stock_called
from deepweave.ontology import Attribute, Ontology, attributes_called, lexicon_of
from deepweave.pages import Page
from deepweave.values import Hints, Kind, Reading, read_column, split_people
from deepweave.wrappers.model import Field, Meaning
from deepweave.wrappers.occurrences import ADDRESS_ATTRIBUTES

Texts = Mapping[str, Sequence[str]]  # an example's values, by field
ADDRESSES = frozenset({Kind.LINK, Kind.IMAGE})
AS_SHOWN = WORDS | ADDRESSES | {Kind.UNIT}
_CURRENCY = "currency"


def attribute_called(name: str, ontology: Ontology) -> Attribute:
    """By its name in any spelling, or by an alias that only it has."""
    called = attributes_called(name, ontology)
    return ontology.attribute(called[0] if len(called) == 1 else name)


def declared_meaning(name: str, ontology: Ontology) -> Meaning:
    attribute = ontology.attribute(name)
    unit = next((each.name for each in ontology.attributes if each.unit_of == name), None)
    return Meaning(attribute.kind, attribute.many, unit, attribute.exceeds)


def inferred_meanings(rows: Sequence[Texts], sources: Mapping[str, str], hints: Hints) -> dict[str, Meaning]:
    """Without an ontology, a field is typed only where all its examples are values of one kind."""
    meanings = {}
    for name, source in sources.items():
        kind = _kind(name, [value for row in rows for value in row.get(name, ())], source, hints)
        unit = {Kind.MONEY: _CURRENCY, Kind.QUANTITY: f"{name} unit"}.get(kind)
        meanings[name] = Meaning(kind, False, None if unit in sources else unit)
    for higher, lower in permutations([name for name in meanings if meanings[name].kind is Kind.MONEY], 2):
        pairs = [[row[higher][0], row[lower][0]] for row in rows if row.get(higher) and row.get(lower)]
        is_lower_usual = all(row.get(lower) for row in rows if row.get(higher))
        is_higher = all(_is_reduction(*read_column(Kind.MONEY, pair, hints)) for pair in pairs)
        if pairs and is_lower_usual and is_higher and _names_a_former_price(higher):
            meanings[higher] = meanings[higher]._replace(exceeds=meanings[higher].exceeds or lower)
    return meanings


def _is_reduction(higher: Reading | None = None, lower: Reading | None = None) -> bool:
    return bool(higher and lower and Decimal(higher.value) > Decimal(lower.value))


def _names_a_former_price(name: str) -> bool:
    """A price is above its shipping cost too, and must not turn into it where shipping is free."""
    return any(attribute.exceeds for attribute in stock_called(name))


def _kind(name: str, values: list[str], source: str, hints: Hints) -> Kind:
    if source[1:] in ADDRESS_ATTRIBUTES:
        return Kind.IMAGE if "src" in source or "original" in source else Kind.LINK
    kind = kind_of(values, name)
    if kind in AS_SHOWN:
        # A few words do not show whether they name a firm or a film, but the field's name may.
        return next((each.kind for each in stock_called(name) if each.kind in WORDS), Kind.TEXT)
    # "10820 W. Charleston Blvd" opens with a number, and is none.
    typed = [typed_text(value) for value in values]
    is_bare = all(each and (kind is Kind.MONEY or len(each.after.split()) <= 1) for each in typed)
    return kind if is_bare and all(read_column(kind, values, hints)) else Kind.TEXT


def type_column(
    field: Field, texts: Sequence[str], contexts: Sequence[str], page: Page, ontology: Ontology | None
) -> list[list[Reading]]:
    """For each text its values, or none where it is not of the field's kind. A context is its whole node."""
    kind = field.kind
    if kind in ADDRESSES:
        return [[Reading(address)] if (address := page.resolve(text)) else [] for text in texts]
    if kind is Kind.PERSON and ontology and field.many:
        return [[Reading(name) for name in split_people(text)] for text in texts]
    known = [_instance(text, field, ontology) for text in texts] if ontology else texts
    if kind in AS_SHOWN:
        return [[Reading(text)] for text in known]
    readings = read_column(kind, known, Hints(page.language, page.host, page.document.currency))
    if kind is Kind.QUANTITY:
        readings = [
            reading and Reading(reading.value, _unit(context[max(context.find(text), 0) :], ontology))
            for reading, text, context in zip(readings, texts, contexts, strict=True)
        ]
    return [[reading] if reading else [] for reading in readings]


def _instance(text: str, field: Field, ontology: Ontology) -> str:
    """The domain's own spelling of a known value: "Paperback" for "Softcover"."""
    if field.kind is not Kind.CHOICE and field.kind in AS_SHOWN:
        return text
    instances = lexicon_of(ontology).instances
    hits = instances.exact(text)
    if not hits and field.kind is Kind.CHOICE:
        hits = tuple(known for hit in instances.find(text) for known in hit.meanings)
    return next((known.instance.value for known in hits if known.attribute == field.name), text)


def _unit(text: str, ontology: Ontology | None) -> str | None:
    hits = lexicon_of(ontology or stock()).units.find(text[:40])
    return hits[0].meanings[0].instance.value if hits else None
