import json
import pickle

import pytest

from deepweave.pages import SourceNamer, origin_of, parse_page, read_document


def shop_page(shop, query="moss", results=8, head=""):
    rows = "".join(
        f'<li class="{shop}-hit"><a class="{shop}-name" href="/{query}-{n}">{query} {n}</a><b>${n}</b></li>'
        for n in range(results)
    )
    found = f"<ul>{rows}</ul>" if results else "<p class=sorry>Nothing found</p>"
    return (
        f'{head}<header class="{shop}-top"><a href="/">{shop}</a><a href="/cart">Cart</a></header>'
        f"<h1>Results for {query}</h1>{found}<footer>© {shop}</footer>"
    )


@pytest.fixture
def origin(save):
    return lambda name, html: origin_of(parse_page(read_document(save(name, html))))


def test_host_is_the_source(origin):
    page = origin("p/a.html", '<link rel=canonical href="https://WWW.Shop.example:8443/a">')
    assert SourceNamer().name(pickle.loads(pickle.dumps(page))) == "shop.example"


def test_thirty_shops_in_one_folder_stay_thirty(origin):
    namer = SourceNamer()
    for shop in (f"shop{number}" for number in range(30)):
        pages = [("moss", 8), ("fern", 30), ("oak", 1), ("zzz", 0)]
        names = {namer.name(origin(f"saved/{shop}-{q}.html", shop_page(shop, q, n))) for q, n in pages}
        assert names == {f"saved/{shop}-moss"}


def test_shops_on_one_platform_stay_apart(origin):
    def page(shop):
        menu = "".join(f'<a class="m{n}" href="/{shop}-{n}">{shop} shelf {n}</a>' for n in range(50))
        return f"{menu}<ul><li>A result</ul><footer>© {shop}</footer>"

    namer = SourceNamer()
    assert [namer.name(origin(f"saved/{shop}.html", page(shop))) for shop in ("elm", "ash")] == [
        "saved/elm",
        "saved/ash",
    ]


def test_later_run_keeps_the_names_even_after_a_move(origin):
    first = SourceNamer()
    names = [first.name(origin(f"saved/{n}.html", shop_page(shop))) for n, shop in enumerate(["elm", "ash"])]
    later = SourceNamer(json.loads(json.dumps(first.take_new())))
    again = [later.name(origin(f"moved/saved/{s}.html", shop_page(s, "fern", 1))) for s in ["ash", "elm"]]
    assert names == again[::-1] == ["saved", "saved~2"]


def test_numbered_folders_belong_to_the_folder_above(origin):
    namer = SourceNamer()
    pages = [
        ("elm/1", "elm"),
        ("elm/2025-03-01", "elm"),
        ("ash/1", "ash"),
        ("elm/new", "ash"),
        ("ash/new", "elm"),
    ]
    names = [namer.name(origin(f"{folder}/page.html", shop_page(shop))) for folder, shop in pages]
    assert names == ["elm", "elm", "ash", "new", "new~2"]


def test_page_without_the_canonical_link_joins_its_host(origin):
    namer = SourceNamer()
    namer.name(origin("saved/1.html", shop_page("elm", head="<link rel=canonical href=//elm.example/>")))
    assert namer.name(origin("saved/2.html", shop_page("elm", "zzz", 0))) == "elm.example"


def test_users_name_is_no_source(origin, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "someone"))
    assert SourceNamer().name(origin("someone/results/elm.html", shop_page("elm"))) == "input/elm"
