"""One search across a domain's live sources. A request names no address: the sources file has those."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flask import abort

from deepweave.web.access import is_public_request
from deepweave.web.api.jobs import job_named, start
from deepweave.web.api.routes import domain_among, route
from deepweave.web.api.schemas import Explained, Json, Named
from deepweave.web.context import current_workspace
from deepweave.workspace.batches import Progress

if TYPE_CHECKING:
    from deepweave.workspace.harvesting.reports import Event, SearchReport

_SOURCE = {
    "name": str,
    "status": Explained(str, "searching, or how its search ended, such as complete, blocked or failed."),
    "failed": bool,
    "message": Explained(str, "Why, unless it is complete."),
    "notes": [str],
    "pages": int,
    "records": Explained([str], "The ids of the matching records."),
}
_SEARCH = Named("Search", {"domain": str, "query": str, "sources": [_SOURCE]})


@route("GET", "/live-sources", {"sources": [{"name": str, "domain": str}]})
def live_sources() -> object:
    """The sites in the sources file."""
    return {
        "sources": [{"name": each.name, "domain": each.domain} for each in current_workspace().sources.live()]
    }


@route(
    "POST",
    "/searches",
    _SEARCH,
    body={"domain": str, "query": Explained(str, "Keywords, conditions or both, as in: sea price<=20.")},
    job=True,
)
def search(domain: str, query: str) -> object:
    """Search a domain's live sources, and store what they list.

    The job has its result so far while it runs. The table's parameter `search` selects the matches.
    """
    from deepweave.harvest.watchlist import NEXT_CONDITION
    from deepweave.workspace.harvesting.reports import HarvestReport, PageHarvested, SearchReport

    workspace, live = current_workspace(), current_workspace().sources.live()
    domain = domain_among(list(dict.fromkeys(each.domain for each in live)), domain, 400)
    if not (conditions := list(filter(None, NEXT_CONDITION.split(query.strip())))):
        abort(400, "the query is empty")
    begun = {"status": "searching", "failed": False, "message": "", "notes": [], "pages": 0, "records": []}
    sources = {each.name: {"name": each.name} | begun for each in live if each.domain == domain}
    result: Json = {"domain": domain, "query": query, "sources": list(sources.values())}

    def on_event(event: Event) -> None:
        if isinstance(event, PageHarvested):
            sources[event.source]["pages"] = event.number
        for report in event.searches if isinstance(event, HarvestReport) else [event]:
            if isinstance(report, SearchReport):
                sources[report.source].update(_summary(report))

    def work(_: Progress) -> Json:
        workspace.harvest(
            domain, [conditions], sources=list(sources), fresh=True, job="web", on_event=on_event
        )
        return result

    return start(work, result)


def records_found(job: str) -> frozenset[str]:
    """The ids of a search's matches so far."""
    if is_public_request():
        abort(401, "a search's results need the token")
    found = job_named(job)
    if found.kind != search.__name__ or not isinstance(found.result, dict):
        abort(400, f"{job}: this job is not a search")
    return frozenset(record for source in found.result["sources"] for record in source["records"])


def _summary(report: SearchReport) -> Json:
    notes = list(report.notes)
    if report.applied and report.found:
        notes.append(f"applied to the results: {', '.join(report.applied)}")
    if report.unjudged:
        notes.append(f"left out, since they lack a value asked for: {len(report.unjudged):,}")
    records = [match.iri.rpartition("/")[2] for match in report.matches]
    plain = {name: getattr(report, name) for name in ("status", "failed", "message", "pages")}
    return plain | {"notes": notes, "records": records}
