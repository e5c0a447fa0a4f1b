"""Who may call a route. Unless it is marked, it is the owner's, and any method but GET is a write."""

from __future__ import annotations

import hmac
from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import quote, urlencode

from flask import abort, current_app, g, redirect, request
from werkzeug import Response

from deepweave.errors import SettingsError
from deepweave.settings import Settings
from deepweave.web.context import current_workspace
from deepweave.web.sites import is_from_another_site, is_local_request, is_trusted_site

_View = TypeVar("_View", bound=Callable[..., object])
_MARKS: dict[object, set[str]] = defaultdict(set)
_SMALL_PAGE_BYTES = 10_000
_HOW = "open the link that `deepweave serve` printed, or send its token as `Authorization: Bearer TOKEN`"


def public(view: _View) -> _View:
    """Visitors may read this route when the setting `public` is on."""
    _MARKS[view].add("public")
    return view


def reads(view: _View) -> _View:
    """This route changes nothing, whatever the method."""
    _MARKS[view].add("reads")
    return view


def uploads(view: _View) -> _View:
    """This route takes bodies of up to `max_upload_bytes`."""
    _MARKS[view].add("uploads")
    return view


def may_write() -> bool:
    return bool(g.get("has_token"))


def is_public_request() -> bool:
    """Whether the answer must leave out saved pages, leftover text and local paths."""
    return not g.get("is_owner")


def is_from_a_browser() -> bool:
    return request.accept_mimetypes.best == "text/html"


def takes_uploads() -> bool:
    return _is_marked("uploads")


def request_limit(settings: Settings) -> int:
    """Room for the longest query with every byte escaped, and for the other parameters."""
    return 3 * settings.max_query_bytes + 16_384


def check_access() -> Response | None:
    settings = current_workspace().settings
    if request.endpoint == "static" or request.method == "OPTIONS":
        return None
    g.has_token = _has_token()
    # A proxy may pass visitors on with no sign of itself, so a public server trusts only the token.
    g.is_owner = g.has_token or (not settings.public and is_local_request() and is_trusted_site())
    if "token" in request.args and request.method == "GET" and (request.path == "/" or is_from_a_browser()):
        return _sign_in()
    is_read = request.method in ("GET", "HEAD") or _is_marked("reads") or request.routing_exception
    if not is_read and not g.has_token:
        abort(401, f"a change needs the token: {_HOW}")
    if not g.is_owner and not (settings.public and (_is_marked("public") or request.routing_exception)):
        abort(401, f"this needs the token: {_HOW}")
    if not g.is_owner:
        _check_source_names()
    if takes_uploads():
        request.max_content_length = settings.max_upload_bytes
        request.max_form_parts = settings.max_upload_bytes // _SMALL_PAGE_BYTES + 1000
    return None


def _check_source_names() -> None:
    """Also while the server runs, since an ingest can add a source at any time."""
    try:
        current_app.config["SOURCE_NAMES"].check()
    except SettingsError as error:
        current_app.logger.warning("a visitor was turned away: %s", error)
        abort(503, "the publisher has yet to name a source; the server's log says which")


def _is_marked(mark: str) -> bool:
    return mark in _MARKS.get(current_app.view_functions.get(request.endpoint or ""), ())


def _has_token() -> bool:
    is_ascii = request.headers.get("Authorization", "").isascii()  # werkzeug raises on other Basic values
    token, header = current_app.config["TOKEN"], request.authorization if is_ascii else None
    given = request.args.get("token") or (header.token or header.password if header else None)
    name, value = _cookie()
    has_cookie = _are_equal(request.cookies.get(name), value) and not is_from_another_site()
    return has_cookie or _are_equal(given, token)


def _are_equal(given: str | None, secret: str) -> bool:
    return hmac.compare_digest((given or "").encode(errors="replace"), secret.encode())


def _cookie() -> tuple[str, str]:
    """Servers on one host share their cookies, so each has its own name, and the value is not the token."""
    digest = hmac.digest(current_app.config["TOKEN"].encode(), b"cookie", "sha256").hex()
    return f"deepweave-{request.environ['SERVER_PORT']}", digest


def _sign_in() -> Response:
    """Swap the token in the address for a cookie, so that no page is ever shown under that address."""
    if not g.has_token:
        abort(401, f"this is not the server's token, which may have changed when it last started: {_HOW}")
    rest = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
    response = redirect(quote(request.script_root + request.path) + (rest and f"?{rest}"), 303)
    path = request.script_root or "/"
    response.set_cookie(*_cookie(), path=path, httponly=True, samesite="Lax", secure=request.is_secure)
    return response
