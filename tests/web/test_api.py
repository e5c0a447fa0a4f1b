"""Every answer here is checked against the API's own description."""

import io
import json
import threading
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from deepweave import Workspace, make_document
from deepweave.resources import ONTOLOGY
from deepweave.settings import default_settings
from deepweave.web import create_app

SHOP = (Path(__file__).parents[1] / "workspace" / "shop.html").read_text("utf-8")
HARBOUR = SHOP.replace("lantern", "harbour").replace("$", "€").replace('"/book/3"', '"javascript:buy()"')


class Api:
    def __init__(self, workspace):
        self.workspace, self.app = workspace, create_app(workspace)
        self.client = self.app.test_client()
        self.client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {self.app.config['TOKEN']}"
        self.description = self.client.get("/api/openapi.json").json
        self.operations = {
            operation["operationId"]: (method.upper(), path, operation)
            for path, methods in self.description["paths"].items()
            for method, operation in methods.items()
        }
        self.succeeded = set()

    def check(self, data, schema):
        Draft202012Validator(schema | {"components": self.description["components"]}).validate(data)

    def __call__(self, line, status=200, **options):
        """The answer or, for a job, the job once it has ended."""
        method, path = line.split(" ", 1)
        response = self.client.open(f"/api{path}", method=method, **options)
        assert response.status_code == status, response.text
        endpoint, _ = self.app.url_map.bind("localhost").match(response.request.path, method)
        operation = self.operations[name := endpoint.removeprefix("api.")][2]
        described = operation["responses"][str(status) if status < 400 else "default"]
        answer = response.json if response.is_json else response.text
        self.check(answer, described["content"][response.mimetype]["schema"])
        if status < 400:
            assert set(response.request.args) <= {each["name"] for each in operation["parameters"]}
            self.succeeded.add(name)
        while status == 202 and answer["state"] in ("waiting", "running"):
            time.sleep(0.02)
            answer = self(f"GET {response.location.removeprefix('/api')}")
        if status == 202 and answer["state"] == "done":
            self.check(answer["result"], operation["x-result"])
        return answer


def upload(pages, **fields):
    return {"pages": [(io.BytesIO(text.encode()), name) for name, text in pages.items()], **fields}


@pytest.fixture
def api(tmp_path):
    files = {"store": tmp_path / "store", "sources_file": tmp_path / "sources.toml"}
    with Workspace(settings=replace(default_settings(), **files)) as workspace:
        workspace.create()
        yield Api(workspace)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """Not the store that other modules share, since random requests may change it."""
    workspace = Workspace(settings=replace(default_settings(), store=tmp_path_factory.mktemp("api")))
    workspace.ingest(make_document(SHOP), "books")
    return Api(workspace)


def test_every_route_is_described_with_sound_schemas(shop):
    rules = [rule for rule in shop.app.url_map.iter_rules() if rule.rule.startswith("/api/")]
    assert sorted(rule.endpoint for rule in rules) == sorted(f"api.{name}" for name in shop.operations)
    assert all(operation["summary"] for _, _, operation in shop.operations.values())
    for schema in shop.description["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)


def test_the_manual_lists_every_route(shop):
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")
    assert [each[:2] for each in shop.operations.values() if f"`{each[0]} {each[1]}`" not in manual] == []


def test_every_operation_answers_as_described(api, live):
    assert api("GET /health")["status"] == "ok"
    assert api("GET /openapi.json")["servers"] == [{"url": "/api"}]
    assert api("GET /domains")["domains"] == []

    pages = {"lantern.html": SHOP, "harbour.html": HARBOUR, "notes.txt": "no tags"}
    found = api("POST /extract", data=upload(pages, domain="Books"))
    assert [(len(page["records"]), bool(page["error"])) for page in found["pages"]] == [
        (3, 0),
        (3, 0),
        (0, 1),
    ]
    assert api("GET /sources")["sources"] == []

    job = api("POST /ingest", 202, data=upload(pages, domain="books", captured="2025-03-01"))
    assert (job["done"], job["total"], job["result"]["records"]) == (2, 2, 6)
    assert [failure["page"] for failure in job["result"]["failures"]] == ["notes.txt"]
    assert api("GET /jobs")["jobs"] == [job] == [api(f"GET /jobs/{job['id']}")]
    assert [(each["name"], each["records"]) for each in api("GET /domains")["domains"]] == [("books", 6)]
    assert api("GET /set-aside")["total"] == len(api("GET /set-aside?size=100")["rows"])

    rows = api("GET /domains/books/table?q=sea&min=price:10&unit=price:USD&sort=-price")["rows"]
    assert [row["fields"]["price"] for row in rows] == [21, 12.5]
    assert rows[0]["captured"] == "2025-03-01T00:00:00+00:00"
    assert sorted(each["unit"] for each in api("GET /domains/books/plot")["units"]) == ["EUR", "USD"]
    assert [each["counts"]["title"] for each in api("GET /domains/books/coverage")["sources"]] == [3, 3]

    record = rows[0]["id"]
    assert api(f"GET /records/{record}")["values"]["price"][0]["shown"] == "$21.00"
    assert api(f"GET /records/{record}/page?attribute=price").count('id="dw-value"') == 1

    joined = api("POST /entities/join", json={"records": [row["record"] for row in rows]})["entity"]
    largest = api("GET /domains/books/table?group=entity")["groups"][0]
    assert largest["entity"] == joined and {row["id"] for row in largest["rows"]} >= {record, rows[1]["id"]}
    apart = api("POST /entities/split", json={"record": record})["entity"]
    groups = api("GET /domains/books/table?group=entity")["groups"]
    assert [group["records"] for group in groups if group["entity"] == apart] == [1]

    body = {"record": record, "attribute": "publisher", "to": "seller"}
    mended = api("POST /corrections", 202, json=body)["result"]
    assert mended["records"] == 3 and api("GET /corrections")["corrections"] == [mended["correction"]]
    assert api("GET /domains/books/table?filter=seller:Fulmar Books")["total"] == 1
    (proposal,) = mended["proposals"]
    assert proposal in api("GET /domains/books/proposals")["proposals"]
    path = f"/domains/books/proposals/{proposal['id']}"
    assert api(f"POST {path}/reject")["rejected"] == [proposal["id"]]
    before = api("GET /domains/books/versions")["versions"][-1]["number"]
    assert api(f"POST {path}/accept", 202, json={"despite": ["aliases"]})["result"]["version"] == before + 1
    assert "add-alias" in [change["action"] for change in api("GET /domains/books/diff")["changes"]]
    attributes = api(f"GET /domains/books/versions/{before + 1}")["attributes"]
    assert any(each["name"] == "seller" and "Publisher" in each["aliases"] for each in attributes)
    assert api("POST /domains/books/rollback", 202, json={"version": before})["result"]["is_new"]
    assert api(f"DELETE /corrections/{mended['correction']['id']}", 202)["result"]["records"] == 3

    (stored,) = api("GET /pages?source=lantern.example")["pages"]
    assert api(f"GET /pages/{stored['id']}/copy") == api("POST /copy", data=upload({"mine.html": SHOP}))
    example = {"page": stored["id"], "fields": {"title": rows[0]["fields"]["title"], "colour": "teal"}}
    lesson = api("POST /learn", data={"examples": json.dumps(example), "stored": stored["id"]})
    assert lesson["misses"][0]["message"].startswith("lantern.html: colour")
    assert (len(lesson["pages"][0]["records"]), lesson["misses"][0]["field"]) == (3, "colour")
    assert (
        "is neither"
        in api("POST /learn", 400, data={"examples": json.dumps(example | {"page": __file__})})["error"]
    )
    file = {"wrapper": (io.BytesIO(lesson["wrapper"].encode()), "lantern.wrapper")}
    assert api("PUT /wrappers/lantern.example", 202, data=file)["result"]["records"] == 3
    assert [each["source"] for each in api("GET /wrappers")["wrappers"]] == ["lantern.example"]
    assert api.client.get(f"/wrapper/{api('GET /wrappers')['wrappers'][0]['wrapper']}").status_code == 200
    assert api("GET /wrappers/lantern.example") == json.loads(lesson["wrapper"])
    api("DELETE /wrappers/lantern.example?annotate=true", 202)
    api("GET /wrappers/lantern.example", 404)

    assert api("DELETE /sources/harbour.example", 202)["result"]["records"] == 3
    assert [each["name"] for each in api("GET /sources")["sources"]] == ["lantern.example"]
    assert api("GET /domains/books/table")["total"] == 3

    api.workspace.sources.add("inkwell", live("inkwell").address, "books", delay=0)
    assert api("GET /live-sources")["sources"] == [{"name": "inkwell", "domain": "books"}]
    job = api("POST /searches", 202, json={"domain": "Books", "query": "dickens author=gissing"})
    assert [(each["status"], len(each["records"])) for each in job["result"]["sources"]] == [("complete", 1)]
    (row,) = api(f"GET /domains/books/table?search={job['id']}")["rows"]
    assert row["fields"]["author"] == ["George Gissing"]
    assert api.succeeded == set(api.operations)


def test_extract_finds_the_domain_and_can_be_a_job(shop):
    page = (Path(__file__).parents[2] / "examples/books/inkwell/results.html").read_text("utf-8")
    job = shop("POST /extract", 202, data=upload({"a.html": page}), headers={"Prefer": "respond-async"})
    assert (job["result"]["domain"], job["result"]["suggested"]) == ("books", True)


def test_no_request_names_a_file(api, tmp_path, monkeypatch):
    (tmp_path / "own.ttl").write_bytes((ONTOLOGY / "books.ttl").read_bytes())
    (tmp_path / "own.html").write_text(SHOP, "utf-8")
    monkeypatch.chdir(tmp_path)
    for path in ("own.ttl", str(tmp_path / "own.ttl")):
        for line in ("POST /extract", "POST /ingest"):
            assert "no such domain" in api(line, 400, data=upload({"a.html": SHOP}, domain=path))["error"]
    api("GET /domains/own.ttl/versions", 404)
    api("POST /extract", 400, data={"pages": "own.html"})
    assert api("POST /extract", data=upload({"own.html": ""}))["pages"][0]["error"] == "is empty"


@pytest.mark.parametrize(
    ("line", "body", "status", "cause"),
    [
        ("GET /domains/books/diff?from=books.ttl", None, 400, "whole number"),
        ("GET /domains/books/versions/99", None, 404, "no version 99"),
        ("GET /domains/books/table?sort=prize", None, 400, "no column 'prize'"),
        ("GET /domains/books/table?min=price:cheap", None, 400, "not a number"),
        ("GET /domains/books/table?filter=format", None, 400, "COLUMN:VALUE"),
        ("GET /domains/books/table?size=501", None, 400, "500"),
        ("GET /records/nothing-1", None, 404, "no such record"),
        ("GET /jobs/nothing", None, 404, "no such job"),
        ("DELETE /sources/nothing", None, 404, "no such source"),
        ("DELETE /corrections/nothing", None, 404, "no such correction"),
        ("POST /entities/split", {"record": "nothing-1"}, 404, "nothing-1"),
        ("POST /entities/join", {"records": "one"}, 400, "a list"),
        ("POST /domains/books/rollback", {"version": True}, 400, "whole number"),
        ("POST /domains/books/rollback", [], 400, "JSON object"),
        ("POST /corrections", {"record": "r"}, 400, "needs the field 'attribute'"),
        ("POST /corrections", {"file": "r"}, 400, "no field 'file'"),
    ],
)
def test_a_bad_request_is_told_its_cause(shop, line, body, status, cause):
    assert cause in shop(line, status, json=body)["error"]


def test_visitors_get_only_what_is_marked_public(shop, visitor, anonymous):
    for method, path, operation in shop.operations.values():
        address = "/api" + path.format_map(defaultdict(lambda: 1, domain="books"))
        assert visitor.open(address, method=method).status_code == (200 if operation["x-public"] else 401), (
            path
        )
        if {} not in operation["security"]:
            assert anonymous.open(address, method=method).status_code == 401


@pytest.mark.parametrize("is_imported", [True, False])
def test_visitors_never_see_an_ontologys_file_name(api, client_of, tmp_path, is_imported):
    file = tmp_path / "draft-for-acme.ttl"
    file.write_bytes((ONTOLOGY / "books.ttl").read_bytes())
    if is_imported:
        api.workspace.edits.import_file(file)
    else:
        api.workspace.ingest(make_document(SHOP.encode(), "a.html"), file, source="lantern")
    visitor = client_of(api.workspace, token=False, public=True)
    everything = "/sparql?query=" + quote("SELECT ?o { GRAPH ?g { ?s ?p ?o } }")
    for address in ("/api/domains/books/versions", "/ontology/books/1", everything):
        answer = visitor.get(address).text
        assert "read from a file" in answer and "acme" not in answer, address


def test_the_saved_page_is_inert_and_marks_one_value(api):
    page = SHOP.replace("<h1>", '<script>alert(1)</script><img src="https://far.example/a.png"><h1>')
    api("POST /ingest", 202, data=upload({"a.html": page}, domain="books"))
    record = api("GET /domains/books/table?sort=price")["rows"][0]["id"]
    response = api.client.get(f"/api/records/{record}/page?attribute=currency")
    assert response.headers["Content-Security-Policy"].startswith("sandbox; default-src 'none'")
    assert "<script" not in response.text and "far.example" not in response.text
    assert response.text.partition("<dw-legend>")[0].count("</dw-mark>") == 1
    assert 'title="price">$8.99</dw-mark>' in response.text
    api(f"GET /records/{record}/page?attribute=isbn", 404)


def test_jobs_wait_their_turn_and_a_failure_stops_no_other(api, monkeypatch):
    gate = threading.Event()
    monkeypatch.setattr(Workspace, "ingest", lambda *_, **__: gate.wait() / 0)
    answers = [
        api.client.post("/api/ingest", data=upload({"a.html": SHOP}, domain="books")) for _ in range(17)
    ]
    assert [answer.status_code for answer in answers] == [202] * 16 + [429]
    assert {job["state"] for job in api("GET /jobs")["jobs"][1:]} == {"waiting"}
    gate.set()
    while (last := api("GET /jobs")["jobs"][-1])["state"] != "failed":
        time.sleep(0.02)
    assert "ZeroDivisionError" in last["error"]


_WORDS = st.sampled_from(["books", "price", "-price", "price:1e99", "published:2", "dw:mark:", "1", "9" * 30])
_TEXTS = _WORDS | st.text(max_size=8) | st.builds("{}:{}".format, _WORDS, st.text(max_size=4))
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | _TEXTS | st.just("\ud800"), st.lists, max_leaves=3
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.data())
def test_no_request_is_a_server_error(shop, data):
    method, path, operation = shop.operations[data.draw(st.sampled_from(sorted(shop.operations)))]
    names = {
        place: [p["name"] for p in operation["parameters"] if p["in"] == place] for place in ("path", "query")
    }
    parts = {name: quote(data.draw(_TEXTS), safe="") for name in names["path"]} | {"domain": "books"}
    query = data.draw(st.dictionaries(st.sampled_from([*names["query"], "other"]), _TEXTS, max_size=2))
    options = {}
    for media_type, content in operation.get("requestBody", {}).get("content", {}).items():
        is_json = media_type == "application/json"
        body = {key: data.draw(_JSON if is_json else _TEXTS) for key in content["schema"]["properties"]}
        options = {"json": body} if is_json else {"data": body | upload({"a.html": body.get("pages", "")})}
    response = shop.client.open(f"/api{path.format(**parts)}", method=method, query_string=query, **options)
    assert response.status_code < 500, response.text
