"""The commands that change an ontology, and the one that only checks it."""

from typer import Typer

app = Typer()
