"""Changes to an ontology's terms, their constraints and its rules."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from deepweave.evolution.changes.base import Change, OfAttribute, abridged, quoted
from deepweave.evolution.changes.plain import to_plain
from deepweave.ontology import Attribute, Instance, Retired, Rule

_MOST_SHOWN = 5
_CONSTRAINTS = ("kind", "required", "many", "identifies", "minimum", "maximum", "unit_of", "exceeds")


class _OfOntology(Change):
    attribute = ""
    _topic = "ontology"


@dataclass(frozen=True)
class AddAttribute(Change):
    """Rule 3 of the paper. It becomes the last column."""

    definition: Attribute

    @property
    def attribute(self) -> str:
        return self.definition.name

    def describe(self) -> str:
        new = self.definition
        notes = [new.kind.value, *["required"] * new.required, *["many"] * new.many]
        if new.aliases:
            notes.append("aliases " + abridged([quoted(each.text) for each in new.aliases], _MOST_SHOWN))
        if new.instances:
            notes.append("instances " + abridged([quoted(each.value) for each in new.instances], _MOST_SHOWN))
        return f"add attribute {new.name} ({'; '.join(notes)})"

    def _identity(self) -> Iterable[object]:
        return ()


@dataclass(frozen=True)
class RenameAttribute(OfAttribute):
    to: str

    def describe(self) -> str:
        return f"rename attribute {self.attribute} to {self.to}"


@dataclass(frozen=True)
class MergeAttribute(OfAttribute):
    """The other attribute gains this one's words, and keeps its own kind and constraints."""

    into: str

    def describe(self) -> str:
        return f"merge attribute {self.attribute} into {self.into}"


class RetireAttribute(OfAttribute):
    """Its term stays, deprecated. The attribute that holds its unit goes with it."""

    def describe(self) -> str:
        return f"retire attribute {self.attribute}"


class RemoveAttribute(OfAttribute):
    """No term stays."""

    def describe(self) -> str:
        return f"remove attribute {self.attribute}"


@dataclass(frozen=True)
class DeprecateTerm(Change):
    """Lists a retired term, or changes its successor."""

    term: Retired

    @property
    def attribute(self) -> str:
        return self.term.name

    def describe(self) -> str:
        successor = f", replaced by {self.term.successor}" if self.term.successor else ""
        return f"keep the deprecated term {self.attribute}{successor}"


class ForgetTerm(OfAttribute):
    def describe(self) -> str:
        return f"drop the deprecated term {self.attribute}"


class _Setting(Change):
    facet: str
    value: Any
    before: Any  # only for the description

    def describe(self) -> str:
        subject = f"{self.attribute or 'ontology'}: "
        facet = self.facet.replace("_", " ")
        if isinstance(self.value, tuple) and self.before is not None:
            added = [each for each in self.value if each not in self.before]
            removed = [each for each in self.before if each not in self.value]
            parts = {"gain": added, "lose": removed}
            listed = (f"{verb} {_shown(tuple(items))}" for verb, items in parts.items() if items)
            return f"{subject}{'mappings' if self.facet == 'maps_to' else facet} {' and '.join(listed)}"
        before = "" if self.before is None else f" (was {_shown(self.before)})"
        return f"{subject}set {facet} to {_shown(self.value)}{before}"


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_shown, value)) or "none"
    if isinstance(value, Instance):
        return quoted(value.value) + f" ({quoted(*value.spellings)})" * bool(value.spellings)
    return quoted(value) if type(value) is str else str(to_plain(value)).lower()


@dataclass(frozen=True)
class SetFacet(_Setting, OfAttribute):
    """Sets a field of `Attribute` other than its name, aliases and instances."""

    facet: str
    value: Any
    before: Any = field(default=None, compare=False)

    @property
    def topic(self) -> str:
        return "constraints" if self.facet in _CONSTRAINTS else "attributes"


@dataclass(frozen=True)
class SetHeader(_Setting, _OfOntology):
    """Sets a field of `Ontology` other than its attributes, retired terms and rules."""

    facet: str
    value: Any
    before: Any = field(default=None, compare=False)


@dataclass(frozen=True)
class Reorder(_OfOntology):
    names: tuple[str, ...]

    def describe(self) -> str:
        return f"order the columns: {', '.join(self.names)}"


@dataclass(frozen=True)
class _OfRule(_OfOntology):
    rule: Rule
    _topic = "constraints"

    def describe(self) -> str:
        return f"{self.action.replace('-', ' ')} {self.rule.name}"


class AddRule(_OfRule):
    pass


class RemoveRule(_OfRule):
    pass
