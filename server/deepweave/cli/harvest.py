"""The commands for live sites: harvest, and source."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Context, Exit, Option, Typer

import deepweave
from deepweave.cli.options import Config, Details, Domain, RowFormat, Store, settings_of

app = Typer()
source = Typer(no_args_is_help=True, help="Add, list and remove the live sites that harvest searches.")
app.add_typer(source, name="source")

HarvestFormat = StrEnum("HarvestFormat", "table jsonl csv turtle")
Shown = StrEnum("Shown", "records changes prices")
Name = Annotated[str, Argument(metavar="NAME", help="The source's name, such as shop.")]
SourcesFile = Annotated[
    Path | None, Option("--sources", metavar="FILE", help="The sources file. By default sources.toml.")
]


@app.command()
def harvest(
    context: Context,
    domain: Domain = None,
    query: Annotated[
        list[str] | None,
        Option(
            "--query", "-q", metavar="CONDITION", help="Such as title=dune or 'price<=20'. All must hold."
        ),
    ] = None,
    queries: Annotated[
        Path | None, Option(metavar="FILE", help="A watchlist: CSV with a query in each row.")
    ] = None,
    only: Annotated[
        list[str] | None, Option("--source", metavar="NAME", help="Search only this source. Repeatable.")
    ] = None,
    pages: Annotated[
        int | None, Option(metavar="N", min=1, help="The most pages for a source and query. By default 10.")
    ] = None,
    details: Details = False,
    format: Annotated[HarvestFormat, Option("--format", "-f", help="How to print.")] = HarvestFormat.table,
    show: Annotated[
        Shown | None, Option(help="What to print. By default the records, or a watchlist's changes.")
    ] = None,
    changes: Annotated[
        Path | None, Option(metavar="FILE", readable=False, help="Also write the changes, as CSV.")
    ] = None,
    prices: Annotated[
        Path | None, Option(metavar="FILE", readable=False, help="Also write the price table, as CSV.")
    ] = None,
    warc: Annotated[
        Path | None, Option(metavar="FILE", readable=False, help="Also write what is fetched, as WARC.")
    ] = None,
    fresh: Annotated[bool, Option("--fresh", help="Start again, instead of resuming.")] = False,
    accept: Annotated[bool, Option("--accept", help="Take a collapsed yield as the new normal.")] = False,
    cover: Annotated[
        int,
        Option(metavar="PAGES", min=0, help="Go on with queries from the values seen, for so many pages."),
    ] = 0,
    sources: SourcesFile = None,
    store: Store = None,
    config: Config = None,
) -> None:
    """Search live sites through their forms, store the results, and print those that match."""
    from deepweave.cli.harvesting import Printer

    if bool(query) == bool(queries):
        raise BadParameter("give either --query, as in --query title=dune, or --queries FILE")
    printer = Printer(format, show, bool(queries), changes, prices)
    workspace = deepweave.Workspace(settings=settings_of(context, config, store=store, sources_file=sources))
    with printer.interruptible():
        report = workspace.harvest(
            domain,
            queries or [query or []],
            sources=only,
            pages=pages,
            details=details,
            warc=warc,
            fresh=fresh,
            accept=accept,
            cover=cover,
            on_event=printer,
        )
    raise Exit(int(report.failed))


@source.command()
def add(
    context: Context,
    name: Name,
    address: Annotated[str, Argument(metavar="ADDRESS", help="Of a page with the site's search form.")],
    domain: Annotated[
        str, Option("--domain", "-d", metavar="NAME|FILE", help="What the site lists, such as books.")
    ],
    wrapper: Annotated[
        Path | None, Option(metavar="FILE", help="Read its results with this wrapper.")
    ] = None,
    language: Annotated[
        str | None, Option(metavar="TAG", help="Decides its numbers and dates, as de or en-GB does.")
    ] = None,
    currency: Annotated[
        str | None, Option(metavar="CODE", help="Of prices with no sign or an ambiguous one, such as CAD.")
    ] = None,
    browser: Annotated[
        bool | None, Option("--browser/--no-browser", help="By default only where a page needs it.")
    ] = None,
    delay: Annotated[float | None, Option(metavar="SECONDS", help="Between requests to it.")] = None,
    header: Annotated[
        list[str] | None,
        Option(metavar="'NAME: VALUE'", help="Sent only to it. ${VARIABLE} is read at each harvest."),
    ] = None,
    proxy: Annotated[str | None, Option(metavar="URL", help="Reach it through this proxy.")] = None,
    replace: Annotated[bool, Option("--replace", help="Replace a source of that name.")] = False,
    sources: SourcesFile = None,
    store: Store = None,
    config: Config = None,
) -> None:
    """Add a live site to the sources file."""
    from deepweave.cli.messages import say

    if not all(":" in each for each in header or ()):
        raise BadParameter("write a header as 'NAME: VALUE'")
    headers = {key.strip(): value.strip() for key, value in (each.split(":", 1) for each in header or ())}
    workspace = deepweave.Workspace(settings=settings_of(context, config, store=store, sources_file=sources))
    added = workspace.sources.add(
        name,
        address,
        domain,
        wrapper=wrapper,
        language=language,
        currency=currency,
        browser=browser,
        delay=delay,
        proxy=proxy,
        headers=headers,
        replace=replace,
    )
    say(f"Added {added.name} to {workspace.settings.sources_file}, as a source of {added.domain}.")


@source.command("list")
def list_sources(
    context: Context,
    format: Annotated[RowFormat, Option("--format", "-f", help="How to print them.")] = RowFormat.table,
    sources: SourcesFile = None,
    store: Store = None,
    config: Config = None,
) -> None:
    """List the live sites in the sources file."""
    from deepweave.cli.querying import print_rows

    workspace = deepweave.Workspace(settings=settings_of(context, config, store=store, sources_file=sources))
    print_rows(workspace.sources.live_table(), format)


@source.command()
def remove(
    context: Context, name: Name, sources: SourcesFile = None, store: Store = None, config: Config = None
) -> None:
    """Take a live site out of the sources file. Its stored records stay."""
    from deepweave.cli.messages import say

    workspace = deepweave.Workspace(settings=settings_of(context, config, store=store, sources_file=sources))
    gone = workspace.sources.drop(name).name
    say(f"{gone} is no longer harvested. `deepweave remove-source {gone}` deletes what is stored of it.")
