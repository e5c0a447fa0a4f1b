"""Runs sources side by side, and ends a harvest with its report."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from threading import Event as Flag
from typing import TYPE_CHECKING

from deepweave.forms import Query
from deepweave.harvest import LiveSource
from deepweave.harvest.fetching import Fetcher
from deepweave.store import Version
from deepweave.workspace.harvesting.changes import CHANGES, COLUMNS, Comparison
from deepweave.workspace.harvesting.prices import price_table
from deepweave.workspace.harvesting.reports import Event, HarvestOptions, HarvestReport
from deepweave.workspace.harvesting.source_run import SourceRun
from deepweave.workspace.ingestion import evolve
from deepweave.workspace.results import Rows

if TYPE_CHECKING:
    from deepweave.workspace.workspace import Workspace


def harvest(
    workspace: Workspace,
    work: Sequence[tuple[LiveSource, list[Query]]],
    versions: Mapping[str, Version],  # by the domain of a source
    options: HarvestOptions,
    on_event: Callable[[Event], object],
) -> HarvestReport:
    runs = _side_by_side(workspace, work, versions, options, on_event)
    store, by_name = workspace.store, {each.ontology.name: each for each in versions.values()}
    evolution = {name: evolve(store, version, None) for name, version in by_name.items()}
    ontologies = {name: workspace.ontology(name) for name in by_name}
    min_yield = 0 if options.accept else workspace.settings.min_yield
    with store.reading() as reader:
        compared = {
            run.source.name: Comparison(
                reader, run.searched, ontologies[run.version.ontology.name], min_yield
            )
            for run in runs
        }
    searches = [report for each in compared.values() for report in each.reports]
    changes: Iterable[tuple[object, ...]] = (row for each in compared.values() for row in each.changes())
    report = HarvestReport(
        searches,
        Rows(COLUMNS, sorted(changes, key=lambda row: CHANGES.index(str(row[0])))),
        price_table(searches, ontologies),
        {name: each.collapse for name, each in compared.items() if each.collapse},
        all(each.is_first for each in compared.values()),
        ontologies,
        evolution,
    )
    on_event(report)  # before it counts as told, so that a kill cannot swallow a change
    with store.writing() as writer:
        for each in compared.values():
            each.keep(writer)
    return report


def _side_by_side(
    workspace: Workspace,
    work: Sequence[tuple[LiveSource, list[Query]]],
    versions: Mapping[str, Version],
    options: HarvestOptions,
    on_event: Callable[[Event], object],
) -> list[SourceRun]:
    events, stopped, runs = SimpleQueue[Event | Future[None]](), Flag(), []
    with (
        Fetcher(workspace.settings, warc=options.warc) as fetcher,
        ThreadPoolExecutor(1) as scribe,
        ThreadPoolExecutor(workspace.settings.harvest_sources) as threads,
    ):
        try:
            for source, queries in work:
                version = versions[source.domain]
                runs.append(
                    SourceRun(workspace, source, version, options, fetcher, scribe, events.put, stopped)
                )
                threads.submit(runs[-1].run, queries).add_done_callback(events.put)
            for _ in runs:
                while not isinstance(event := events.get(), Future):
                    on_event(event)
                event.result()  # a fault of the store ends them all
        except BaseException:
            stopped.set()
            fetcher.stop()
            raise
    return runs
