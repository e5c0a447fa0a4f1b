"""The commands that take data out of a store, bring it back, and change its IRIs."""

import sys
from pathlib import Path

from click import BadParameter, argument, option

from deepweave.cli.options import Commands, current_workspace, format_option, store_options, values_by_name

app = Commands()

one_domain_option = option("--domain", "-d", metavar="NAME", help="One domain. By default all.")


@app.command()
@format_option(
    "turtle nquads trig jsonld schema csv xlsx parquet",
    "schema is schema.org as JSON-LD. By default the file's suffix, or turtle.",
    default=False,
)
@option("--output", "-o", type=Path, metavar="FILE", help="By default standard output.")
@one_domain_option
@option("--search", default="", metavar="WORDS", help="Only a table's rows that hold these words.")
@option(
    "--filter",
    "filters",
    multiple=True,
    metavar="ATTRIBUTE=VALUE",
    help="Only a table's rows with this value. May be repeated.",
)
@option("--sort", metavar="ATTRIBUTE", help="A table's order; -price is descending.")
@store_options
def export(
    format: str | None,
    output: Path | None,
    domain: str | None,
    search: str,
    filters: tuple[str, ...],
    sort: str | None,
) -> None:
    """Write the store's data as RDF, or a domain's table."""
    from deepweave.workspace.table import Selection

    wanted = values_by_name(filters, "format=Paperback")
    is_piped = output in (None, Path("-"))
    if is_piped and format in ("xlsx", "parquet") and sys.stdout.isatty():
        raise BadParameter(f"{format} is not for a terminal; add --output FILE")
    current_workspace().exports.write(
        output if output and not is_piped else sys.stdout.buffer,
        format,
        domain=domain,
        selection=Selection(search=search, filters=wanted, sort=sort or ""),
    )


@app.command()
@one_domain_option
@store_options
def shapes(domain: str | None) -> None:
    """Print the SHACL shapes that stored records and exports pass."""
    sys.stdout.write(current_workspace().exports.shapes(domain))


@app.command()
@argument("file", type=Path, help="The ZIP file to write.")
@store_options
def backup(file: Path) -> None:
    """Save the whole store in one file. Other commands may run meanwhile."""
    from deepweave.cli.messages import say

    current_workspace().backup(file)
    say(f"Saved the store in {file}.")


@app.command()
@argument("file", type=Path, help="A file that backup wrote.")
@store_options
def restore(file: Path) -> None:
    """Make a store from a backup, in a new or empty folder, or in a server."""
    from deepweave.cli.messages import say

    workspace = current_workspace()
    restored = workspace.restore(file)
    say(f"Restored {workspace.settings.store_name} as it was at {restored.time}.")


@app.command()
@argument(
    "base", required=False, metavar="[IRI]", help="The new base IRI. Without one, the present one is printed."
)
@store_options
def rebase(base: str | None) -> None:
    """Change what the IRIs of the store's records, entities and versions start with."""
    workspace = current_workspace()
    if base is not None:
        workspace.rebase(base)
    print(workspace.store.names.base)
