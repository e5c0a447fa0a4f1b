"""The application on waitress."""

from __future__ import annotations

import errno
import logging
import socket
import threading
from contextlib import suppress
from ipaddress import ip_address

from waitress.server import create_server

from deepweave.errors import DeepweaveError, SettingsError
from deepweave.web.access import request_limit
from deepweave.web.app import create_app
from deepweave.workspace import Workspace


class Server:
    """It listens from the moment that it is made, and answers once it runs."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, settings = workspace, workspace.settings
        listener = _listen(settings.host, settings.port)
        app = create_app(workspace)
        self.address = (settings.proxy_url or _address(listener)).rstrip("/") + "/"
        self.is_exposed = not ip_address(listener.getsockname()[0]).is_loopback
        self.token: str = app.config["TOKEN"]
        self.link = f"{self.address}?token={self.token}"
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a waiting request is no news
        self._server = create_server(
            app,
            sockets=[listener],
            threads=24,  # most of them wait for a query worker, and must not keep pages waiting
            ident="deepweave",
            clear_untrusted_proxy_headers=False,  # they show that a request is not local
            max_request_header_size=request_limit(settings),
            # waitress takes in a whole body before the application can refuse it with a message.
            max_request_body_size=settings.max_upload_bytes + 10 * request_limit(settings),
        )

    def run(self) -> None:
        """Serve until Ctrl-C."""
        threading.Thread(target=self._read_tables, daemon=True).start()
        self._server.run()

    def _read_tables(self) -> None:
        """A large table takes seconds to read, which the first visitor should not wait for."""
        with suppress(DeepweaveError):  # a request will report it
            for domain in self._workspace.versions.names():
                self._workspace.table(domain).page(grouped=True)


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = "::1" if ":" in host else "127.0.0.1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host.strip("[]"), port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SettingsError(
                f"port {port} is in use; give another with --port, or 0 for a free one"
            ) from None
        raise SettingsError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
