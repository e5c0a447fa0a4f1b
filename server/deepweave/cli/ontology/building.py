"""The command that builds an ontology."""

from typer import Typer

app = Typer()
