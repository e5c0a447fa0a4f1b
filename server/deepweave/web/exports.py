"""Downloads: exports, the shapes that they pass, and a backup."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from tempfile import TemporaryFile
from typing import IO

from flask import Blueprint, Response, render_template, request
from werkzeug.wsgi import ClosingIterator, wrap_file

from deepweave.web.access import public
from deepweave.web.api.selection import selection_of
from deepweave.web.context import current_workspace
from deepweave.workspace.formats import TURTLE
from deepweave.workspace.publishing.exports import EXPORT_FORMATS, TABLE_WRITERS, format_name

blueprint = Blueprint("exports", __name__, url_prefix="/export")

_CHUNK_BYTES = 65_536

Write = Callable[[IO[bytes]], object]


@blueprint.get("")
@public
def download() -> Response | str:
    workspace, domain = current_workspace(), request.args.get("domain") or None
    if "format" not in request.args:
        domains = workspace.versions.names()
        return render_template("exports.html", formats=EXPORT_FORMATS, tables=TABLE_WRITERS, domains=domains)
    name, selection = format_name(request.args["format"]), selection_of(request.args)
    return _download(
        lambda output: workspace.exports.write(output, name, domain=domain, selection=selection),
        EXPORT_FORMATS[name].media_type,
        (workspace.ontology(domain).name if domain else "deepweave") + EXPORT_FORMATS[name].suffix,
    )


@blueprint.get("/shapes")
@public
def shapes() -> Response:
    return Response(current_workspace().exports.shapes(request.args.get("domain")), mimetype=TURTLE)


@blueprint.get("/backup")
def backup() -> Response:
    return _download(current_workspace().backup, "application/zip", "deepweave-backup.zip")


def _download(write: Write, media_type: str, name: str) -> Response:
    """A failure halfway breaks off the chunked body, which a client reports. HTTP/1.0 has no chunks."""
    if request.environ["SERVER_PROTOCOL"] == "HTTP/1.0":
        file = TemporaryFile()  # noqa: SIM115 - the response closes it
        write(file)
        length = file.tell()
        file.seek(0)
        response = Response(wrap_file(request.environ, file), mimetype=media_type)
        response.content_length = length
    else:
        chunks = _chunks(write)
        first = next(chunks, b"")  # so that a refusal still gets its status
        response = Response(ClosingIterator(chain([first], chunks), chunks.close), mimetype=media_type)
    response.headers.set(
        "Content-Disposition", "attachment", filename=name.encode("ascii", "ignore").decode()
    )
    return response


def _chunks(write: Write) -> Generator[bytes, None, None]:
    """The pipe holds the writer back to the client's pace, and stops it when the client is gone."""
    source, sink = os.pipe()

    def fill() -> None:
        with open(sink, "wb") as output:  # noqa: PTH123
            write(output)

    with ThreadPoolExecutor(1) as thread, open(source, "rb") as pipe:  # noqa: PTH123
        writing = thread.submit(fill)
        while len(chunk := pipe.read(_CHUNK_BYTES)) == _CHUNK_BYTES:
            yield chunk
        writing.result()
        yield chunk
