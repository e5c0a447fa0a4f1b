"""The query operation of the SPARQL 1.1 Protocol, its service description, and saved queries."""

from __future__ import annotations

from dataclasses import asdict
from urllib.parse import unquote_to_bytes

from flask import Blueprint, abort, jsonify, redirect, request, url_for
from werkzeug import Response

from deepweave.store import READ_ONLY
from deepweave.web.access import is_from_a_browser, is_public_request, public, reads
from deepweave.web.answering import respond
from deepweave.web.context import current_workspace
from deepweave.web.description import description_query
from deepweave.workspace import SavedQuery, saved_queries

blueprint = Blueprint("sparql", __name__)

_FORM = "application/x-www-form-urlencoded"


@blueprint.route("/sparql/", methods=["GET", "POST"], endpoint="query_with_slash")
@blueprint.route("/sparql", methods=["GET", "POST"])
@public
@reads
def query() -> Response:
    _refuse_other_encodings()
    if "update" in request.values or request.mimetype == "application/sparql-update":
        abort(403, READ_ONLY)
    if request.method != "POST" and request.args.keys() <= {"format", "token"}:
        if is_from_a_browser() and "format" not in request.args:
            return redirect(url_for("home.view", view="query"), 303)
        is_federated = bool(current_workspace().settings.federation_hosts) and not is_public_request()
        return respond(description_query(url_for(".query", _external=True), is_federated))
    return respond(_query(), *map(request.values.getlist, ("default-graph-uri", "named-graph-uri")))


@blueprint.get("/sparql/queries")
@public
def saved_list() -> Response:
    return jsonify([asdict(each) for each in _visible().values()])


@blueprint.get("/sparql/queries/<name>")
@public
def saved(name: str) -> Response:
    if name not in (queries := _visible()):
        abort(404, f"there is no saved query {name!r}; use one of {', '.join(queries)}")
    text = queries[name].bind(
        {key: value for key, value in request.args.items() if key not in ("format", "token")}
    )
    if request.args.get("format") == "sparql":
        return Response(text, mimetype="text/plain")
    return respond(text)


def _visible() -> dict[str, SavedQuery]:
    return {
        name: each for name, each in saved_queries().items() if not (each.is_private and is_public_request())
    }


def _refuse_other_encodings() -> None:
    """werkzeug would leave such bytes escaped, and the query would quietly match nothing."""
    body = request.get_data()
    try:
        unquote_to_bytes(request.query_string).decode()
        (unquote_to_bytes(body) if request.mimetype == _FORM else body).decode()
    except UnicodeDecodeError:
        abort(400, "the query is not UTF-8")


def _query() -> str:
    queries = request.values.getlist("query")
    if request.method == "POST":
        if request.mimetype == "application/sparql-query":
            queries.append(request.get_data().decode("utf-8-sig"))
        elif request.mimetype != _FORM:
            abort(415, f"post a query as application/sparql-query or {_FORM}")
    if len(queries) != 1:
        abort(400, "give one query, as in /sparql?query=ASK%7B%7D")
    return queries[0]
