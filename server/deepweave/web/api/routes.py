"""Declares a route once, for Flask and for the OpenAPI description."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from flask import Blueprint, Response, abort, request

from deepweave.web import access
from deepweave.web.api.schemas import Shape, checked
from deepweave.web.context import current_workspace

blueprint = Blueprint("api", __name__, url_prefix="/api")

View = Callable[..., object]
_WHOLE_NUMBER = re.compile(r"[0-9]{1,9}")


@dataclass(frozen=True)
class route:
    """The view gets the path's parameters and the fields of a JSON body. Its docstring is the summary."""

    method: str
    path: str
    returns: Shape = None  # of the answer or, for a job, of its result; None for HTML
    query: dict[str, Shape] = field(default_factory=dict)
    body: dict[str, Shape] | None = None
    form: dict[str, Shape] | None = None
    job: bool = False
    public: bool = False
    reads: bool = False  # though it is no GET

    def __call__(self, view: View) -> View:
        def answer(**arguments: Any) -> Response:
            if "domain" in arguments:
                stored = current_workspace().versions.names()
                arguments["domain"] = domain_among(stored, arguments["domain"], 404)
            if self.body is not None:
                arguments |= checked(_body(), self.body)
            result = view(**arguments)
            return result if isinstance(result, Response) else as_json(result)

        if self.public:
            access.public(answer)
        if self.reads:
            access.reads(answer)
        if self.form:
            access.uploads(answer)
        blueprint.add_url_rule(self.path, view.__name__, answer, methods=[self.method])
        ROUTES.append((self, view))
        return view


ROUTES: list[tuple[route, View]] = []


def as_json(data: object, status: int = 200) -> Response:
    return Response(json.dumps(data, default=plain) + "\n", status, mimetype="application/json")


def plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, datetime):
        return value.isoformat()
    if is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in fields(value)}
    raise TypeError(f"{type(value).__name__} is not JSON")


def number_of(name: str) -> int | None:
    """A parameter of the query string."""
    if not (text := request.args.get(name)):
        return None
    if not _WHOLE_NUMBER.fullmatch(text) or not int(text):
        abort(400, f"{name} must be a whole number from 1")
    return int(text)


def flag_of(name: str) -> bool:
    return request.args.get(name, "").lower() in ("true", "1")


def _body() -> object:
    try:
        return json.loads(request.get_data() or b"{}")
    except (ValueError, RecursionError) as error:
        abort(400, f"the body is not JSON: {error}")


def domain_among(names: list[str], given: str, status: int) -> str:
    """Only a name ever gets past this: the library would take any other word for a file."""
    alike = [name for name in names if name.lower() == given.lower()]
    if not alike:
        abort(status, f"{given}: no such domain; there are: {', '.join(names) or 'none yet'}")
    return given if given in alike else alike[0]
