"""Domains, their tables, and sources."""

from __future__ import annotations

from collections import defaultdict
from datetime import datetime

from flask import abort, request

from deepweave.ontology import builtin_domains
from deepweave.values import Kind
from deepweave.web.api.jobs import start
from deepweave.web.api.routes import number_of, plain, route
from deepweave.web.api.schemas import MAYBE_TEXT, Explained, Named
from deepweave.web.api.selection import PARAMETERS, selection_of
from deepweave.web.context import current_workspace

KIND = Named("Kind", {kind.value for kind in Kind})
FIELDS = Named("Fields", {str: (str, float, [(str, float)])})
_DOMAIN = {"name": str, "description": str, "version": int, "records": int, "sources": int, "pinned": bool}
_COLUMN = {
    "name": str,
    "kind": KIND,
    "many": bool,
    "numeric": bool,
    "unit": Explained(MAYBE_TEXT, "The column that holds its currency or unit."),
    "description": str,
    "filled": Explained(int, "The records of the whole table that have a value."),
}
_ROW = Named(
    "Row",
    {
        "id": str,
        "record": str,
        "source": str,
        "entity": MAYBE_TEXT,
        "reason": Explained(MAYBE_TEXT, "Why the record belongs to that entity."),
        "marks": [str],
        "captured": datetime,
        "fields": FIELDS,
    },
)
_FACET = {"attribute": str, "values": [{"value": (str, float), "count": int, "selected": bool}], "more": int}
_TABLE = {
    "domain": str,
    **dict.fromkeys(("version", "total", "page", "pages", "size"), int),
    "columns": [Named("Column", _COLUMN)],
    "rows": [_ROW],
    "groups": ([{"entity": str, "records": int, "sources": int, "rows": [_ROW]}], None),
    "entities": (int, None),
    "facets": [Named("Facet", _FACET)],
}
_SPREAD = {"source": str, "count": int, **dict.fromkeys(("min", "q1", "median", "q3", "max"), float)}
_SOURCE = {"name": str, "iri": str, "records": int, "pages": int, "domains": [str], "last_captured": datetime}


@route("GET", "/domains", {"domains": [Named("Domain", _DOMAIN)], "builtin": [str]}, public=True)
def domains() -> object:
    """The store's domains, and the built-in ones that an ingest can name."""
    workspace = current_workspace()
    counts: dict[str, list[int]] = defaultdict(list)
    for row in workspace.counts():
        counts[row["domain"]].append(row["records"])
    listed = [
        {
            "name": ontology.name,
            "description": ontology.description,
            "version": number,
            "records": sum(counts[ontology.name]),
            "sources": len(counts[ontology.name]),
            "pinned": workspace.edits.is_pinned(ontology.name),
        }
        for ontology, number in map(workspace.versions.get, workspace.versions.names())
    ]
    return {"domains": listed, "builtin": list(builtin_domains())}


@route(
    "GET",
    "/domains/<domain>/table",
    Named("Table", _TABLE),
    PARAMETERS | {"page": int, "size": Explained(int, "From 1 to 500; by default 50."), "group": {"entity"}},
    public=True,
)
def table(domain: str) -> object:
    """A page of a domain's current records from all sources, with facets.

    With group=entity, the rows are in `groups`, and a page counts entities.
    """
    if (group := request.args.get("group", "")) not in ("", "entity"):
        abort(400, "rows can be grouped only by entity")
    selection, number, size = selection_of(request.args), number_of("page") or 1, number_of("size") or 50
    page = plain(current_workspace().table(domain).page(selection, number, size, grouped=bool(group)))
    filled = page.pop("filled")
    return page | {"columns": [plain(each) | {"filled": filled[each.name]} for each in page["columns"]]}


@route(
    "GET",
    "/domains/<domain>/plot",
    {"attribute": MAYBE_TEXT, "units": [{"unit": MAYBE_TEXT, "count": int, "sources": [_SPREAD]}]},
    PARAMETERS | {"attribute": Explained(str, "By default the price.")},
    public=True,
)
def plot(domain: str) -> object:
    """The quartiles of a number over all selected rows, by currency or unit and by source."""
    return current_workspace().table(domain).plot(selection_of(request.args), request.args.get("attribute"))


@route(
    "GET",
    "/domains/<domain>/coverage",
    {"attributes": [str], "sources": [{"source": str, "records": int, "counts": {str: int}}]},
    public=True,
)
def coverage(domain: str) -> object:
    """How many of each source's records have each attribute."""
    return current_workspace().table(domain).coverage()


@route("GET", "/sources", {"sources": [Named("Source", _SOURCE)]}, public=True)
def sources() -> object:
    """The sites that the store has pages of."""
    workspace = current_workspace()
    counts = workspace.counts()
    listed = [
        {
            "name": row["source"],
            "iri": workspace.store.names.source(row["source"]).value,
            "records": row["records"],
            "pages": row["pages"],
            "domains": [each["domain"] for each in counts if each["source"] == row["source"]],
            "last_captured": row["last_capture"],
        }
        for row in workspace.sources.list()
    ]
    return {"sources": listed}


@route("DELETE", "/sources/<path:source>", {"source": str, "pages": int, "records": int}, job=True)
def remove_source(source: str) -> object:
    """Remove a source with its records, history, saved pages and corrections."""
    stored = current_workspace().sources
    if source not in (row["source"] for row in stored.list()):
        abort(404, f"{source}: the store has no such source")
    return start(lambda _: stored.remove(source))
