"""The query, queries and set-aside commands."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path
from textwrap import fill, indent

from deepweave.cli.messages import say
from deepweave.cli.printing import print_counted, print_rows
from deepweave.errors import QueryError
from deepweave.settings import Settings
from deepweave.store import lexical
from deepweave.texts import decoded, naming
from deepweave.workspace import FORMATS, MediaTypes, Workspace, json_line
from deepweave.workspace.saved import SavedQuery, saved_queries, saved_query

_FORMS = {"rows": "SELECT", "boolean": "ASK", "graph": "CONSTRUCT or DESCRIBE"}


def run_query(argument: str, parameters: tuple[str, ...], format: str | None, settings: Settings) -> None:
    if bare := next((each for each in parameters if "=" not in each), None):
        raise QueryError(f"the parameter {bare} has no value; write -p {bare}=VALUE")
    query = _query(argument, settings).bind(dict(each.split("=", 1) for each in parameters if each))
    with Workspace(settings=settings) as workspace:
        if format == "jsonl":
            sys.stdout.writelines(map(json_line, workspace.query(query)))
            return
        types = FORMATS.get(format or "table", MediaTypes(FORMATS["tsv"].rows, FORMATS["turtle"].graph))
        answer = workspace.answer(query, types)
    if answer.media_type not in types:
        fitting = [
            name for name, (rows, graph) in FORMATS.items() if (graph if answer.form == "graph" else rows)
        ]
        raise QueryError(
            f"{format} cannot hold the answer to {_FORMS[answer.form]}; use {', '.join(fitting)}"
        )
    if format in FORMATS or (format is None and answer.form == "graph"):
        sys.stdout.buffer.write(answer.body)
        if answer.body and not answer.body.endswith(b"\n"):
            sys.stdout.buffer.write(b"\n")
        return
    columns, rows = answer.table()
    cells = [[lexical(node) for node in row] for row in rows]
    if answer.form == "boolean":
        print(cells[0][0])
    else:
        print_counted(columns, cells)


def run_queries(name: str | None) -> None:
    if name:
        print(saved_query(name).text, end="")
        return
    for query in saved_queries().values():
        print(query.name, indent(fill(query.description, 76), "    "), sep="\n")
        for each in query.parameters:
            note = " Required." if each.required else f" By default {each.default}." if each.default else ""
            print(f"    -p {each.name}={each.type.upper()}  {each.help}{note}")


def run_set_aside(format: str, settings: Settings) -> None:
    rows = Workspace(settings=settings).set_aside()
    if format != "table":
        print_rows(rows, format)
    elif rows:
        cells = [
            [row["page"], row["attribute"] or "(record)", row["shown"] or row["text"], row["reason"]]
            for row in rows
        ]
        print_counted(["page", "set aside", "shown as", "reason"], cells)
    else:
        say("Nothing is set aside.")


def _query(argument: str, settings: Settings) -> SavedQuery:
    enough = 8 * settings.max_query_bytes + 16  # in any encoding, more than this is past the limit
    if argument == "-":
        if sys.stdin.isatty():
            say("Type a query, and end it with Ctrl-D.")
        data = sys.stdin.buffer.read(enough)
    elif re.fullmatch(r"[\w-]+", argument) and (argument in saved_queries() or not os.path.exists(argument)):  # noqa: PTH110
        return saved_query(argument)
    elif os.path.exists(argument) or (len(argument.split()) == 1 and not {"{", "<", ":"} & set(argument)):  # noqa: PTH110
        try:
            with Path(argument).open("rb") as file:
                data = file.read(enough)
        except OSError as error:
            raise QueryError(f"{argument}: neither a query nor a readable file: {error.strerror}") from None
    else:
        return SavedQuery.parse("the query", argument)
    name = "the query" if argument == "-" else argument
    with naming(name, QueryError):
        text = decoded(data, enough)
    return SavedQuery.parse(name, text)
