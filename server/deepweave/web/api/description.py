"""The API's OpenAPI description, made from its routes, and its health."""

from __future__ import annotations

import re
from inspect import getdoc

from flask import request

import deepweave
from deepweave.web.api.jobs import JOB
from deepweave.web.api.routes import ROUTES, View, blueprint, route
from deepweave.web.api.schemas import Json, Named, Shape, schema_of
from deepweave.web.context import current_workspace

_ERROR = Named("Error", {"error": str})
_PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")
_ABOUT = (
    "Extract and ingest pages, read the integrated table, and change ontologies. Every change needs the "
    "token. A read needs it unless it comes from the server's machine, or the server is public and the "
    "operation is marked x-public."
)


@route("GET", "/health", {"status": {"ok"}, "version": str}, public=True)
def health() -> object:
    """Whether the server can read its store."""
    current_workspace().versions.names()
    return {"status": "ok", "version": deepweave.__version__}


@route("GET", "/openapi.json", {str: object}, public=True)
def openapi() -> object:
    """This description."""
    paths: Json = {}
    schemas: Json = {}
    for declared, view in ROUTES:
        methods = paths.setdefault(_PARAMETER.sub(r"{\2}", declared.path), {})
        methods[declared.method.lower()] = _operation(declared, view, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "deepweave", "version": deepweave.__version__, "description": _ABOUT},
        "servers": [{"url": f"{request.script_root}{blueprint.url_prefix}"}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(declared: route, view: View, schemas: Json) -> Json:
    def content(shape: Shape, media_type: str = "application/json") -> Json:
        return {"content": {media_type: {"schema": schema_of(shape, schemas)}}}

    summary, _, details = (getdoc(view) or "").partition("\n\n")
    is_read = declared.method == "GET" or declared.reads
    in_path = [
        {"name": name, "in": "path", "required": True, "schema": schema_of(int if kind == "int" else str, {})}
        for kind, name in _PARAMETER.findall(declared.path)
    ]
    in_query = [
        {"name": name, "in": "query", "schema": schema_of(shape, schemas)}
        for name, shape in declared.query.items()
    ]
    operation: Json = {
        "operationId": view.__name__,
        "summary": summary,
        "description": details,
        "tags": [view.__module__.rpartition(".")[2]],
        "parameters": in_path + in_query,
        "security": [{"token": []}, {}] if is_read else [{"token": []}],
        "x-public": declared.public,
        "responses": {"default": {"description": "What is wrong, and the fix.", **content(_ERROR)}},
    }
    if declared.job:
        operation["responses"]["202"] = {"description": "A job, to follow at Location.", **content(JOB)}
        operation["x-result"] = schema_of(declared.returns, schemas)
    if is_read or not declared.job:
        answer = content(declared.returns) if declared.returns else content(str, "text/html")
        operation["responses"]["200"] = {"description": "The answer.", **answer}
    if declared.form:
        operation["requestBody"] = {"required": True, **content(declared.form, "multipart/form-data")}
    elif declared.body:
        is_needed = not all(key.endswith("?") for key in declared.body)
        operation["requestBody"] = {"required": is_needed, **content(declared.body)}
    return operation
