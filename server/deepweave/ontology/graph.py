"""Triples grouped by subject, with getters whose errors name the term at fault."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Triple, parse

from deepweave.errors import OntologyError
from deepweave.ontology.terms import DW, RDF, short
from deepweave.resources import ONTOLOGY
from deepweave.texts import did_you_mean

Term = NamedNode | BlankNode | Literal | Triple

# XML has no way to hold most of these, and terminals obey the rest.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")


class Graph:
    """Subjects stay in the order of their first triple, which is the order of a file's attributes."""

    def __init__(self, triples: Iterable[Triple | Quad]) -> None:
        self.statements: dict[Term, dict[str, list[Term]]] = {}
        statements = self.statements
        for triple in triples:
            statements.setdefault(triple.subject, {}).setdefault(triple.predicate.value, []).append(
                triple.object
            )

    def triples(self) -> Iterator[Triple]:
        for subject, statements in self.statements.items():
            if isinstance(subject, NamedNode | BlankNode):
                for predicate, terms in statements.items():
                    yield from (Triple(subject, NamedNode(predicate), term) for term in terms)

    def named_nodes(self) -> Iterator[Node]:
        for subject, statements in self.statements.items():
            if isinstance(subject, NamedNode):
                yield Node(self, subject.value, statements)

    def node(self, iri: str) -> Node:
        return Node(self, iri, self.statements.get(NamedNode(iri), {}))


def writable(literal: Literal) -> Literal:
    if not _UNWRITABLE.search(literal.value):
        return literal
    return Literal(_UNWRITABLE.sub("\ufffd", literal.value), language=literal.language)


def shipped_graph(stem: str) -> Graph:
    return Graph(parse(path=ONTOLOGY / f"{stem}.ttl"))


class Node(NamedTuple):
    """What a graph says of one subject."""

    graph: Graph
    iri: str  # for a part of another node, that node's IRI: the one a reader can find in the file
    statements: dict[str, list[Term]]

    def error(self, cause: str) -> OntologyError:
        return OntologyError(f"{short(self.iri) or self.iri}: {cause}")

    def part(self, term: Term) -> Node:
        return Node(self.graph, self.iri, self.graph.statements.get(term, {}))

    def terms(self, predicate: str) -> Sequence[Term]:
        return self.statements.get(predicate, ())

    def is_a(self, *classes: str) -> bool:
        return any(iri in classes for iri in self.iris(RDF + "type"))

    def iris(self, *predicates: str) -> list[str]:
        terms = (term for predicate in predicates for term in self.terms(predicate))
        return sorted({term.value for term in terms if isinstance(term, NamedNode)})

    def literals(self, predicate: str) -> list[Literal]:
        literals = []
        for term in self.terms(predicate):
            if not isinstance(term, Literal):
                raise self.error(f"{short(predicate)} takes a text in quotes or a number, not {term}")
            literals.append(writable(term))
        return literals

    def texts(self, predicate: str) -> set[str]:
        return {literal.value for literal in self.literals(predicate)}

    def text(self, predicate: str) -> str | None:
        if predicate not in self.statements:
            return None
        first, *others = sorted(self.texts(predicate))
        if others:
            raise self.error(f"{short(predicate)} is both {first!r} and {others[0]!r}; keep one")
        return first

    def number(self, predicate: str) -> Decimal | None:
        text = self.text(predicate)
        if text is None:
            return None
        with suppress(InvalidOperation):
            number = Decimal(text)
            # Bounds are written out in full, and the store's decimals end at twenty digits.
            if number.is_finite() and -400 < number.adjusted() < 20:
                return number
        raise self.error(f"{short(predicate)} takes a number such as 0.5, not {text!r}")

    def choice(self, predicate: str, choices: Collection[str]) -> str | None:
        text = self.text(predicate)
        if text is not None and text.lower() not in choices:
            raise self.error(f"unknown {short(predicate)} {text!r}; use one of {', '.join(choices)}")
        return None if text is None else text.lower()

    def flag(self, predicate: str) -> bool:
        return self.choice(predicate, ("true", "false", "1", "0")) in ("true", "1")

    def allow_only(self, known: frozenset[str]) -> None:
        """Refuse a misspelled dw: term, which would otherwise do nothing without a word."""
        for predicate in self.statements:
            if predicate not in known and predicate.startswith(DW):
                names = sorted(map(short, known))
                fix = did_you_mean(short(predicate), names, 0.8) or f"use one of {', '.join(names)}"
                raise self.error(f"{short(predicate)} is not a term that can stand here; {fix}")
