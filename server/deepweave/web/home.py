"""The home page: what the store holds, and a form to query it."""

from __future__ import annotations

from collections import Counter
from itertools import islice

from flask import render_template, request

from deepweave.errors import QueryError
from deepweave.ontology import Ontology
from deepweave.store import lexical
from deepweave.values import Kind
from deepweave.workspace import Workspace

_MOST_ROWS = 500


def home_page(workspace: Workspace) -> tuple[str, int]:
    counts = workspace.counts()
    totals: Counter[str] = Counter()
    for count in counts:
        totals[count["domain"]] += count["records"]
    query = request.args.get("query")
    columns: list[str] = []
    rows, error = [], None
    if query is not None:
        try:
            columns, solutions = workspace.answer(query).table()
            rows = [[lexical(node) for node in row] for row in islice(solutions, _MOST_ROWS + 1)]
        except QueryError as fault:
            error = str(fault)
    elif totals:
        query = _example(workspace.ontology(totals.most_common(1)[0][0]))
    page = render_template(
        "home.html",
        counts=counts,
        totals=totals,
        query="SELECT * { ?subject ?predicate ?object } LIMIT 20" if query is None else query,
        columns=columns,
        rows=rows[:_MOST_ROWS],
        is_cut=len(rows) > _MOST_ROWS,
        error=error,
    )
    return page, 400 if error else 200


def _example(ontology: Ontology) -> str:
    """A query for the attributes that most records have, with their units."""
    single = [each for each in ontology.attributes if not each.many and each.name not in ("record", "source")]
    readable = [each for each in single if each.kind not in (Kind.LINK, Kind.IMAGE, Kind.UNIT)]
    likeliest = {each.name for each in sorted(readable, key=lambda each: -each.probability)[:4]}
    variables = {
        each.name: "?" + each.name.replace("-", "_")
        for each in single
        if {each.name, each.unit_of} & likeliest
    }
    return "\n".join(
        [
            f"SELECT {' '.join(variables.values())} ?source {{",
            f"  ?record a {ontology.name}:{ontology.class_name} ; dw:source/rdfs:label ?source .",
            *(f"  OPTIONAL {{ ?record {ontology.name}:{name} {each} }}" for name, each in variables.items()),
            "}",
            "LIMIT 20",
        ]
    )
