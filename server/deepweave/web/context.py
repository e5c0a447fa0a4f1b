"""What a route needs of the application that it runs in."""

from flask import current_app

from deepweave.workspace import Workspace


def current_workspace() -> Workspace:
    workspace: Workspace = current_app.config["WORKSPACE"]
    return workspace
