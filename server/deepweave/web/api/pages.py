"""Uploaded pages, to extract or to ingest."""

from __future__ import annotations

from collections.abc import Iterable

from flask import abort, request

from deepweave import workspace as library
from deepweave.errors import PageError
from deepweave.web.api.jobs import start, start_if_asked
from deepweave.web.api.routes import route
from deepweave.web.api.schemas import MAYBE_TEXT, Explained, Json, Named
from deepweave.web.api.tables import FIELDS
from deepweave.web.api.uploads import (
    documents_of,
    domain_choices,
    given_domain,
    given_text,
    given_wrapper,
    uploads_of,
)
from deepweave.web.context import current_workspace
from deepweave.workspace import PageResult
from deepweave.workspace.arguments import capture_time, checked_source
from deepweave.workspace.batches import Progress
from deepweave.workspace.wrapper_choice import domain_for
from deepweave.workspace.wrapping import lacking_fields

WRAPPER = Explained(bytes, "A wrapper's file, as `learn` gives it.")
FAILURES = [{"page": str, "error": str}]
LACKING = Explained([str], "The wrapper's fields that are none of the domain's attributes.")
_FORM = {
    "pages": Explained([bytes], "Saved pages: HTML or MHTML, plain or gzipped."),
    "source?": Explained(str, "The site's name. By default it comes from each page."),
    "wrapper?": WRAPPER,
}
_RECORD = Named("Record", {"text": str, "fields": FIELDS, "shown": FIELDS, "confidence": FIELDS})
PAGE = {
    "page": str,
    "source": MAYBE_TEXT,
    "records": [_RECORD],
    "why_empty": MAYBE_TEXT,
    "error": MAYBE_TEXT,
}
_COUNTS = dict.fromkeys(("records", "records_set_aside", "values_set_aside"), int)
_REPORT = {
    "domain": str,
    "version": Explained(int, "The domain's, after what the pages taught."),
    **_COUNTS,
    "pages": [
        {"page": str, "outcome": {"stored", "unchanged", "outdated"}, **_COUNTS, "why_empty": MAYBE_TEXT}
    ],
    "failures": FAILURES,
    "lacking": LACKING,
    "learned": [str],
    "proposals": int,
}


@route(
    "POST",
    "/extract",
    Named("Extraction", {"domain": MAYBE_TEXT, "suggested": bool, "pages": [PAGE]}),
    form=_FORM | {"domain?": Explained(str, "By default the built-in one that clearly fits, if any.")},
    job=True,
    reads=True,
)
def extract() -> object:
    """The records on uploaded pages. Nothing is stored.

    It is a job only with the header `Prefer: respond-async`.
    """
    settings, uploads = current_workspace().settings, uploads_of()
    given, source, wrapper = given_domain(), checked_source(given_text("source")), given_wrapper()

    def work(progress: Progress | None) -> Json:
        documents, failures = documents_of(uploads, settings)
        domain = given if given or wrapper else library.suggest_domain(documents, settings=settings)
        results = library.extract_pages(
            documents, domain, wrapper=wrapper, source=source, settings=settings, progress=progress
        )
        pages = [page_of(result) for result in (*results, *failures)]
        return {"domain": domain, "suggested": domain != given, "pages": pages}

    return start_if_asked(work)


@route(
    "POST",
    "/ingest",
    Named("IngestReport", _REPORT),
    form=_FORM
    | {
        "domain?": Explained(str, "Needed, unless a wrapper is given."),
        "captured?": Explained(str, "When they were fetched, in ISO 8601."),
    },
    job=True,
)
def ingest() -> object:
    """Extract, validate and store the records on uploaded pages. A bad page costs only itself."""
    workspace, uploads = current_workspace(), uploads_of()
    given, wrapper = given_domain(), given_wrapper()
    if not (given or wrapper):
        abort(400, f"ingest needs the field domain: one of {', '.join(domain_choices())}")
    file = request.files["wrapper"].filename if wrapper else None
    source, captured = checked_source(given_text("source")), given_text("captured")
    time = capture_time(captured) if captured else None

    def work(progress: Progress) -> Json:
        documents, failures = documents_of(uploads, workspace.settings)
        if not documents:
            raise failures[0]
        domain = domain_for(workspace, wrapper, file) if wrapper and not given else given
        report = workspace.ingest(
            documents,
            domain,
            wrapper=wrapper,
            source=source,
            captured=time,
            on_page=lambda _: None,
            progress=progress,
        )
        failures += [*report.failures, *report.evolution.failures]
        return {
            "domain": report.domain,
            "version": report.evolution.version,
            **{name: getattr(report, name) for name in _COUNTS},
            "pages": report.pages,
            "failures": failures_of(failures),
            "lacking": list(lacking_fields(wrapper, workspace.ontology(report.domain))) if wrapper else [],
            "learned": [change.describe() for change in report.evolution.learned],
            "proposals": len(report.evolution.waiting),
        }

    return start(work)


def failures_of(failures: Iterable[PageError]) -> list[Json]:
    return [{"page": each.name, "error": each.cause} for each in failures]


def page_of(result: PageResult | PageError) -> Json:
    if isinstance(result, PageError):
        return {"page": result.name, "source": None, "records": [], "why_empty": None, "error": result.cause}
    records = [{key: getattr(record, key) for key in _RECORD.shape} for record in result.records]
    return {key: getattr(result, key, None) for key in PAGE} | {"records": records}
