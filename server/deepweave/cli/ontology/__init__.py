"""The `ontology` commands."""

from typer import Typer

from deepweave.cli.ontology import attributes, building, editing, proposals, versions

app = Typer(name="ontology", no_args_is_help=True, help="Build, change and compare a store's ontologies.")
for commands in (building, versions, proposals, attributes, editing):
    app.add_typer(commands.app)
