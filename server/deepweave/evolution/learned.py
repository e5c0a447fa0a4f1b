"""Which of a domain's words it learned by itself, according to its log."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from deepweave.evolution import changes as c
from deepweave.ontology import Attribute, Ontology
from deepweave.store import LogEntry

_ADDITIONS = {kind.action for kind in (c.AddAlias, c.AddInstance, c.AddMarker)}


def learned_words(log: list[LogEntry], ontology: Ontology) -> dict[c.Change, c.Change]:
    """The addition of each that the ontology still has, and its removal. A person's word makes one taught."""
    learned: set[str] = set()
    for entry in log:
        for logged in entry.changes if entry.cause != "rollback" else ():
            if logged.action in _ADDITIONS:
                key = for_successor(c.change_from_dict(json.loads(logged.json)), ontology).key
                (learned.add if entry.cause == "learned" else learned.discard)(key)
    pairs = (pair for attribute in ontology.attributes for pair in _words(attribute)) if learned else ()
    return {addition: removal for addition, removal in pairs if addition.key in learned}


def for_successor(change: Any, ontology: Ontology) -> c.Change:
    """A change to one attribute, as it reads once that is renamed or merged."""
    successors = (term.successor for term in ontology.retired if term.name == change.attribute)
    moved: c.Change = replace(change, attribute=next(successors, None) or change.attribute)
    return moved


def _words(attribute: Attribute) -> Iterator[tuple[c.Change, c.Change]]:
    name = attribute.name
    yield from ((c.AddAlias(name, each), c.RemoveAlias(name, each)) for each in attribute.aliases)
    yield from ((c.AddInstance(name, each), c.RemoveInstance(name, each)) for each in attribute.instances)
    yield from ((c.AddMarker(name, each), c.RemoveMarker(name, each)) for each in attribute.markers)
