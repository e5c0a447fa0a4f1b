"""The ingest command."""

from __future__ import annotations

from pathlib import Path

from deepweave.cli.messages import ProgressBar, counted, say, say_evolution, say_redesign, say_trouble
from deepweave.errors import RedesignError
from deepweave.settings import Settings
from deepweave.workspace import IngestReport, Workspace


def run_ingest(
    pages: tuple[str, ...],
    domain: str | None,
    wrapper: Path | None,
    source: str | None,
    captured: str | None,
    settings: Settings,
    max_pages: int,
    details: bool,
) -> int:
    with ProgressBar() as progress:
        report = Workspace(settings=settings).ingest(
            pages,
            domain,
            wrapper=wrapper,
            source=source,
            captured=captured,
            max_pages=max_pages,
            details=details,
            on_page=say_trouble,
            progress=progress,
        )
    if report.is_new_version and report.version > 1:
        say(f"{domain} differs from the store's {report.domain}, and is now its version {report.version}.")
    for page in report.pages:
        if page.outcome == "outdated":
            say(f"{page.page}: kept as history: the store has a newer capture of this page")
    if report.records_set_aside or report.values_set_aside:
        say("`deepweave set-aside` lists what failed validation, and why.")
    if misfits := sum(isinstance(failure, RedesignError) for failure in report.failures):
        say_redesign(misfits, wrapper)
    say_evolution(report.domain, report.evolution)
    say(_summary(report))
    return 1 if report.failures else 0


def _summary(report: IngestReport) -> str:
    pages = counted(len(report.pages), "page")
    if unchanged := sum(page.outcome == "unchanged" for page in report.pages):
        pages += f" ({unchanged:,} already stored)"
    set_aside = f"{report.records_set_aside:,} set aside"
    if report.values_set_aside:
        set_aside += f" (and {counted(report.values_set_aside, 'value')})"
    return f"{pages}, {counted(report.records, 'record')}, {set_aside}, {len(report.failures):,} failed"
