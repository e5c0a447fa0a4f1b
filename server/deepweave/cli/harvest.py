"""The commands for live sites: harvest, and source."""

from pathlib import Path

from click import BadParameter, Choice, IntRange, argument, option
from click.exceptions import Exit

from deepweave.cli.options import (
    Commands,
    current_workspace,
    details_option,
    domain_option,
    format_option,
    setting,
    store_options,
)

app = Commands()
source = Commands("source", help="Add, list and remove the live sites that harvest searches.")

name_argument = argument("name", help="The source's name, such as shop.")
sources_file_option = setting(
    "--sources", "sources_file", type=Path, metavar="FILE", help="The sources file. By default sources.toml."
)


@app.command()
@domain_option
@option(
    "--query",
    "-q",
    multiple=True,
    metavar="CONDITION",
    help="Such as title=dune or 'price<=20'. All must hold.",
)
@option("--queries", type=Path, metavar="FILE", help="A watchlist: CSV with a query in each row.")
@option("--source", "only", multiple=True, metavar="NAME", help="Search only this source. Repeatable.")
@option(
    "--pages", type=IntRange(min=1), metavar="N", help="The most pages for a source and query. By default 10."
)
@details_option
@format_option("table jsonl csv turtle", "How to print.")
@option(
    "--show",
    type=Choice(["records", "changes", "prices"]),
    help="What to print. By default the records, or a watchlist's changes.",
)
@option("--changes", type=Path, metavar="FILE", help="Also write the changes, as CSV.")
@option("--prices", type=Path, metavar="FILE", help="Also write the price table, as CSV.")
@option("--warc", type=Path, metavar="FILE", help="Also write what is fetched, as WARC.")
@option("--fresh", is_flag=True, help="Start again, instead of resuming.")
@option("--accept", is_flag=True, help="Take a collapsed yield as the new normal.")
@option(
    "--cover",
    type=IntRange(min=0),
    default=0,
    show_default=True,
    metavar="PAGES",
    help="Go on with queries from the values seen, for so many pages.",
)
@sources_file_option
@store_options
def harvest(
    domain: str | None,
    query: tuple[str, ...],
    queries: Path | None,
    only: tuple[str, ...],
    pages: int | None,
    details: bool,
    format: str,
    show: str | None,
    changes: Path | None,
    prices: Path | None,
    warc: Path | None,
    fresh: bool,
    accept: bool,
    cover: int,
) -> None:
    """Search live sites through their forms, store the results, and print those that match."""
    from deepweave.cli.harvest_reports import Printer
    from deepweave.cli.messages import say

    if bool(query) == bool(queries):
        raise BadParameter("give either --query, as in --query title=dune, or --queries FILE")
    printer = Printer(format, show, bool(queries), changes, prices)
    workspace = current_workspace()
    try:
        report = workspace.harvest(
            domain,
            queries or [query],
            sources=only or None,
            pages=pages,
            details=details,
            warc=warc,
            fresh=fresh,
            accept=accept,
            cover=cover,
            on_event=printer,
        )
    except KeyboardInterrupt:
        say("Interrupted. The same command goes on from here.")
        raise
    raise Exit(int(report.failed))


@source.command()
@name_argument
@argument("address", help="Of a page with the site's search form.")
@option("--domain", "-d", required=True, metavar="NAME|FILE", help="What the site lists, such as books.")
@option("--wrapper", type=Path, metavar="FILE", help="Read its results with this wrapper.")
@option("--language", metavar="TAG", help="Decides its numbers and dates, as de or en-GB does.")
@option("--currency", metavar="CODE", help="Of prices with no sign or an ambiguous one, such as CAD.")
@option("--browser/--no-browser", default=None, help="By default only where a page needs it.")
@option("--delay", type=float, metavar="SECONDS", help="Between requests to it.")
@option(
    "--header",
    multiple=True,
    metavar="'NAME: VALUE'",
    help="Sent only to it. ${VARIABLE} is read at each harvest.",
)
@option("--proxy", metavar="URL", help="Reach it through this proxy.")
@option("--replace", is_flag=True, help="Replace a source of that name.")
@sources_file_option
@store_options
def add(
    name: str,
    address: str,
    domain: str,
    wrapper: Path | None,
    language: str | None,
    currency: str | None,
    browser: bool | None,
    delay: float | None,
    header: tuple[str, ...],
    proxy: str | None,
    replace: bool,
) -> None:
    """Add a live site to the sources file."""
    from deepweave.cli.messages import say

    if not all(":" in each for each in header):
        raise BadParameter("write a header as 'NAME: VALUE'")
    headers = {key.strip(): value.strip() for key, value in (each.split(":", 1) for each in header)}
    workspace = current_workspace()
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
@format_option("table jsonl csv", "How to print them.")
@sources_file_option
@store_options
def list_sources(format: str) -> None:
    """List the live sites in the sources file."""
    from deepweave.cli.printing import print_rows

    print_rows(current_workspace().sources.live_table(), format)


@source.command()
@name_argument
@sources_file_option
@store_options
def remove(name: str) -> None:
    """Take a live site out of the sources file. Its stored records stay."""
    from deepweave.cli.messages import say

    gone = current_workspace().sources.drop(name).name
    say(f"{gone} is no longer harvested. `deepweave remove-source {gone}` deletes what is stored of it.")


app.add_command(source)
