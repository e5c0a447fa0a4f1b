import signal
from contextlib import ExitStack
from dataclasses import replace

import pytest
from examples.live import running

from deepweave import Workspace
from deepweave.annotation import annotate_page
from deepweave.ontology import load_ontology
from deepweave.pages import make_document, parse_page
from deepweave.settings import default_settings

# A shell starts background jobs deaf to Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

_PAGE = """<html lang="{language}"><head><title>{title}</title>{head}</head><body>
<nav><a href="/">Home</a> <a href="/help">Help</a> <a href="/account">Sign in</a>
<a href="/cart">Cart</a></nav>
<form action="/search"><input name="q" value="{query}"><button>Search</button></form>
<main>{content}</main>{aside}
<footer><a href="/privacy">Privacy policy</a> <a href="/contact">Contact us</a></footer></body></html>"""


@pytest.fixture
def annotated():
    """Annotates some content inside the menu, search box and footer that any site has."""

    def annotate(
        content, domain="books", *, title="Search results", query="", head="", aside="", language="en"
    ):
        html = _PAGE.format(
            content=content, title=title, query=query, head=head, aside=aside, language=language
        )
        page = parse_page(make_document(html, "page.html", address="https://shop.example/search"))
        return annotate_page(page, load_ontology(domain) if domain else None)

    return annotate


@pytest.fixture
def column():
    """One attribute down the records: a value as text, a list where there are several, or None."""

    def values(annotation, name):
        rows = [[str(value.typed) for value in record.values.get(name, ())] for record in annotation.records]
        return [row if len(row) > 1 else next(iter(row), None) for row in rows]

    return values


@pytest.fixture
def live():
    """Starts a live example site by its name. It stops after the test."""
    with ExitStack() as stack:
        yield lambda name: stack.enter_context(running(name))


@pytest.fixture
def live_store(live, tmp_path):
    """Gives a new workspace, and the live example sites of these names as its sources."""
    with ExitStack() as stack:

        def make(*names, **changes):
            files = {"store": tmp_path / "store", "sources_file": tmp_path / "sources.toml"}
            settings = replace(default_settings(), **files, fetch_delay_seconds=0, **changes)
            workspace, sites = stack.enter_context(Workspace(settings=settings)), list(map(live, names))
            for site in sites:
                workspace.sources.add(site.name, site.address, site.domain)
            return workspace, *sites

        yield make
