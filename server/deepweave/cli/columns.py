"""The commands that correct a source's columns."""

from typing import TYPE_CHECKING

from click import argument, option

from deepweave.cli.confirming import record_argument
from deepweave.cli.options import Commands, current_workspace, store_options

if TYPE_CHECKING:
    from deepweave.workspace.columns import Mended

app = Commands("column", help="Correct a column's attribute once, for all of a source's pages.")


@app.command()
@record_argument
@argument("attribute", help="What the record has the value under now.")
@argument("to", help="The right attribute, or - for none.")
@option("--swap", is_flag=True, help="Give ATTRIBUTE to the column that has TO now.")
@store_options
def correct(record: str, attribute: str, to: str, swap: bool) -> None:
    """Give the column of one of a record's values another attribute."""
    columns = current_workspace().columns
    _report(columns.correct(record, attribute, None if to == "-" else to, swap=swap), "Corrected")


@app.command("list")
@store_options
def list_corrections() -> None:
    """List the corrections that are in force."""
    from deepweave.workspace import one_line

    for each in current_workspace().columns.corrections():
        move = f"{each.attribute or '(none)'} -> {each.to or '(none)'}{' (Query Reset)' * each.is_probed}"
        print(one_line(f"{each.id}  {each.domain}  {each.source}  {move}  {'; '.join(each.examples[:3])}"))


@app.command()
@argument("correction", metavar="ID", help="As `deepweave column list` shows it.")
@store_options
def undo(correction: str) -> None:
    """Leave a corrected column to annotation again."""
    columns = current_workspace().columns
    _report(columns.undo(correction), "Undid")


def _report(mended: "Mended", verb: str) -> None:
    from deepweave.cli.messages import counted, say, say_trouble

    correction = mended.correction
    say(f"{verb} {correction.id}: {counted(mended.records, 'record')} of {correction.source} changed.")
    for proposal in mended.proposals:
        say(f"Proposal {proposal.id} waits for `deepweave ontology accept`: {proposal.summary}")
    say_trouble(*mended.failures)
