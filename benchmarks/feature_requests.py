"""The web pages and API calls of benchmarks/features.py, over HTTP and by the wall clock."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx
from playwright.sync_api import sync_playwright
from ratios import Bench
from server import serving

from deepweave.pages.browser import find_browser

Timing = tuple[str, float]

TOKEN = "the-token-of-this-benchmark"
VIEWS = ("table", "add", "teach", "sources", "ontology", "query")
READS = """
/api/health /api/openapi.json /api/jobs /api/live-sources /api/domains /api/sources /api/set-aside
/api/corrections /api/pages /api/pages/{page}/copy /api/wrappers /api/wrappers/shop0.example
/api/records/{record} /api/records/{record}/page /api/domains/books/table /api/domains/books/plot
/api/domains/books/coverage /api/domains/books/versions /api/domains/books/versions/1 /api/domains/books/diff
/api/domains/books/proposals /record/{record} /entity/{entity} /source/shop0.example /ontology/books/1
/lookup?iri=urn:deepweave:books:title /.well-known/void /sparql /sparql/queries /export /export/shapes
/export?format=csv&domain=books /export/backup /graphs?default
""".split()  # noqa: SIM905
_LAST_ANSWER = "Math.max(...performance.getEntries().map((entry) => entry.responseEnd ?? 0)) / 1000"


def request_timings(folder: Path) -> Iterator[Timing]:
    """The folder is as the commands of features.py leave it."""
    with (
        chdir(folder),
        serving(folder / ".deepweave") as host,
        httpx.Client(
            base_url=f"http://{host}",
            headers={"Authorization": f"Bearer {TOKEN}"},
            timeout=None,
            trust_env=False,
        ) as client,
    ):
        yield (
            "The first table page after `serve`",
            Bench().seconds(partial(call, client, "GET /api/domains/books/table")),
        )
        rows = call(client, "GET /api/domains/books/table?source=shop1.example").json()["rows"]
        records = [last_part(row["record"]) for row in rows]
        page = call(client, "GET /api/pages").json()["pages"][0]["id"]
        for path in READS:
            line = "GET " + path.format(page=page, record=records[0], entity=last_part(rows[0]["entity"]))
            yield f"`GET {path}`", Bench().turn_about(partial(call, client, line))[0]
        yield from view_timings(host)
        yield from change_timings(client, folder, records)


def view_timings(host: str) -> Iterator[Timing]:
    """From the navigation to the last answer that the view waits for."""
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_browser("")) as browser,
    ):
        tab = browser.new_page()
        tab.goto(f"http://{host}/?token={TOKEN}", wait_until="networkidle")
        for view in VIEWS:
            tab.goto(f"http://{host}/app/{view}", wait_until="networkidle")
            yield f"The web page's `{view}` view", tab.evaluate(_LAST_ANSWER)


def change_timings(client: httpx.Client, folder: Path, records: list[str]) -> list[Timing]:
    timings: list[Timing] = []

    def timed(line: str, *parts: str, **body: Any) -> Any:
        start = time.perf_counter()
        answer = call(client, line.format(*parts), **body)
        timings.append((f"`{line}`", time.perf_counter() - start))
        return answer

    page = {"pages": ("0.html", (folder / "pages/0.html").read_bytes())}
    examples = (folder / "examples.jsonl").read_text("utf-8").splitlines()[0].replace("pages/", "")
    timed("POST /api/copy", files=page)
    timed("POST /api/extract", files=page, data={"domain": "books"})
    timed("POST /api/ingest", files=page, data={"domain": "books", "source": "upload.example"})
    timed("POST /api/learn", files=page, data={"examples": examples})
    timed("POST /api/searches", json={"domain": "books", "query": "author=dickens"})
    timed("POST /api/entities/join", json={"records": records[:2]})
    timed("POST /api/entities/split", json={"record": records[0]})
    column = {"record": records[0], "attribute": "publisher", "to": "seller"}
    mended = timed("POST /api/corrections", json=column).json()["result"]
    timed("POST /api/domains/books/proposals/{}/reject", proposal := mended["proposals"][0]["id"])
    timed("POST /api/domains/books/proposals/{}/accept", proposal, json={"despite": ["aliases", "synonymy"]})
    timed("POST /api/domains/books/rollback", json={"version": 1})
    timed("DELETE /api/corrections/{}", mended["correction"]["id"])
    timed("DELETE /api/wrappers/shop0.example?annotate=true")
    timed("PUT /api/wrappers/shop0.example", files={"wrapper": (folder / "shop.wrapper").read_bytes()})
    timed("DELETE /api/sources/shop2.example")
    return timings


def call(client: httpx.Client, line: str, **body: Any) -> httpx.Response:
    """A job is waited for."""
    answer = client.request(*line.split(), **body, follow_redirects=True)
    if answer.status_code == 202:
        job = urlsplit(answer.headers["Location"]).path
        while (answer := client.get(job)).json()["state"] in ("waiting", "running"):
            time.sleep(0.02)
        if answer.json()["state"] == "failed":
            raise RuntimeError(f"{line}: {answer.text}")
    return answer.raise_for_status()


def last_part(iri: str) -> str:
    return iri.rpartition("/")[2]
