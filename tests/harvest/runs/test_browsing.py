"""Sites whose scripts make the form or turn the pages."""

import re

import pytest

from deepweave import DeepweaveError, Workspace, extract, load_settings
from deepweave.pages import Renderer

DICKENS = "author=dickens"


@pytest.fixture(scope="module")
def browser():
    try:
        with Renderer(load_settings()):
            pass
    except DeepweaveError as error:
        pytest.skip(str(error))


def scripted_next(html):
    script = "<script>function turn(page) { location.search = `?q=dickens&page=${page}` }</script>"
    button = rf'<button type="button" onclick="turn(\1)">Next</button>{script}'
    return re.sub(r'<a href="[^"]*page=(\d)">Next</a>', button, re.sub(r'<a href="[^"]*">\d</a>', "", html))


def scripted_form(html):
    return re.sub(r'<form action="/s">(.*?)</form>', r"<script>document.write(`\g<0>`)</script>", html)


def box_without_a_form(html):
    box = """<div><input placeholder="Search by author" onkeydown="
        if (event.key == 'Enter') location = '/s?q=' + this.value">
        <button>×</button></div><script></script>"""
    return re.sub(r'<form action="/s">.*?</form>', box, html)


@pytest.mark.parametrize("change", [scripted_next, scripted_form, box_without_a_form])
def test_the_browser_is_used_where_it_is_needed(browser, source, rewriting, workspace, change):
    rewriting(site := source(), change)
    report = workspace.harvest("books", DICKENS)
    assert report.searches[0].status == "complete"
    assert len(report.records) == sum("Dickens" in row["author"] for row in site.rows)


def test_a_warc_ties_detail_pages_to_a_list_that_the_browser_showed(browser, source, rewriting, workspace):
    rewriting(source(browser=True), lambda html: re.sub(r"\d+ results", "Results", html))
    report = workspace.harvest("books", "title=persuasion", details=True, warc="week.warc")
    assert "publisher" in report.records[0].fields
    assert [each.fields for each in extract("week.warc", "books")] == [each.fields for each in report.records]


def test_without_a_browser_the_first_page_is_kept_and_called_partial(source, rewriting):
    rewriting(source(), scripted_next)
    (search,) = (
        Workspace(settings=load_settings(browser="no-such-browser")).harvest("books", DICKENS).searches
    )
    assert (search.status, search.found) == ("partial", 5)
    assert "no-such-browser" in search.message
