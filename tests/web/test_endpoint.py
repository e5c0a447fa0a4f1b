import pytest
import rdflib

SD = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")
VERSION = "http://localhost:8000/ontology/books/1"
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
        (SELECT, "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2", JSON),
        (CONSTRUCT, "text/plain", "application/n-triples"),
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
    dataset = {"default-graph-uri": VERSION}
    assert get(client, "ASK { books:Book a owl:Class }", **dataset).json["boolean"]
    assert not get(client, "ASK { books:Book a owl:Class }").json["boolean"]


@pytest.mark.parametrize(
    "request_, status, message",
    [
        ({"query_string": "query=ASK{}&query=ASK{}"}, 400, "one query"),
        ({"query_string": "query=ASK{}&format=pdf"}, 400, "no format"),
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
        ({"query_string": "query=ASK{?s ?p 'caf%E9'}"}, 400, "UTF-8"),
        ({"method": "PUT"}, 405, "not allowed"),
    ],
)
def test_a_refusal_says_why(client, request_, status, message):
    response = client.open("/sparql", **request_)
    assert (response.status_code, response.mimetype) == (status, "text/plain")
    assert message in response.text


def test_relative_iris_are_under_the_base_iri(client):
    assert get(client, "ASK { GRAPH <ontology/books/1> { ?s ?p ?o } }").json["boolean"]


@pytest.mark.parametrize("accept", ["text/turtle", "application/rdf+xml", "application/ld+json"])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_service_description(client, accept):
    response = client.get("/sparql", headers={"Accept": accept, "X-Forwarded-Prefix": "/data"})
    graph = rdflib.Graph().parse(data=response.data, format=accept)
    service = graph.value(None, SD.endpoint, rdflib.URIRef("http://localhost/data/sparql"))
    assert set(graph.objects(service, SD.supportedLanguage)) == {SD.SPARQL11Query}
    assert len(set(graph.objects(service, SD.resultFormat))) == 8
    assert rdflib.URIRef(VERSION) in set(graph.objects(service, SD.defaultDataset / SD.namedGraph / SD.name))
    assert (service, SD.feature, None) not in graph


def test_a_browser_is_sent_to_the_editor(client):
    assert client.get("/sparql", headers={"Accept": "text/html,*/*;q=0.8"}).location == "/app/query"


@pytest.mark.parametrize(
    "arguments, holds, lacks", [("default", "8.99", "altLabel"), (f"graph={VERSION}", "altLabel", "8.99")]
)
def test_the_graph_store_gives_one_graph(shop_store, client_of, arguments, holds, lacks):
    client = client_of(shop_store, max_result_bytes=10_000_000)
    response = client.get(f"/graphs?{arguments}")
    assert response.mimetype == "text/turtle"
    assert holds in response.text and lacks not in response.text
    assert client.head(f"/graphs?{arguments}").content_length == len(response.data)


@pytest.mark.parametrize(
    "method, arguments, status, message",
    [
        ("GET", "", 400, "?default"),
        ("GET", "default&graph=urn:a", 400, "?default"),
        ("GET", "graph=a>b", 400, "absolute IRI"),
        ("GET", "graph=urn:a", 404, "no graph"),
        *((method, "default", 405, "read-only") for method in ("PUT", "POST", "DELETE", "PATCH")),
    ],
)
def test_the_graph_store_refuses(client, method, arguments, status, message):
    response = client.open(f"/graphs?{arguments}", method=method)
    assert response.status_code == status
    assert message in response.text


def test_saved_queries_are_listed_and_run(client):
    listed = {each["name"]: each for each in client.get("/sparql/queries").json}
    assert [each["name"] for each in listed["version-changes"]["parameters"]] == ["domain", "from", "to"]
    address = "/sparql/queries/coverage-by-source"
    assert "books,<b>lantern</b>,price,3,3,100" in client.get(f"{address}?domain=books&format=csv").text
    assert '("books" UNDEF)' in client.get(f"{address}?domain=books&format=sparql").text
    assert "no parameter 'shop'" in client.get(f"{address}?shop=a").text
    assert client.get("/sparql/queries/..%2Fconfig").status_code == 404
    assert client.get("/sparql/queries/cheap").status_code == 404
