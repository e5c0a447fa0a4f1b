"""Where a request comes from: this machine, a proxy, or another web site."""

from __future__ import annotations

import re
from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Response, abort, request
from werkzeug.middleware.proxy_fix import ProxyFix

from deepweave.web.context import current_workspace

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::[0-9]+)?")
_PREFIX = re.compile(r"(?:/(?:[\w.~@+-]|%[0-9A-Fa-f]{2})+)*")
_PROXY_HEADER = re.compile(r"HTTP_(?:FORWARDED|VIA|X_FORWARDED_.*|.*_(?:REAL|CLIENT|CONNECTING)_IP)")


def behind_proxy(application: WSGIApplication, proxy_url: str) -> WSGIApplication:
    """Make URLs as the client sees them. Its headers are believed, as they can only take rights away."""
    proxy = urlsplit(proxy_url)
    prefix = unquote(proxy.path, "latin-1").rstrip("/")

    def mounted(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if proxy_url:
            environ.update(
                {"wsgi.url_scheme": proxy.scheme, "HTTP_HOST": proxy.netloc, "SCRIPT_NAME": prefix}
            )
            if f"{environ['PATH_INFO']}/".startswith(f"{prefix}/"):  # a proxy may leave the prefix on
                environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(prefix)
        return application(environ, start_response)

    return ProxyFix(mounted, x_for=0, x_proto=1, x_host=1, x_prefix=1)


def _is_loopback(host: str) -> bool:
    return host.lower() == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


def is_local_request() -> bool:
    settings = current_workspace().settings
    is_proxied = (
        settings.proxy_url
        or any(map(_PROXY_HEADER.fullmatch, request.environ))
        or request.environ["SERVER_PROTOCOL"] == "HTTP/1.0"  # all that shows of nginx as it comes
    )
    ends = (settings.host.strip("[]"), request.remote_addr or "", _name(request.host))
    return not is_proxied and all(map(_is_loopback, ends))


def refuse_other_sites() -> None:
    # Another name for this machine is how a web site reads a local server: DNS rebinding.
    for host in {request.environ["werkzeug.proxy_fix.orig"]["HTTP_HOST"], request.headers.get("Host")}:
        if host is not None and not _is_own_name(_name(host)):
            abort(403, f"this server does not answer to {host}; the setting allowed_hosts adds names")
    if not _PREFIX.fullmatch(request.script_root):
        request.root_path = ""
        abort(400, "the proxy's path prefix is not a plain path")
    if is_from_another_site() and not _allowed_origin():
        abort(403, "requests from other web sites are refused; the setting cors_origins allows some")


def add_cors_headers(response: Response) -> Response:
    """Never with credentials, so that another site cannot borrow the owner's cookie."""
    response.vary.add("Origin")
    if origin := _allowed_origin():
        response.access_control_allow_origin = origin
        if request.method == "OPTIONS":
            response.access_control_allow_methods = response.allow
            response.headers["Access-Control-Allow-Headers"] = "Accept, Authorization, Content-Type"
    return response


def is_trusted_site() -> bool:
    """Whether the request is from no other web site than one that the settings name. `*` names none."""
    return not is_from_another_site() or _allowed_origin() not in (None, "*")


def is_from_another_site() -> bool:
    site = request.headers.get("Sec-Fetch-Site")
    if request.origin is not None:
        return site != "same-origin" and request.origin != request.host_url.rstrip("/")
    # An image or a script sends no Origin, and its timing would tell of the data. A link may be followed.
    return site in ("cross-site", "same-site") and request.headers.get("Sec-Fetch-Dest") != "document"


def _allowed_origin() -> str | None:
    allowed = [origin.lower().rstrip("/") for origin in current_workspace().settings.cors_origins]
    return request.origin and next((each for each in (request.origin, "*") if each in allowed), None)


def _is_own_name(name: str) -> bool:
    if name == "localhost" or _is_address(name):
        return True
    workspace = current_workspace()
    settings = workspace.settings
    urls = (settings.proxy_url, settings.base_iri, workspace.store.names.base)
    names = [*map(_name, (settings.host, *settings.allowed_hosts)), *(urlsplit(url).hostname for url in urls)]
    return bool(name) and name in names


def _name(host: str) -> str:
    found = _HOST.fullmatch(host.lower())
    return found[1] or found[2] if found else ""


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
