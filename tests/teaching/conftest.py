import json
from dataclasses import replace
from pathlib import Path

import pytest

import deepweave
from deepweave.settings import default_settings

BOOKS = [
    ("Sea Charts for Beginners", "Helen Marsh", "21.50", "B7"),
    ("The Quiet Harbour", "Tom Reed", "9.00", "C2"),
    ("Knots and Ropes", "Ana Costa", "14.25", "A9"),
    ("Winter Passage", "Ivo Brandt", "30.10", "D4"),
    ("Salt and Cedar", "Mira Okafor", "12.75", "E1"),
    ("A History of Lighthouses", "Paul Lindqvist", "18.40", "F6"),
    ("Tide Tables Explained", "Nora Quill", "7.95", "G3"),
]
_FIRST = (
    "<li class='hit'><h3><a href='/book/{3}'>{0}</a></h3><p class='by'>by {1}</p>"
    "<p><b>Shelf:</b> {3}</p><span class='price'>${2}</span></li>"
)
_REDESIGNED = (
    "<article class='card'><div class='cost'><em>${2}</em></div><div class='who'>{1}</div>"
    "<h2 class='name'>{0}</h2><dl><dt>Location</dt><dd>{3}</dd></dl></article>"
)


class Shop:
    """Writes one site's pages into the working folder."""

    books = BOOKS

    def page(self, name, books, redesigned=False):
        records = "".join((_REDESIGNED if redesigned else _FIRST).format(*book) for book in books)
        body = f"<section>{records}</section>" if redesigned else f"<ul class='results'>{records}</ul>"
        with Path(name).open("w", encoding="utf-8") as file:
            file.write(
                f"<title>Books</title><link rel=canonical href='https://shop.example/{name}'>"
                f"<nav><a href='/'>Home</a> <a href='/help'>Help</a></nav><h1>Search results</h1>{body}"
            )
        return name

    def example(self, number, page="one.html"):
        title, author, price, shelf = BOOKS[number]
        return {
            "page": page,
            "fields": {"title": title, "author": author, "price": f"${price}", "shelf": shelf},
        }


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """With one.html, two.html, examples.jsonl and shop.wrapper."""
    monkeypatch.chdir(tmp_path)
    shop = Shop()
    shop.page("one.html", BOOKS[:4])
    shop.page("two.html", BOOKS[4:])
    (tmp_path / "examples.jsonl").write_text("".join(json.dumps(shop.example(n)) + "\n" for n in (0, 2)))
    deepweave.learn("examples.jsonl", styles=False).save("shop.wrapper")
    return shop


@pytest.fixture
def workspace(shop, tmp_path):
    with deepweave.Workspace(
        settings=replace(default_settings(), store=tmp_path / ".deepweave")
    ) as workspace:
        yield workspace
