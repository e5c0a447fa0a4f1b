"""Turtle laid out for people: a paragraph a subject, nested blank nodes, and lists that fill their lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, groupby
from operator import itemgetter

from pyoxigraph import Literal, NamedNode

from deepweave.ontology.terms import PREFIXES, RDF, XSD, split_iri
from deepweave.ontology.trees import Description, Tree

_WIDTH = 110
_STEP = "    "
_LOCAL_NAME = re.compile(r"[A-Za-zÀ-ÖØ-öø-˿][0-9A-Za-zÀ-ÖØ-öø-˿_-]*")
_BARE = {
    XSD + "integer": re.compile(r"-?[0-9]+"),
    XSD + "decimal": re.compile(r"[0-9]+\.[0-9]+"),  # rdflib fails on a bare negative one in SPARQL
    XSD + "boolean": re.compile("true|false"),
}
# They would act on a terminal, or break XML.
_UNSEEN = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")


def turtle_text(descriptions: Iterable[Description], namespace: str) -> str:
    writer = TurtleWriter({**PREFIXES, "": namespace})
    body = writer.paragraphs(descriptions)
    return "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in writer.used()) + "\n" + body


class TurtleWriter:
    """SPARQL reads the same syntax."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self._prefixes = {iri: prefix for prefix, iri in prefixes.items()}
        self._used: set[str] = set()

    def used(self) -> list[tuple[str, str]]:
        """The prefixes written so far, with their namespaces."""
        return sorted((self._prefixes[iri], iri) for iri in self._used)

    def paragraphs(self, descriptions: Iterable[Description], indent: str = "") -> str:
        parts: list[str] = []
        was_short = True
        for subject, tree in descriptions:
            start = f"{indent}{self.name(subject) if subject else '[]'} "
            text = start + self._statements(tree, len(start), indent + _STEP) + " .\n"
            is_short = text.count("\n") == 1
            parts.append("\n" * (bool(parts) and not (is_short and was_short)) + text)
            was_short = is_short
        return "".join(parts)

    def name(self, iri: str) -> str:
        namespace, local = split_iri(iri)
        if namespace not in self._prefixes or not _LOCAL_NAME.fullmatch(local):
            return f"<{iri}>"
        self._used.add(namespace)
        return f"{self._prefixes[namespace]}:{local}"

    def term(self, value: NamedNode | Literal | Tree, indent: str = "") -> str:
        if isinstance(value, NamedNode):
            return self.name(value.value)
        if isinstance(value, Literal):
            return self._literal(value)
        if (members := _members(value)) is not None:
            words = [self.term(member, indent + _STEP) for member in members]
            return _filled(["(", *words, ")"], len(indent), indent + _STEP)
        return f"[ {self._statements(value, len(indent) + 2, indent + _STEP)} ]"

    def _statements(self, tree: Tree, column: int, indent: str) -> str:
        phrases = list(self._phrases(tree, indent))
        return _filled([f"{phrase} ;" for phrase in phrases[:-1]] + phrases[-1:], column, indent)

    def _phrases(self, tree: Tree, indent: str) -> Iterator[str]:
        inner = indent + _STEP
        for predicate, statements in groupby(tree, lambda statement: statement[0]):
            verb = "a" if predicate == RDF + "type" else self.name(predicate)
            values = [value for _, value in statements]
            words = [self.term(value, inner) for value in values]
            line = f"{verb} {', '.join(words)}"
            if len(indent + line) + 2 <= _WIDTH and "\n" not in line:
                yield line
                continue
            words = [f"{word}," for word in words[:-1]] + words[-1:]
            runs = groupby(zip(map(_line_of, values, count()), words, strict=True), itemgetter(0))
            lines = (_filled([word for _, word in run], len(inner), inner) for _, run in runs)
            yield f"\n{inner}".join([verb, *lines])

    def _literal(self, literal: Literal) -> str:
        text, datatype = literal.value, literal.datatype.value
        if datatype in _BARE and _BARE[datatype].fullmatch(text):
            return text
        quoted = _UNSEEN.sub(lambda found: f"\\u{ord(found[0]):04X}", str(Literal(text)))
        if text.endswith("\n"):  # a document, such as a rule
            plain = {"\\n": "\n", '\\"': '\\"' if '""' in text else '"'}
            quoted = '""' + re.sub(r"\\.", lambda found: plain.get(found[0], found[0]), quoted) + '""'
        if literal.language:
            return f"{quoted}@{literal.language}"
        return quoted if datatype == XSD + "string" else f"{quoted}^^{self.name(datatype)}"


def _line_of(value: NamedNode | Literal | Tree, place: int) -> object:
    """Each language and each nested node starts a line."""
    if isinstance(value, tuple):
        return place
    return value.language if isinstance(value, Literal) else None


def _filled(words: list[str], column: int, indent: str) -> str:
    """Words on as few lines as fit. One of several lines shares none."""
    parts: list[str] = []
    for word in words:
        if parts and (column + len(word) + 3 > _WIDTH or "\n" in word or "\n" in parts[-1]):
            parts.append("\n" + indent)
            column = len(indent)
        elif parts:
            parts.append(" ")
        parts.append(word)
        column += len(word) + 1
    return "".join(parts)


def _members(tree: Tree) -> list[NamedNode | Literal | Tree] | None:
    """The members, if the tree is an RDF list."""
    members = []
    rest: NamedNode | Literal | Tree = tree
    while isinstance(rest, tuple) and len(rest) == 2 and dict(rest).keys() == {RDF + "first", RDF + "rest"}:
        cell = dict(rest)
        members.append(cell[RDF + "first"])
        rest = cell[RDF + "rest"]
    return members if rest == NamedNode(RDF + "nil") else None
