"""A graph with each blank node nested where it is used, so that it compares and prints without labels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import NamedTuple, TypeAlias

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from deepweave.errors import OntologyError
from deepweave.ontology.graph import Graph, Term
from deepweave.ontology.terms import RDF

Statement: TypeAlias = tuple[str, "NamedNode | Literal | Tree"]
Tree: TypeAlias = tuple[Statement, ...]

_MAX_DEPTH = 400  # a list is as deep as it is long
_NESTING = 10  # any other node counts for more, since writing it takes more of the stack


class Description(NamedTuple):
    subject: str | None  # None for a blank node that nothing points to
    tree: Tree


def describe(graph: Graph, subjects: Iterable[Term]) -> list[Description]:
    """In an order that depends on nothing but what the graph says."""
    # Shared blank nodes are copied, which nested sharing would make exponential.
    room = 10 * sum(len(terms) for said in graph.statements.values() for terms in said.values())

    def tree_of(subject: Term, depth: int) -> Tree:
        nonlocal room
        statements: set[Statement] = set()
        for predicate, terms in graph.statements.get(subject, {}).items():
            room -= len(terms)
            if depth > _MAX_DEPTH or room < 0:
                raise OntologyError(
                    f"blank nodes form a circle or nest too deep, or a list has over {_MAX_DEPTH} members"
                )
            deeper = depth + (1 if predicate == RDF + "rest" else _NESTING)
            for term in terms:
                if isinstance(term, Triple):
                    raise OntologyError("a triple term (<< >>) cannot stand here; remove it")
                statements.add((predicate, tree_of(term, deeper) if isinstance(term, BlankNode) else term))
        return tuple(sorted(statements, key=_order))

    described = (Description(s.value if isinstance(s, NamedNode) else None, tree_of(s, 0)) for s in subjects)
    return sorted(described, key=lambda each: (each.subject or "", _digest(each.tree)))


def roots_of(graph: Graph) -> list[Term]:
    """The subjects that are no part of another."""
    values = {term for said in graph.statements.values() for terms in said.values() for term in terms}
    return [
        subject for subject in graph.statements if isinstance(subject, NamedNode) or subject not in values
    ]


def predicates_in(tree: Tree) -> Iterator[str]:
    for predicate, value in tree:
        yield predicate
        if isinstance(value, tuple):
            yield from predicates_in(value)


def triples_of(descriptions: Iterable[Description]) -> Iterator[Triple]:
    """A blank node's label comes from its place and content, so two versions agree where they are equal."""
    for subject, tree in descriptions:
        yield from _triples(NamedNode(subject) if subject else _blank("", tree), tree)


def _triples(subject: NamedNode | BlankNode, tree: Tree) -> Iterator[Triple]:
    parts = []
    for predicate, value in tree:
        if isinstance(value, tuple):
            parts.append((_blank(subject.value + predicate, value), value))
            yield Triple(subject, NamedNode(predicate), parts[-1][0])
        else:
            yield Triple(subject, NamedNode(predicate), value)
    for node, part in parts:
        yield from _triples(node, part)


def _blank(place: str, tree: Tree) -> BlankNode:
    return BlankNode("n" + _digest(tree, place))


def _digest(tree: Tree, place: str = "") -> str:
    return blake2b((place + _text(tree)).encode(), digest_size=10).hexdigest()


def _text(tree: Tree) -> str:
    parts = []
    for predicate, value in tree:
        parts.append(f"{predicate} {_text(value) if isinstance(value, tuple) else value}")
    return f"[{';'.join(parts)}]"


def _order(statement: Statement) -> tuple[bool, str, str, str]:
    """Nested nodes last and texts by language, as people write them."""
    predicate, value = statement
    language = value.language if isinstance(value, Literal) else None
    return isinstance(value, tuple), predicate, language or "", _text((statement,))
