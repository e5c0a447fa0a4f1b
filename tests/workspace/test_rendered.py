import asyncio
import sys
from pathlib import Path

import pytest

import deepweave
from deepweave.pages import Renderer, rendering

SHOP = Path(__file__).with_name("shop.html").read_text("utf-8")
# Only a browser works out that the first of the two amounts is struck through.
SALE = SHOP.replace("<p>Price: ", "<p><span class=a>$5.00</span> <span>").replace(
    "</head>", "<style>.a {--line: line-through; text-decoration: var(--line)}</style></head>"
)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def launches(monkeypatch):
    """Counts the browser's starts, and skips the test where there is no browser."""
    launch, started = Renderer._launch, []

    def counting(renderer):
        started.append(renderer)
        try:
            return launch(renderer)
        except deepweave.DeepweaveError as error:
            if "rendering needs" in str(error):
                pytest.skip(str(error))
            raise

    monkeypatch.setattr(Renderer, "_launch", counting)
    return started


def test_one_browser_serves_a_batch_and_a_page_that_fails_costs_only_itself(launches, monkeypatch):
    measure, script = Renderer._layout, rendering.MEASURE

    def failing_once(renderer, document, properties):
        monkeypatch.setattr(rendering, "MEASURE", "() => broken()" if document.name == "b" else script)
        return measure(renderer, document, properties)

    monkeypatch.setattr(Renderer, "_layout", failing_once)
    pages = [deepweave.make_document(SHOP, name) for name in "abc"]
    first, failure, last = deepweave.extract_pages(pages, "books", render=True)
    assert (len(first.records), len(last.records), len(launches)) == (3, 3, 1)
    assert str(failure).startswith("b: cannot be rendered")


def test_rendering_works_inside_an_event_loop(launches):
    async def as_in_a_notebook():
        return deepweave.extract(deepweave.make_document(SHOP), "books", render=True)

    assert len(asyncio.run(as_in_a_notebook())) == 3
    assert launches


def test_the_last_ingest_of_a_page_decides_how_it_is_read(launches):
    Path("sale.html").write_text(SALE, "utf-8")
    details = "SELECT ?d { GRAPH dwg:details { [] dw:details ?d } } ORDER BY ?d"
    seen = []
    with deepweave.Workspace() as workspace:
        for render in (False, True, True, False):
            (page,) = workspace.ingest("sale.html", "books", render=render).pages
            seen.append((page.outcome, workspace.query(details)))
            assert len(workspace.query("SELECT * { ?r a dw:Record }")) == 3
        assert len(workspace.query("SELECT * { GRAPH dwg:details { ?capture dw:file [] } }")) == 1
    outcomes, (plain, rendered, _, plain_again) = zip(*seen, strict=True)
    assert outcomes == ("stored", "stored", "unchanged", "stored")
    assert plain == plain_again != rendered


def test_without_playwright_nothing_is_done_unless_rendering_is_turned_off(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    monkeypatch.setenv("DEEPWEAVE_RENDER", "true")
    page = deepweave.make_document(SHOP)
    with pytest.raises(deepweave.DeepweaveError, match=r"playwright.*deepweave\[render]"):
        deepweave.Workspace().ingest(page, "books")
    assert not list(tmp_path.iterdir())
    assert len(deepweave.extract(page, "books", render=False)) == 3
