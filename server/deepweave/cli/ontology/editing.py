"""The commands that change an ontology as a whole, and the one that only checks it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from click import Choice, argument, option
from click.exceptions import Exit

from deepweave.cli.options import (
    Commands,
    current_workspace,
    domain_name_argument,
    format_option,
    store_options,
    together,
)

if TYPE_CHECKING:
    from deepweave.evolution.execution import Outcome
    from deepweave.workspace.editing import Edits

app = Commands()


file_argument = argument("file", help="An ontology in Turtle or RDF/XML.")
despite_option = option(
    "--despite",
    type=Choice(["aliases", "synonymy", "dependence", "records"]),
    multiple=True,
    help="Go ahead although this check fails. It can be repeated.",
)
dry_run_option = option("--dry-run", is_flag=True, help="Only run the checks, and show what would change.")
change_options = together(despite_option, dry_run_option, store_options)


def run_change(despite: tuple[str, ...], dry_run: bool, edit: Callable[["Edits"], "Outcome"]) -> None:
    from deepweave.cli.ontology.verdicts import report_change

    edits = partial(current_workspace().edits.using, despite=despite, dry_run=dry_run)
    raise Exit(report_change(lambda progress: edit(edits(progress=progress)), dry_run))


@app.command("import")
@file_argument
@change_options
def import_(file: str, despite: tuple[str, ...], dry_run: bool) -> None:
    """Make a file the next version of its domain, or the first."""
    run_change(despite, dry_run, lambda edits: edits.import_file(file))


@app.command()
@file_argument
@option(
    "--against", metavar="FILE", help="The version before it. By default the store's, or the built-in one."
)
@despite_option
@option("--strict", is_flag=True, help="Fail also if a check cannot run, as without Java.")
@format_option("text json", "How to print the report.")
@store_options
def check(file: str, against: str | None, despite: tuple[str, ...], strict: bool, format: str) -> None:
    """Run the checks on a file, and change nothing.

    The exit status is 0 if it passes, 1 if it does not, and 2 if it cannot be checked.
    """
    from deepweave.cli.ontology.verdicts import run_check

    raise Exit(run_check(current_workspace(), file, against, despite, strict, format))


@app.command()
@domain_name_argument
@argument("version", type=int, help="The number of the version to go back to.")
@dry_run_option
@store_options
def rollback(name: str, version: int, dry_run: bool) -> None:
    """Add a version equal to an earlier one, and restore its annotations."""
    run_change((), dry_run, lambda edits: edits.rollback(name, version))


@app.command()
@domain_name_argument
@argument("file", required=False, help="SHACL shapes to add.")
@option("--remove", multiple=True, metavar="RULE", help="The name of a rule to remove.")
@change_options
def rules(
    name: str, file: str | None, remove: tuple[str, ...], despite: tuple[str, ...], dry_run: bool
) -> None:
    """Add or remove SHACL rules of your own, or print them."""
    if file or remove:
        run_change(despite, dry_run, lambda edits: edits.set_rules(name, file, remove=remove))
    from deepweave.cli.ontology.verdicts import print_rules

    print_rules(current_workspace().ontology(name))


@app.command()
@domain_name_argument
@store_options
def pin(name: str) -> None:
    """Make every change that ingest learns wait for approval."""
    from deepweave.cli.messages import say

    current_workspace().edits.pin(name)
    say(f"{name} is pinned: what ingest learns now waits in `deepweave ontology proposals`.")


@app.command()
@domain_name_argument
@store_options
def unpin(name: str) -> None:
    """Let ingest apply well-supported changes again."""
    from deepweave.cli.messages import say

    current_workspace().edits.unpin(name)
    say(f"{name} is not pinned: ingest applies well-supported aliases and instances.")
