"""The `ontology` commands."""

from deepweave.cli.ontology import attributes, building, editing, proposals, versions
from deepweave.cli.options import Commands

app = Commands("ontology", help="Build, change and compare a store's ontologies.")
for commands in (building, versions, proposals, attributes, editing):
    app.include(commands.app)
