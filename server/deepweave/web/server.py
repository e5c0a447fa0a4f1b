"""The application on waitress, on a loopback address."""

from __future__ import annotations

import errno
import ipaddress
import logging
import socket

from waitress.server import create_server

from deepweave.errors import SettingsError
from deepweave.web.app import create_app, request_limit
from deepweave.workspace import Workspace


class Server:
    """It listens from the moment that it is made, and answers once it runs."""

    def __init__(self, workspace: Workspace) -> None:
        listener = _listen(workspace.settings.host, workspace.settings.port)
        host, port = listener.getsockname()[:2]
        self.address = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a waiting request is no news
        self._server = create_server(
            create_app(workspace),
            sockets=[listener],
            threads=8,
            ident="deepweave",
            max_request_header_size=request_limit(workspace),
            # waitress takes in a whole body before the application can refuse it with a message.
            max_request_body_size=10 * request_limit(workspace),
        )

    def run(self) -> None:
        """Serve until Ctrl-C."""
        self._server.run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        address = ipaddress.ip_address("127.0.0.1" if host.lower() == "localhost" else host.strip("[]"))
    except ValueError:
        address = None
    if address is None or not address.is_loopback:
        raise SettingsError(
            f"host {host} is not a loopback address, and the server has no access control; use 127.0.0.1"
        )
    family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
    try:
        return socket.create_server((str(address), port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SettingsError(
                f"port {port} is in use; give another with --port, or 0 for a free one"
            ) from None
        raise SettingsError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
