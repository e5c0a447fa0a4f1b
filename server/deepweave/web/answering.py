"""A query's answer, in the type that the client asks for and from the graphs that it may see."""

from __future__ import annotations

from collections.abc import Sequence

from flask import Response, abort, request
from werkzeug.datastructures import MIMEAccept

from deepweave.web.access import is_public_request
from deepweave.web.context import current_workspace
from deepweave.workspace import FORMATS, MediaTypes

_ALIASES = {
    **dict.fromkeys(("rdf", "rdf+xml"), "rdfxml"),
    **dict.fromkeys(("n3", "ttl"), "turtle"),
    **dict.fromkeys(("nt", "n-triples"), "ntriples"),
    "json-ld": "jsonld",
}
# What a client may ask for, in the order that settles a tie, and what it then gets.
_OFFERS = {
    **{rows: MediaTypes(rows, None) for rows, _ in FORMATS.values() if rows},
    **{graph: MediaTypes(None, graph) for _, graph in (FORMATS["turtle"], *FORMATS.values()) if graph},
    "application/json": FORMATS["json"],
    **dict.fromkeys(("application/xml", "text/xml"), FORMATS["xml"]),
    **dict.fromkeys(("application/x-turtle", "application/turtle", "text/n3"), FORMATS["turtle"]),
    "text/plain": MediaTypes(FORMATS["tsv"].rows, FORMATS["ntriples"].graph),
}


def respond(query: str, default_graphs: Sequence[str] = (), named_graphs: Sequence[str] = ()) -> Response:
    answer = current_workspace().answer(
        query, _wanted(), default_graphs=default_graphs, named_graphs=named_graphs, public=is_public_request()
    )
    response = Response(answer.body, mimetype=answer.media_type)
    response.vary.add("Accept")
    return response


def accepted_types() -> MIMEAccept:
    """The Accept header without parameters such as charset, which would keep types from matching."""
    asked = [
        (media_type.partition(";")[0].strip(), quality) for media_type, quality in request.accept_mimetypes
    ]
    return MIMEAccept(asked or [("*/*", 1)])


def _wanted() -> MediaTypes:
    """A client that accepts only the other form of answer gets the default for this one."""
    if name := request.values.get("format", "").lower().replace(" ", "+"):
        named = FORMATS.get(_ALIASES.get(name, name)) or _OFFERS.get(name)
        return named or abort(400, f"there is no format {name!r}; use one of {', '.join(FORMATS)}")
    accepted = accepted_types()
    rows = accepted.best_match([offer for offer, types in _OFFERS.items() if types.rows])
    graph = accepted.best_match([offer for offer, types in _OFFERS.items() if types.graph])
    # Java's clients ask for HTML by default, and for anything else with a malformed q.
    if not (rows or graph or accepted.accept_html):
        abort(406, f"accept one of {', '.join(_OFFERS)}")
    return MediaTypes(rows and _OFFERS[rows].rows, graph and _OFFERS[graph].graph)
