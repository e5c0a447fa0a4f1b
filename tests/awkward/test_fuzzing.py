"""Short seeded runs of what benchmarks/fuzz.py and fuzz_server.py run for longer."""

import time
from io import BytesIO
from random import Random
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.awkward.inputs import Choices
from tests.awkward.served import every_route, known_values
from tests.awkward.targets import TARGETS
from tests.awkward.texts import AWKWARD, shop

HEADERS = ["Accept", "Content-Type", "Cookie", "Host", "Origin", "X-Forwarded-Host", "X-Forwarded-Prefix"]
ODD = [*AWKWARD.values(), "", ".", "-1", "0", "²", "9" * 30, "1" * 5000, "NaN", "1e999", "urn:a", "*/*;q=x"]


@pytest.mark.parametrize(("name", "runs"), [("values", 400), ("records", 16), ("forms", 60), ("wrappers", 8)])
def test_no_input_is_an_internal_error(name, runs):
    @settings(derandomize=True, max_examples=runs, deadline=None)
    @given(st.binary(min_size=128, max_size=128))
    def check(data):
        TARGETS[name](Choices(data))

    check()


def test_no_route_fails_on_an_odd_value_among_good_ones(workspace, client, caplog):
    known, chance = known_values(workspace), Random(1)
    operations = [
        (method, path, operation)
        for path, methods in every_route(client.get("/api/openapi.json").json)["paths"].items()
        for method, operation in methods.items()
    ]
    statuses = set()
    for method, path, operation in sorted(operations, key=lambda each: each[0] == "delete"):
        for _ in range(6):
            request = odd_request(path, operation, known, chance)
            with client.open(method=method, **request) as response:
                assert response.status_code < 500 and b"deepweave failed" not in response.data, request
                statuses.add(response.status_code)
        while any(job["state"] in ("waiting", "running") for job in client.get("/api/jobs").json["jobs"]):
            time.sleep(0.01)
    assert {200, 202, 400, 401, 404} <= statuses
    assert [record.exc_info for record in caplog.records if record.exc_info] == []


@pytest.mark.parametrize(
    ("path", "header", "status"),
    [
        ("/", {"Host": "a" * 70}, 403),
        ("/.well-known/void", {"X-Forwarded-Prefix": "/a%zz"}, 400),
        ("/api/jobs", {"Authorization": "Basic é"}, 401),
        ("/sparql?format=xml&query=CONSTRUCT { <urn:a> rdf:li 1 } {}", {}, 400),
        ("/sparql?format=jsonld&query=CONSTRUCT { <urn:a> a <<( <urn:a> a 1 )>> } {}", {}, 400),
    ],
    ids=range(5),
)
def test_requests_that_fuzzing_found(client, path, header, status):
    assert client.get(path, headers={"Accept": "text/html"} | header).status_code == status


def odd_request(path, operation, known, chance):
    content = operation.get("requestBody", {}).get("content", {})
    fields = {name: own for each in content.values() for name, own in each["schema"]["properties"].items()}
    places = {each["name"]: each["in"] for each in operation["parameters"]} | dict.fromkeys(fields, "body")
    odd, text = chance.choice([*places, *places, "header"]), chance.choice(ODD)
    parts = {"path": {}, "query": {}, "body": {}, "header": {}}
    for name, place in places.items():
        good = chance.choice(known.get(name, ["1"]))
        if name == odd:
            parts[place][name] = chance.choice([text, f"{good}{text}", f"price:{text}"])
        elif place == "path" or (
            name in known and (place == "body" or name in ("format", "domain", "query"))
        ):
            parts[place][name] = good
    if odd == "header":
        parts["header"][chance.choice(HEADERS)] = quote(text, safe=" \"'<>;,=/*[{", errors="surrogateescape")
    if chance.random() < 0.25:  # a visitor
        parts["header"]["Authorization"] = ""
    escaped = {
        place: {name: quote(value, safe="", errors="surrogateescape") for name, value in parts[place].items()}
        for place in ("path", "query")
    }
    request = {
        "path": path.format(**escaped["path"]),
        "query_string": "&".join(map("=".join, escaped["query"].items())),
        "headers": parts["header"],
    }
    if "application/json" in content:
        lists = {
            name: [value] for name, value in parts["body"].items() if fields[name].get("type") == "array"
        }
        return request | {"json": parts["body"] | lists}
    form = {name: value.encode(errors="replace").decode() for name, value in parts["body"].items()}
    for name in fields.keys() & {"pages", *form.keys() & {"wrapper"}}:
        page = shop([text, "Emma", "Dune"]) if name == "pages" else text
        form[name] = (BytesIO(page.encode(errors="replace")), quote(text, safe=" <>'/", errors="replace"))
    return request | {"data": form}
