"""The mini-ontology as plain immutable objects."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal, NamedTuple

from deepweave.errors import OntologyError
from deepweave.texts import did_you_mean
from deepweave.values import Kind

Pick = Literal["first", "last", "only"]
Key = Literal["main", "supporting"]

_PRICE = "https://schema.org/price"


class Alias(NamedTuple):
    text: str
    language: str = ""


@dataclass(frozen=True, slots=True)
class Instance:
    """A known value, or a unit, and the other ways in which pages spell it."""

    value: str
    spellings: tuple[str, ...] = ()
    broader: str | None = None  # a value of the attribute that this one follows: a model's make

    @property
    def key(self) -> tuple[str, str]:
        """What tells instances apart, and orders them."""
        return self.value, self.broader or ""

    @property
    def texts(self) -> tuple[str, ...]:
        return self.value, *self.spellings


@dataclass(frozen=True, slots=True)
class Attribute:
    name: str
    kind: Kind
    description: str = ""
    aliases: tuple[Alias, ...] = ()
    probability: float = 0.5  # of appearing in a record
    required: bool = False
    many: bool = False
    identifies: bool = False  # equal values mean the same thing, whatever the source
    instances: tuple[Instance, ...] = ()
    markers: tuple[str, ...] = ()  # words that often occur inside a value: "Press", "Airways"
    patterns: tuple[str, ...] = ()  # regular expressions; group 1, if there is one, is the value
    units: tuple[Instance, ...] = ()
    minimum: Decimal | None = None
    maximum: Decimal | None = None
    unit_of: str | None = None  # for Kind.UNIT: the attribute whose currency or unit this is
    exceeds: str | None = None  # only ever a higher amount beside that attribute
    follows: str | None = None  # is usually shown after that attribute
    pick: Pick = "first"  # which value counts when a record repeats a group, as a journey its legs
    maps_to: tuple[str, ...] = ()  # IRIs of broader properties, as in schema.org
    key: Key | None = None  # its part in telling whether two records are alike
    identifies_jointly: bool = False  # with the others so marked, as a flight number and a date do


class Retired(NamedTuple):
    """A former attribute, whose term stays published."""

    name: str
    kind: Kind
    successor: str | None = None  # the attribute that now holds its values


class Rule(NamedTuple):
    """One SHACL shape of the publisher's own."""

    name: str
    shacl: str  # a Turtle document, in a form that equal shapes share


@dataclass(frozen=True)
class Ontology:
    name: str  # also the prefix in queries
    iri: str
    namespace: str  # an attribute's IRI is this and its name
    class_name: str
    attributes: tuple[Attribute, ...]
    description: str = ""
    maps_to: tuple[str, ...] = ()  # IRIs of broader classes
    retired: tuple[Retired, ...] = ()
    rules: tuple[Rule, ...] = ()

    @cached_property
    def by_name(self) -> dict[str, Attribute]:
        return {attribute.name: attribute for attribute in self.attributes}

    @cached_property
    def successors(self) -> dict[str, str | None]:
        """For each name that an attribute has or had, its name now: None if it was retired for good."""
        return {term.name: term.successor for term in self.retired} | {name: name for name in self.by_name}

    @cached_property
    def headline(self) -> Attribute | None:
        return next((each for each in self.attributes if each.kind is Kind.NAME), None)

    @cached_property
    def price(self) -> Attribute | None:
        """What the buyer pays: the amount that is mapped or named so, or else the most usual one."""
        amounts = (each for each in self.attributes if each.kind is Kind.MONEY and not each.exceeds)
        return max(
            amounts,
            key=lambda each: (_PRICE in each.maps_to, each.name == "price", each.probability),
            default=None,
        )

    def unit(self, name: str) -> Attribute | None:
        """The attribute that holds this one's currency or unit. Other amounts share the price's."""
        units = {each.unit_of: each for each in self.attributes}
        if name not in units and self.price and self.by_name[name].kind is Kind.MONEY:
            name = self.price.name
        return units.get(name)

    def attribute(self, name: str) -> Attribute:
        """For a name that a user gave."""
        if name in self.by_name:
            return self.by_name[name]
        successors = [term.successor for term in self.retired if term.name == name and term.successor]
        hint = did_you_mean(name, successors, 0) or did_you_mean(name, self.by_name)
        fix = hint or f"it has {', '.join(self.by_name)}"
        raise OntologyError(f"{self.name} has no attribute {name!r}; {fix}")
