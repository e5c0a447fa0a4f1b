"""The commands that take data out of a store, bring it back, and change its IRIs."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Context, Option, Typer

import deepweave
from deepweave.cli.options import Config, Store, settings_of

app = Typer()

ExportFormat = StrEnum("ExportFormat", "turtle nquads trig jsonld schema csv xlsx parquet")
OneDomain = Annotated[
    str | None, Option("--domain", "-d", metavar="NAME", help="One domain. By default all.")
]


@app.command()
def export(
    context: Context,
    format: Annotated[
        ExportFormat | None,
        Option(
            "--format", "-f", help="schema is schema.org as JSON-LD. By default the file's suffix, or turtle."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", readable=False, help="By default standard output."),
    ] = None,
    domain: OneDomain = None,
    search: Annotated[str, Option(metavar="WORDS", help="Only a table's rows that hold these words.")] = "",
    filters: Annotated[
        list[str] | None,
        Option(
            "--filter",
            metavar="ATTRIBUTE=VALUE",
            help="Only a table's rows with this value. May be repeated.",
        ),
    ] = None,
    sort: Annotated[
        str | None, Option(metavar="ATTRIBUTE", help="A table's order; -price is descending.")
    ] = None,
    store: Store = None,
    config: Config = None,
) -> None:
    """Write the store's data as RDF, or a domain's table."""
    from deepweave.workspace.table import Selection

    wanted: dict[str, list[str]] = {}
    for pair in filters or ():
        name, sign, value = pair.partition("=")
        if not sign:
            raise BadParameter(f"{pair!r} is not ATTRIBUTE=VALUE, as in format=Paperback")
        wanted.setdefault(name.strip(), []).append(value)
    is_piped = output in (None, Path("-"))
    if is_piped and format in ("xlsx", "parquet") and sys.stdout.isatty():
        raise BadParameter(f"{format} is not for a terminal; add --output FILE")
    deepweave.Workspace(settings=settings_of(context, config, store=store)).exports.write(
        output if output and not is_piped else sys.stdout.buffer,
        format,
        domain=domain,
        selection=Selection(search=search, filters=wanted, sort=sort or ""),
    )


@app.command()
def shapes(context: Context, domain: OneDomain = None, store: Store = None, config: Config = None) -> None:
    """Print the SHACL shapes that stored records and exports pass."""
    workspace = deepweave.Workspace(settings=settings_of(context, config, store=store))
    sys.stdout.write(workspace.exports.shapes(domain))


@app.command()
def backup(
    context: Context,
    file: Annotated[Path, Argument(metavar="FILE", readable=False, help="The ZIP file to write.")],
    store: Store = None,
    config: Config = None,
) -> None:
    """Save the whole store in one file. Other commands may run meanwhile."""
    from deepweave.cli.messages import say

    deepweave.Workspace(settings=settings_of(context, config, store=store)).backup(file)
    say(f"Saved the store in {file}.")


@app.command()
def restore(
    context: Context,
    file: Annotated[Path, Argument(metavar="FILE", help="A file that backup wrote.")],
    store: Store = None,
    config: Config = None,
) -> None:
    """Make a store from a backup, in a new or empty folder, or in a server."""
    from deepweave.cli.messages import say

    settings = settings_of(context, config, store=store)
    restored = deepweave.Workspace(settings=settings).restore(file)
    say(f"Restored {settings.store_name} as it was at {restored.time}.")


@app.command()
def rebase(
    context: Context,
    base: Annotated[
        str | None,
        Argument(metavar="[IRI]", help="The new base IRI. Without one, the present one is printed."),
    ] = None,
    store: Store = None,
    config: Config = None,
) -> None:
    """Change what the IRIs of the store's records, entities and versions start with."""
    workspace = deepweave.Workspace(settings=settings_of(context, config, store=store))
    if base is not None:
        workspace.rebase(base)
    print(workspace.store.names.base)
