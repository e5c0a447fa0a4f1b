"""The commands that review proposed changes."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Context, Exit, Option, Typer

import deepweave
from deepweave.cli.ontology.editing import Despite, DryRun
from deepweave.cli.options import Config, DomainName, Store, settings_of

app = Typer()

ListFormat = StrEnum("ListFormat", "table json jsonl")


@app.command()
def proposals(
    context: Context,
    name: Annotated[str | None, Argument(metavar="[NAME]", help="A domain. By default all.")] = None,
    decided: Annotated[bool, Option("--all", help="Also list those that were rejected or undone.")] = False,
    format: Annotated[ListFormat, Option("--format", "-f", help="How to print the list.")] = ListFormat.table,
    store: Store = None,
    config: Config = None,
) -> None:
    """List the changes that wait for your word, with their evidence."""
    from deepweave.cli.ontology.reviewing import print_proposals

    workspace = deepweave.Workspace(settings=settings_of(context, config, store=store))
    print_proposals(workspace.proposals.waiting(name, decided=decided), format)


@app.command()
def accept(
    context: Context,
    name: DomainName,
    ids: Annotated[list[str] | None, Argument(metavar="[ID...]", help="The proposals' ids.")] = None,
    supported: Annotated[
        bool, Option("--supported", help="Also all that are well supported, as in a pinned domain.")
    ] = False,
    new_name: Annotated[
        str | None, Option("--as", metavar="ATTRIBUTE", help="Another name for a new attribute.")
    ] = None,
    into: Annotated[
        str | None, Option(metavar="ATTRIBUTE", help="Give the proposal's words to this attribute instead.")
    ] = None,
    despite: Despite = None,
    dry_run: DryRun = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Make proposed changes as one version, if the checks pass."""
    from deepweave.cli.ontology.reviewing import run_accept

    workspace = deepweave.Workspace(settings=settings_of(context, config, store=store))
    raise Exit(run_accept(workspace, name, ids or [], supported, new_name, into, despite or [], dry_run))


@app.command()
def reject(
    context: Context,
    name: DomainName,
    ids: Annotated[list[str], Argument(metavar="ID...", help="The proposals' ids.")],
    store: Store = None,
    config: Config = None,
) -> None:
    """Reject proposals, so that they are not made again."""
    from deepweave.cli.messages import say

    workspace = deepweave.Workspace(settings=settings_of(context, config, store=store))
    for proposal in workspace.proposals.reject(name, ids):
        say(f"rejected: {proposal.summary}")
