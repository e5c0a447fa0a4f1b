"""The HTTP server: SPARQL, linked data, exports, the JSON API and the web page."""

from deepweave.web.app import create_app
from deepweave.web.server import Server

__all__ = ["Server", "create_app"]
