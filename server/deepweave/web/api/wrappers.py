"""Teaching a site by example. An example's page is an upload or a stored page, and never a path."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from flask import Response, abort, request

from deepweave.examples import parse_examples
from deepweave.pages import Page, make_document, parse_page
from deepweave.pages.picking import pickable
from deepweave.web.api.inert import inert_page
from deepweave.web.api.jobs import start, start_if_asked
from deepweave.web.api.pages import FAILURES, LACKING, PAGE, WRAPPER, failures_of, page_of
from deepweave.web.api.routes import flag_of, number_of, route
from deepweave.web.api.schemas import MAYBE_TEXT, Explained, Json, Named
from deepweave.web.api.uploads import given_domain, given_wrapper, uploads_of
from deepweave.web.context import current_workspace
from deepweave.workspace import PageResult, ontology_of
from deepweave.workspace.batches import Progress
from deepweave.workspace.teaching import teach
from deepweave.workspace.wrapping import lacking_fields
from deepweave.wrappers import wrapper_to_json

_IN_DOMAIN = {"domain": Explained(str, "Needed for a source that has pages in several.")}
_STORED_PAGE = {**dict.fromkeys(("id", "page", "source", "domain"), str), "records": int}
_LESSON = {
    "wrapper": Explained(str, "The text of its file."),
    "pages": [PAGE | {"nodes": Explained([int], "The data-dw-node of each value that was found.")}],
    "misses": [{**dict.fromkeys(("field", "value", "page", "message"), str), "nearest": MAYBE_TEXT}],
    "notes": [str],
}


@route("GET", "/pages", {"pages": [_STORED_PAGE]}, {"source": str, "size": Explained(int, "By default 200.")})
def stored_pages() -> object:
    """The stored pages, newest first."""
    source, pages = request.args.get("source"), current_workspace().wrappers.pages()
    return {"pages": [page for page in pages if source in (None, page["source"])][: number_of("size") or 200]}


@route("GET", "/pages/<page>/copy")
def stored_copy(page: str) -> object:
    """A stored page to click on. It runs and requests nothing, and its values have a data-dw-node."""
    return _copy(current_workspace().wrappers.page(page))


@route("POST", "/copy", form={"pages": Explained([bytes], "One saved page.")}, reads=True)
def uploaded_copy() -> object:
    """An uploaded page to click on. Nothing is stored."""
    return _copy(_parsed(*uploads_of()[0]))


@route(
    "POST",
    "/learn",
    Named("Lesson", _LESSON),
    form={
        "examples": Explained(str, "JSON Lines or CSV. Each page is an upload's name or a stored page's id."),
        "pages?": Explained([bytes], "Saved pages. The wrapper is tried on those without examples too."),
        "stored?": Explained([str], "The ids of stored pages."),
        "domain?": Explained(str, "Whose attributes the fields are."),
    },
    job=True,
    reads=True,
)
def learn() -> object:
    """A wrapper from examples, and the records that it finds. No browser is used, and nothing is stored.

    It is a job only with the header `Prefer: respond-async`.
    """
    workspace, uploads = current_workspace(), uploads_of() if request.files.getlist("pages") else []
    examples = parse_examples(request.form.get("examples", ""))
    ontology = ontology_of(given_domain(), workspace.settings)
    pages = {name: _parsed(name, content) for name, content in uploads}
    pages |= {each: workspace.wrappers.page(each) for each in request.form.getlist("stored")}
    if unknown := [example.page for example in examples if example.page not in pages]:
        abort(400, f"an example's page {unknown[0]!r} is neither in the field pages nor in the field stored")

    def work(_: Progress | None) -> Json:
        taught = [
            (page, [replace(each, page=page.document.name) for each in examples if each.page == name])
            for name, page in pages.items()
        ]
        report = teach(taught, ontology, styles=False, compare=False, settings=workspace.settings)
        found = [page_of(result) | {"nodes": _nodes(result)} for result in report.results]
        return {
            "wrapper": wrapper_to_json(report.wrapper),
            "pages": found + [page_of(failure) | {"nodes": []} for failure in report.failures],
            "misses": [
                {key: getattr(miss, key) for key in ("field", "value", "page", "nearest")}
                | {"message": str(miss)}
                for miss in report.misses
            ],
            "notes": report.notes,
        }

    return start_if_asked(work)


@route("GET", "/wrappers", {"wrappers": [dict.fromkeys(("source", "domain", "wrapper"), str)]})
def wrappers() -> object:
    """The sources that have a wrapper."""
    return {"wrappers": current_workspace().wrappers.list()}


@route("GET", "/wrappers/<path:source>", {str: object}, _IN_DOMAIN)
def source_wrapper(source: str) -> object:
    """The file of a source's wrapper."""
    wrapper = current_workspace().wrappers.get(source, request.args.get("domain"))
    return Response(wrapper_to_json(wrapper), mimetype="application/json")


@route(
    "PUT",
    "/wrappers/<path:source>",
    {"source": str, "domain": str, "pages": int, "records": int, "failures": FAILURES, "lacking": LACKING},
    _IN_DOMAIN,
    form={"wrapper": WRAPPER},
    job=True,
)
def use_wrapper(source: str) -> object:
    """Have a wrapper read a source's stored pages and its later ones.

    Pages that it does not fit keep their records.
    """
    workspace, domain = current_workspace(), request.args.get("domain")
    wrapper = given_wrapper() or abort(400, "send the wrapper as a file in the multipart field wrapper")

    def work(progress: Progress) -> Json:
        used = workspace.wrappers.use(source, wrapper, domain, progress=progress)
        lacking = list(lacking_fields(wrapper, workspace.ontology(used.domain)))
        return vars(used) | {"failures": failures_of(used.failures), "lacking": lacking}

    return start(work)


@route(
    "DELETE",
    "/wrappers/<path:source>",
    {"failures": FAILURES},
    _IN_DOMAIN | {"annotate": Explained(bool, "Annotate its stored pages again too.")},
    job=True,
)
def forget_wrapper(source: str) -> object:
    """Leave a source's later pages to annotation."""
    forget = partial(current_workspace().wrappers.forget, source, request.args.get("domain"))
    annotate = flag_of("annotate")
    return start(lambda progress: {"failures": failures_of(forget(annotate=annotate, progress=progress))})


def _parsed(name: str, content: bytes) -> Page:
    settings = current_workspace().settings
    return parse_page(make_document(content, name, settings=settings), settings)


def _nodes(result: PageResult) -> list[int]:
    values = (each for record in result.annotation.records for own in record.values.values() for each in own)
    return [value.node for value in values if value.node is not None]


def _copy(page: Page) -> Response:
    """It keeps this origin, so that the web page can see the clicks."""
    return inert_page(pickable(page), keeps_origin=True)
