"""The HTTP server: the SPARQL endpoint and a home page."""

from deepweave.web.app import create_app
from deepweave.web.server import Server

__all__ = ["Server", "create_app"]
