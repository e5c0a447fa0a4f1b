"""The commands and their options. Each imports what it needs when it runs, so that help is quick."""

import gc
import os
import sys
from io import TextIOWrapper
from pathlib import Path

from click import Context, Parameter, argument, group, option
from click.exceptions import Exit

import deepweave
from deepweave.cli import (
    checking,
    columns,
    confirming,
    entities,
    examples,
    harvest,
    ontology,
    publishing,
    teaching,
)
from deepweave.cli.options import (
    Commands,
    config_option,
    current_settings,
    details_option,
    domain_option,
    format_option,
    given_settings,
    jobs_option,
    max_pages_option,
    pages_argument,
    render_option,
    scheduler_option,
    setting,
    source_option,
    store_options,
    wrapper_option,
)

_YOUNG_OBJECTS = 100_000


def _show_version(context: Context, parameter: Parameter, wanted: bool) -> None:
    if wanted:
        print(f"deepweave {deepweave.__version__}")
        raise Exit


def _say_if_no_store(domain: str | None, settings: "deepweave.Settings") -> None:
    """A misspelled --store would otherwise give the built-in domain without a word."""
    if domain and "store" in given_settings():
        from deepweave.cli.messages import say
        from deepweave.workspace.domains import has_store

        if not has_store(settings):
            say(f"{settings.store_name}: there is no store here, so {domain} is not taken from one.")


@group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "token_normalize_func": str.lower},
    epilog="For pages to try it on, run: deepweave examples",
)
@config_option
@option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and exit.",
)
def app() -> None:
    """One typed, queryable table out of many sites' search results, with no selectors."""


@app.command()
@pages_argument
@domain_option
@wrapper_option
@source_option
@render_option
@max_pages_option
@details_option
@format_option("table jsonl csv turtle", "How to print the records.")
@jobs_option
@scheduler_option
@store_options
def extract(
    pages: tuple[str, ...],
    domain: str | None,
    wrapper: Path | None,
    source: str | None,
    max_pages: int,
    details: bool,
    format: str,
) -> None:
    """Print the records on saved or live pages. Nothing is stored."""
    from deepweave.cli.extracting import run_extract

    settings = current_settings()
    _say_if_no_store(domain, settings)
    raise Exit(run_extract(pages, domain, wrapper, source, format, settings, max_pages, details))


@app.command()
@pages_argument
@domain_option
@render_option
@format_option("text jsonl", "How to print the report.")
@option(
    "--html", type=Path, metavar="FILE", help="Also write the page, with its records and fields highlighted."
)
@jobs_option
@scheduler_option
@store_options
def inspect(pages: tuple[str, ...], domain: str | None, format: str, html: Path | None) -> None:
    """Explain how pages are read, and why each column gets its attribute."""
    from deepweave.cli.inspecting import run_inspect

    settings = current_settings()
    _say_if_no_store(domain, settings)
    raise Exit(run_inspect(pages, domain, format, html, settings))


@app.command()
@pages_argument
@domain_option
@wrapper_option
@source_option
@render_option
@max_pages_option
@details_option
@option(
    "--captured",
    metavar="TIME",
    help="When the pages were fetched, in ISO 8601. By default each file's date.",
)
@jobs_option
@scheduler_option
@store_options
def ingest(
    pages: tuple[str, ...],
    domain: str | None,
    wrapper: Path | None,
    source: str | None,
    max_pages: int,
    details: bool,
    captured: str | None,
) -> None:
    """Validate and store the records on saved or live pages."""
    from deepweave.cli.ingesting import run_ingest

    settings = current_settings()
    raise Exit(run_ingest(pages, domain, wrapper, source, captured, settings, max_pages, details))


@app.command()
@argument(
    "sparql",
    default="-",
    metavar="[QUERY]",
    help="A SPARQL query, a saved query's name, a file, or - for standard input.",
)
@option(
    "--param",
    "-p",
    "parameters",
    multiple=True,
    metavar="NAME=VALUE",
    help="A value for one of the query's parameters.",
)
@format_option(
    "table csv tsv json jsonl xml turtle ntriples jsonld rdfxml",
    "How to print the answer. By default a table, or Turtle for a graph.",
    default=False,
)
@store_options
def query(sparql: str, parameters: tuple[str, ...], format: str | None) -> None:
    """Run a SPARQL query on the store."""
    from deepweave.cli.querying import run_query

    run_query(sparql, parameters, format, current_settings())


@app.command()
@argument("name", required=False, help="Print this query's text instead.")
def queries(name: str | None) -> None:
    """List the saved queries and their parameters."""
    from deepweave.cli.querying import run_queries

    run_queries(name)


@app.command()
@format_option("table jsonl csv", "How to print the list.")
@store_options
def set_aside(format: str) -> None:
    """List what failed validation, with the reasons."""
    from deepweave.cli.querying import run_set_aside

    run_set_aside(format, current_settings())


@app.command()
@setting("--port", type=int, metavar="NUMBER", help="By default 8000; 0 takes any free port.")
@setting("--host", metavar="ADDRESS", help="By default 127.0.0.1, for this machine alone.")
@setting("--public/--no-public", help="Let anyone read the integrated view, ontology and provenance.")
@setting("--publish-folder-names", is_flag=True, help="Let the public see sources named after local folders.")
@setting("--proxy-url", metavar="URL", help="The address at which a proxy serves this server.")
@store_options
def serve() -> None:
    """Serve the store as a SPARQL endpoint and a web page."""
    from deepweave.cli.serving import run_serve

    run_serve(current_settings())


app.include(teaching.app)
app.include(harvest.app)
app.include(confirming.app)
app.add_command(columns.app)
app.include(entities.app)
app.include(publishing.app)
app.include(checking.app)
app.add_command(ontology.app)
app.include(examples.app)


def main() -> None:
    # A page is tens of thousands of objects that all stay alive until it is done.
    gc.set_threshold(_YOUNG_OBJECTS)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    try:
        try:
            app(prog_name="deepweave")
        finally:
            gc.freeze()  # Python's exit would walk through every object, several times
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        from deepweave.workspace import one_line

        # Python flushes once more on exit, and would report an output that is closed or full again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        is_expected = isinstance(error, deepweave.DeepweaveError | OSError)
        sys.exit(one_line(f"error: {error}" if is_expected else f"unexpected error: {error!r}"))
