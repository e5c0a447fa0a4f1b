"""The reads of the SPARQL 1.1 Graph Store HTTP Protocol."""

from __future__ import annotations

from flask import Blueprint, Response, abort, request
from pyoxigraph import NamedNode

from deepweave.store import READ_ONLY
from deepweave.web.access import is_public_request, public, reads
from deepweave.web.answering import respond
from deepweave.web.context import current_workspace

blueprint = Blueprint("graphs", __name__)

_EVERYTHING = "CONSTRUCT WHERE { ?subject ?predicate ?object }"


@blueprint.route("/graphs", methods=["GET", "PUT", "POST", "DELETE", "PATCH"])
@public
@reads
def graph() -> Response:
    if request.method not in ("GET", "HEAD"):
        abort(405, description=READ_ONLY, valid_methods=["GET", "HEAD", "OPTIONS"])
    iris = request.args.getlist("graph")
    if len(iris) + ("default" in request.args) != 1:
        abort(
            400, "ask for /graphs?default or /graphs?graph=IRI; the description at /sparql lists the graphs"
        )
    if iris and not _exists(iris[0]):
        abort(404, f"there is no graph <{iris[0]}>")
    return respond(_EVERYTHING, iris)


def _exists(iri: str) -> bool:
    try:
        name = NamedNode(iri)
    except ValueError as error:
        abort(400, f"the graph must be an absolute IRI: {error}")
    return current_workspace().ask(f"ASK {{ GRAPH {name} {{}} }}", public=is_public_request())
