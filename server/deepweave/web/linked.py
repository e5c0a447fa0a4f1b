"""Every IRI of the store, and its VoID description, as HTML or RDF by negotiation."""

from __future__ import annotations

from flask import Blueprint, abort, redirect, render_template, request, url_for
from pyoxigraph import RdfFormat, serialize
from werkzeug import Response

from deepweave.web.access import is_public_request, public
from deepweave.web.answering import accepted_types
from deepweave.web.context import current_workspace
from deepweave.web.resource_page import KINDS, ResourcePage, address_of
from deepweave.workspace import FORMATS
from deepweave.workspace.formats import JSON_LD, TURTLE
from deepweave.workspace.publishing.resources import Resource

blueprint = Blueprint("linked", __name__)

_HTML = "text/html"
_NAMED = {"html": _HTML, "ttl": TURTLE, "json-ld": JSON_LD} | {
    name: types.graph for name, types in FORMATS.items() if types.graph
}
# What a client may accept, in the order that settles a tie, and what it then gets.
_OFFERS = {TURTLE: TURTLE} | {each: each for each in _NAMED.values()} | {"application/json": JSON_LD}


@blueprint.get(f"/<any({', '.join(KINDS)}):kind>/<path:path>", merge_slashes=False)
@public
def resource(kind: str, path: str) -> Response:
    return _answer(current_workspace().linked.at(kind, path, public=is_public_request()))


@blueprint.get("/graph/<name>")
@public
def graph(name: str) -> Response:
    iri = current_workspace().store.names.iri("graph", name).value
    return redirect(url_for("graphs.graph", graph=iri), 303)


@blueprint.get("/lookup")
@public
def lookup() -> Response:
    iri = request.args.get("iri") or abort(400, "give an IRI, as in /lookup?iri=urn:deepweave:books:title")
    return _answer(current_workspace().linked.describe(iri.strip("<> "), public=is_public_request()))


@blueprint.get("/.well-known/void")
@public
def void() -> Response:
    return _answer(current_workspace().linked.void(request.root_url))


def _answer(found: Resource | None) -> Response:
    if found is None:
        abort(404, "the store has nothing under this IRI")
    if found.moved_to:  # not for good: a user can undo a join
        return redirect(address_of(found.moved_to, found.prefixes, format=request.args.get("format")), 307)
    media_type = _wanted()
    if media_type == _HTML:
        body: str | bytes | None = render_template("resource.html", page=ResourcePage(found))
    else:
        body = serialize(found.graph(), format=RdfFormat.from_media_type(media_type), prefixes=found.prefixes)
    response = Response(body, mimetype=media_type)
    response.vary.add("Accept")
    return response


def _wanted() -> str:
    if name := request.args.get("format", "").lower():
        return _NAMED.get(name) or abort(400, f"format is one of {', '.join(_NAMED)}")
    best = accepted_types().best_match(_OFFERS)
    return _OFFERS[best] if best else abort(406, f"accept one of {', '.join(_OFFERS)}")
