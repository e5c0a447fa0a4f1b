"""The command line."""

from deepweave.cli.app import app, main

__all__ = ["app", "main"]
