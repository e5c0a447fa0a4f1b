"""The commands that show, compare and export versions."""

from typer import Typer

app = Typer()
