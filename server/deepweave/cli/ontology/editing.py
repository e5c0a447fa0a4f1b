"""The commands that change an ontology as a whole, and the one that only checks it."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option, Typer

import deepweave
from deepweave.cli.options import Config, DomainName, Store, settings_of

if TYPE_CHECKING:
    from deepweave.evolution.execution import Outcome
    from deepweave.workspace.editing import Edits

app = Typer()

Waivable = StrEnum("Waivable", "aliases synonymy dependence records")
VerdictFormat = StrEnum("VerdictFormat", "text json")

File = Annotated[str, Argument(metavar="FILE", help="An ontology in Turtle or RDF/XML.")]
Despite = Annotated[
    list[Waivable] | None, Option("--despite", help="Go ahead although this check fails. It can be repeated.")
]
DryRun = Annotated[bool, Option("--dry-run", help="Only run the checks, and show what would change.")]


def workspace_of(context: Context, config: Path | None, store: str | None) -> "deepweave.Workspace":
    return deepweave.Workspace(settings=settings_of(context, config, store=store))


def run_change(
    workspace: "deepweave.Workspace",
    despite: list[Waivable] | None,
    dry_run: bool,
    edit: Callable[["Edits"], "Outcome"],
) -> None:
    from deepweave.cli.ontology.verdicts import run_edit

    raise Exit(run_edit(workspace, despite or [], dry_run, edit))


@app.command("import")
def import_(
    context: Context,
    file: File,
    despite: Despite = None,
    dry_run: DryRun = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Make a file the next version of its domain, or the first."""
    run_change(workspace_of(context, config, store), despite, dry_run, lambda edits: edits.import_file(file))


@app.command()
def check(
    context: Context,
    file: File,
    against: Annotated[
        str | None,
        Option(metavar="FILE", help="The version before it. By default the store's, or the built-in one."),
    ] = None,
    despite: Despite = None,
    strict: Annotated[
        bool, Option("--strict", help="Fail also if a check cannot run, as without Java.")
    ] = False,
    format: Annotated[
        VerdictFormat, Option("--format", "-f", help="How to print the report.")
    ] = VerdictFormat.text,
    store: Store = None,
    config: Config = None,
) -> None:
    """Run the checks on a file, and change nothing.

    The exit status is 0 if it passes, 1 if it does not, and 2 if it cannot be checked.
    """
    from deepweave.cli.ontology.verdicts import run_check

    raise Exit(run_check(workspace_of(context, config, store), file, against, despite or [], strict, format))


@app.command()
def rollback(
    context: Context,
    name: DomainName,
    version: Annotated[int, Argument(metavar="VERSION", help="The number of the version to go back to.")],
    dry_run: DryRun = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Add a version equal to an earlier one, and restore its annotations."""
    run_change(
        workspace_of(context, config, store), None, dry_run, lambda edits: edits.rollback(name, version)
    )


@app.command()
def rules(
    context: Context,
    name: DomainName,
    file: Annotated[str | None, Argument(metavar="[FILE]", help="SHACL shapes to add.")] = None,
    remove: Annotated[
        list[str] | None, Option("--remove", metavar="RULE", help="The name of a rule to remove.")
    ] = None,
    despite: Despite = None,
    dry_run: DryRun = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Add or remove SHACL rules of your own, or print them."""
    workspace = workspace_of(context, config, store)
    if file or remove:
        run_change(
            workspace, despite, dry_run, lambda edits: edits.set_rules(name, file, remove=remove or ())
        )
    from deepweave.cli.ontology.verdicts import print_rules

    print_rules(workspace.ontology(name))


@app.command()
def pin(context: Context, name: DomainName, store: Store = None, config: Config = None) -> None:
    """Make every change that ingest learns wait for approval."""
    from deepweave.cli.messages import say

    workspace_of(context, config, store).edits.pin(name)
    say(f"{name} is pinned: what ingest learns now waits in `deepweave ontology proposals`.")


@app.command()
def unpin(context: Context, name: DomainName, store: Store = None, config: Config = None) -> None:
    """Let ingest apply well-supported changes again."""
    from deepweave.cli.messages import say

    workspace_of(context, config, store).edits.unpin(name)
    say(f"{name} is not pinned: ingest applies well-supported aliases and instances.")
