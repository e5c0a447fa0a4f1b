"""A copy of a saved page as an answer. No script runs in it, and it requests nothing."""

from __future__ import annotations

from flask import Response

from deepweave.pages.inert import INERT_POLICY


def inert_page(html: str, *, keeps_origin: bool = False) -> Response:
    sandbox = "sandbox allow-same-origin" if keeps_origin else "sandbox"
    headers = {"Content-Security-Policy": f"{sandbox}; {INERT_POLICY}; frame-ancestors 'self'"}
    return Response(html.encode(errors="replace"), headers=headers, mimetype="text/html")
