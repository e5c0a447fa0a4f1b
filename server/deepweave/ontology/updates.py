"""A SPARQL Update that turns one graph into another."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from pyoxigraph import Literal

from deepweave.ontology.terms import DW
from deepweave.ontology.trees import Description, Statement, Tree
from deepweave.ontology.turtle import TurtleWriter

_Fact = tuple[str | None, Statement]
_Key = tuple[str, str, str, Literal]  # an owner and its list, and the statement that names one entry

_DELETE_ENTRIES = """DELETE {{ ?owner ?list ?entry . ?entry ?p ?part . ?part ?q ?value }}
WHERE {{
    VALUES (?owner ?list ?key ?name) {{
{rows}    }}
    ?owner ?list ?entry . ?entry ?key ?name ; ?p ?part FILTER isBlank(?entry)
    OPTIONAL {{ ?part ?q ?value FILTER isBlank(?part) }}
}}"""
_DELETE_BLANKS = "DELETE { ?s ?p ?o } WHERE { ?s ?p ?o FILTER (isBlank(?s) || isBlank(?o)) }"
_ESCAPE = re.compile(r"\\\\[uU]|\\u[0-9A-Fa-f]{4}|\\.")


def sparql_update(a: Sequence[Description], b: Sequence[Description]) -> str:
    """It works on the default graph. A blank node cannot be named, so it is found by what it says."""
    # No prefixes: after the first operation, rdflib lets the graph's own override the request's.
    writer = TurtleWriter({})
    before, after = _facts(a), _facts(b)
    gone = [fact for fact in before if fact not in after]
    keys = dict.fromkeys(_key(fact) for fact in gone if _is_blank(fact))
    operations = []
    if named := [fact for fact in gone if not _is_blank(fact)]:
        operations.append(f"DELETE DATA {{\n{writer.paragraphs(_described(named), '    ')}}}")
    if None in keys:
        operations.append(_DELETE_BLANKS)
    elif keys:
        rows = (
            f"        ({' '.join(map(writer.name, key[:3]))} {writer.term(key[3])})\n" for key in keys if key
        )
        operations.append(_DELETE_ENTRIES.format(rows="".join(rows)))

    def was_deleted(fact: _Fact) -> bool:
        return _is_blank(fact) and (None in keys or not keys.keys().isdisjoint(_keys(fact)))

    if new := [fact for fact in after if fact not in before or was_deleted(fact)]:
        operations.append(f"INSERT DATA {{\n{writer.paragraphs(_described(new), '    ')}}}")
    if not operations:
        return "INSERT DATA {}\n"  # not every engine takes an empty request
    return _ESCAPE.sub(_unambiguous, " ;\n".join(operations)) + "\n"


def _facts(descriptions: Iterable[Description]) -> dict[_Fact, None]:
    """A blank node that nothing points to is one fact."""
    return {
        (subject, statement): None
        for subject, tree in descriptions
        for statement in (tree if subject else [("", tree)])
    }


def _described(facts: list[_Fact]) -> list[Description]:
    descriptions = []
    for subject, run in groupby(facts, lambda fact: fact[0]):
        statements = tuple(statement for _, statement in run)
        trees = [statements] if subject else [tree for _, tree in statements if isinstance(tree, tuple)]
        descriptions += [Description(subject, tree) for tree in trees]
    return descriptions


def _is_blank(fact: _Fact) -> bool:
    return isinstance(fact[1][1], tuple)


def _keys(fact: _Fact) -> list[_Key]:
    subject, (predicate, tree) = fact
    if not subject or not isinstance(tree, tuple):
        return []
    said = ((key, name) for key, name in tree if key in (DW + "value", DW + "broader"))
    return [(subject, predicate, key, name) for key, name in said if isinstance(name, Literal)]


def _key(fact: _Fact) -> _Key | None:
    """Only instances and their groups have one."""
    tree = fact[1][1]
    if not isinstance(tree, tuple) or _depth(tree) > 2:
        return None
    return max(_keys(fact), key=lambda key: key[2], default=None)


def _depth(tree: Tree) -> int:
    return 1 + max((_depth(value) for _, value in tree if isinstance(value, tuple)), default=0)


def _unambiguous(escape: re.Match[str]) -> str:
    r"""SPARQL expands \u before it parses, so a text's own backslash and u could otherwise end the text."""
    text = escape[0]
    if text.startswith("\\u"):
        return f"\\U0000{text[2:]}"
    return f"\\\\\\U{ord(text[2]):08X}" if len(text) == 3 else text
