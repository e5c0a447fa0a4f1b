"""Queries with a description and typed parameters, such as those in sparql/."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import takewhile
from types import MappingProxyType

from pyoxigraph import Literal, NamedNode

from deepweave.errors import QueryError
from deepweave.resources import SPARQL
from deepweave.store import term, with_terms

_DECLARATION = re.compile(r"@param\s+(\w+)\s+(\w+)(\?)?(?:\s*=\s*(.*?))?(?:\s+:(?:\s+(.*))?)?")


def _matching(pattern: str) -> Callable[[str], str]:
    def spelled(text: str) -> str:
        if not re.fullmatch(pattern, text := text.strip().lower()):
            raise ValueError
        return text

    return spelled


def _text(text: str) -> str:
    """Some servers decode \\u0022 before they parse, even after a backslash, so such a u is escaped."""
    return re.sub(
        r"\\\\([uU])|\\.",
        lambda found: rf"\\\u{ord(found[1]):04X}" if found[1] else found[0],
        str(Literal(text)),
    )


# For each type, what it takes, and what makes one RDF term of it.
_TYPES: Mapping[str, tuple[str, Callable[[str], object]]] = {
    "text": ("text", _text),
    "iri": ("a whole IRI", lambda text: NamedNode(text.strip().removeprefix("<").removesuffix(">"))),
    "integer": ("a whole number", _matching(r"-?[0-9]{1,18}")),
    "decimal": ("a number such as 12.5", _matching(r"-?[0-9]{1,18}(?:\.[0-9]{1,18})?")),
    "boolean": ("true or false", _matching("true|false")),
    "date": (
        "a date such as 2025-03-31",
        lambda text: Literal(str(date.fromisoformat(text.strip())), datatype=term("xsd", "date")),
    ),
}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    default: str | None
    required: bool
    help: str

    def term(self, value: object) -> str:
        """An empty value counts as none, since that is what a form sends."""
        value = self.default if value in (None, "") else value
        wanted, make = _TYPES[self.type]
        if value is None:
            if self.required:
                raise QueryError(f"the parameter {self.name} needs {wanted}. {self.help}".strip())
            return "UNDEF"
        with suppress(ValueError):
            return str(make(str(value)))
        raise QueryError(f"the parameter {self.name} must be {wanted}, not {value!r}")


@dataclass(frozen=True)
class SavedQuery:
    name: str
    description: str
    text: str
    parameters: tuple[Parameter, ...]
    is_private: bool  # it reads graphs that visitors cannot

    @classmethod
    def parse(cls, name: str, text: str) -> SavedQuery:
        """Read the comment lines that the query starts with."""
        lines = filter(None, map(str.strip, text.splitlines()))
        notes = [line.lstrip("#").strip() for line in takewhile(lambda line: line.startswith("#"), lines)]
        parameters = tuple(_parameter(name, note) for note in notes if note.lower().startswith("@param"))
        description = " ".join(note for note in notes if note and not note.startswith("@"))
        return cls(name, description, text, parameters, "@private" in notes)

    def bind(self, arguments: Mapping[str, object]) -> str:
        """The query with each argument in its place as one term, which nothing in it can break out of."""
        names = [parameter.name for parameter in self.parameters]
        if unknown := sorted(set(arguments).difference(names)):
            raise QueryError(
                f"{self.name} has no parameter {unknown[0]!r}; it has {', '.join(names) or 'none'}"
            )
        terms = {each.name: each.term(arguments.get(each.name)) for each in self.parameters}
        return with_terms(self.text, terms) if terms else self.text


@cache
def saved_queries() -> Mapping[str, SavedQuery]:
    files = sorted(SPARQL.glob("*.rq"))
    return MappingProxyType(
        {file.stem: SavedQuery.parse(file.stem, file.read_text("utf-8")) for file in files}
    )


def saved_query(name: str) -> SavedQuery:
    if query := saved_queries().get(name.lower().replace("_", "-")):
        return query
    raise QueryError(f"there is no saved query {name!r}; use one of {', '.join(saved_queries())}")


def _parameter(query: str, note: str) -> Parameter:
    found = _DECLARATION.fullmatch("@param" + note[len("@param") :])
    if not found or found[2].lower() not in _TYPES:
        raise QueryError(
            f"{query}: cannot read {note!r}; write `# @param NAME TYPE = default : help`, "
            f"where TYPE is one of {', '.join(_TYPES)}"
        )
    name, kind, optional, default, help = found.groups()
    return Parameter(name, kind.lower(), default, not optional and default is None, help or "")
