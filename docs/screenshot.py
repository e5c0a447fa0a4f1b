"""Makes table.png from the example pages: python docs/screenshot.py"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import sync_playwright

from deepweave import Workspace
from deepweave.pages.browser import find_browser
from deepweave.settings import default_settings
from deepweave.web import Server

DOCS = Path(__file__).parent

with TemporaryDirectory() as folder, sync_playwright() as playwright:
    settings = replace(default_settings(), store=Path(folder), port=0)
    with Workspace(settings=settings) as workspace:
        workspace.ingest(str(DOCS.parent / "examples/books/*/results.html"), "books")
        server = Server(workspace)
        Thread(target=server.run, daemon=True).start()
        # Text in shades of grey makes a smaller file.
        browser = playwright.chromium.launch(executable_path=find_browser(""), args=["--disable-lcd-text"])
        page = browser.new_page(viewport={"width": 1280, "height": 700})
        columns = "".join(f"&column={name}" for name in ("title", "author", "price", "isbn", "format"))
        page.goto(f"{server.link}&group=entity{columns}")
        page.get_by_role("table").wait_for()
        page.screenshot(path=DOCS / "table.png")
