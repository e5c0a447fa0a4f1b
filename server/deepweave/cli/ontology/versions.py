"""The commands that show, compare and export versions."""

from pathlib import Path

from click import argument, option
from click.exceptions import Exit

from deepweave.cli.options import (
    Commands,
    current_settings,
    domain_name_argument,
    format_option,
    store_options,
)

app = Commands()


any_domain_argument = argument("name", help="A stored or built-in domain, or an ontology file.")
number_argument = argument("version", type=int, required=False, help="From 1. By default the newest.")


@app.command()
@domain_name_argument
@option("--full", is_flag=True, help="List every change, with its evidence.")
@format_option("text jsonl", "How to print the log.")
@store_options
def log(name: str, full: bool, format: str) -> None:
    """List a domain's versions and their changes, newest first."""
    from deepweave.cli.ontology.version_reports import run_log

    run_log(name, full, format, current_settings())


@app.command()
@any_domain_argument
@number_argument
@format_option("text json turtle", "How to print it.")
@store_options
def show(name: str, version: int | None, format: str) -> None:
    """Show a version's attributes, retired terms and rules."""
    from deepweave.cli.ontology.version_reports import run_show

    run_show(name, version, format, current_settings())


@app.command()
@argument("name", help="A domain, or the first of two files.")
@argument(
    "a",
    required=False,
    help="A version, a file or built-in. Alone, a version is compared with the newest, "
    "and the newest with anything else. By default the version before the newest.",
)
@argument("b", required=False, help="A version, a file or built-in.")
@format_option("text markdown json sparql", "How to print it; sparql is an update from A to B.")
@option("--fail-if-breaking", is_flag=True, help="Exit with 1 if a change can break stored data or queries.")
@store_options
def diff(name: str, a: str | None, b: str | None, format: str, fail_if_breaking: bool) -> None:
    """Compare two versions or files, and mark what breaks data or queries."""
    from deepweave.cli.ontology.version_reports import run_diff

    is_breaking = run_diff(name, a, b, format, current_settings())
    raise Exit(is_breaking and fail_if_breaking)


@app.command()
@any_domain_argument
@number_argument
@option("--output", "-o", type=Path, metavar="FILE", help="By default standard output.")
@format_option(
    "turtle rdfxml", "By default Turtle, or RDF/XML for a file in .owl, .rdf or .xml.", default=False
)
@option("--force", is_flag=True, help="Replace a file that holds something else.")
@store_options
def export(name: str, version: int | None, output: Path | None, format: str | None, force: bool) -> None:
    """Write a version as a file to read, edit or open in Protégé."""
    from deepweave.cli.ontology.version_reports import run_export

    run_export(name, version, output, format, force, current_settings())
