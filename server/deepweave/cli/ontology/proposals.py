"""The commands that review proposed changes."""

from typer import Typer

app = Typer()
