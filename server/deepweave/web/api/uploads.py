"""The fields of a multipart request. A file's name is only a label, and a domain only a name."""

from __future__ import annotations

from collections.abc import Iterator

from flask import abort, request
from werkzeug.exceptions import RequestEntityTooLarge

from deepweave.errors import PageError
from deepweave.ontology import builtin_domains
from deepweave.pages import Document, make_document
from deepweave.settings import Settings
from deepweave.web.api.routes import domain_among
from deepweave.web.context import current_workspace
from deepweave.workspace import one_line
from deepweave.wrappers import Wrapper, wrapper_from_json

Upload = tuple[str, bytes]

_LONGEST_NAME = 300


def given_wrapper() -> Wrapper | None:
    if "wrapper" in request.form:
        abort(400, "send the wrapper as a file, as curl -F wrapper=@shop.wrapper does")
    file = request.files.get("wrapper")
    return wrapper_from_json(file.read(), "the wrapper") if file is not None else None


def uploads_of() -> list[Upload]:
    try:
        files = request.files.getlist("pages")
    except RequestEntityTooLarge:
        if (request.content_length or 0) > (request.max_content_length or 0):
            raise
        abort(413, f"a request takes fewer than {request.max_form_parts:,} pages, each sent as a file")
    if not files:
        abort(400, "send the pages as files in the multipart field pages, as curl -F pages=@page.html does")
    return [(one_line(file.filename or "page")[-_LONGEST_NAME:], file.read()) for file in files]


def documents_of(uploads: list[Upload], settings: Settings) -> tuple[list[Document], list[PageError]]:
    read = list(_read(uploads, settings))
    documents = [each for each in read if isinstance(each, Document)]
    return documents, [each for each in read if isinstance(each, PageError)]


def _read(uploads: list[Upload], settings: Settings) -> Iterator[Document | PageError]:
    while uploads:
        name, content = uploads.pop(0)  # so that no page is in memory twice
        try:
            yield make_document(content, name, settings=settings)
        except PageError as error:
            yield error


def given_text(name: str) -> str | None:
    text = request.form.get(name, "").strip()
    if len(text) > _LONGEST_NAME or not text.isprintable():
        abort(400, f"{name} must be one line of at most {_LONGEST_NAME} characters")
    return text or None


def domain_choices() -> list[str]:
    return list(dict.fromkeys([*current_workspace().versions.names(), *builtin_domains()]))


def given_domain() -> str | None:
    given = given_text("domain")
    return given and domain_among(domain_choices(), given, 400)
