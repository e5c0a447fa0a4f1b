"""The Flask application, and the guards that every request passes."""

from __future__ import annotations

import secrets

from flask import Flask, Response
from werkzeug.exceptions import HTTPException

from deepweave.errors import DeepweaveError
from deepweave.web import api, endpoint, exports, graphs, home, linked
from deepweave.web.access import check_access, is_public_request, may_write, request_limit
from deepweave.web.faults import http_error, own_error
from deepweave.web.sites import add_cors_headers, behind_proxy, refuse_other_sites
from deepweave.workspace import Workspace
from deepweave.workspace.exposure import SourceNames

_BLUEPRINTS = [
    api.blueprint,
    endpoint.blueprint,
    exports.blueprint,
    graphs.blueprint,
    home.blueprint,
    linked.blueprint,
]
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(workspace: Workspace) -> Flask:
    settings = workspace.settings
    app = Flask(__name__)
    app.config.update(
        WORKSPACE=workspace,
        TOKEN=settings.token or secrets.token_hex(24),
        SOURCE_NAMES=SourceNames(workspace),
        MAX_CONTENT_LENGTH=request_limit(settings),
        MAX_FORM_MEMORY_SIZE=request_limit(settings),
    )
    app.wsgi_app = behind_proxy(app.wsgi_app, settings.proxy_url)  # type: ignore[method-assign, assignment]
    app.jinja_env.globals.update(may_write=may_write, is_public_request=is_public_request)
    for blueprint in _BLUEPRINTS:
        app.register_blueprint(blueprint)
    app.before_request(refuse_other_sites)
    app.before_request(check_access)
    app.after_request(add_cors_headers)
    app.after_request(_add_headers)
    app.register_error_handler(HTTPException, http_error)
    app.register_error_handler(DeepweaveError, own_error)
    return app


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response
