"""A publisher's SHACL shapes as rules: one document a shape, whatever its layout and blank nodes were."""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import sha256

from pyoxigraph import NamedNode

from deepweave.errors import OntologyError
from deepweave.ontology.graph import Graph, Node
from deepweave.ontology.model import Rule
from deepweave.ontology.syntaxes import parse_graph
from deepweave.ontology.terms import DW, OWL, RDF, RDFS, SH, split_iri
from deepweave.ontology.trees import Description, Tree, describe, roots_of
from deepweave.ontology.turtle import turtle_text

_CLASSES = (NamedNode(OWL + "Class"), NamedNode(RDFS + "Class"))


def parse_rules(turtle: str, namespace: str) -> tuple[Rule, ...]:
    """The shapes in a Turtle document, as rules of the domain with that namespace."""
    return rules_in(parse_graph(turtle, namespace)[0], namespace)


def read_rules(header: Node, namespace: str) -> tuple[Rule, ...]:
    """The rules that an ontology quotes with dw:rule, and the shapes that stand among its own triples."""
    rules = set(rules_in(header.graph, namespace))
    for text in header.texts(DW + "rule"):
        try:
            if not (quoted := parse_rules(text, namespace)):
                raise OntologyError("there is no SHACL shape in it")
        except OntologyError as error:
            raise OntologyError(f"in the text of a dw:rule: {error}") from None
        rules.update(quoted)
    return tuple(sorted(rules))


def rules_in(graph: Graph, namespace: str) -> tuple[Rule, ...]:
    shapes = {subject for subject, said in graph.statements.items() if any(p.startswith(SH) for p in said)}
    roots = shapes and shapes.intersection(roots_of(graph))
    return tuple(sorted({_rule(shape, namespace) for shape in describe(graph, roots)})) if roots else ()


def rules_renamed(rules: Iterable[Rule], namespace: str, old: str, new: str) -> tuple[Rule, ...]:
    """The rules, speaking of the attribute `new` where they spoke of `old`."""
    before, after = NamedNode(namespace + old), NamedNode(namespace + new)
    renamed: set[Rule] = set()
    for rule in rules:
        graph = parse_graph(rule.shacl, namespace)[0]
        for said in graph.statements.values():
            for terms in said.values():
                terms[:] = [after if term == before else term for term in terms]
        renamed.update(rules_in(graph, namespace))
    return tuple(sorted(renamed))


def _rule(shape: Description, namespace: str) -> Rule:
    subject, tree = shape
    if subject and any(predicate == RDF + "type" and value in _CLASSES for predicate, value in tree):
        # A class that is its own shape targets its members.
        targeted = Description(f"{subject}Shape", ((SH + "targetClass", NamedNode(subject)), *_shacl(tree)))
        return parse_rules(turtle_text([targeted], namespace), namespace)[0]
    text = turtle_text([shape], namespace)
    return Rule(split_iri(subject or "")[1] or f"rule-{sha256(text.encode()).hexdigest()[:8]}", text)


def _shacl(tree: Tree) -> Tree:
    return tuple(statement for statement in tree if statement[0].startswith(SH))
