"""Which of a domain's words it learned by itself, according to its log."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from deepweave.evolution import changes as c
from deepweave.ontology import Attribute, Ontology
from deepweave.store import LogEntry

_ADDITIONS = {kind.action for kind in (c.AddAlias, c.AddInstance, c.AddMarker)}


class Word(NamedTuple):
    """An alias, an instance or a marker."""

    text: str
    addition: c.Change
    removal: c.Change


def learned_words(log: list[LogEntry], ontology: Ontology) -> list[Word]:
    """Those that the ontology still has. One that a person has added since is taught, and not among them."""
    learned: dict[str, str] = {}  # the attribute, by the change's key
    for entry in log:
        for logged in entry.changes if entry.cause != "rollback" else ():
            if logged.action in _ADDITIONS and (learned or entry.cause == "learned"):
                change = for_successor(c.change_from_dict(json.loads(logged.json)), ontology)
                learned.pop(change.key, None)
                if entry.cause == "learned":
                    learned[change.key] = change.attribute
    names = set(learned.values())
    words = (
        word for attribute in ontology.attributes if attribute.name in names for word in _words(attribute)
    )
    return [word for word in words if word.addition.key in learned]


def without_learned(ontology: Ontology, learned: list[Word]) -> Ontology:
    return c.apply(ontology, (word.removal for word in learned))


def for_successor(change: Any, ontology: Ontology) -> c.Change:
    """A change to one attribute, as it reads once that is renamed or merged."""
    successors = (term.successor for term in ontology.retired if term.name == change.attribute)
    moved: c.Change = replace(change, attribute=next(successors, None) or change.attribute)
    return moved


def _words(attribute: Attribute) -> Iterator[Word]:
    name = attribute.name
    for alias in attribute.aliases:
        yield Word(alias.text, c.AddAlias(name, alias), c.RemoveAlias(name, alias))
    for instance in attribute.instances:
        yield Word(instance.value, c.AddInstance(name, instance), c.RemoveInstance(name, instance))
    for marker in attribute.markers:
        yield Word(marker, c.AddMarker(name, marker), c.RemoveMarker(name, marker))
