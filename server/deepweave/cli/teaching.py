"""The commands that learn, explain and use wrappers."""

from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option, Typer

import deepweave
from deepweave.cli.options import Config, Domain, Pages, Store, settings_of

app = Typer()
wrapper_app = Typer(help="Explain wrappers, give them to sources, and relearn them.", no_args_is_help=True)
app.add_typer(wrapper_app, name="wrapper")

ShowFormat = StrEnum("ShowFormat", "text xpath scrapy json")
Output = Annotated[
    Path, Option("--output", "-o", metavar="FILE", readable=False, help="The wrapper to write.")
]
Styles = Annotated[
    bool | None,
    Option(
        "--styles/--no-styles",
        help="Use computed CSS, which needs a browser. By default only where it helps.",
    ),
]
FileOrSource = Annotated[
    str, Argument(metavar="FILE|SOURCE", help="A wrapper, or a source as `deepweave sources` lists it.")
]
SourceName = Annotated[str, Argument(metavar="SOURCE", help="As `deepweave sources` lists it.")]
Among = Annotated[
    str | None, Option("--domain", "-d", metavar="NAME", help="If the source has pages in several domains.")
]


@app.command()
def learn(
    context: Context,
    examples: Annotated[
        Path,
        Argument(metavar="EXAMPLES", readable=False, help="A few records of one site, in JSON Lines or CSV."),
    ],
    output: Output,
    domain: Domain = None,
    styles: Styles = None,
    compare: Annotated[
        bool, Option("--compare", help="Print each learner's precision, recall and time to build.")
    ] = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Learn a wrapper for one site from a few of its values."""
    from deepweave.cli.wrapper_reports import check_output, report_learning

    check_output(output)
    settings = settings_of(context, config, store=store)
    report = deepweave.learn(examples, domain, styles=styles, compare=compare, settings=settings)
    raise Exit(report_learning(report, output, compare))


@wrapper_app.command()
def show(
    context: Context,
    wrapper: FileOrSource,
    format: Annotated[
        ShowFormat,
        Option("--format", "-f", help="An explanation, XPath as JSON, a Scrapy callback, or the file."),
    ] = ShowFormat.text,
    domain: Among = None,
    store: Store = None,
    config: Config = None,
) -> None:
    """Explain a wrapper, or export its XPath for Scrapy or lxml."""
    from deepweave.cli.wrapper_reports import run_show

    run_show(wrapper, format, domain, settings_of(context, config, store=store))


@wrapper_app.command()
def relearn(
    context: Context,
    former: FileOrSource,
    pages: Pages,
    output: Output,
    styles: Styles = None,
    domain: Among = None,
    store: Store = None,
    config: Config = None,
) -> None:
    """Learn a redesigned site again, from the stored records that its new pages still show."""
    from deepweave.cli.wrapper_reports import check_output, report_learning

    check_output(output)
    wrappers = deepweave.Workspace(settings=settings_of(context, config, store=store)).wrappers
    raise Exit(report_learning(wrappers.relearn(former, pages, domain, styles=styles), output))


@wrapper_app.command()
def use(
    context: Context,
    source: SourceName,
    wrapper: Annotated[Path, Argument(metavar="FILE", readable=False, help="The wrapper.")],
    domain: Among = None,
    store: Store = None,
    config: Config = None,
) -> None:
    """Have a wrapper read a source's stored pages, and its later ones."""
    from deepweave.cli.messages import ProgressBar, counted, say, say_trouble

    wrappers = deepweave.Workspace(settings=settings_of(context, config, store=store)).wrappers
    with closing(ProgressBar()) as progress:
        used = wrappers.use(source, wrapper, domain, progress=progress)
    for failure in used.failures:
        say_trouble(failure)
    kept = f"; {counted(len(used.failures), 'page')} left as before" if used.failures else ""
    read = f"{counted(used.records, 'record')} on {counted(used.pages, 'page')}"
    say(f"{used.source}: the wrapper read {read}{kept}")
    raise Exit(1 if used.failures else 0)


@wrapper_app.command("list")
def list_wrappers(context: Context, store: Store = None, config: Config = None) -> None:
    """List the sources that have a wrapper."""
    from deepweave.cli.tables import Table

    rows = deepweave.Workspace(settings=settings_of(context, config, store=store)).wrappers.list()
    Table(rows.columns, (row.values() for row in rows)).print_whole()


@wrapper_app.command()
def forget(
    context: Context,
    source: SourceName,
    annotate: Annotated[bool, Option("--annotate", help="Annotate its stored pages again too.")] = False,
    domain: Among = None,
    store: Store = None,
    config: Config = None,
) -> None:
    """Leave a source's later pages to annotation."""
    from deepweave.cli.messages import ProgressBar, say, say_trouble

    wrappers = deepweave.Workspace(settings=settings_of(context, config, store=store)).wrappers
    with closing(ProgressBar()) as progress:
        failures = wrappers.forget(source, domain, annotate=annotate, progress=progress)
    for failure in failures:
        say_trouble(failure)
    say(f"{source} has no wrapper now. Its stored {'pages are annotated' if annotate else 'records stay'}.")
    raise Exit(1 if failures else 0)
