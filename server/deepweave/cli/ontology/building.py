"""The command that builds an ontology."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Exit, Option, Typer
from typer.core import TyperCommand

import deepweave
from deepweave.cli.options import Config, DomainName, Render, Store, settings_of

if TYPE_CHECKING:
    from deepweave.workspace.building import BuildReport

app = Typer()

_FORMS = "--forms"


class _TakesManyForms(TyperCommand):
    """An option takes one value, but a shell turns `--forms *.html` into several."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        repeated: list[str] = []
        for argument in args:
            if repeated[-2:-1] == [_FORMS] and not argument.startswith("-"):
                repeated.append(_FORMS)
            repeated += argument.split("=", 1) if argument.startswith(f"{_FORMS}=") else [argument]
        return super().parse_args(ctx, repeated)


@app.command(cls=_TakesManyForms)
def build(
    context: Context,
    name: DomainName,
    pages: Annotated[
        list[str] | None,
        Argument(metavar="PAGE", help="Result pages of several sites: files, folders or globs."),
    ] = None,
    forms: Annotated[
        list[str] | None,
        Option(
            _FORMS, metavar="PAGE...", help="Pages with search forms: all that follow, up to the next option."
        ),
    ] = None,
    examples: Annotated[
        Path | None,
        Option(metavar="FILE", help="A few records in JSON Lines or CSV, whose fields name the attributes."),
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="If the store has the domain, make this build its next version.")
    ] = False,
    render: Render = None,
    store: Store = None,
    config: Config = None,
) -> None:
    """Make a domain's ontology from result pages, search forms and examples, and store it."""
    from deepweave.cli.messages import ProgressBar

    workspace = deepweave.Workspace(settings=settings_of(context, config, store=store, render=render))
    with closing(ProgressBar()) as progress:
        report = workspace.build(
            name, pages or (), forms=forms or (), examples=examples, replace=replace, progress=progress
        )
    _print_report(report, bool(forms))
    raise Exit(1 if report.failures else 0)


def _print_report(report: "BuildReport", has_forms: bool) -> None:
    from deepweave.cli.messages import counted, say, say_trouble
    from deepweave.cli.tables import Table

    rows = [[a.name, a.kind, a.origin, a.sources, list(a.labels), list(a.values)] for a in report.attributes]
    Table(["attribute", "kind", "from", "sources", "labels", "values"], rows).print_whole()
    for failure in report.failures:
        say_trouble(failure)
    for miss in report.misses:
        say(f"warning: {miss}")
    if has_forms and not report.form_fields:
        say("warning: the pages after --forms have no search form with a named field")
    if report.pages_left_out:
        say(f"{counted(report.pages_left_out, 'page')} left out: a few pages of each source are enough.")
    name = report.ontology.name
    read = f"{counted(report.records, 'record')} on {counted(report.pages, 'page')}"
    basis = f", from {read} of {counted(report.sources, 'source')}" if report.pages else ""
    state = "Stored" if report.is_new_version else "The store already has"
    say(f"{state} {name} as version {report.version}{basis}.")
    say(f"Use it with --domain {name}. `deepweave ontology export {name}` gives a file to edit.")
