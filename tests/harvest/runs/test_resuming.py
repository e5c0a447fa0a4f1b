import subprocess
import sys
from threading import Event

import pytest


def paths(site):
    return [path for _, path, _ in site.requests if path != "/robots.txt"]


def killed_at(site, part, *arguments):
    """Runs a harvest, and kills it while it waits for the page whose address has that part."""
    reached, over = Event(), Event()

    def hold(request, response):
        if part in request.full_path:
            reached.set()
            over.wait(60)

    site.meddle = hold
    with subprocess.Popen([sys.executable, "-m", "deepweave", "harvest", *arguments]) as process:
        is_reached = reached.wait(120)
        process.kill()
    over.set()
    site.requests.clear()
    assert is_reached


def test_a_killed_harvest_fetches_only_what_is_left(source, workspace, tmp_path):
    site = source()
    (watchlist := tmp_path / "list.csv").write_text("author\nBrontë\ndickens\n")
    killed_at(site, "dickens&ref=nav&page=3", "--queries", "list.csv")
    resumed = workspace.harvest("books", watchlist)
    assert paths(site) == ["/", "/s?q=dickens&ref=nav&page=3"]
    assert [(search.status, search.resumed) for search in resumed.searches] == [("complete", True)] * 2
    again = workspace.harvest("books", watchlist)
    assert (again.records, again.changes, again.searches[0].resumed) == (resumed.records, [], False)


def test_a_search_that_lived_in_a_session_is_sent_again(source, workspace):
    site = source("dustyshelf")
    killed_at(site, "start=10", "-q", "author=dickens")
    report = workspace.harvest("books", "author=dickens")
    assert paths(site) == ["/", "/search.asp", "/results.asp", "/results.asp?start=10"]
    assert len(report.records) == sum("Dickens" in row["author"] for row in site.rows)


@pytest.mark.parametrize("fresh", [False, True])
def test_changes_that_were_never_told_are_not_lost(source, workspace, fresh):
    def interrupt(event):
        if hasattr(event, "changes"):
            raise KeyboardInterrupt

    site = source()
    with pytest.raises(KeyboardInterrupt):
        workspace.harvest("books", "author=dickens", on_event=interrupt)
    site.requests.clear()
    report = workspace.harvest("books", "author=dickens", fresh=fresh)
    assert len(report.changes) == len(report.records) > 0
    assert bool(site.requests) == fresh


def test_a_page_whose_details_were_interrupted_is_not_done(source, workspace):
    def interrupt(event):
        raise KeyboardInterrupt

    source(delay=0.05)
    with pytest.raises(KeyboardInterrupt):
        workspace.harvest("books", "author=dickens", pages=2, details=True, on_event=interrupt)
    report = workspace.harvest("books", "author=dickens", pages=2, details=True)
    assert report.searches[0].resumed
    assert ["publisher" in record.fields for record in report.records] == [True] * len(report.records)
