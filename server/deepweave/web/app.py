"""The Flask application, and the guards that every request passes."""

from __future__ import annotations

import re

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from deepweave.errors import DeepweaveError, QueryError
from deepweave.store import QueryStoppedError
from deepweave.web.endpoint import answer_request
from deepweave.web.home import home_page
from deepweave.workspace import Workspace

_LOCAL_HOST = re.compile(r"(?:localhost|127(?:\.[0-9]{1,3}){3}|\[::1\])(?::[0-9]+)?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(workspace: Workspace) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = request_limit(workspace)
    app.add_url_rule("/", "home", lambda: home_page(workspace))
    app.add_url_rule("/sparql", "sparql", lambda: answer_request(workspace), methods=["GET", "POST"])
    app.before_request(_refuse_other_sites)
    app.after_request(_add_headers)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(DeepweaveError, _own_error)
    return app


def request_limit(workspace: Workspace) -> int:
    """Room for the longest query with every byte escaped, and for the other parameters."""
    return 3 * workspace.settings.max_query_bytes + 16_384


def _refuse_other_sites() -> None:
    # Another name for this machine is how a web site reads a local server: DNS rebinding.
    if not _LOCAL_HOST.fullmatch(request.headers.get("Host", "localhost")):
        abort(403, "this server answers only to localhost and loopback addresses")
    if request.origin is not None and request.origin != request.host_url.rstrip("/"):
        abort(403, "requests from other web sites are refused")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _http_error(error: HTTPException) -> Response:
    if error.code == 413:
        return _message("the request is too large; the setting max_query_bytes raises the limit", 413)
    response = _message(error.description or error.name, error.code or 500)
    response.headers.extend(header for header in error.get_headers() if header[0] == "Allow")
    return response


def _own_error(error: DeepweaveError) -> Response:
    is_malformed = isinstance(error, QueryError) and not isinstance(error, QueryStoppedError)
    return _message(str(error), 400 if is_malformed else 503)


def _message(text: str, status: int) -> Response:
    return Response(f"{text}\n".encode(errors="replace"), status, mimetype="text/plain")
