"""Uploaded pages, to extract or to ingest. A file's name is only a label, and a domain only a name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from flask import abort, request
from werkzeug.exceptions import RequestEntityTooLarge

from deepweave import workspace as library
from deepweave.errors import PageError
from deepweave.ontology import builtin_domains
from deepweave.pages import Document, make_document
from deepweave.settings import Settings
from deepweave.web.api.jobs import Progress, start
from deepweave.web.api.routes import domain_among, route
from deepweave.web.api.schemas import Explained, Json, Named
from deepweave.web.api.tables import FIELDS
from deepweave.web.context import current_workspace
from deepweave.workspace import PageResult, one_line
from deepweave.workspace.batches import checked_source
from deepweave.workspace.workspace import capture_time
from deepweave.workspace.wrapper_choice import domain_for
from deepweave.workspace.wrapping import lacking_fields
from deepweave.wrappers import Wrapper, wrapper_from_json

_Upload = tuple[str, bytes]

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
    "source": (str, None),
    "records": [_RECORD],
    "why_empty": (str, None),
    "error": (str, None),
}
_COUNTS = dict.fromkeys(("records", "records_set_aside", "values_set_aside"), int)
_REPORT = {
    "domain": str,
    "version": Explained(int, "The domain's, after what the pages taught."),
    **_COUNTS,
    "pages": [
        {"page": str, "outcome": {"stored", "unchanged", "outdated"}, **_COUNTS, "why_empty": (str, None)}
    ],
    "failures": FAILURES,
    "lacking": LACKING,
    "learned": [str],
    "proposals": int,
}
_LONGEST_NAME = 300


@route(
    "POST",
    "/extract",
    Named("Extraction", {"domain": (str, None), "suggested": bool, "pages": [PAGE]}),
    form=_FORM | {"domain?": Explained(str, "By default the built-in one that clearly fits, if any.")},
    job=True,
    reads=True,
)
def extract() -> object:
    """The records on uploaded pages. Nothing is stored.

    It is a job only with the header `Prefer: respond-async`.
    """
    settings, uploads = current_workspace().settings, uploads_of()
    given, source, wrapper = given_domain(), checked_source(_field("source")), given_wrapper()

    def work(progress: Progress | None) -> Json:
        documents, failures = _documents(uploads, settings)
        domain = given if given or wrapper else library.suggest_domain(documents, settings=settings)
        results = library.extract_pages(
            documents, domain, wrapper=wrapper, source=source, settings=settings, progress=progress
        )
        pages = [page_of(result) for result in (*results, *failures)]
        return {"domain": domain, "suggested": domain != given, "pages": pages}

    return start(work) if "respond-async" in request.headers.get("Prefer", "") else work(None)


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
        abort(400, f"ingest needs the field domain: one of {', '.join(_domains())}")
    file = request.files["wrapper"].filename if wrapper else None
    source, captured = checked_source(_field("source")), _field("captured")
    time = capture_time(captured) if captured else None

    def work(progress: Progress) -> Json:
        documents, failures = _documents(uploads, workspace.settings)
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


def given_wrapper() -> Wrapper | None:
    if "wrapper" in request.form:
        abort(400, "send the wrapper as a file, as curl -F wrapper=@shop.wrapper does")
    file = request.files.get("wrapper")
    return wrapper_from_json(file.read(), "the wrapper") if file is not None else None


def uploads_of() -> list[_Upload]:
    try:
        files = request.files.getlist("pages")
    except RequestEntityTooLarge:
        if (request.content_length or 0) > (request.max_content_length or 0):
            raise
        abort(413, f"a request takes fewer than {request.max_form_parts:,} pages, each sent as a file")
    if not files:
        abort(400, "send the pages as files in the multipart field pages, as curl -F pages=@page.html does")
    return [(one_line(file.filename or "page")[-_LONGEST_NAME:], file.read()) for file in files]


def _documents(uploads: list[_Upload], settings: Settings) -> tuple[list[Document], list[PageError]]:
    read = list(_read(uploads, settings))
    documents = [each for each in read if isinstance(each, Document)]
    return documents, [each for each in read if isinstance(each, PageError)]


def _read(uploads: list[_Upload], settings: Settings) -> Iterator[Document | PageError]:
    while uploads:
        name, content = uploads.pop(0)  # so that no page is in memory twice
        try:
            yield make_document(content, name, settings=settings)
        except PageError as error:
            yield error


def _field(name: str) -> str | None:
    text = request.form.get(name, "").strip()
    if len(text) > _LONGEST_NAME or not text.isprintable():
        abort(400, f"{name} must be one line of at most {_LONGEST_NAME} characters")
    return text or None


def _domains() -> list[str]:
    return list(dict.fromkeys([*current_workspace().versions.names(), *builtin_domains()]))


def given_domain() -> str | None:
    given = _field("domain")
    return given and domain_among(_domains(), given, 400)


def page_of(result: PageResult | PageError) -> Json:
    if isinstance(result, PageError):
        return {"page": result.name, "source": None, "records": [], "why_empty": None, "error": result.cause}
    records = [{key: getattr(record, key) for key in _RECORD.shape} for record in result.records]
    return {key: getattr(result, key, None) for key in PAGE} | {"records": records}
