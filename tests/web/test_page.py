"""The web page's journeys, in Chromium. Each store is served under a path prefix, as behind a proxy."""

import re
from contextlib import ExitStack
from dataclasses import replace
from html import escape
from threading import Thread
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright
from tests.awkward.texts import AWKWARD, MIXED
from tests.awkward.texts import shop as awkward_shop
from werkzeug.exceptions import NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.serving import make_server

from deepweave import Workspace, extract, make_document
from deepweave.errors import DeepweaveError
from deepweave.pages.browser import find_browser
from deepweave.settings import default_settings
from deepweave.web import create_app

KNOTS = "Knots <img src=x onerror=alert(1)> Ropes"
BOOKS = [
    ("Sea Charts for Beginners", "Helen Marsh", "9781999841010", "Paperback", "Tallow Lane Press"),
    ("The Quiet Harbour", "Tom Reed", "9781999842147", "Hardcover", "Heron Books"),
    (escape(KNOTS), "Ana Costa", "9781999841072", "Paperback", "Heron Books"),
]
PRICES = ["$21.50", "$9.00", "$14.25"]
PATIENCE = 60_000  # milliseconds; only a failing test waits for them


def shop(site, prices, books=BOOKS, by="by"):
    items = "".join(
        f"<li><h3><a href='/book/{isbn}{place}'>{title}</a></h3><p>{by} {author}</p><p>{form}</p>"
        f"<p>Publisher: {publisher}</p><p>ISBN: {isbn}</p><p class=price>{price}</p></li>"
        for place, ((title, author, isbn, form, publisher), price) in enumerate(
            zip(books, prices, strict=True)
        )
    )
    return (
        f"<title>Books</title><link rel=canonical href='https://{site}/search?q=sea'>"
        f"<script>document.title = 'ran'</script><img src='https://{site}/logo.png'>"
        f"<h1>Search results</h1><ul>{items}</ul>"
    )


LANTERN = shop("lantern.example", PRICES)
QUAY = shop("quay.example", ["£17.00", "£12.00"], BOOKS[:2])


@pytest.fixture(scope="module")
def browser():
    try:
        program = find_browser("")
    except DeepweaveError as error:
        pytest.skip(str(error))
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def serve(tmp_path_factory):
    """Serves a new store of some pages, and gives its workspace and address."""
    stores = DispatcherMiddleware(NotFound())
    server = make_server("127.0.0.1", 0, stores, threaded=True)
    Thread(target=server.serve_forever).start()
    with ExitStack() as stack:
        stack.callback(server.shutdown)

        def mount(*pages, **changes):
            settings = replace(default_settings(), store=tmp_path_factory.mktemp("page"), token="t" * 32)
            workspace = stack.enter_context(Workspace(settings=replace(settings, **changes)))
            workspace.create()
            if pages:
                workspace.ingest([make_document(page, "results.html") for page in pages], "books")
            prefix = f"/store{len(stores.mounts)}"
            stores.mounts[prefix] = create_app(workspace)
            return workspace, f"http://127.0.0.1:{server.port}{prefix}/"

        yield mount


@pytest.fixture(scope="module")
def shops(serve):
    """For the journeys that change nothing."""
    return serve(LANTERN, QUAY)


@pytest.fixture
def visit(browser):
    """Opens a view. No journey may raise, break the content policy, or ask anything of another address."""
    faults = []
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))

        def open_view(served, view="", token=True):
            workspace, address = served
            page.on("response", lambda got: got.url.startswith(address) or faults.append(got.url))
            page.on(
                "console",
                lambda said: (
                    "Security Policy" in said.text
                    and "/api/" not in said.location["url"]
                    and faults.append(said.text)
                ),
            )
            if token:
                context.request.get(address, params={"token": workspace.settings.token})
            page.goto(address + view)
            return page

        yield open_view
    assert faults == []


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def follow(scope, name):
    scope.get_by_role("link", name=name, exact=True).first.click()


def values(page, attribute):
    return page.locator(f".value[id$='-{attribute}']")


def test_dropped_pages_are_shown_and_stored_only_when_kept(serve, visit):
    workspace, _ = served = serve()
    page = visit(served)
    dropped = page.evaluate_handle(
        """(html) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([html], "lantern.html"));
            transfer.items.add(new File([], "blank.html"));
            return transfer;
        }""",
        LANTERN,
    )
    page.get_by_text("No records yet").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.get_by_role("cell", name=KNOTS)).to_be_visible()
    expect(page.get_by_text("blank.html: is empty")).to_be_visible()
    page.get_by_label("Domain").select_option("books")
    expect(page.get_by_text("Read as books")).to_be_visible()
    assert workspace.counts() == []
    press(page, "Keep 3 records")
    expect(page.get_by_text("3 records from 1 source")).to_be_visible()
    assert workspace.counts() == [{"domain": "books", "source": "lantern.example", "records": 3}]


def test_search_facets_and_sorting_are_in_the_address(shops, visit):
    page = visit(shops)
    press(page, "Price")
    ascending = ["9.00 USD", "14.25 USD", "21.50 USD", "12.00 GBP", "17.00 GBP"]
    expect(values(page, "price")).to_have_text(ascending)
    page.get_by_role("checkbox", name="Paperback").click()
    expect(values(page, "price")).to_have_text(["14.25 USD", "21.50 USD", "17.00 GBP"])
    expect(page.get_by_role("checkbox", name="Paperback")).to_be_focused()
    page.get_by_role("searchbox").fill("knots")
    expect(values(page, "title")).to_have_text([KNOTS])
    page.reload()
    expect(page.get_by_role("searchbox")).to_have_value("knots")
    page.get_by_text("Download").click()
    with page.expect_download() as download:
        follow(page, "CSV")
    assert ["Knots" in line for line in download.value.path().read_text().splitlines()] == [False, True]
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("")
    page.go_back()
    expect(values(page, "price")).to_have_text(ascending)


def test_a_range_holds_in_one_currency_and_can_be_removed(shops, visit):
    page = visit(shops)
    page.get_by_label("Price from").fill("15")
    page.get_by_label("Unit of Price").select_option("GBP")
    press(page, "Apply the range of Price")
    expect(values(page, "price")).to_have_text(["17.00 GBP"])
    page.get_by_role("searchbox").fill("knots")
    expect(page.get_by_text("No record matches")).to_be_visible()
    press(page, "Remove the filter Price from 15 in GBP")
    expect(values(page, "price")).to_have_text(["14.25 USD"])


def test_the_table_has_pages(shops, visit):
    page = visit(shops, "app/table?size=2&sort=price")
    press(page, "Next")
    expect(values(page, "price")).to_have_text(["21.50 USD", "12.00 GBP"])
    press(page, "Next")
    expect(page.get_by_text("Page 3 of 3")).to_be_visible()
    expect(page.get_by_role("button", name="Next")).to_be_disabled()


def test_the_plot_has_an_axis_for_each_currency(shops, visit):
    page = visit(shops)
    press(page, "Price plot")
    expect(page.get_by_role("figure")).to_have_text([re.compile("USD.*14.25"), re.compile("GBP.*14.50")])
    dollars = page.get_by_role("figure").first
    expect(dollars.locator(".axis span")).to_have_text(["0", "10", "20", "30"])
    track, line = (dollars.locator(each).bounding_box() for each in (".track", ".whisker"))
    assert (line["x"] - track["x"]) / track["width"] == pytest.approx(9 / 30, abs=0.01)


def test_the_keyboard_reaches_a_value_in_its_saved_page(shops, visit):
    page = visit(shops, "app/table?sort=price&column=title&column=price")
    page.get_by_role("columnheader").last.get_by_role("button").focus()
    for key in ("Tab", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    saved = page.frame_locator("iframe[sandbox='']")
    expect(saved.locator("li dw-mark")).to_contain_text("14.25")
    assert page.frames[1].title() != "ran"
    page.get_by_role("dialog").get_by_role("button", name="Author Ana Costa").click()
    expect(saved.locator("li dw-mark")).to_contain_text("Ana Costa")
    page.get_by_role("button", name="Close").press("Escape")
    expect(values(page, "price").nth(1)).to_be_focused()
    expect(page).not_to_have_url(re.compile("record="))
    page.go_back()
    expect(page.get_by_role("dialog")).to_contain_text("Author on lantern.example")


def test_a_correction_mends_the_source_and_can_be_undone(serve, visit):
    page = visit(serve(shop("lantern.example", PRICES, by="Made by:")))
    follow(page, "Helen Marsh")
    page.get_by_label("This column is").select_option("publisher")
    page.get_by_label("And what is now Publisher is Author").check()
    press(page, "Correct")
    expect(page.get_by_text("Mended 3 records")).to_be_visible()
    expect(values(page, "publisher")).to_have_text([book[1] for book in BOOKS])
    follow(page, "Review the proposal")
    expect(page.get_by_role("article").filter(has_text="Helen Marsh")).to_contain_text("lantern.example")
    follow(page, "Sources")
    follow(page, "Corrections")
    page.get_by_role("button", name="Undo").first.click()
    expect(page.get_by_text("The correction is undone")).to_be_visible()


def test_entities_are_split_and_joined(serve, visit):
    page = visit(serve(LANTERN, QUAY))
    press(page, "Group by entity")
    expect(page.get_by_text("3 entities")).to_be_visible()
    page.get_by_role("rowgroup").filter(has_text="Sea Charts").get_by_text("Split off").first.click()
    expect(page.get_by_text("4 entities")).to_be_visible()
    for box in page.get_by_label("Choose Sea Charts for Beginners to join").all():
        box.check()
    press(page, "Join")
    expect(page.get_by_text("3 entities")).to_be_visible()


def test_a_source_is_removed_only_when_confirmed(serve, visit):
    workspace, _ = served = serve(LANTERN, QUAY)
    page = visit(served, "app/sources")
    press(page, "Remove lantern.example")
    press(page, "Cancel")
    press(page, "Remove quay.example")
    press(page, "Remove")
    expect(page.get_by_role("cell", name="quay.example", exact=True)).to_have_count(0)
    assert [row["source"] for row in workspace.counts()] == ["lantern.example"]


def test_a_value_that_was_set_aside_leads_to_its_page(serve, visit):
    workspace, _ = served = serve(LANTERN)
    workspace.edits.using(despite="records").retype("books", "price", maximum=20)
    page = visit(served, "app/sources")
    follow(page, "Set aside")
    page.get_by_role("row").filter(has_text="21.5").get_by_role("link").click()
    expect(page.frame_locator("iframe").locator("li dw-mark")).to_contain_text("21.50")


def test_attributes_and_their_coverage(shops, visit):
    page = visit(shops, "app/ontology")
    expect(page.get_by_role("row", name=re.compile("^isbn"))).to_contain_text(re.compile("identifies.*100%"))
    follow(page, "Coverage")
    expect(page.get_by_role("row", name="quay.example").get_by_title("2 of 2 records").first).to_have_text(
        "100%"
    )


def test_a_proposal_is_rejected_accepted_compared_and_rolled_back(serve, visit):
    workspace, _ = served = serve(
        shop("lantern.example", PRICES, [(*book[:4], "Heron Books") for book in BOOKS])
    )
    proposal = workspace.proposals.waiting("books")[0]
    page = visit(served, "app/ontology?tab=proposals")
    card = page.get_by_role("article", name=proposal.summary)
    expect(card).to_contain_text("lantern.example")
    press(card, "Reject")
    expect(card).to_have_count(0)
    page.get_by_label("Also those that were rejected").click()
    press(card, "Accept")
    expect(card).to_have_count(0)
    follow(page, "Versions")
    expect(page.get_by_role("insertion")).to_have_text(["Heron Books"])
    press(page, "Roll back to version 1")
    press(page, "Roll back")
    expect(page.get_by_role("deletion")).to_have_text(["Heron Books"])
    assert workspace.versions.diff("books", 1, 3).changes == []


def test_a_refused_proposal_says_why_and_can_be_forced(serve, visit):
    workspace, _ = served = serve(LANTERN)
    record = workspace.query("SELECT ?record { ?record books:publisher [] }")[0]["record"]
    workspace.columns.correct(record, "publisher", "seller")
    page = visit(served, "app/ontology?tab=proposals")
    card = page.get_by_role("article", name="alias")
    press(card, "Accept")
    expect(card.get_by_role("alert")).to_contain_text(re.compile("refused.*aliases"))
    press(card, "Accept anyway")
    expect(page.get_by_text("Version 2 is made")).to_be_visible()


def test_the_editor_runs_a_query_and_its_link_runs_it_again(shops, visit):
    page = visit(shops, "app/query")
    press(page, "Run")
    expect(page.get_by_role("cell", name=KNOTS)).to_be_visible()
    editor = page.get_by_role("textbox", name="Query")
    editor.clear()
    editor.press_sequentially("ASK { ?a }")
    editor.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("yntax error")
    page.keyboard.type("!")
    expect(editor).to_have_value("ASK { ?a }!")
    editor.fill("SELECT (COUNT(*) AS ?n) { [] books:title [] } # a & b")
    press(page, "Copy link")
    expect(page.get_by_text("The link is copied")).to_be_visible()
    page.goto(page.evaluate("navigator.clipboard.readText()"))
    expect(page.get_by_role("cell")).to_have_text(["5"])
    editor.fill("CONSTRUCT WHERE { ?book books:author 'Tom Reed' }")
    press(page, "Run")
    expect(page.get_by_role("region", name="Answer")).to_contain_text('"Tom Reed"')


def test_a_saved_query_takes_arguments(shops, visit):
    page = visit(shops, "app/query")
    follow(page, "Cheapest offers")
    expect(page.get_by_role("cell", name="The Quiet Harbour")).to_have_count(2)
    page.get_by_label("Domain").fill("airfares")
    press(page, "Apply")
    expect(page.get_by_text("No rows")).to_be_visible()


def test_without_the_token_nothing_offers_a_change(shops, visit):
    page = visit(shops, "app/table?group=entity", token=False)
    follow(page, "Helen Marsh")
    expect(page.get_by_role("dialog")).to_contain_text("To correct this column, open the link")
    expect(page.locator("button", has_text=re.compile("Correct|Split"))).to_have_count(0)


def test_the_public_gets_provenance_and_no_saved_page(serve, visit):
    page = visit(serve(LANTERN, public=True), "app/ontology", token=False)
    expect(page.get_by_role("navigation", name="Parts").get_by_role("link")).to_have_text(
        ["Attributes", "Coverage", "Versions"]
    )
    expect(page.get_by_text("Add pages")).to_have_count(0)
    follow(page, "Table")
    follow(page, "Helen Marsh")
    expect(page).to_have_url(re.compile("/record/"))
    expect(page.get_by_role("main")).to_contain_text("lantern.example")


def test_a_failure_says_why_and_can_be_tried_again(shops, visit):
    page = visit(shops, "app/table?sort=colour")
    expect(page.get_by_role("alert")).to_contain_text("colour")
    page.context.set_offline(True)
    follow(page, "Start afresh")
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    page.context.set_offline(False)
    press(page, "Try again")
    expect(values(page, "title")).to_have_count(5)


def test_every_view_fits_a_phone_in_the_dark(shops, visit):
    page = visit(shops, "app/table?group=entity&plot=price")
    page.set_viewport_size({"width": 360, "height": 720})
    page.emulate_media(color_scheme="dark")
    for view, landmark in [
        (None, "Price by source"),
        ("Sources", "Last captured"),
        ("Ontology", "identifies"),
        ("SPARQL", "Saved queries"),
        ("Add pages", "Drop saved pages here"),
    ]:
        if view:
            follow(page, view)
        expect(page.get_by_text(landmark).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 64


def name_field(page, name):
    page.get_by_label("Field", exact=True).fill(name)
    page.keyboard.press("Enter")


def test_a_stored_source_is_taught_by_clicks(serve, visit):
    workspace, _ = served = serve(LANTERN)
    page = visit(served, "app/sources")
    follow(page, "Teach lantern.example")
    saved = page.frame_locator("iframe")
    for name, text in (("title", "The Quiet Harbour"), ("price", "$9.00")):
        name_field(page, name)
        saved.get_by_text(text).click()
    name_field(page, "author")
    saved.get_by_text("by Tom Reed").dblclick(position={"x": 30, "y": 8})
    expect(page.get_by_label("author of example 1")).to_have_value("Tom")
    page.get_by_label("author of example 1").fill("Tom Reed")
    page.keyboard.press("Enter")
    found = page.get_by_role("region", name="Records of results.html")
    expect(found.get_by_text("Ana Costa", exact=True)).to_be_visible()
    expect(found).to_contain_text("14.25")
    expect(found).to_contain_text(KNOTS)
    press(page, "Use for lantern.example")
    press(page, "Use it")
    expect(page.get_by_text("The wrapper read 3 records")).to_be_visible()
    assert len(workspace.query("SELECT * { [] dw:extractedWith ?wrapper ; books:price ?price }")) == 3


def test_an_upload_is_taught_by_keyboard(serve, visit):
    page = visit(serve(), "app/teach")
    upload = {"name": "lantern.html", "mimeType": "text/html", "buffer": LANTERN.encode()}
    page.locator("#files").set_input_files(upload)
    expect(page.frame_locator("iframe").locator("[tabindex='0']")).to_have_count(1)
    name_field(page, "heading")
    for key in ("Enter", "ArrowDown", "ArrowDown", "Enter", "Escape"):  # past the logo and the page's heading
        page.keyboard.press(key)
    expect(page.get_by_label("heading of example 1")).to_be_focused()
    expect(page.get_by_role("region", name="Records of lantern.html")).to_contain_text("The Quiet Harbour")
    with page.expect_download() as download:
        press(page, "Download wrapper")
    records = extract(make_document(QUAY), wrapper=download.value.path())
    assert [record.fields["heading"] for record in records] == [title for title, *_ in BOOKS[:2]]
    press(page, "Keep records and wrapper")
    expect(page.get_by_text("Kept 3 records.")).to_be_visible()


def test_one_box_searches_the_live_sources_into_the_table(serve, visit, live, tmp_path):
    workspace, _ = served = serve(sources_file=tmp_path / "sources.toml", fetch_delay_seconds=0)
    inkwell, closed = live("inkwell"), live("buecherkiste")
    closed.app.view_functions[closed.results_at] = lambda: ("Forbidden", 403)
    for site in (inkwell, closed):
        workspace.sources.add(site.name, site.address, "books")
    page = visit(served)
    box = page.get_by_role("searchbox", name="Search the live sources")
    box.fill("price=cheap")
    box.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("is not a number")

    box.fill("island price<12")
    box.press("Enter")
    wanted = [row["title"] for row in inkwell.rows if "Island" in row["title"] and row["price"] < 12]
    expect(values(page, "title")).to_have_text(wanted)
    expect(page.locator(".live li", has_text="buecherkiste").locator(".danger")).to_have_text("blocked")
    page.reload()
    expect(box).to_have_value("island price<12")
    press(page, "Remove the filter Found by the live search")
    expect(values(page, "title")).to_have_count(len(wanted) + 1)


def test_awkward_text_is_text_in_every_view(serve, visit):
    workspace, address = served = serve()
    text = MIXED["printable"]
    html = awkward_shop(label=AWKWARD["markup"]).replace("$11.50", "-$11.50")  # which is set aside
    workspace.ingest(make_document(html, text), "books", source=text)
    workspace.edits.add("books", "remark", aliases=[text], description=text)
    record = workspace.query("SELECT ?r { ?r dw:rank 2 }")[0]["r"].rpartition("/")[2]
    page = visit(served)
    for view in (
        f"table?record={record}&attribute=title",
        f"table?group=entity&q={quote(AWKWARD['markup'])}",
        f"table?sort={quote(text)}",
        "sources",
        "sources?tab=aside",
        *(f"ontology?tab={tab}" for tab in ("attributes", "coverage", "versions")),
        f"query?query={quote('SELECT * { [] books:title ?title OPTIONAL { [] books:url ?url } }')}",
    ):
        page.goto(f"{address}app/{view}")
        if view.startswith("query"):
            press(page, "Run")
        expect(page.locator("main")).to_contain_text("<img id=pwn")
        assert page.locator("#pwn, [href^=javascript], [src^=javascript]").count() == 0
