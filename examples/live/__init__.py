"""The fictional sites, live on loopback."""

from contextlib import contextmanager
from threading import Thread

from werkzeug.serving import WSGIRequestHandler, make_server

from .airfares import Farefinch, NorthernTravel
from .automobiles import Forecourt, Wagenmarkt
from .books import Buecherkiste, DustyShelf, Inkwell, LibrairieDuPassage, Marginalia

SITES = {
    site.name: site
    for site in (
        *(Inkwell, DustyShelf, LibrairieDuPassage, Marginalia, Buecherkiste),
        *(Forecourt, Wagenmarkt),
        *(Farefinch, NorthernTravel),
    )
}


class _Quiet(WSGIRequestHandler):
    def log_request(self, code="-", size="-"):
        """Each site keeps its own log."""


@contextmanager
def running(name, port=0):
    """A site with a fresh database, at a port of its own. Port 0 is any that is free."""
    site = SITES[name]()
    server = make_server("127.0.0.1", port, site.app, threaded=True, request_handler=_Quiet)
    site.address = f"http://127.0.0.1:{server.port}/"
    Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
    try:
        yield site
    finally:
        server.shutdown()
