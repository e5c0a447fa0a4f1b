"""The query operation of the SPARQL 1.1 Protocol."""

from __future__ import annotations

from flask import Blueprint, Response, abort, request
from werkzeug.datastructures import MIMEAccept

from deepweave.store import READ_ONLY
from deepweave.web.access import reads
from deepweave.web.context import current_workspace
from deepweave.workspace import FORMATS, MediaTypes

blueprint = Blueprint("sparql", __name__)

_ALIASES = {"rdf": "rdfxml", "rdf+xml": "rdfxml", "json-ld": "jsonld", "n3": "turtle", "ttl": "turtle"}
_GENERAL = {"application/json": "json", "application/xml": "xml", "text/xml": "xml"}
# What a client may ask for, in the order that settles a tie, and what it then gets.
_OFFERS = {
    **{rows: MediaTypes(rows, None) for rows, _ in FORMATS.values() if rows},
    **{graph: MediaTypes(None, graph) for _, graph in (FORMATS["turtle"], *FORMATS.values()) if graph},
    **{general: FORMATS[name] for general, name in _GENERAL.items()},
}


@blueprint.route("/sparql", methods=["GET", "POST"])
@reads
def query() -> Response:
    answer = current_workspace().answer(
        _query(),
        _wanted(),
        default_graphs=request.values.getlist("default-graph-uri"),
        named_graphs=request.values.getlist("named-graph-uri"),
    )
    response = Response(answer.body, mimetype=answer.media_type)
    response.vary.add("Accept")
    return response


def _query() -> str:
    if "update" in request.values or request.mimetype == "application/sparql-update":
        abort(403, READ_ONLY)
    queries = request.values.getlist("query")
    if request.method == "POST":
        if request.mimetype == "application/sparql-query":
            try:
                queries.append(request.get_data().decode("utf-8-sig"))
            except UnicodeDecodeError:
                abort(400, "the query is not UTF-8")
        elif request.mimetype != "application/x-www-form-urlencoded":
            abort(415, "post a query as application/sparql-query or application/x-www-form-urlencoded")
    if len(queries) != 1:
        abort(400, "give one query, as in /sparql?query=ASK%7B%7D")
    return queries[0]


def _wanted() -> MediaTypes:
    """A client that accepts only the other form of answer gets the default for this one."""
    name = request.values.get("format", "").lower()
    if named := FORMATS.get(_ALIASES.get(name, name)) or _OFFERS.get(name):
        return named
    asked = [
        (media_type.partition(";")[0].strip(), quality) for media_type, quality in request.accept_mimetypes
    ]
    accepted = MIMEAccept(asked or [("*/*", 1)])
    rows = accepted.best_match([offer for offer, types in _OFFERS.items() if types.rows])
    graph = accepted.best_match([offer for offer, types in _OFFERS.items() if types.graph])
    if not (rows or graph):
        abort(406, f"accept one of {', '.join(_OFFERS)}")
    return MediaTypes(rows and _OFFERS[rows].rows, graph and _OFFERS[graph].graph)
