"""The searches that a source's run adds to the user's, to cover the source."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from deepweave.errors import DeepweaveError
from deepweave.forms import Query, Search
from deepweave.harvest.asking import attributes_asked, query_for
from deepweave.harvest.coverage import Frontier, Term, Texts
from deepweave.workspace.harvesting.reports import Match, SearchReport

if TYPE_CHECKING:
    from deepweave.workspace.harvesting.source_run import SourceRun

_PATIENCE = 12  # queries in a row without a new record, after which the source counts as covered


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
    run.is_covering = True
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
