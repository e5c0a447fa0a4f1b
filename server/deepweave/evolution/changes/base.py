"""What every change has: an action, a key, a description and a form as plain data."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from deepweave.evolution.changes.plain import from_plain, hints_of, to_plain
from deepweave.ontology import Attribute, Ontology, split_humps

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
    if "facet" in hints:
        hint = hints_of(Attribute if data["attribute"] else Ontology)[data["facet"]]
        hints = hints | {"value": hint, "before": hint}
    change: Change = kind(**{name: from_plain(data[name], hints[name]) for name in kind.__match_args__})
    return change


def quoted(*texts: str) -> str:
    return ", ".join(json.dumps(text, ensure_ascii=False) for text in texts)


def abridged(texts: Sequence[str], most: int) -> str:
    rest = len(texts) - most
    return ", ".join(texts[:most]) + (f" and {rest:,} more" if rest > 0 else "")


@dataclass(frozen=True)
class OfAttribute(Change):
    attribute: str = field()
