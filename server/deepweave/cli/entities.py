"""The commands for entities and sources."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

import deepweave
from deepweave.cli.options import Config, RowFormat, Store, settings_of

if TYPE_CHECKING:
    from deepweave.integration import Entity

app = Typer()
entity = Typer(no_args_is_help=True, help="Show, join and split the things that records are about.")
app.add_typer(entity, name="entity")

Reference = Annotated[str, Argument(metavar="IRI", help="Of a record or an entity, or only its last part.")]


@entity.command()
def show(context: Context, reference: Reference, store: Store = None, config: Config = None) -> None:
    """List an entity's offers, each with the reason for its link."""
    _show(_workspace(context, config, store).entities.get(reference))


@entity.command()
def join(
    context: Context,
    references: Annotated[list[str], Argument(metavar="IRI...", help="Two or more records or entities.")],
    store: Store = None,
    config: Config = None,
) -> None:
    """Say that records or entities are one thing."""
    _show(_workspace(context, config, store).entities.join(references))


@entity.command()
def split(
    context: Context,
    records: Annotated[list[str], Argument(metavar="RECORD...", help="Their IRIs, or the last parts.")],
    store: Store = None,
    config: Config = None,
) -> None:
    """Take records out of their entity. Together they become a new one."""
    _show(_workspace(context, config, store).entities.split(records))


@entity.command()
def undo(context: Context, reference: Reference, store: Store = None, config: Config = None) -> None:
    """Withdraw the joins and splits of a record, or of a whole entity."""
    _show(_workspace(context, config, store).entities.undo(reference))


@app.command()
def sources(
    context: Context,
    format: Annotated[RowFormat, Option("--format", "-f", help="How to print them.")] = RowFormat.table,
    store: Store = None,
    config: Config = None,
) -> None:
    """List the stored sources, with their current records, pages and latest capture."""
    from deepweave.cli.querying import print_rows

    print_rows(_workspace(context, config, store).sources.list(), format)


@app.command()
def remove_source(
    context: Context,
    name: Annotated[str, Argument(metavar="NAME", help="As the sources command shows it.")],
    store: Store = None,
    config: Config = None,
) -> None:
    """Delete a source for good: its records, history, saved pages and corrections."""
    from deepweave.cli.messages import counted, say

    gone = _workspace(context, config, store).sources.remove(name)
    say(f"Removed {gone.source}: {counted(gone.pages, 'page')} and {counted(gone.records, 'record')}.")


def _workspace(context: Context, config: Config, store: Store) -> "deepweave.Workspace":
    return deepweave.Workspace(settings=settings_of(context, config, store=store))


def _show(found: "Entity") -> None:
    from deepweave.cli.tables import Table

    print(found.iri)
    rows = ([each.record.rpartition("/")[2], each.source, each.name, each.reason] for each in found.members)
    Table(["record", "source", "name", "reason"], rows).print_whole()
