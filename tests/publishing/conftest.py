from dataclasses import replace
from html import escape
from pathlib import Path

import pytest

from deepweave import Workspace
from deepweave.settings import default_settings
from deepweave.web import create_app

EXAMPLES = Path(__file__).parents[2] / "examples"
BOOKS = [
    ("Sea Charts for Beginners", "Helen Marsh", "9780306406157"),
    ("The Salt Road", "Tomas Reed", "9781861972712"),
    ("Winter Harbours", "Alice Moreno", "9783161484100"),
    ("A Field Guide to Fog", "Peter Lund", "9780262033848"),
]


def shop(path, host, prices, books=BOOKS):
    rows = "".join(
        f'<li class="book"><a class="title" href="/book/{number}">{escape(title)}</a>'
        f'<p class="author">by {author}</p><p>ISBN: {isbn}</p><span class="price">${price}</span>'
        f"<p>In stock</p><button>Add to wheelbarrow</button></li>"
        for number, ((title, author, isbn), price) in enumerate(zip(books, prices, strict=True))
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f'<html lang="en"><head><meta charset="utf-8"><title>Search results</title><link rel="canonical" '
        f'href="https://{host}/search?q=sea"></head><body><h1>Search results</h1><ul>{rows}</ul>',
        "utf-8",
    )
    return path


def fill(folder, **settings):
    workspace = Workspace(
        settings=replace(default_settings(), store=folder / "store", learn=False, **settings)
    )
    pages = folder / "private-folder"
    lantern = shop(pages / "a.html", "lantern.example", ["21.50", "9.90", "14.00", "30.25"])
    workspace.ingest(lantern, "books", captured="2025-03-01")
    quay = shop(pages / "b.html", "quay.example", ["19.00", "11.00", "12.75", "28.00"])
    workspace.ingest(quay, "books", source="<i>Quay</i> / née 100%", captured="2025-03-02")
    return workspace


@pytest.fixture(scope="session")
def shops(tmp_path_factory):
    """Two shops with the same four books, and some cars and flights. Tests only read it."""
    with fill(tmp_path_factory.mktemp("shops")) as workspace:
        for domain in ("automobiles", "airfares"):
            workspace.ingest(sorted((EXAMPLES / domain).iterdir())[:1], domain)
        yield workspace


@pytest.fixture
def own(tmp_path):
    """The two shops, to change."""
    with fill(tmp_path) as workspace:
        yield workspace


@pytest.fixture
def write_shop():
    return shop


@pytest.fixture
def make_shops():
    return fill


@pytest.fixture
def visit():
    """Makes a client that has no token."""

    def client(workspace, **settings):
        return create_app(Workspace(settings=replace(workspace.settings, **settings))).test_client()

    return client


@pytest.fixture
def one():
    def first(workspace, pattern):
        return workspace.query(f"SELECT ?it {{ {pattern} }} ORDER BY ?it")[0]["it"]

    return first
