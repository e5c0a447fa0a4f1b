"""The commands for entities and sources."""

from typing import TYPE_CHECKING

from click import argument

from deepweave.cli.options import Commands, current_workspace, format_option, store_options

if TYPE_CHECKING:
    from deepweave.integration import Entity

app = Commands()
entity = Commands("entity", help="Show, join and split the things that records are about.")

reference_argument = argument(
    "reference", metavar="IRI", help="Of a record or an entity, or only its last part."
)


@entity.command()
@reference_argument
@store_options
def show(reference: str) -> None:
    """List an entity's offers, each with the reason for its link."""
    _show(current_workspace().entities.get(reference))


@entity.command()
@argument("references", nargs=-1, required=True, metavar="IRI...", help="Two or more records or entities.")
@store_options
def join(references: tuple[str, ...]) -> None:
    """Say that records or entities are one thing."""
    _show(current_workspace().entities.join(references))


@entity.command()
@argument("records", nargs=-1, required=True, metavar="RECORD...", help="Their IRIs, or the last parts.")
@store_options
def split(records: tuple[str, ...]) -> None:
    """Take records out of their entity. Together they become a new one."""
    _show(current_workspace().entities.split(records))


@entity.command()
@reference_argument
@store_options
def undo(reference: str) -> None:
    """Withdraw the joins and splits of a record, or of a whole entity."""
    _show(current_workspace().entities.undo(reference))


@app.command()
@format_option("table jsonl csv", "How to print them.")
@store_options
def sources(format: str) -> None:
    """List the stored sources, with their current records, pages and latest capture."""
    from deepweave.cli.printing import print_rows

    print_rows(current_workspace().sources.list(), format)


@app.command()
@argument("name", help="As the sources command shows it.")
@store_options
def remove_source(name: str) -> None:
    """Delete a source for good: its records, history, saved pages and corrections."""
    from deepweave.cli.messages import counted, say

    gone = current_workspace().sources.remove(name)
    say(f"Removed {gone.source}: {counted(gone.pages, 'page')} and {counted(gone.records, 'record')}.")


def _show(found: "Entity") -> None:
    from deepweave.cli.tables import Table

    print(found.iri)
    rows = ([each.record.rpartition("/")[2], each.source, each.name, each.reason] for each in found.members)
    Table(["record", "source", "name", "reason"], rows).print_whole()


app.add_command(entity)
