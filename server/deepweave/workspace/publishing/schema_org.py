"""The current view in schema.org's terms: a thing for each entity, with an Offer for each of its listings."""

from __future__ import annotations

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from pyoxigraph import DefaultGraph, NamedNode

from deepweave.ontology import PREFIXES, Attribute, Ontology
from deepweave.resources import ONTOLOGY
from deepweave.store import TYPE, Reader, dw, lexical, plain_value
from deepweave.values import Kind

Json = dict[str, Any]
Said = dict[str, list[Any]]  # a record's values, by the IRI of their property

_SCHEMA = re.compile(r"https?://schema\.org/(\w+)")
_TERMS = tomllib.loads((ONTOLOGY / "publishing" / "schema_org.toml").read_text("utf-8"))
_PREFERRED: list[str] = _TERMS["preferred"]
_OF_OFFER = frozenset(_TERMS["of_offer"])
_NESTED: dict[str, list[str]] = _TERMS["nested"]
_PER_HUNDRED: dict[str, str] = _TERMS["per_hundred"]
_NAMED: dict[str, str] = _TERMS["named"]
_MEMBERS: dict[str, dict[str, str]] = _TERMS["members"]
# Written out, so that a reader fetches nothing.
_CONTEXT = {"@vocab": PREFIXES["schema"], **{name: {"@type": "@id"} for name in ("url", "image", *_MEMBERS)}}


def write_schema_org(reader: Reader, ontologies: Iterable[Ontology], output: IO[bytes]) -> None:
    output.write(f'{{"@context": {json.dumps(_CONTEXT)}, "@graph": ['.encode())
    separator = "\n"
    for ontology in ontologies:
        profile = _Profile(ontology)
        for iri, records in _entities(reader, ontology):
            text = json.dumps(profile.thing(iri, records), ensure_ascii=False)
            # So that it can stand in a page's script element.
            output.write((separator + text.replace("<", "\\u003c")).encode())
            separator = ",\n"
    output.write(b"\n]}\n")


def _entities(reader: Reader, ontology: Ontology) -> Iterator[tuple[str, list[Said]]]:
    """Each entity is taken up at its first record, so none has to be remembered."""
    current, own = DefaultGraph(), NamedNode(ontology.namespace + ontology.class_name)

    def said(record: Any) -> Said:
        values: Said = defaultdict(list)
        for quad in reader.scan(record, graph=current):
            values[quad.predicate.value].append(quad.object)
        return values

    for typed in reader.scan(None, TYPE, own, current):
        record: Any = typed.subject
        for link in reader.scan(record, dw("entity"), None, current):
            entity: Any = link.object
            members = (quad.subject for quad in reader.scan(None, dw("entity"), entity, current))
            if next(members) == record:
                yield entity.value, [said(record), *map(said, members)]


class _Profile:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._type = next(iter(_schema_names(ontology.maps_to)), "Thing")
        roles = {"name": ontology.headline, "price": ontology.price}
        unmapped = {attribute.name: [name] for name, attribute in roles.items() if attribute}
        self._properties = [
            (attribute, _best(names, attribute), ontology.unit(attribute.name))
            for attribute in ontology.attributes
            if (names := _schema_names(attribute.maps_to) or unmapped.get(attribute.name))
            and attribute.kind is not Kind.UNIT
        ]

    def thing(self, iri: str, records: Sequence[Said]) -> Json:
        """The fullest record speaks first, and the others fill its gaps."""
        thing: Json = {"@id": iri, "@type": self._type}
        offers: dict[str, Json] = {}
        for record in sorted(records, key=len, reverse=True):
            marks = {mark.value for mark in record[dw("mark").value]}
            if "outdated" in marks:
                continue
            values = self._values(record)
            if self._ontology.price:
                offer = {name: values.pop(name) for name in list(values) if name in _OF_OFFER}
                if "from" in marks and "price" in offer:
                    offer["lowPrice"] = offer.pop("price")
                for own in map(lexical, record[dw("offer").value]):
                    kind = "AggregateOffer" if "lowPrice" in offer else "Offer"
                    offers.setdefault(own, {"@id": own, "@type": kind, **offer})
            thing |= {name: value for name, value in values.items() if name not in thing}
        return thing | ({"offers": list(offers.values())} if offers else {})

    def _values(self, record: Said) -> Json:
        found: Json = {}
        namespace = self._ontology.namespace
        for attribute, name, holder in self._properties:
            if not (nodes := record.get(namespace + attribute.name)):
                continue
            unit = next(map(lexical, record.get(namespace + holder.name, ())), None) if holder else None
            given = (_value(node, attribute, name, unit) for node in nodes)
            if not (values := [each for each in given if each is not None]):
                continue
            value = values if len(values) > 1 else values[0]
            if "100" in (unit or ""):
                name = _PER_HUNDRED.get(name, name)
            if name in _NESTED:
                outer, kind = _NESTED[name]
                found.setdefault(outer, {"@type": kind})[name] = value
            elif name in found and attribute.kind in (Kind.DATE, Kind.TIME):  # a day, and a time on it
                day, time = (value, found[name]) if attribute.kind is Kind.DATE else (found[name], value)
                found[name] = f"{day}T{time}" if re.fullmatch(r"\d{4}-\d\d-\d\d", str(day)) else time
            else:
                found.setdefault(name, value)
            if unit and name in ("price", "lowPrice"):
                found["priceCurrency"] = unit
        return found


def _schema_names(iris: Iterable[str]) -> list[str]:
    return [found[1] for iri in iris if (found := _SCHEMA.fullmatch(iri))]


def _best(names: Sequence[str], attribute: Attribute) -> str:
    return next((name for name in (*_PREFERRED, attribute.name) if name in names), names[0])


def _value(node: Any, attribute: Attribute, name: str, unit: str | None) -> object:
    kind, value = attribute.kind, plain_value(node)
    if name in _MEMBERS:
        member = _MEMBERS[name].get(node.value.lower())
        return member and PREFIXES["schema"] + member
    if kind in (Kind.LINK, Kind.IMAGE):
        return value if isinstance(node, NamedNode) else None  # a relative link leads nowhere
    if named := _NAMED.get(name) or _NAMED.get(kind):
        return {"@type": named, "name": node.value}
    if kind is Kind.QUANTITY or name == "inventoryLevel":
        return {"@type": "QuantitativeValue", "value": value} | ({"unitText": unit} if unit else {})
    if kind is Kind.MONEY and name not in ("price", "lowPrice"):
        return {"@type": "MonetaryAmount", "value": value} | ({"currency": unit} if unit else {})
    return node.value if kind is Kind.YEAR else value
