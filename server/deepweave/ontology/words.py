"""Reads an attribute's words: its own, and those of the word lists that it includes."""

from __future__ import annotations

import re
from functools import cache

from pyoxigraph import Literal, NamedNode

from deepweave.ontology.graph import Graph, Node, Term, shipped_graph, writable
from deepweave.ontology.model import Alias, Instance
from deepweave.ontology.patterns import MAX_PATTERN_REPEATS, repeats_too_often
from deepweave.ontology.terms import COMMON, DW, RDFS, SKOS, short

WORD_TERMS = frozenset({DW + "instance", DW + "unit", DW + "marker", DW + "pattern"})

_VALUE, _SPELLING, _BROADER, _INSTANCE = DW + "value", DW + "spelling", DW + "broader", DW + "instance"
_INSTANCE_TERMS = frozenset({_VALUE, _SPELLING, _BROADER})
_GROUP_TERMS = frozenset({_BROADER, _INSTANCE})

_Spellings = dict[tuple[str, str], set[str]]  # by value and broader value


class Words:
    """RDF keeps no order, so everything comes out sorted."""

    def __init__(self, attribute: Node, read_before: dict[tuple[str, ...], tuple[Instance, ...]]) -> None:
        self._nodes = [attribute, *(_word_list(attribute, term) for term in attribute.terms(DW + "includes"))]
        self._read_before = read_before

    def aliases(self) -> tuple[Alias, ...]:
        labels = (
            label
            for node in self._nodes
            for predicate in (RDFS + "label", SKOS + "prefLabel", SKOS + "altLabel")
            for label in node.literals(predicate)
        )
        pairs = {(label.language or "", label.value.strip()) for label in labels}
        return tuple(Alias(text, language) for language, text in sorted(pairs) if text)

    def texts(self, predicate: str) -> tuple[str, ...]:
        return tuple(sorted({text for node in self._nodes for text in node.texts(predicate) if text.strip()}))

    def patterns(self) -> tuple[str, ...]:
        patterns = self.texts(DW + "pattern")
        for pattern in patterns:
            if "\ufffd" in pattern:
                raise self._nodes[0].error(
                    f"dw:pattern {pattern!r} holds a control character; "
                    "Turtle needs each backslash doubled: \\\\b"
                )
            try:
                re.compile(pattern)
            except (re.error, OverflowError, RecursionError) as error:
                raise self._nodes[0].error(
                    f"dw:pattern {pattern!r} is not a Python regular expression: {error}"
                ) from None
            if repeats_too_often(pattern):
                raise self._nodes[0].error(
                    f"dw:pattern {pattern!r} repeats more than the limit of {MAX_PATTERN_REPEATS:,} times"
                )
        return patterns

    def instances(self, predicate: str) -> tuple[Instance, ...]:
        nodes = [node for node in self._nodes if predicate in node.statements]
        key = (predicate, *(node.iri for node in nodes))
        if key not in self._read_before:
            found: _Spellings = {}
            for node in nodes:
                for term in node.terms(predicate):
                    _add_entry(found, node, term, None)
            self._read_before[key] = tuple(
                Instance(value, tuple(sorted(filter(str.strip, spellings - {value}))), broader or None)
                for (value, broader), spellings in sorted(found.items())
                if value.strip()
            )
        return self._read_before[key]


@cache
def _common() -> Graph:
    return shipped_graph("common")


def _word_list(attribute: Node, term: Term) -> Node:
    if isinstance(term, NamedNode):
        node = (_common() if term.value.startswith(COMMON) else attribute.graph).node(term.value)
        if node.statements:
            node.allow_only(WORD_TERMS)
            return node
    shipped = sorted(short(node.iri) for node in _common().named_nodes() if node.iri.startswith(COMMON))
    raise attribute.error(
        f"dw:includes {term} names no word list; define it in this file, "
        f"or use one under <{COMMON}>: {', '.join(shipped)}"
    )


def _add_entry(found: _Spellings, owner: Node, term: Term, group: str | None) -> None:
    """An entry is a bare value, a value with its spellings, or a group of those under one broader value."""
    if isinstance(term, Literal):
        found.setdefault((writable(term).value, group or ""), set())
        return
    entry = owner.part(term)
    value = entry.text(_VALUE)
    if value is not None:
        entry.allow_only(_INSTANCE_TERMS)
        broader = entry.text(_BROADER) or group or ""
        found.setdefault((value, broader), set()).update(entry.texts(_SPELLING))
    elif group is None and _INSTANCE in entry.statements:
        entry.allow_only(_GROUP_TERMS)
        broader = entry.text(_BROADER) or ""
        for member in entry.terms(_INSTANCE):
            _add_entry(found, owner, member, broader)
    else:
        raise owner.error('an instance or unit has no value; write "x" or [ dw:value "x" ; dw:spelling "y" ]')
