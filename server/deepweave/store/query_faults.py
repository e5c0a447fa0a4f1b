"""What to tell the author of a query that was rejected or stopped."""

from __future__ import annotations

import re
from collections.abc import Iterable

from deepweave.errors import QueryError
from deepweave.settings import Settings
from deepweave.store.clauses import PROLOGUE

_POSITION = re.compile(r"error at (\d+):(\d+): (.*)", re.DOTALL)
_UPDATE = re.compile(r"(?:insert|delete|load|clear|drop|create|add|move|copy|with)\b", re.IGNORECASE)
_CHARACTER_CLASS = re.compile(r",? ?\[(?:'.*?'|_)\]", re.DOTALL)
# Of the keywords that it tried, the parser names the longest, not the likeliest.
_NO_HELP = re.compile(r"expected(?: one of)?[A-Z_, ]*")

READ_ONLY = "SPARQL access is read-only: data changes only through validated ingest and ontology changes"


class QueryStoppedError(QueryError):
    """A query passed a limit, crashed its worker, or lost a SERVICE."""


def stopped(when: str, setting: str) -> str:
    return f"the query was stopped {when}; narrow it, or raise the setting {setting}"


def too_large(settings: Settings) -> QueryStoppedError:
    return QueryStoppedError(
        f"the result is larger than {settings.max_result_bytes:,} bytes; "
        "add a LIMIT, or raise the setting max_result_bytes"
    )


def explain_syntax(query: str, complaint: str, prefixes: Iterable[str]) -> str:
    prologue = PROLOGUE.match(query)
    if prologue and _UPDATE.match(query, prologue.end()):
        return f"this is an update, and {READ_ONLY}"
    position = _POSITION.match(complaint)
    if position is None:
        return f"syntax error: {complaint}"
    line, column, expected = int(position[1]), int(position[2]), position[3]
    where = f"syntax error at line {line}, column {column}"
    if before := query.split("\n")[line - 1][: column - 1][-40:].strip():
        where += f", after {before!r}"
    if "Prefix not found" in expected:
        return f"{where}: unknown prefix; declare it, or use one of {', '.join(sorted(prefixes))}"
    expected = " ".join(_CHARACTER_CLASS.sub("", expected).split())
    return where if _NO_HELP.fullmatch(expected) else f"{where}: {expected}"
