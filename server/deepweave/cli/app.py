"""The commands and their options. Each imports what it needs when it runs, so that help is quick."""

import gc
import os
import sys
from enum import StrEnum
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

import deepweave
from deepweave.cli import columns, confirming, entities, harvest, ontology, publishing, teaching
from deepweave.cli.options import (
    Config,
    Details,
    Domain,
    Jobs,
    MaxPages,
    Pages,
    Render,
    RowFormat,
    Scheduler,
    Source,
    Store,
    Wrapper,
    settings_of,
)

_YOUNG_OBJECTS = 100_000

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "token_normalize_func": str.lower},
)

RecordFormat = StrEnum("RecordFormat", "table jsonl csv turtle")
ReportFormat = StrEnum("ReportFormat", "text jsonl")
AnswerFormat = StrEnum("AnswerFormat", "table csv tsv json jsonl xml turtle ntriples jsonld rdfxml")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"deepweave {deepweave.__version__}")
        raise typer.Exit


def _say_if_no_store(store: str | None, domain: str | None, settings: "deepweave.Settings") -> None:
    """A misspelled --store would otherwise give the built-in domain without a word."""
    if store and domain:
        from deepweave.cli.messages import say
        from deepweave.workspace.domains import has_store

        if not has_store(settings):
            say(f"{settings.store_name}: there is no store here, so {domain} is not taken from one.")


@app.callback()
def _options(
    context: Context,
    config: Config = None,
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """One typed, queryable table out of many sites' search results, with no selectors."""
    context.obj = config


@app.command()
def extract(
    context: Context,
    pages: Pages,
    domain: Domain = None,
    wrapper: Wrapper = None,
    source: Source = None,
    render: Render = None,
    max_pages: MaxPages = 1,
    details: Details = False,
    format: Annotated[
        RecordFormat, Option("--format", "-f", help="How to print the records.")
    ] = RecordFormat.table,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    store: Store = None,
    config: Config = None,
) -> None:
    """Print the records on saved or live pages. Nothing is stored."""
    from deepweave.cli.extracting import run_extract

    settings = settings_of(context, config, store=store, render=render, jobs=jobs, scheduler=scheduler)
    _say_if_no_store(store, domain, settings)
    raise typer.Exit(run_extract(pages, domain, wrapper, source, format, settings, max_pages, details))


@app.command()
def inspect(
    context: Context,
    pages: Pages,
    domain: Domain = None,
    render: Render = None,
    format: Annotated[
        ReportFormat, Option("--format", "-f", help="How to print the report.")
    ] = ReportFormat.text,
    html: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            readable=False,
            help="Also write the page, with its records and fields highlighted.",
        ),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    store: Store = None,
    config: Config = None,
) -> None:
    """Explain how pages are read, and why each column gets its attribute."""
    from deepweave.cli.inspecting import run_inspect

    settings = settings_of(context, config, store=store, render=render, jobs=jobs, scheduler=scheduler)
    _say_if_no_store(store, domain, settings)
    raise typer.Exit(run_inspect(pages, domain, format, html, settings))


@app.command()
def ingest(
    context: Context,
    pages: Pages,
    domain: Domain = None,
    wrapper: Wrapper = None,
    source: Source = None,
    render: Render = None,
    max_pages: MaxPages = 1,
    details: Details = False,
    captured: Annotated[
        str | None,
        Option(metavar="TIME", help="When the pages were fetched, in ISO 8601. By default each file's date."),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    store: Store = None,
    config: Config = None,
) -> None:
    """Validate and store the records on saved or live pages."""
    from deepweave.cli.ingesting import run_ingest

    settings = settings_of(context, config, store=store, render=render, jobs=jobs, scheduler=scheduler)
    raise typer.Exit(run_ingest(pages, domain, wrapper, source, captured, settings, max_pages, details))


@app.command()
def query(
    context: Context,
    sparql: Annotated[
        str,
        Argument(
            metavar="QUERY", help="A SPARQL query, a saved query's name, a file, or - for standard input."
        ),
    ] = "-",
    parameters: Annotated[
        list[str] | None,
        Option("--param", "-p", metavar="NAME=VALUE", help="A value for one of the query's parameters."),
    ] = None,
    format: Annotated[
        AnswerFormat | None,
        Option("--format", "-f", help="How to print the answer. By default a table, or Turtle for a graph."),
    ] = None,
    store: Store = None,
    config: Config = None,
) -> None:
    """Run a SPARQL query on the store."""
    from deepweave.cli.querying import run_query

    run_query(sparql, parameters or [], format, settings_of(context, config, store=store))


@app.command()
def queries(
    name: Annotated[str | None, Argument(metavar="NAME", help="Print this query's text instead.")] = None,
) -> None:
    """List the saved queries and their parameters."""
    from deepweave.cli.querying import run_queries

    run_queries(name)


@app.command()
def set_aside(
    context: Context,
    format: Annotated[RowFormat, Option("--format", "-f", help="How to print the list.")] = RowFormat.table,
    store: Store = None,
    config: Config = None,
) -> None:
    """List what failed validation, with the reasons."""
    from deepweave.cli.querying import run_set_aside

    run_set_aside(format, settings_of(context, config, store=store))


@app.command()
def serve(
    context: Context,
    port: Annotated[
        int | None, Option(metavar="NUMBER", help="By default 8000; 0 takes any free port.")
    ] = None,
    host: Annotated[
        str | None, Option(metavar="ADDRESS", help="By default 127.0.0.1, for this machine alone.")
    ] = None,
    public: Annotated[
        bool | None,
        Option("--public/--no-public", help="Let anyone read the integrated view, ontology and provenance."),
    ] = None,
    publish_folder_names: Annotated[
        bool, Option("--publish-folder-names", help="Let the public see sources named after local folders.")
    ] = False,
    proxy_url: Annotated[
        str | None, Option(metavar="URL", help="The address at which a proxy serves this server.")
    ] = None,
    store: Store = None,
    config: Config = None,
) -> None:
    """Serve the store as a SPARQL endpoint and a web page."""
    from deepweave.cli.serving import run_serve

    exposure = {
        "public": public,
        "publish_folder_names": publish_folder_names or None,
        "proxy_url": proxy_url,
    }
    run_serve(settings_of(context, config, store=store, host=host, port=port, **exposure))


app.add_typer(teaching.app)
app.add_typer(harvest.app)
app.add_typer(confirming.app)
app.add_typer(columns.app, name="column")
app.add_typer(entities.app)
app.add_typer(publishing.app)
app.add_typer(ontology.app)


def main() -> None:
    # A page is tens of thousands of objects that all stay alive until it is done.
    gc.set_threshold(_YOUNG_OBJECTS)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    try:
        try:
            app(prog_name="deepweave")
        finally:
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
