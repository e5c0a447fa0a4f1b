"""A server that others use too, its login, and the place of the saved pages."""

import base64
import io
import secrets
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import fsspec
import pytest
from pyoxigraph import Literal, NamedNode, Quad

from deepweave import SettingsError, StoreError, Workspace, load_settings
from deepweave.store import Store, dw


def test_other_graphs_are_neither_seen_nor_changed(url, server, held, new_settings, open_workspace, shop):
    settings = new_settings(url)
    base, workspace = settings.base_iri, open_workspace(settings)
    source, theirs = f"<{base}source/lantern.example>", f"{base}graph/theirs"
    said = f'{source} a {dw("Record")} ; <urn:deepweave:books:title> "Not ours" ; {dw("ledger")} "Not ours"'
    for graph in (theirs, f"{base}ontology/theirs/1"):
        server.update(f"INSERT DATA {{ GRAPH <{graph}> {{ {said} }} }}")
    if "sparql-auth" not in url:  # Virtuoso has no default graph of its own
        server.update(f"INSERT DATA {{ {said} }}")
    workspace.ingest(shop(), "books")
    assert len(workspace.query("SELECT * { [] books:title ?title }")) == 4
    title = "{ ?s books:title ?title }"
    queries = [f"DESCRIBE {source}", f"SELECT * FROM <{theirs}> {title}", f"SELECT * {{ GRAPH ?g {title} }}"]
    queries += [
        f"SELECT * {{ GRAPH <{theirs}> {title} }}",
        f"SELECT * FROM NAMED <{theirs}> {{ GRAPH ?g {title} }}",
    ]
    shown = [workspace.answer(query, public=public).body for query in queries for public in (False, True)]
    shown.append(workspace.answer(f"SELECT * {title}", default_graphs=[theirs]).body)
    shown.append(repr(workspace.linked.describe(source[1:-1])).encode())
    workspace.exports.write(export := io.BytesIO(), format="nquads")
    workspace.backup(backup := io.BytesIO())
    assert b"Not ours" not in b"".join([*shown, export.getvalue(), ZipFile(backup).read("quads.nq")])
    workspace.sources.remove("lantern.example")
    assert (held(theirs), held(f"{base}ontology/theirs/1")) == ({"": 3}, {"": 3})


def test_a_graph_that_someone_else_has_filled_is_not_taken(url, server, new_settings, open_workspace, shop):
    settings = new_settings(url)
    server.update(f"INSERT DATA {{ GRAPH <{settings.base_iri}ontology/books/1> {{ <urn:a> <urn:b> 1 }} }}")
    with pytest.raises(StoreError, match="ontology/books/1> that is not this store's"):
        open_workspace(settings).ingest(shop(), "books")
    with pytest.raises(StoreError, match=r"not this store's.*base_iri"):
        Store.create(new_settings(url, base_iri=settings.base_iri))
    with (
        pytest.raises(StoreError, match="not one of the store's graphs"),
        Store(settings).writing() as writer,
    ):
        writer.replace((), [Quad(dw("a"), dw("b"), Literal(1), NamedNode("urn:theirs"))])


def test_a_password_is_used_and_never_shown_or_stored(proxy, shop, tmp_path):
    password, sent = "s3cret/p@ss", []
    expected = "Basic " + base64.b64encode(f"me:{password}".encode()).decode()
    is_digest = "@" in proxy.url

    def guarded(exchange):
        sent.append(exchange.text)
        given = exchange.headers.get("Authorization")
        if is_digest or given == expected:
            return exchange.forward()
        return 401, {"WWW-Authenticate": 'Basic realm="store"'}, f"No entry for {given}".encode()

    def run(address, *arguments):
        command = [Path(sys.executable).with_name("deepweave"), *arguments, "--store", f"{address}#{name}"]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)

    proxy.fault, name = guarded, secrets.token_hex(4)
    right = proxy.url if is_digest else proxy.url.replace("://", f"://me:{password}@")
    password = "loom-and-shuttle" if is_digest else password
    runs = [
        run(right.replace(password, password + "?"), "sources"),
        run(right, "ingest", shop(), "--domain", "books"),
    ]
    assert [each.returncode != 0 for each in runs] == [True, False], runs[1].stderr
    assert "status 401" in runs[0].stderr and "store_password" in runs[0].stderr
    kept = [
        file.read_bytes() for file in Workspace(f"{right}#{name}").store.path.rglob("*") if file.is_file()
    ]
    everything = repr([[each.stdout + each.stderr for each in runs], sent, kept, load_settings(store=right)])
    assert password not in everything and expected[6:16] not in everything
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "address", ["ftp://me:secret@host/", "http://me:secret@ho st/", "http://me:secret@host/#a/b"]
)
def test_an_unusable_address_is_refused_without_its_password(address):
    with pytest.raises(SettingsError, match="an address such as") as refusal:
        Workspace(address)
    assert "secret" not in str(refusal.value)


def test_a_folder_that_is_named_later_wins_over_a_server(tmp_path):
    (file := tmp_path / "deepweave.toml").write_text(
        'store = "http://localhost/query"\nsaved_pages = "pages"'
    )
    assert load_settings(file).saved_pages == tmp_path / "pages"
    assert load_settings(file).store_name == "http://localhost/query"
    assert load_settings(file, store="folder").store_name == "folder"


def test_a_wrong_endpoint_names_its_setting(oxigraph, new_settings, open_workspace, shop):
    settings = new_settings(oxigraph, store_graphs_url=oxigraph.replace("/query", "/data"))
    with pytest.raises(
        StoreError, match="if /data is not the endpoint, give it in the setting store_graphs_url"
    ):
        open_workspace(settings).ingest(shop(), "books")


@pytest.mark.parametrize("is_remote", [False, True])
def test_machines_share_the_saved_pages(
    oxigraph, new_settings, open_workspace, shop, monkeypatch, tmp_path, is_remote
):
    place = f"memory://{tmp_path.name}" if is_remote else tmp_path / "shared"
    here = open_workspace(new_settings(oxigraph, saved_pages=place))
    here.ingest(shop(), "books")
    here.edits.add("books", "shelf", "text")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    there = open_workspace(here.settings, saved_pages="")
    there.ingest(shop("quay.example"), "books")
    files, root = fsspec.url_to_fs(str(place))
    assert len(files.glob(f"{root}/**/*.html.gz")) == 2
    assert here.edits.add_aliases("books", "shelf", ["Shelf"]).pages == 2
    there.sources.remove("lantern.example")
    assert len(files.glob(f"{root}/**/*.html.gz")) == 1
    here.backup(backup := io.BytesIO())
    assert sum(name.endswith(".html.gz") for name in ZipFile(backup).namelist()) == 1


def test_a_machine_without_the_saved_pages_can_only_query(
    oxigraph, new_settings, open_workspace, shop, monkeypatch, tmp_path
):
    settings = new_settings(oxigraph)
    open_workspace(settings).ingest(shop(), "books")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    there = open_workspace(settings)
    assert len(there.query("SELECT * { [] books:title ?title }")) == 4
    for needs_pages in (
        lambda: there.backup(io.BytesIO()),
        lambda: there.ingest(shop("quay.example"), "books"),
        lambda: there.edits.add_aliases("books", "title", ["Shelf"]),
        lambda: there.sources.remove("lantern.example"),
    ):
        with pytest.raises(StoreError, match=r"saved pages are not in.*saved_pages"):
            needs_pages()
    assert len(there.versions.log("books")) == 1
