"""A store that holds awkward text wherever it can, and a description of every route that serves it."""

import json
from dataclasses import replace

from tests.awkward.texts import AWKWARD, MIXED, shop

from deepweave import Workspace, make_document
from deepweave.settings import default_settings
from deepweave.workspace import FORMATS, saved_queries
from deepweave.workspace.publishing.exports import EXPORT_FORMATS

TOKEN = "t" * 32
TEXT = MIXED["printable"]
_SELECTION = "q filter source min max unit sort search"
# The routes outside the API, with their parameters.
_OTHERS = {
    "/sparql": "query format default-graph-uri named-graph-uri",
    "/sparql/queries/{name}": "format domain",
    "/sparql/queries/price-history": "format words entity",
    "/sparql/queries/version-changes": "domain from to",
    "/graphs": "graph format",
    "/graph/{name}": "",
    "/lookup": "iri format",
    "/record/{record}": "format",
    "/entity/{entity}": "format",
    "/source/{source}": "format",
    "/ontology/{domain}/{attribute}": "format",
    "/ontology/{domain}/{number}": "format",
    "/.well-known/void": "format",
    "/export": f"format domain {_SELECTION}",
    "/export/shapes": "domain",
}


def awkward_store(folder):
    files = {"store": folder / "store", "sources_file": folder / "sources.toml"}
    workspace = Workspace(
        settings=replace(default_settings(), **files, token=TOKEN, public=True, port=0, fetch_delay_seconds=0)
    )
    for source, name in ((TEXT, MIXED["surrogates"]), (AWKWARD["link"], TEXT + MIXED["controls"])):
        page = shop([*AWKWARD.values(), "9" * 40], label=AWKWARD["formula"]).replace("$19.50", "$" + "9" * 30)
        workspace.ingest(make_document(page, name), "books", source=source)
    workspace.edits.add("books", "remark", aliases=[TEXT], instances=[AWKWARD["link"]], description=TEXT)
    workspace.edits.correct(workspace.query("SELECT ?r { ?r dw:rank 2 }")[0]["r"], {"remark": TEXT})
    return workspace


def known_values(workspace):
    """By parameter, values that get a request past the first refusal."""
    row, *_ = rows = workspace.table("books").page().rows
    graphs = [workspace.store.names.version("books", 1).value, workspace.store.names.details.value]
    example = {"page": workspace.wrappers.pages()[0]["id"], "fields": {"price": "$11.50"}}
    return {
        "domain": ["books"],
        "record": [row.id],
        "records": [each.id for each in rows[:2]],
        "entity": [row.entity.rpartition("/")[2], row.entity],
        "source": [AWKWARD["link"]],
        "page": [example["page"], "1"],
        "stored": [example["page"]],
        "examples": [json.dumps(example)],
        "iri": [row.record, *graphs],
        "name": list(saved_queries()),
        "format": [*FORMATS, *EXPORT_FORMATS, "html"],
        "query": ["SELECT * { ?s ?p ?o } LIMIT 9", "DESCRIBE books:title", "ASK {}", "sea price<=20"],
        **dict.fromkeys(("graph", "default-graph-uri", "named-graph-uri"), graphs),
        **dict.fromkeys(("attribute", "sort", "to"), ("price", "title", "remark", "url")),
        **dict.fromkeys(
            ("filter", "min", "max", "unit"), ("price:12", "price:USD", "title:a", "published:2")
        ),
        **dict.fromkeys(("number", "from", "size"), ("1", "2")),
    }


def every_route(description):
    """The API's OpenAPI description, with the other routes added."""
    paths = {f"/api{path}": methods for path, methods in description["paths"].items()}
    for path, names in _OTHERS.items():
        places = [(part[1:-1], "path") for part in path.split("/") if part.startswith("{")]
        parameters = [
            {"name": name, "in": place, "required": place == "path", "schema": {"type": "string"}}
            for name, place in (*places, *((name, "query") for name in names.split()))
        ]
        paths[path] = {"get": {"parameters": parameters, "responses": {"default": {"description": "Any."}}}}
    return description | {"paths": paths, "servers": [{"url": "/"}]}
