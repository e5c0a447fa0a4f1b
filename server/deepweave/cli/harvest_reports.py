"""What the harvest command prints: each search as it ends, and then the results."""

from __future__ import annotations

import re
import sys
from collections import Counter
from pathlib import Path

from deepweave.cli.messages import counted, say, say_evolution
from deepweave.cli.printing import print_jsonl, print_rows, print_tables, rows_as_csv
from deepweave.cli.tables import Table
from deepweave.errors import SettingsError
from deepweave.store.disk import writing_to
from deepweave.workspace import Records, Rows
from deepweave.workspace.harvesting.changes import CHANGES
from deepweave.workspace.harvesting.reports import Event, HarvestReport, PageHarvested, SearchReport

_WORDING = {
    "login": "blocked by a log-in wall",
    "captcha": "blocked by a CAPTCHA",
    "robots": "blocked by robots.txt",
    "rate-limited": "blocked by a rate limit",
}
_FOR_FILES = ("url", "entity")  # too wide for a terminal


class Printer:
    def __init__(
        self, format: str, show: str | None, is_watchlist: bool, changes: Path | None, prices: Path | None
    ) -> None:
        self._format, self._is_watchlist = format, is_watchlist
        self._told: set[tuple[str, ...]] = set()
        self._files = {name: path for name, path in (("changes", changes), ("prices", prices)) if path}
        usual = ["changes", "prices"][: 1 + (format == "table")]
        self._shown = [show] if show else usual if is_watchlist and format != "turtle" else ["records"]
        if format == "turtle" and self._shown != ["records"]:
            raise SettingsError(f"only records can be Turtle; print the {show} as a table, csv or jsonl")
        for path in self._files.values():
            if path.is_dir() or not path.parent.is_dir():
                raise SettingsError(f"{path}: cannot be written; name a file in a folder that exists")

    def __call__(self, event: Event) -> None:
        if isinstance(event, SearchReport):
            self._say_search(event)
        elif isinstance(event, HarvestReport):
            self._print(event)
            _say_summary(event)
        elif isinstance(event, PageHarvested) and sys.stderr.isatty():
            say(f"  {event.source}: page {event.number}, {counted(event.records, 'record')}")

    def _say_search(self, search: SearchReport) -> None:
        is_covering = search.new is not None
        name = f"{search.source} ({search.query})" if self._is_watchlist or is_covering else search.source
        if search.pages:
            found = f"{len(search.matches):,} of {counted(search.found, 'record')} match"
            found += f", {search.new:,} new" if is_covering else ""
            say(f"{name}: {found}, on {counted(search.pages, 'page')}{' (resumed)' * search.resumed}")
        if search.status != "complete":
            status = _WORDING.get(search.status, search.status)
            say(f"{'error: ' * search.failed}{name}: {status}: {search.message}")
        applied = (search.source, *(re.sub(r"\W.*", "", condition) for condition in search.applied))
        if search.applied and search.found and applied not in self._told:
            self._told.add(applied)  # once, not for each row of a watchlist
            say(f"{name}: its form cannot take {', '.join(search.applied)} exactly; applied to the results")
        if search.unjudged:
            lacking = counted(len(search.unjudged), "record")
            say(f"{name}: left out {lacking} without a value that was asked for; --details may find it")
        for note in search.notes:
            say(f"{name}: {note}")

    def _print(self, report: HarvestReport) -> None:
        for name, path in self._files.items():
            with writing_to(path) as file:
                file.write("".join(rows_as_csv(getattr(report, name))).encode())
        for name in self._shown:
            if name == "records":
                self._print_records(report)
            elif self._format != "table":
                print_rows(getattr(report, name), self._format)
            elif rows := getattr(report, name):
                print(f"\n{name.title()}\n")
                _print_table(rows)
        sys.stdout.flush()

    def _print_records(self, report: HarvestReport) -> None:
        records, ontologies = report.records, report.ontologies
        if self._format == "turtle":
            report.write_turtle(sys.stdout.buffer)
        elif self._format == "jsonl":
            print_jsonl(records)
        elif self._format == "csv":
            names = {name: None for ontology in ontologies.values() for name in ontology.by_name}
            print_rows(records.rows(list(names)), "csv")
        else:
            domains = {search.source: search.domain for search in report.searches}
            for name, ontology in ontologies.items():
                if own := Records(record for record in records if domains[record.source] == name):
                    print_tables(own, ontology)


def _print_table(rows: Rows) -> None:
    columns = [name for name in rows.columns if name not in _FOR_FILES and any(row[name] for row in rows)]
    Table(columns, ([row[name] for name in columns] for row in rows)).print_whole()


def _say_summary(report: HarvestReport) -> None:
    for domain, evolution in report.evolution.items():
        say_evolution(domain, evolution)
    for source, (before, now) in report.collapsed.items():
        say(
            f"error: {source}: its yield collapsed from {counted(before, 'record')} to {now:,}, so nothing "
            "counts as gone; look at the site, and if that is right, run again with --accept"
        )
    sources = {search.source for search in report.searches}
    failed = {search.source for search in report.searches if search.failed} | set(report.collapsed)
    changes = Counter(row["change"] for row in report.changes)
    since = ", ".join(
        f"{changes[change]:,} {change}" for change in CHANGES if changes[change] or change != "unlisted"
    )
    say(
        f"{counted(len(sources), 'source')}, {counted(len(report.matches), 'record')}, {len(failed):,} failed"
        + ("" if report.is_first else f"; since the last run {since}")
    )
