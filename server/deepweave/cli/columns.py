"""The commands that correct a source's columns."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

import deepweave
from deepweave.cli.confirming import Record
from deepweave.cli.options import Config, Store, settings_of

if TYPE_CHECKING:
    from deepweave.workspace.columns import Mended

app = Typer(help="Correct a column's attribute once, for all of a source's pages.", no_args_is_help=True)


@app.command()
def correct(
    context: Context,
    record: Record,
    attribute: Annotated[str, Argument(metavar="ATTRIBUTE", help="What the record has the value under now.")],
    to: Annotated[str, Argument(metavar="TO", help="The right attribute, or - for none.")],
    swap: Annotated[bool, Option("--swap", help="Give ATTRIBUTE to the column that has TO now.")] = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Give the column of one of a record's values another attribute."""
    columns = deepweave.Workspace(settings=settings_of(context, config, store=store)).columns
    _report(columns.correct(record, attribute, None if to == "-" else to, swap=swap), "Corrected")


@app.command("list")
def list_corrections(context: Context, store: Store = None, config: Config = None) -> None:
    """List the corrections that are in force."""
    from deepweave.workspace import one_line

    for each in deepweave.Workspace(settings=settings_of(context, config, store=store)).columns.corrections():
        move = f"{each.attribute or '(none)'} -> {each.to or '(none)'}{' (Query Reset)' * each.is_probed}"
        print(one_line(f"{each.id}  {each.domain}  {each.source}  {move}  {'; '.join(each.examples[:3])}"))


@app.command()
def undo(
    context: Context,
    correction: Annotated[str, Argument(metavar="ID", help="As `deepweave column list` shows it.")],
    store: Store = None,
    config: Config = None,
) -> None:
    """Leave a corrected column to annotation again."""
    columns = deepweave.Workspace(settings=settings_of(context, config, store=store)).columns
    _report(columns.undo(correction), "Undid")


def _report(mended: "Mended", verb: str) -> None:
    from deepweave.cli.messages import counted, say

    correction = mended.correction
    say(f"{verb} {correction.id}: {counted(mended.records, 'record')} of {correction.source} changed.")
    for proposal in mended.proposals:
        say(f"Proposal {proposal.id} waits for `deepweave ontology accept`: {proposal.summary}")
    for failure in mended.failures:
        say(f"error: {failure}")
