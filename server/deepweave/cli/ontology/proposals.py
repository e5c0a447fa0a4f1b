"""The commands that review proposed changes."""

from click import argument, option
from click.exceptions import Exit

from deepweave.cli.ontology.editing import change_options
from deepweave.cli.options import (
    Commands,
    current_workspace,
    domain_name_argument,
    format_option,
    store_options,
)

app = Commands()


@app.command()
@argument("name", required=False, help="A domain. By default all.")
@option("--all", "decided", is_flag=True, help="Also list those that were rejected or undone.")
@format_option("table json jsonl", "How to print the list.")
@store_options
def proposals(name: str | None, decided: bool, format: str) -> None:
    """List the changes that wait for your word, with their evidence."""
    from deepweave.cli.ontology.reviewing import print_proposals

    print_proposals(current_workspace().proposals.waiting(name, decided=decided), format)


@app.command()
@domain_name_argument
@argument("ids", nargs=-1, metavar="[ID]...", help="The proposals' ids.")
@option("--supported", is_flag=True, help="Also all that are well supported, as in a pinned domain.")
@option("--as", "new_name", metavar="ATTRIBUTE", help="Another name for a new attribute.")
@option("--into", metavar="ATTRIBUTE", help="Give the proposal's words to this attribute instead.")
@change_options
def accept(
    name: str,
    ids: tuple[str, ...],
    supported: bool,
    new_name: str | None,
    into: str | None,
    despite: tuple[str, ...],
    dry_run: bool,
) -> None:
    """Make proposed changes as one version, if the checks pass."""
    from deepweave.cli.ontology.reviewing import run_accept

    raise Exit(run_accept(current_workspace(), name, ids, supported, new_name, into, despite, dry_run))


@app.command()
@domain_name_argument
@argument("ids", nargs=-1, required=True, metavar="ID...", help="The proposals' ids.")
@store_options
def reject(name: str, ids: tuple[str, ...]) -> None:
    """Reject proposals, so that they are not made again."""
    from deepweave.cli.messages import say

    for proposal in current_workspace().proposals.reject(name, ids):
        say(f"rejected: {proposal.summary}")
