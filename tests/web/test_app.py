import pytest
from selectolax.lexbor import LexborHTMLParser

from deepweave import Workspace
from deepweave.web import create_app

SELECT = "SELECT ?price { [] books:price ?price } ORDER BY ?price"
CONSTRUCT = "CONSTRUCT WHERE { ?r books:price ?price }"
JSON = "application/sparql-results+json"


def get(client, query=SELECT, headers=None, **parameters):
    return client.get("/sparql", query_string={"query": query, **parameters}, headers=headers)


def test_get_and_both_posts(client):
    responses = [
        get(client),
        client.post("/sparql", data={"query": SELECT}),
        client.post("/sparql", data=SELECT, content_type="application/sparql-query; charset=UTF-8"),
    ]
    for response in responses:
        assert [row["price"]["value"] for row in response.json["results"]["bindings"]] == [
            "8.99",
            "12.5",
            "21",
        ]


@pytest.mark.parametrize(
    "query, accept, expected",
    [
        (SELECT, "*/*", JSON),
        (SELECT, "application/json", JSON),
        (SELECT, "text/csv;charset=utf-8", "text/csv"),
        (SELECT, "text/csv;q=0.5, text/tab-separated-values, */*;q=0.1", "text/tab-separated-values"),
        (SELECT, "text/xml", "application/sparql-results+xml"),
        (CONSTRUCT, "*/*", "text/turtle"),
        (CONSTRUCT, JSON, "text/turtle"),
        (CONSTRUCT, f"{JSON}, application/n-triples;q=0.9", "application/n-triples"),
        (CONSTRUCT, "application/ld+json", "application/ld+json"),
    ],
)
def test_content_negotiation(client, query, accept, expected):
    response = get(client, query, {"Accept": accept})
    assert (response.status_code, response.mimetype) == (200, expected)
    assert "8.99" in response.text


def test_the_format_parameter_outranks_accept(client):
    response = get(client, "SELECT ('=1+1' AS ?a) (-1 AS ?b) {}", {"Accept": JSON}, format="csv")
    assert response.text == "a,b\r\n'=1+1,-1\r\n"


def test_a_dataset_parameter_replaces_the_default_graph(client):
    dataset = {"default-graph-uri": "http://localhost:8000/ontology/books/1"}
    assert get(client, "ASK { books:Book a owl:Class }", **dataset).json["boolean"]
    assert not get(client, "ASK { books:Book a owl:Class }").json["boolean"]


@pytest.mark.parametrize(
    "request_, status, message",
    [
        ({}, 400, "one query"),
        ({"query_string": {"query": "SELECT"}}, 400, "line 1"),
        ({"query_string": {"query": "DROP ALL"}}, 400, "read-only"),
        ({"query_string": {"query": "ASK {}", "named-graph-uri": "a b"}}, 400, "IRI"),
        ({"query_string": {"query": "SELECT * { ?a ?b ?c . ?d ?e ?f }"}}, 503, "max_result_bytes"),
        ({"query_string": {"query": "ASK {}"}, "headers": {"Accept": "image/png"}}, 406, "text/csv"),
        ({"method": "POST", "data": {"update": "DROP ALL"}}, 403, "read-only"),
        (
            {"method": "POST", "data": "DROP ALL", "content_type": "application/sparql-update"},
            403,
            "read-only",
        ),
        ({"method": "POST", "data": "ASK {}", "content_type": "text/plain"}, 415, "sparql-query"),
        ({"method": "POST", "data": b"\xff", "content_type": "application/sparql-query"}, 400, "UTF-8"),
        ({"method": "POST", "data": {"query": "x" * 400_000}}, 413, "max_query_bytes"),
        ({"method": "PUT"}, 405, "not allowed"),
    ],
)
def test_a_refusal_says_why(client, request_, status, message):
    response = client.open("/sparql", **request_)
    assert (response.status_code, response.mimetype) == (status, "text/plain")
    assert message in response.text


@pytest.mark.parametrize(
    "headers, status",
    [
        ({"Host": "127.0.0.1:9"}, 200),
        ({"Host": "[::1]:9"}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
    ],
)
def test_other_sites_cannot_read_the_store(client, headers, status):
    for response in (get(client, headers=headers), client.get("/", headers=headers)):
        assert response.status_code == status
        assert "Access-Control-Allow-Origin" not in response.headers


def test_the_home_page_counts_and_its_example_works(client):
    page = LexborHTMLParser(client.get("/").text)
    assert [cell.text() for cell in page.css("td")] == ["<b>lantern</b>", "3"]
    answered = client.get("/", query_string={"query": page.css_first("textarea").text()}).text
    assert "Sea Charts for Beginners" in answered
    assert "<b>" not in answered


def test_the_home_page_shows_a_bad_query_as_text(client):
    response = client.get("/", query_string={"query": "</textarea><script>"})
    assert response.status_code == 400
    assert "syntax error" in response.text
    assert "<script>" not in response.text


def test_the_home_page_of_an_empty_store(tmp_path):
    with Workspace(tmp_path) as workspace:
        workspace.create()
        assert "The store is empty" in create_app(workspace).test_client().get("/").text
