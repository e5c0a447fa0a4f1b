"""The serve command."""

import sys

from deepweave.cli.messages import say
from deepweave.settings import Settings
from deepweave.web import Server
from deepweave.workspace import Workspace
from deepweave.workspace.exposure import SourceNames


def run_serve(settings: Settings) -> None:
    with Workspace(settings=settings) as workspace:
        server = Server(workspace)
        workspace.create()
        if settings.public:
            SourceNames(workspace).check()
        # A token from the settings outlives this run, and a service's output goes to a log.
        print(server.address if settings.token and not sys.stdout.isatty() else server.link, flush=True)
        say("The token lets whoever has it read everything and change the store.")
        if settings.public:
            say("Anyone may read the integrated view, the ontology and provenance.")
        if server.is_exposed:
            say("Other machines can connect. Plain HTTP does not hide the token, so put TLS in front.")
        say(f"SPARQL endpoint: {server.address}sparql. Ctrl-C stops the server.")
        server.run()
