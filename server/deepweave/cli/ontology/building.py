"""The command that builds an ontology."""

from pathlib import Path
from typing import TYPE_CHECKING

from click import Command, Context, argument, option
from click.exceptions import Exit

from deepweave.cli.options import (
    Commands,
    current_workspace,
    domain_name_argument,
    render_option,
    store_options,
)

if TYPE_CHECKING:
    from deepweave.workspace.building import BuildReport

app = Commands()

_FORMS = "--forms"


class _TakesManyForms(Command):
    """An option takes one value, but a shell turns `--forms *.html` into several."""

    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        repeated: list[str] = []
        for word in args:
            if repeated[-2:-1] == [_FORMS] and not word.startswith("-"):
                repeated.append(_FORMS)
            repeated += word.split("=", 1) if word.startswith(f"{_FORMS}=") else [word]
        return super().parse_args(ctx, repeated)


@app.command(cls=_TakesManyForms)
@domain_name_argument
@argument(
    "pages", nargs=-1, metavar="[PAGE]...", help="Result pages of several sites: files, folders or globs."
)
@option(
    _FORMS,
    multiple=True,
    metavar="PAGE...",
    help="Pages with search forms: all that follow, up to the next option.",
)
@option(
    "--examples",
    type=Path,
    metavar="FILE",
    help="A few records in JSON Lines or CSV, whose fields name the attributes.",
)
@option("--replace", is_flag=True, help="If the store has the domain, make this build its next version.")
@render_option
@store_options
def build(
    name: str, pages: tuple[str, ...], forms: tuple[str, ...], examples: Path | None, replace: bool
) -> None:
    """Make a domain's ontology from result pages, search forms and examples, and store it."""
    from deepweave.cli.messages import ProgressBar

    workspace = current_workspace()
    with ProgressBar() as progress:
        report = workspace.build(
            name, pages, forms=forms, examples=examples, replace=replace, progress=progress
        )
    _print_report(report, bool(forms))
    raise Exit(1 if report.failures else 0)


def _print_report(report: "BuildReport", has_forms: bool) -> None:
    from deepweave.cli.messages import counted, say, say_trouble
    from deepweave.cli.tables import Table

    rows = [[a.name, a.kind, a.origin, a.sources, list(a.labels), list(a.values)] for a in report.attributes]
    Table(["attribute", "kind", "from", "sources", "labels", "values"], rows).print_whole()
    say_trouble(*report.failures)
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
