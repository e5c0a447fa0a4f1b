from dataclasses import replace
from pathlib import Path

import pytest
from flask import request, url_for

from deepweave import SettingsError, Workspace
from deepweave.settings import default_settings, load_settings
from deepweave.web import create_app
from deepweave.web.access import uploads

SHOP = Path(__file__).parents[1] / "workspace" / "shop.html"
TOKEN = "sixteen-letters-or-more"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
ASK = "/sparql?query=ASK{}"
OTHER = "https://other.example"
BASE = "http://localhost:8000/"
BROWSER = {"Accept": "text/html,*/*;q=0.8"}


@pytest.fixture
def serve(shop_store):
    """Makes a client without the token, of an application that also has a write and a private read."""

    def make(**settings):
        app = create_app(Workspace(settings=replace(shop_store.settings, token=TOKEN, **settings)))
        app.add_url_rule("/read", "read", lambda: url_for("read", _external=True))
        app.add_url_rule("/write", "write", uploads(lambda: request.get_data()), methods=["POST"])
        return app.test_client()

    return make


@pytest.mark.parametrize(
    "headers, status",
    [
        ({"Host": "127.0.0.1:9"}, 200),
        ({"Host": "[::1]:9"}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}, 403),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "rebound.example", "X-Forwarded-Host": "localhost", **BEARER}, 403),
        ({"X-Forwarded-Host": "rebound.example", **BEARER}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
        ({"Origin": OTHER}, 403),
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"X-Forwarded-Prefix": "//other.example", **BEARER}, 400),
    ],
)
def test_other_sites_cannot_read_the_store(serve, headers, status):
    response = serve().get("/read", headers=headers)
    assert response.status_code == status
    assert "Access-Control-Allow-Origin" not in response.headers


@pytest.mark.parametrize(
    "settings, environ",
    [
        ({}, {"REMOTE_ADDR": "192.0.2.7"}),
        ({}, {"HTTP_HOST": "192.0.2.1:8000"}),
        ({}, {"HTTP_X_FORWARDED_FOR": "127.0.0.1"}),
        ({}, {"HTTP_FORWARDED": "for=192.0.2.7"}),
        ({}, {"HTTP_X_REAL_IP": "192.0.2.7"}),
        ({}, {"SERVER_PROTOCOL": "HTTP/1.0"}),
        ({"host": "0.0.0.0"}, {}),
        ({"proxy_url": "https://data.example/"}, {}),
        ({"allowed_hosts": ("Data.example",)}, {"HTTP_HOST": "data.example:8000"}),
        ({"public": True}, {}),
    ],
)
def test_off_loopback_a_read_needs_the_token(serve, settings, environ):
    client = serve(**settings)
    refusal = client.get("/read", environ_overrides=environ)
    assert (refusal.status_code, refusal.www_authenticate.type) == (401, "bearer")
    assert client.get("/read", environ_overrides=environ, headers=BEARER).status_code == 200


@pytest.mark.parametrize(
    "how, status",
    [
        ({}, 401),
        ({"headers": {"Authorization": "Bearer é"}}, 401),
        ({"auth": (TOKEN, "")}, 401),
        ({"headers": BEARER}, 200),
        ({"auth": ("anyone", TOKEN)}, 200),
        ({"query_string": {"token": TOKEN}}, 200),
        ({"headers": {"Origin": OTHER, **BEARER}}, 403),
    ],
)
def test_a_write_needs_the_token(serve, how, status):
    assert serve().post("/write", **how).status_code == status


def test_only_these_posts_work_without_the_token(anonymous):
    rules = [rule for rule in anonymous.application.url_map.iter_rules() if rule.methods & {"POST", "DELETE"}]
    addresses = {rule.build(dict.fromkeys(rule.arguments, "1"))[1]: rule.methods for rule in rules}
    answered = {
        address
        for address, methods in addresses.items()
        for method in methods - {"GET", "HEAD", "OPTIONS"}
        if anonymous.open(address, method=method).status_code != 401
    }
    assert answered == {"/sparql", "/sparql/", "/graphs", "/api/extract", "/api/copy", "/api/learn"}


def test_the_link_becomes_a_cookie_that_no_other_site_can_use(serve):
    client = serve(cors_origins=(OTHER,))
    assert 'name="token"' in client.get("/?token=stale", headers=BROWSER).text
    response = client.get(f"/read?a=1&token={TOKEN}", headers=BROWSER)
    assert (response.status_code, response.location) == (303, "/read?a=1")
    assert TOKEN not in str(response.headers) + response.text
    assert "HttpOnly" in response.headers["Set-Cookie"]
    assert client.post("/write", headers={"Origin": "http://localhost"}).status_code == 200
    assert client.post("/write", headers={"Origin": OTHER}).status_code == 401


def test_cors_by_setting(serve):
    named, anyone = serve(cors_origins=(OTHER,)), serve(cors_origins=("*",))
    preflight = named.options("/write", headers={"Origin": OTHER})
    assert preflight.access_control_allow_origin == OTHER
    assert "POST" in preflight.access_control_allow_methods
    assert named.get("/read", headers={"Origin": OTHER}).status_code == 200
    assert named.get("/read", headers={"Origin": "https://third.example"}).status_code == 403
    assert anyone.get("/read", headers={"Origin": OTHER}).status_code == 401
    response = serve(cors_origins=("*",), public=True).get(ASK, headers={"Origin": OTHER})
    assert (response.status_code, response.access_control_allow_origin) == (200, "*")


def test_urls_behind_a_proxy(serve):
    forwarded = {
        "X-Forwarded-Host": "data.example",
        "X-Forwarded-Proto": "https",
        "X-Forwarded-Prefix": "/shop/",
    }
    told = serve(proxy_url="https://data.example/shop")
    assert {
        serve(allowed_hosts=("data.example",)).get("/read", headers=forwarded | BEARER).text,
        told.get("/read", headers=BEARER).text,
        told.get("/shop/read", headers=BEARER).text,
    } == {"https://data.example/shop/read"}
    response = told.get(f"/shop/?token={TOKEN}")
    assert response.location == "/shop/"
    assert {"Secure", "Path=/shop"} <= set(response.headers["Set-Cookie"].split("; "))


def test_an_upload_has_its_own_limit(serve):
    client = serve(max_upload_bytes=500_000)
    assert client.post("/write", data=bytes(500_000), headers=BEARER).status_code == 200
    response = client.post("/write", data=bytes(500_001), headers=BEARER)
    assert response.status_code == 413
    assert "max_upload_bytes" in response.text


def test_an_error_is_in_the_clients_type(client):
    address = "/sparql/queries/<script>"
    assert "'<script>'" in client.get(address, headers={"Accept": "application/json"}).json["error"]
    assert "&lt;script&gt;" in client.get(address, headers=BROWSER).text


def test_the_settings_take_lists_and_hide_the_token(monkeypatch):
    monkeypatch.setenv("DEEPWEAVE_FEDERATION_HOSTS", "a.example, b.example:7878")
    settings = load_settings(token=TOKEN)
    assert settings.federation_hosts == ("a.example", "b.example:7878")
    assert TOKEN not in repr(settings)
    with pytest.raises(SettingsError, match="cors_origins must be a list of origins"):
        load_settings(cors_origins=["other.example"])


def test_a_visitor_finds_no_private_graph(client, visitor):
    details = f"{BASE}graph/details"
    found = "{ ?s dw:file ?o }"
    for parameters in [
        {"query": f"SELECT * {{ GRAPH ?g {found} }}"},
        {"query": f"SELECT * {{ GRAPH dwg:details {found} }}"},
        {"query": f"SELECT * {{ BIND (dwg:details AS ?g) GRAPH ?g {found} }}"},
        {"query": f"SELECT * FROM dwg:details {found}"},
        {"query": f"SELECT*FROM<{details}>{found}"},
        {"query": f"SELECT * FROMdwg:details {found}"},
        {"query": f"SELECT * FROM NAMED <graph/details> {{ GRAPH ?g {found} }}"},
        {"query": f"DESCRIBE ?s FROM dwg:details {found}"},
        {"query": f"SELECT * {found}", "default-graph-uri": details},
        {"query": f"SELECT * {{ GRAPH ?g {found} }}", "named-graph-uri": details},
    ]:
        assert "shop.html" in client.get("/sparql", query_string=parameters).text, parameters
        response = visitor.get("/sparql", query_string=parameters)
        assert response.status_code == 200
        assert "shop.html" not in response.text
    for address in ("/sparql", f"/graphs?graph={details}", "/sparql?query=SELECT * { GRAPH ?g {} }"):
        assert client.get(address).status_code == 200
        response = visitor.get(address)
        assert response.status_code == 404 or "details" not in response.text
    assert visitor.get("/sparql/queries/set-aside").status_code == 404


def test_a_visitor_queries_the_public_graphs_as_the_owner_does(client, visitor):
    for query, expected in [
        ("ASK { [] books:price 8.99 ; prov:wasDerivedFrom/prov:generatedAtTime [] }", True),
        ("ASK { GRAPH ?g { books:Book a owl:Class } }", True),
        ("PREFIX v: <ontology/books/> ASK FROM # a\n v:1 { books:Book a owl:Class }", True),
        ("ASK FROM <ontology/books/1> { [] books:price 8.99 }", False),
        ("ask from named dwg:catalog { GRAPH ?g { [] dw:number 1 } }", True),
        ("ASK FROM NAMED dwg:catalog { GRAPH ?g { books:Book a owl:Class } }", False),
        ("ASK { [] books:price 8.99 FILTER ('FROM <urn:a>' != '') } # FROM <urn:a>", True),
    ]:
        for each in (client, visitor):
            assert each.get("/sparql", query_string={"query": query}).json["boolean"] is expected, query


def test_folder_names_are_published_only_on_purpose(tmp_path, client_of):
    page = tmp_path / "tax-papers" / "a.html"
    page.parent.mkdir()
    page.write_text(SHOP.read_text("utf-8").replace("canonical", "next"), "utf-8")
    with Workspace(settings=replace(default_settings(), store=tmp_path / "store", public=True)) as workspace:
        workspace.ingest(SHOP, "books")
        visitor = client_of(workspace, token=False)
        assert visitor.get(ASK).status_code == 200
        workspace.ingest(page, "products")
        response = visitor.get(ASK)
        assert response.status_code == 503
        assert "tax-papers" not in response.text
        assert client_of(workspace, token=False, publish_folder_names=True).get(ASK).status_code == 200
        workspace.ingest(tmp_path / "tax-papers", "products", source="lantern")
        assert "tax-papers" not in visitor.get("/graphs?default").text
        assert visitor.get(ASK).status_code == 200
