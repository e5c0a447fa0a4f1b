"""The web page: one shell, which the modules in static/ fill from the JSON API."""

from __future__ import annotations

import mimetypes

from flask import Blueprint, render_template

from deepweave.web.access import public

blueprint = Blueprint("home", __name__)
mimetypes.add_type("text/javascript", ".js")  # Windows may call it text, which browsers do not run


@blueprint.get("/")
@public
def start() -> str:
    return view("table")


@blueprint.get("/app/<any(table, add, teach, sources, ontology, query):view>")
@public
def view(view: str) -> str:
    return render_template("app.html", view=view)
