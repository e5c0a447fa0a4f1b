"""The commands that confirm and correct a record's values."""

from collections.abc import Mapping
from typing import Annotated

from typer import Argument, BadParameter, Context, Option, Typer

import deepweave
from deepweave.cli.options import Config, Store, settings_of

app = Typer()

Record = Annotated[str, Argument(metavar="RECORD", help="The record's IRI, or its last part.")]


@app.command()
def confirm(
    context: Context,
    record: Record,
    attributes: Annotated[
        list[str] | None, Argument(metavar="[ATTRIBUTE]...", help="By default all that it has.")
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Withdraw confirmations and corrections.")] = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Vouch for a stored record's values, so that no change alters them."""
    from deepweave.cli.messages import say

    edits = deepweave.Workspace(settings=settings_of(context, config, store=store)).edits
    if not undo:
        _show(edits.confirm(record, attributes))
    elif names := edits.unconfirm(record, attributes):
        say(f"Left to annotation again: {', '.join(names)}.")
    else:
        say("Nothing was confirmed.")


@app.command()
def correct(
    context: Context,
    record: Record,
    values: Annotated[
        list[str],
        Argument(
            metavar="ATTRIBUTE=VALUE...",
            help="Repeat an attribute for several values; give none to clear it.",
        ),
    ],
    store: Store = None,
    config: Config = None,
) -> None:
    """Set a stored record's values. They then count as confirmed."""
    corrections: dict[str, list[str]] = {}
    for pair in values:
        name, sign, value = pair.partition("=")
        if not sign:
            raise BadParameter(f"{pair!r} is not ATTRIBUTE=VALUE, as in price=12.50")
        corrections.setdefault(name.strip(), []).append(value)
    _show(
        deepweave.Workspace(settings=settings_of(context, config, store=store)).edits.correct(
            record, corrections
        )
    )


def _show(values: Mapping[str, list[str]]) -> None:
    from deepweave.workspace import one_line

    for name, own in values.items():
        print(one_line(f"{name}: {'; '.join(own) or '(no value)'}"))
