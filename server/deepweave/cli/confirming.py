"""The commands that confirm and correct a record's values."""

from collections.abc import Mapping

from click import argument, option

from deepweave.cli.options import Commands, current_workspace, store_options, values_by_name

app = Commands()

record_argument = argument("record", help="The record's IRI, or its last part.")


@app.command()
@record_argument
@argument("attributes", nargs=-1, metavar="[ATTRIBUTE]...", help="By default all that it has.")
@option("--undo", is_flag=True, help="Withdraw confirmations and corrections.")
@store_options
def confirm(record: str, attributes: tuple[str, ...], undo: bool) -> None:
    """Vouch for a stored record's values, so that no change alters them."""
    from deepweave.cli.messages import say

    edits = current_workspace().edits
    if not undo:
        _show(edits.confirm(record, attributes or None))
    elif names := edits.unconfirm(record, attributes or None):
        say(f"Left to annotation again: {', '.join(names)}.")
    else:
        say("Nothing was confirmed.")


@app.command()
@record_argument
@argument(
    "values",
    nargs=-1,
    required=True,
    metavar="ATTRIBUTE=VALUE...",
    help="Repeat an attribute for several values; give none to clear it.",
)
@store_options
def correct(record: str, values: tuple[str, ...]) -> None:
    """Set a stored record's values. They then count as confirmed."""
    corrections = values_by_name(values, "price=12.50")
    _show(current_workspace().edits.correct(record, corrections))


def _show(values: Mapping[str, list[str]]) -> None:
    from deepweave.workspace import one_line

    for name, own in values.items():
        print(one_line(f"{name}: {'; '.join(own) or '(no value)'}"))
