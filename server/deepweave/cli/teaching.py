"""The commands that learn, explain and use wrappers."""

from pathlib import Path

from click import argument, option
from click.exceptions import Exit

import deepweave
from deepweave.cli.options import (
    Commands,
    current_settings,
    current_workspace,
    domain_option,
    format_option,
    pages_argument,
    store_options,
)

app = Commands()
wrapper_app = Commands("wrapper", help="Explain wrappers, give them to sources, and relearn them.")

output_option = option(
    "--output", "-o", type=Path, required=True, metavar="FILE", help="The wrapper to write."
)
styles_option = option(
    "--styles/--no-styles",
    default=None,
    help="Use computed CSS, which needs a browser. By default only where it helps.",
)
file_or_source_argument = argument(
    "wrapper", metavar="FILE|SOURCE", help="A wrapper, or a source as `deepweave sources` lists it."
)
source_name_argument = argument("source", help="As `deepweave sources` lists it.")
among_option = option("--domain", "-d", metavar="NAME", help="If the source has pages in several domains.")


@app.command()
@argument("examples", type=Path, help="A few records of one site, in JSON Lines or CSV.")
@output_option
@domain_option
@styles_option
@option("--compare", is_flag=True, help="Print each learner's precision, recall and time to build.")
@store_options
def learn(examples: Path, output: Path, domain: str | None, styles: bool | None, compare: bool) -> None:
    """Learn a wrapper for one site from a few of its values."""
    from deepweave.cli.wrapper_reports import check_output, report_learning

    check_output(output)
    settings = current_settings()
    report = deepweave.learn(examples, domain, styles=styles, compare=compare, settings=settings)
    raise Exit(report_learning(report, output, compare))


@wrapper_app.command()
@file_or_source_argument
@format_option("text xpath scrapy json", "An explanation, XPath as JSON, a Scrapy callback, or the file.")
@among_option
@store_options
def show(wrapper: str, format: str, domain: str | None) -> None:
    """Explain a wrapper, or export its XPath for Scrapy or lxml."""
    from deepweave.cli.wrapper_reports import run_show

    run_show(wrapper, format, domain, current_settings())


@wrapper_app.command()
@file_or_source_argument
@pages_argument
@output_option
@styles_option
@among_option
@store_options
def relearn(
    wrapper: str, pages: tuple[str, ...], output: Path, styles: bool | None, domain: str | None
) -> None:
    """Learn a redesigned site again, from the stored records that its new pages still show."""
    from deepweave.cli.wrapper_reports import check_output, report_learning

    check_output(output)
    wrappers = current_workspace().wrappers
    raise Exit(report_learning(wrappers.relearn(wrapper, pages, domain, styles=styles), output))


@wrapper_app.command()
@source_name_argument
@argument("wrapper", type=Path, metavar="FILE", help="The wrapper.")
@among_option
@store_options
def use(source: str, wrapper: Path, domain: str | None) -> None:
    """Have a wrapper read a source's stored pages, and its later ones."""
    from deepweave.cli.messages import ProgressBar, counted, say, say_trouble

    wrappers = current_workspace().wrappers
    with ProgressBar() as progress:
        used = wrappers.use(source, wrapper, domain, progress=progress)
    say_trouble(*used.failures)
    kept = f"; {counted(len(used.failures), 'page')} left as before" if used.failures else ""
    read = f"{counted(used.records, 'record')} on {counted(used.pages, 'page')}"
    say(f"{used.source}: the wrapper read {read}{kept}")
    raise Exit(1 if used.failures else 0)


@wrapper_app.command("list")
@store_options
def list_wrappers() -> None:
    """List the sources that have a wrapper."""
    from deepweave.cli.tables import Table

    rows = current_workspace().wrappers.list()
    Table(rows.columns, (row.values() for row in rows)).print_whole()


@wrapper_app.command()
@source_name_argument
@option("--annotate", is_flag=True, help="Annotate its stored pages again too.")
@among_option
@store_options
def forget(source: str, annotate: bool, domain: str | None) -> None:
    """Leave a source's later pages to annotation."""
    from deepweave.cli.messages import ProgressBar, say, say_trouble

    wrappers = current_workspace().wrappers
    with ProgressBar() as progress:
        failures = wrappers.forget(source, domain, annotate=annotate, progress=progress)
    say_trouble(*failures)
    say(f"{source} has no wrapper now. Its stored {'pages are annotated' if annotate else 'records stay'}.")
    raise Exit(1 if failures else 0)


app.add_command(wrapper_app)
