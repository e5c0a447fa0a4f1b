"""Who may search the live sources through the server."""

import pytest


@pytest.mark.parametrize("public", [False, True])
def test_a_search_needs_the_token(public, live_store, client_of):
    workspace, site = live_store("inkwell")
    workspace.create()
    client = client_of(workspace, token=False, public=public)
    assert client.post("/api/searches", json={"domain": "books", "query": "sea"}).status_code == 401
    assert client.get("/api/live-sources").status_code == (401 if public else 200)
    assert site.requests == []


def test_visitors_cannot_select_by_a_search(visitor, client):
    assert visitor.get("/api/domains/books/table?search=1234").status_code == 401
    assert client.get("/api/domains/books/table?search=1234").status_code == 404


@pytest.mark.parametrize("body", [{"domain": "books.ttl", "query": "sea"}, {"domain": "books", "query": " "}])
def test_a_search_takes_only_the_domain_of_a_source_and_a_query(body, live_store, client_of):
    workspace, _ = live_store("inkwell")
    workspace.create()
    assert client_of(workspace).post("/api/searches", json=body).status_code == 400
