"""Errors as the client can read them: JSON, a page, or plain text."""

from __future__ import annotations

from flask import Response, jsonify, render_template, request
from werkzeug.exceptions import BadHost, HTTPException
from werkzeug.http import HTTP_STATUS_CODES

from deepweave.errors import DeepweaveError, NotFoundError, StoreError
from deepweave.store import QueryStoppedError
from deepweave.web.access import is_public_request, takes_uploads


def http_error(error: HTTPException) -> Response:
    message = error.description or error.name
    if error.code == 413 and message == type(error).description:
        setting = "max_upload_bytes" if takes_uploads() else "max_query_bytes"
        message = f"the request is too large; the setting {setting} raises the limit"
    response = _response(message, error.code or 500)
    response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    if error.code == 401:
        response.headers["WWW-Authenticate"] = 'Bearer realm="deepweave"'
    return response


def own_error(error: DeepweaveError) -> Response:
    if isinstance(error, NotFoundError):
        return _response(str(error), 404)
    if isinstance(error, StoreError) and is_public_request():  # its message names the store's folder
        return _response("the store cannot be read", 503)
    return _response(str(error), 503 if isinstance(error, StoreError | QueryStoppedError) else 400)


def _response(message: str, status: int) -> Response:
    message = message.encode(errors="replace").decode()
    wanted = request.accept_mimetypes.best_match(["text/plain", "application/json", "text/html"])
    if request.path.startswith("/api/") or wanted == "application/json":
        response = jsonify(error=message)
    elif wanted == "text/html" and not isinstance(request.routing_exception, BadHost):  # a page has links
        name = HTTP_STATUS_CODES[status]
        response = Response(render_template("error.html", status=status, name=name, message=message))
    else:
        response = Response(f"{message}\n", mimetype="text/plain")
    response.status_code = status
    return response
