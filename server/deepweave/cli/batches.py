"""The commands that read a batch of pages: extract, inspect and ingest."""

from pathlib import Path

from click import IntRange, option
from click.exceptions import Exit

import deepweave
from deepweave.cli.options import (
    Commands,
    current_settings,
    details_option,
    domain_option,
    format_option,
    given_settings,
    pages_argument,
    render_option,
    setting,
    store_options,
    together,
)

app = Commands()

source_option = option(
    "--source", metavar="NAME", help="The pages' source. By default their host, or folder and template."
)
wrapper_option = option(
    "--wrapper", "-w", type=Path, metavar="FILE", help="Read the pages with a wrapper from `learn`."
)
max_pages_option = option(
    "--pages",
    "max_pages",
    type=IntRange(min=1),
    default=1,
    show_default=True,
    metavar="N",
    help="Follow an address's next pages, up to this many in all.",
)
jobs_option = setting(
    "--jobs",
    "-j",
    type=int,
    metavar="N",
    help="Read pages in N processes. By default all cores for a big batch.",
)
scheduler_option = setting("--scheduler", metavar="ADDRESS", help="Read the pages on this Dask cluster.")
reading_options = together(
    pages_argument,
    domain_option,
    wrapper_option,
    source_option,
    render_option,
    max_pages_option,
    details_option,
)
running_options = together(jobs_option, scheduler_option, store_options)


@app.command()
@reading_options
@format_option("table jsonl csv turtle", "How to print the records.")
@running_options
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
@running_options
def inspect(pages: tuple[str, ...], domain: str | None, format: str, html: Path | None) -> None:
    """Explain how pages are read, and why each column gets its attribute."""
    from deepweave.cli.inspecting import run_inspect

    settings = current_settings()
    _say_if_no_store(domain, settings)
    raise Exit(run_inspect(pages, domain, format, html, settings))


@app.command()
@reading_options
@option(
    "--captured",
    metavar="TIME",
    help="When the pages were fetched, in ISO 8601. By default each file's date.",
)
@running_options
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


def _say_if_no_store(domain: str | None, settings: "deepweave.Settings") -> None:
    """A misspelled --store would otherwise give the built-in domain without a word."""
    if domain and "store" in given_settings():
        from deepweave.cli.messages import say
        from deepweave.workspace.domains import has_store

        if not has_store(settings):
            say(f"{settings.store_name}: there is no store here, so {domain} is not taken from one.")
