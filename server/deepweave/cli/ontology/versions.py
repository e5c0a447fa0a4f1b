"""The commands that show, compare and export versions."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option, Typer

from deepweave.cli.options import Config, DomainName, Store, settings_of

app = Typer()

LogFormat = StrEnum("LogFormat", "text jsonl")
ShowFormat = StrEnum("ShowFormat", "text json turtle")
DiffFormat = StrEnum("DiffFormat", "text markdown json sparql")
Syntax = StrEnum("Syntax", "turtle rdfxml")

AnyDomain = Annotated[str, Argument(metavar="NAME", help="A stored or built-in domain, or an ontology file.")]
Number = Annotated[int | None, Argument(metavar="[VERSION]", help="From 1. By default the newest.")]


@app.command()
def log(
    context: Context,
    name: DomainName,
    full: Annotated[bool, Option("--full", help="List every change, with its evidence.")] = False,
    format: Annotated[LogFormat, Option("--format", "-f", help="How to print the log.")] = LogFormat.text,
    store: Store = None,
    config: Config = None,
) -> None:
    """List a domain's versions and their changes, newest first."""
    from deepweave.cli.ontology.version_reports import run_log

    run_log(name, full, format, settings_of(context, config, store=store))


@app.command()
def show(
    context: Context,
    name: AnyDomain,
    version: Number = None,
    format: Annotated[ShowFormat, Option("--format", "-f", help="How to print it.")] = ShowFormat.text,
    store: Store = None,
    config: Config = None,
) -> None:
    """Show a version's attributes, retired terms and rules."""
    from deepweave.cli.ontology.version_reports import run_show

    run_show(name, version, format, settings_of(context, config, store=store))


@app.command()
def diff(
    context: Context,
    name: Annotated[str, Argument(metavar="NAME", help="A domain, or the first of two files.")],
    a: Annotated[
        str | None,
        Argument(
            metavar="[A]",
            help="A version, a file or built-in. Alone, a version is compared with the newest, "
            "and the newest with anything else. By default the version before the newest.",
        ),
    ] = None,
    b: Annotated[str | None, Argument(metavar="[B]", help="A version, a file or built-in.")] = None,
    format: Annotated[
        DiffFormat, Option("--format", "-f", help="How to print it; sparql is an update from A to B.")
    ] = DiffFormat.text,
    fail_if_breaking: Annotated[
        bool, Option("--fail-if-breaking", help="Exit with 1 if a change can break stored data or queries.")
    ] = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Compare two versions or files, and mark what breaks data or queries."""
    from deepweave.cli.ontology.version_reports import run_diff

    is_breaking = run_diff(name, a, b, format, settings_of(context, config, store=store))
    raise Exit(is_breaking and fail_if_breaking)


@app.command()
def export(
    context: Context,
    name: AnyDomain,
    version: Number = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", readable=False, help="By default standard output."),
    ] = None,
    format: Annotated[
        Syntax | None,
        Option("--format", "-f", help="By default Turtle, or RDF/XML for a file in .owl, .rdf or .xml."),
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace a file that holds something else.")] = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Write a version as a file to read, edit or open in Protégé."""
    from deepweave.cli.ontology.version_reports import run_export

    run_export(name, version, output, format, force, settings_of(context, config, store=store))
