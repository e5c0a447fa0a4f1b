"""The searches that a source's run adds to the user's: Query Reset, and those that cover the source."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from deepweave.errors import BlockedError, DeepweaveError
from deepweave.evolution.execution import finish
from deepweave.forms import Query, Search
from deepweave.harvest.asking import attributes_asked, query_for
from deepweave.harvest.coverage import Frontier, Term, Texts
from deepweave.harvest.notes import read_note, write_note
from deepweave.harvest.reset import Findings, QueryReset
from deepweave.integration import corrections_of, write_corrections
from deepweave.workspace.harvesting.reports import Match, SearchReport

if TYPE_CHECKING:
    from deepweave.workspace.harvesting.source_run import SourceRun

_TOPIC = "query reset"
_PATIENCE = 12  # queries in a row without a new record, after which the source counts as covered


def reset_columns(run: SourceRun, query: Query, notes: list[str]) -> None:
    """Name the doubtful columns of the latest search. Each is probed once in the life of a source."""
    budget = run.workspace.settings.reset_requests - run.probes
    if budget <= 0 or not run.last_results:
        return
    where = run.version.ontology.name, run.source.name
    with run.workspace.store.reading() as reader:
        standing, note = corrections_of(reader, *where), read_note(reader, *where, _TOPIC)
    tried = note["tried"] if note else []
    findings = QueryReset(run.site, run.version.ontology, query, run.last_results[0], budget).run(
        standing, tried
    )
    run.probes += findings.requests
    if findings.tried:
        run.scribe.submit(_keep, run, findings, tried).result()
    if named := [f'{each.to} (such as "{each.examples[0]}")' for each in findings.named]:
        notes.append(f"Query Reset named {', '.join(named)}, in {findings.requests} requests")
    if findings.is_cut_short:
        notes.append("Query Reset has spent the setting reset_requests; the next harvest goes on with it")
    if isinstance(findings.error, BlockedError) and findings.error.kind != "robots":
        raise findings.error
    if findings.error:
        notes.append(f"Query Reset stopped: {findings.error}")


def _keep(run: SourceRun, findings: Findings, tried: list[str]) -> None:
    store = run.workspace.store
    if findings.named:
        write_corrections(store, [], findings.named)
    with store.writing() as writer:
        note = {"tried": tried + findings.tried}
        write_note(writer, run.version.ontology.name, run.source.name, _TOPIC, note)
    finish(store, None)


def covering(run: SourceRun, queries: Sequence[Query]) -> Iterator[SearchReport]:
    """The user's queries, and then further ones for `options.cover` pages. Each reports its new records."""
    offers: set[str] = set()

    def searched(query: Query) -> tuple[SearchReport, list[Texts]]:
        report = run.search(query)
        new = {match.offer: _texts(match) for match in report.matches if match.offer not in offers}
        offers.update(new)
        report.new = run.searched[-1].progress.new = len(new)
        return report, list(new.values())

    seeds = []
    for query in queries:
        report, _ = searched(query)
        seeds.append(_listed(report))
        yield report
    if report.failed or not any(seeds):
        return
    try:
        search = run.site.form()
    except DeepweaveError:  # the next search meets the same fault, and reports it
        yield run.search(queries[-1])
        return
    has_keywords = any(slot.role == "keywords" for slot in search.slots)
    frontier = Frontier(search.ontology, attributes_asked(search), has_keywords)
    for records in seeds:
        frontier.add(records, records)
    further, left, fruitless = _further(frontier, search, queries), run.options.cover, 0
    for term, query in further:
        run.options = replace(run.options, pages=min(run.options.pages, left))
        report, new = searched(query)
        frontier.add(_listed(report), new, term)
        left, fruitless = left - max(report.pages, 1), 0 if new else fruitless + 1
        if left <= 0:
            report.notes.append(f"{len(offers):,} records so far; a higher --cover may find more")
            run.searched[-1].progress.notes = report.notes
        yield report
        if report.failed or left <= 0 or fruitless >= _PATIENCE:
            return


def _further(frontier: Frontier, search: Search, asked: Sequence[Query]) -> Iterator[tuple[Term, Query]]:
    known = {str(query).casefold() for query in asked}
    while term := frontier.take():
        query = query_for(search, "" if term.is_keyword else term.attribute, term.text, asked[0])
        if query and str(query).casefold() not in known:
            yield term, query


def _listed(report: SearchReport) -> list[Texts]:
    return [_texts(match) for match in (*report.matches, *report.unjudged, *report.others)]


def _texts(match: Match) -> Texts:
    return {name: own if isinstance(own, list) else [own] for name, own in match.record.shown.items()}
