"""The kinds of change, each with its words."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from deepweave.evolution.changes.plain import from_plain, hints_of, to_plain
from deepweave.ontology import Alias, Attribute, Instance, Ontology, Retired, Rule, split_humps, words_of

_CONSTRAINTS = ("kind", "required", "many", "identifies", "minimum", "maximum", "unit_of", "exceeds")
_ACTIONS: dict[str, type[Change]] = {}


class Change(ABC):
    action: ClassVar[str]  # "add-alias"
    _topic: ClassVar[str] = "attributes"

    def __init_subclass__(cls) -> None:
        cls.action = split_humps(cls.__name__).lower().replace(" ", "-")
        _ACTIONS[cls.action] = cls

    if TYPE_CHECKING:

        @property
        def attribute(self) -> str:
            """The name of the attribute that changes, or nothing."""

    @property
    def topic(self) -> str:
        """One of attributes, aliases, instances, constraints and ontology."""
        return self._topic

    @property
    def key(self) -> str:
        """The same for two changes that a person would take as one suggestion."""
        return json.dumps([self.action, self.attribute, *self._identity()], ensure_ascii=False)

    @abstractmethod
    def describe(self) -> str:
        """One line."""

    def as_dict(self) -> dict[str, Any]:
        return {"action": self.action, "attribute": self.attribute, **to_plain(self)}

    def _identity(self) -> Iterable[object]:
        return (value for name, value in to_plain(self).items() if name not in ("attribute", "before"))


def change_from_dict(data: Mapping[str, Any]) -> Change:
    kind: Any = _ACTIONS[data["action"]]
    hints = hints_of(kind)
    if issubclass(kind, _Setting):
        hint = hints_of(Attribute if kind is SetFacet else Ontology)[data["facet"]]
        hints = hints | {"value": hint, "before": hint}
    change: Change = kind(**{name: from_plain(data[name], hints[name]) for name in kind.__match_args__})
    return change


def _folded(*texts: str) -> list[str]:
    """As the lexicon sees them."""
    return [" ".join(words_of(text)) or text for text in texts]


def _quoted(*texts: str) -> str:
    return ", ".join(json.dumps(text, ensure_ascii=False) for text in texts)


@dataclass(frozen=True)
class _OfAttribute(Change):
    attribute: str = field()


class _OfOntology(Change):
    attribute = ""
    _topic = "ontology"


@dataclass(frozen=True)
class _OfAlias(_OfAttribute):
    alias: Alias
    _topic = "aliases"

    def describe(self) -> str:
        language = f"@{self.alias.language}" if self.alias.language else ""
        return f"{self.attribute}: {self.action.replace('-', ' ')} {_quoted(self.alias.text)}{language}"

    def _identity(self) -> Iterable[object]:
        return _folded(self.alias.text)


class AddAlias(_OfAlias):
    """Rule 2 of the paper."""


class RemoveAlias(_OfAlias):
    pass


@dataclass(frozen=True)
class _OfInstance(_OfAttribute):
    instance: Instance
    _topic = "instances"

    def describe(self) -> str:
        under = f" under {_quoted(self.instance.broader)}" if self.instance.broader else ""
        spelled = f", also spelled {_quoted(*self.instance.spellings)}" if self.instance.spellings else ""
        value = _quoted(self.instance.value)
        return f"{self.attribute}: {self.action.replace('-', ' ')} {value}{under}{spelled}"

    def _identity(self) -> Iterable[object]:
        return _folded(*self.instance.key)


class AddInstance(_OfInstance):
    """Rule 1 of the paper. A known value gains the spellings."""


class RemoveInstance(_OfInstance):
    pass


class _OfSpellings(_OfInstance):
    def describe(self) -> str:
        spellings, value = _quoted(*self.instance.spellings), _quoted(self.instance.value)
        return f"{self.attribute}: {self.action.replace('-', ' ')} {spellings} of {value}"

    def _identity(self) -> Iterable[object]:
        return _folded(*self.instance.key, *self.instance.spellings)


class AddSpelling(_OfSpellings):
    pass


class RemoveSpelling(_OfSpellings):
    pass


@dataclass(frozen=True)
class _OfMarker(_OfAttribute):
    marker: str
    _topic = "instances"

    def describe(self) -> str:
        return f"{self.attribute}: {self.action.replace('-', ' ')} {_quoted(self.marker)}"

    def _identity(self) -> Iterable[object]:
        return _folded(self.marker)


class AddMarker(_OfMarker):
    pass


class RemoveMarker(_OfMarker):
    pass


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
            notes.append("aliases " + _some([alias.text for alias in new.aliases]))
        if new.instances:
            notes.append("instances " + _some([instance.value for instance in new.instances]))
        return f"add attribute {new.name} ({'; '.join(notes)})"

    def _identity(self) -> Iterable[object]:
        return ()


def _some(texts: list[str], most: int = 5) -> str:
    return _quoted(*texts[:most]) + f" and {len(texts) - most:,} more" * (len(texts) > most)


@dataclass(frozen=True)
class RenameAttribute(_OfAttribute):
    to: str

    def describe(self) -> str:
        return f"rename attribute {self.attribute} to {self.to}"


@dataclass(frozen=True)
class MergeAttribute(_OfAttribute):
    """The other attribute gains this one's words, and keeps its own kind and constraints."""

    into: str

    def describe(self) -> str:
        return f"merge attribute {self.attribute} into {self.into}"


class RetireAttribute(_OfAttribute):
    """Its term stays, deprecated. The attribute that holds its unit goes with it."""

    def describe(self) -> str:
        return f"retire attribute {self.attribute}"


class RemoveAttribute(_OfAttribute):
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


class ForgetTerm(_OfAttribute):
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
        return _quoted(value.value) + f" ({_quoted(*value.spellings)})" * bool(value.spellings)
    return _quoted(value) if type(value) is str else str(to_plain(value)).lower()


@dataclass(frozen=True)
class SetFacet(_Setting, _OfAttribute):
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
