"""Changes to the words by which an attribute is recognised."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from deepweave.evolution.changes.base import OfAttribute, quoted
from deepweave.ontology import Alias, Instance, words_of


def _folded(*texts: str) -> list[str]:
    """As the lexicon sees them."""
    return [" ".join(words_of(text)) or text for text in texts]


@dataclass(frozen=True)
class _OfAlias(OfAttribute):
    alias: Alias
    _topic = "aliases"

    def describe(self) -> str:
        language = f"@{self.alias.language}" if self.alias.language else ""
        return f"{self.attribute}: {self.action.replace('-', ' ')} {quoted(self.alias.text)}{language}"

    def _identity(self) -> Iterable[object]:
        return _folded(self.alias.text)


class AddAlias(_OfAlias):
    """Rule 2 of the paper."""


class RemoveAlias(_OfAlias):
    pass


@dataclass(frozen=True)
class _OfInstance(OfAttribute):
    instance: Instance
    _topic = "instances"

    def describe(self) -> str:
        under = f" under {quoted(self.instance.broader)}" if self.instance.broader else ""
        spelled = f", also spelled {quoted(*self.instance.spellings)}" if self.instance.spellings else ""
        value = quoted(self.instance.value)
        return f"{self.attribute}: {self.action.replace('-', ' ')} {value}{under}{spelled}"

    def _identity(self) -> Iterable[object]:
        return _folded(*self.instance.key)


class AddInstance(_OfInstance):
    """Rule 1 of the paper. A known value gains the spellings."""


class RemoveInstance(_OfInstance):
    pass


class _OfSpellings(_OfInstance):
    def describe(self) -> str:
        spellings, value = quoted(*self.instance.spellings), quoted(self.instance.value)
        return f"{self.attribute}: {self.action.replace('-', ' ')} {spellings} of {value}"

    def _identity(self) -> Iterable[object]:
        return _folded(*self.instance.key, *self.instance.spellings)


class AddSpelling(_OfSpellings):
    pass


class RemoveSpelling(_OfSpellings):
    pass


@dataclass(frozen=True)
class _OfMarker(OfAttribute):
    marker: str
    _topic = "instances"

    def describe(self) -> str:
        return f"{self.attribute}: {self.action.replace('-', ' ')} {quoted(self.marker)}"

    def _identity(self) -> Iterable[object]:
        return _folded(self.marker)


class AddMarker(_OfMarker):
    pass


class RemoveMarker(_OfMarker):
    pass
