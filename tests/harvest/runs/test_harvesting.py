import csv
import gzip
import io
import json
import re
from pathlib import Path
from threading import Barrier

import pytest
from pyoxigraph import RdfFormat, parse
from werkzeug import Response

import deepweave

DICKENS = "author=dickens"


def titles(records):
    return sorted(record.fields["title"] for record in records)


def by_dickens(site):
    return [row for row in site.rows if "Dickens" in row["author"]]


def asked(site, part):
    return [path for _, path, _ in site.requests if part in path]


def test_conditions_that_the_form_cannot_take_are_applied(source, workspace):
    site = source()
    report = workspace.harvest("books", {"author": "dickens", "price": "<=13"})
    assert titles(report.records) == sorted(row["title"] for row in by_dickens(site) if row["price"] <= 13)
    (search,) = report.searches
    assert (search.status, search.pages, search.applied) == ("complete", 3, (DICKENS, "price<=13"))
    stored = workspace.query(
        "SELECT ?address { [] a dw:Record ; dw:source/rdfs:label 'inkwell' ; "
        "prov:wasDerivedFrom [ dw:address ?address ; prov:generatedAtTime [] ] }"
    )
    assert len(stored) == search.found > len(search.matches)
    assert all(row["address"].startswith(f"{site.address}s?q=dickens") for row in stored)


def test_the_command_prints_each_format(source, command):
    wanted = len(by_dickens(source()))
    printed = {
        name: command("harvest", "-d", "books", "-q", DICKENS, "-f", name)
        for name in ("csv", "jsonl", "turtle")
    }
    assert [row["source"] for row in csv.DictReader(io.StringIO(printed["csv"].stdout))] == [
        "inkwell"
    ] * wanted
    assert json.loads(printed["jsonl"].stdout.splitlines()[0])["fields"]["author"] == ["Charles Dickens"]
    triples = parse(printed["turtle"].stdout, RdfFormat.TURTLE)
    assert sum(triple.predicate.value.endswith("title") for triple in triples) == wanted
    assert f"cannot take {DICKENS} exactly; applied to the results" in printed["csv"].stderr


def test_paging_stops_at_the_limit(source, workspace):
    site = source()
    (search,) = workspace.harvest("books", DICKENS, pages=2).searches
    assert (search.status, search.found, len(asked(site, "/s?"))) == ("page limit", 10, 2)


@pytest.mark.parametrize(
    ("target", "requests"), [("/s?q=dickens&amp;ref=nav", 3), ("/s?q=dickens&amp;n=4", 4)]
)
def test_a_last_page_that_leads_to_the_first_ends_the_search(source, rewriting, workspace, target, requests):
    site = source()
    rewriting(site, lambda html: html.replace("<span>Next</span>", f'<a rel="next" href="{target}">Next</a>'))
    report = workspace.harvest("books", DICKENS)
    assert (len(report.records), report.searches[0].status) == (len(by_dickens(site)), "complete")
    assert len(asked(site, "/s?")) == requests


def test_details_are_merged_and_survive_a_new_version(source, workspace):
    site = source()
    wanted = {row["title"]: (row["publisher"], row["pages"]) for row in by_dickens(site) if row["price"] < 12}
    records = workspace.harvest("books", [[DICKENS, "price<12"]], details=True).records
    assert {
        each.fields["title"]: (each.fields["publisher"], each.fields["pages"]) for each in records
    } == wanted
    assert len(asked(site, "/item/")) == len(wanted)
    workspace.edits.rename("books", "publisher", "imprint")
    assert workspace.edits.add("books", "shelf", aliases=["Product details"]).pages > 0
    stored = workspace.query("SELECT * { [] books:title ?title ; books:imprint ?imprint }")
    assert {row["title"]: row["imprint"] for row in stored} == {
        title: own[0] for title, own in wanted.items()
    }


def test_a_condition_on_a_detail_needs_details(source, workspace):
    site = source()
    query = [[DICKENS, "pages>500"]]
    (search,) = workspace.harvest("books", query).searches
    assert (len(search.matches), len(search.unjudged)) == (0, len(by_dickens(site)))
    records = workspace.harvest("books", query, details=True).records
    assert titles(records) == sorted(row["title"] for row in by_dickens(site) if row["pages"] > 500) != []


def test_a_detail_page_that_fails_or_shows_another_thing_adds_nothing(source, workspace):
    site = source()
    lost, misled, *_ = by_dickens(site)
    other = next(row for row in site.rows if "Dickens" not in row["author"])
    answers = {
        f"/item/{lost['id']}": Response("Gone", 404),
        f"/item/{misled['id']}": Response(status=302, headers={"Location": f"/item/{other['id']}"}),
    }
    site.meddle = lambda request, response: answers.get(request.path)
    report = workspace.harvest("books", DICKENS, pages=1, details=True)
    assert ["publisher" in record.fields for record in report.records] == [False, False, True, True, True]
    assert "404" in report.searches[0].notes[0]


def test_language_and_currency_take_effect_and_last(source, rewriting, workspace):
    site = source(language="en-GB", currency="CAD")
    rewriting(site, lambda html: html.replace("</span> · ", "</span> · <span>Published 03/04/2011</span> · "))
    fields = workspace.harvest("books", DICKENS, pages=1).records[0].fields
    assert (fields["currency"], fields["published"]) == ("CAD", "2011-04-03")
    assert workspace.edits.add("books", "shelf", aliases=["Deals"]).pages > 0
    assert {row["is"] for row in workspace.query("SELECT * { [] books:currency ?is }")} == {"CAD"}


def test_a_secret_comes_from_the_environment_and_is_kept_nowhere(source, workspace, monkeypatch, command):
    site, sent = source(headers={"X-Api-Key": "${SHOP_KEY}"}), []
    site.meddle = lambda request, response: sent.append(request.headers.get("X-Api-Key"))
    assert "SHOP_KEY" in workspace.harvest("books", DICKENS).searches[0].message
    monkeypatch.setenv("SHOP_KEY", "sesame-0123456789")
    assert command("harvest", "-q", DICKENS, "--warc", "run.warc").exit_code == 0
    assert set(sent) == {"sesame-0123456789"}
    assert not any(b"sesame" in file.read_bytes() for file in Path().rglob("*") if file.is_file())
    assert len(deepweave.extract("run.warc", "books")) >= len(by_dickens(site))


def test_sources_run_side_by_side_and_fail_alone(source, workspace):
    sites, together = [source(name=name) for name in ("good", "broken", "walled")], Barrier(3, timeout=60)
    answers = [None, Response("Oops", 500), Response("<h1>Access denied</h1>", 403, mimetype="text/html")]
    for site, answer in zip(sites, answers, strict=True):

        def meddle(request, response, answer=answer):
            if request.path == "/":
                together.wait()
            return answer if request.path == "/s" else None

        site.meddle = meddle
    report = workspace.harvest("books", [DICKENS, "title=emma"])
    assert [search.status for search in report.searches] == ["complete"] * 2 + ["failed"] * 2 + [
        "blocked"
    ] * 2
    assert report.failed
    assert {record.source for record in report.records} == {"good"}
    assert len(asked(sites[2], "/s?")) == 1


def test_a_block_is_not_reported_as_no_results(source, command):
    page = '<h1>Are you a robot?</h1><form><div class="g-recaptcha" data-sitekey="k"></div></form>'
    source().meddle = lambda request, _: (
        Response(page, mimetype="text/html") if request.path == "/s" else None
    )
    result = command("harvest", "-q", DICKENS)
    assert result.exit_code == 1
    assert "error: inkwell: blocked by a CAPTCHA" in result.stderr


@pytest.mark.parametrize(
    ("title", "answer", "status"),
    [
        ("emma", "<h1>Error</h1><p>Please enter at least 3 characters.</p>", "failed"),
        ("emma", "<div>Es ist ein Fehler aufgetreten.</div>", "failed"),
        ("emma", "<h1>Error</h1><p>No results for your search.</p>", "complete"),
        ("emma", "<p class=error role=alert>Tyvärr, hyllan är tom.</p>", "empty"),
        ("emma", "<p hidden>Invalid search</p><a href=/help>Report an error</a>", "empty"),
        ("emma", "<p>A title or an author is required.</p>", "empty"),
        ("trial and error", "<h1>Trial and Error</h1><p>Hyllan är tom.</p>", "empty"),
    ],
)
def test_an_error_message_is_told_from_an_empty_result(source, workspace, title, answer, status):
    def meddle(request, response):
        if request.path == "/s":
            return Response(f"<title>Shop</title><main>{answer}</main>", mimetype="text/html")
        return response.set_data(response.get_data() + b"<p>A title or an author is required.</p>")

    source().meddle = meddle
    report = workspace.harvest("books", {"title": title})
    assert (report.searches[0].status, report.failed) == (status, status == "failed")


def test_the_forms_page_with_a_message_is_no_result_and_a_book_about_errors_is_one(source, workspace):
    site = source()
    client, (book,) = site.app.test_client(), by_dickens(site)[:1]
    book["title"] = "Trial and Error"
    refusal = client.get("/").text.replace("</h1>", "</h1><p>Your search is too short.</p>")
    for html, outcome in (
        (refusal, ("failed", 0)),
        (client.get(f"/item/{book['id']}").text, ("complete", 1)),
    ):
        page = Response(html, mimetype="text/html")
        site.meddle = lambda request, _, page=page: page if request.path == "/s" else None
        (search,) = workspace.harvest("books", DICKENS).searches
        assert (search.status, search.found) == outcome


def test_queries_that_the_form_turns_down_fail_alone(source, command):
    site, page = source(), "<h1>Error</h1><p>Your search is too short.</p>"
    site.meddle = lambda request, _: (
        Response(page, mimetype="text/html") if request.args.get("q", "dickens") != "dickens" else None
    )
    Path("list.csv").write_text("author\nab\ncd\nef\ndickens\n")
    result = command("harvest", "-d", "books", "--queries", "list.csv")
    assert (result.exit_code, result.stderr.count('error: "Your search is too short."')) == (1, 3)
    assert len(asked(site, "q=dickens")) == 3
    assert command("extract", f"{site.address}s?q=ab", "-d", "books").exit_code == 1
    site.requests.clear()
    assert command("harvest", "-q", DICKENS, "--cover", "4").exit_code == 0
    assert len(asked(site, "/s?")) > len(asked(site, "q=dickens"))


def test_a_source_is_read_by_its_wrapper(source, rewriting, workspace, command):
    site = source(name="plain")
    html = site.app.test_client().get("/s?q=dickens").text
    Path("page.html").write_text(html)
    lines = [
        json.dumps({"page": "page.html", "fields": {"title": row["title"], "author": row["author"]}})
        for row in by_dickens(site)[:2]
    ]
    Path("examples.jsonl").write_text("\n".join(lines))
    command("learn", "examples.jsonl", "--domain", "books", "-o", "shop.json")
    command("source", "add", "taught", site.address, "-d", "books", "--wrapper", "shop.json")
    records = workspace.harvest("books", DICKENS, sources=["taught"]).records
    assert titles(records) == sorted(row["title"] for row in by_dickens(site))
    assert not any("price" in record.fields for record in records)
    rewriting(site, lambda html: re.sub(r"<(/?)(?:h3|div)[^>]*>", r"<\1p>", html))
    assert workspace.harvest("books", DICKENS, sources=["taught"]).searches[0].status == "redesigned"


def test_extract_inspect_and_ingest_take_an_address(source, workspace, command):
    site = source()
    address = f"{site.address}s?q=dickens"
    assert len(deepweave.extract(address, "books")) == 5
    result = command(
        "extract", address, f"{site.address}lost", "-d", "books", "--pages", "2", "--details", "-f", "csv"
    )
    assert [bool(row["publisher"]) for row in csv.DictReader(io.StringIO(result.stdout))] == [True] * 10
    assert (result.exit_code, "lost: answers with status 404" in result.stderr) == (1, True)
    assert deepweave.inspect(address, "books").next == f"{address}&page=2"
    assert len(workspace.ingest(address, "books", max_pages=9).pages) == 3
    with pytest.raises(deepweave.SettingsError, match="need an address"):
        deepweave.extract("page.html", max_pages=2)


def test_a_source_is_reached_through_its_proxy(source, live, workspace):
    proxy = live("inkwell")  # it answers for any host
    site = source(proxy=proxy.address)
    assert workspace.harvest("books", DICKENS, pages=1).records
    assert (site.requests, len(asked(proxy, "/s?"))) == ([], 1)


def test_a_harvests_warc_merges_detail_pages_as_the_harvest_does(source, workspace):
    source()
    report = workspace.harvest("books", "author=austen", details=True, warc="week.warc.gz")
    wanted = [each.fields for each in report.records]
    assert wanted and all("publisher" in fields for fields in wanted)
    assert [each.fields for each in deepweave.extract("week.warc.gz", "books")] == wanted
    again = workspace.ingest("week.warc.gz", "books", source="inkwell")
    assert [page.outcome for page in again.pages] == ["unchanged"] * report.searches[0].pages

    # Unpacked, and with the first detail page lost.
    plain = gzip.decompress(Path("week.warc.gz").read_bytes())
    start = plain.rindex(b"WARC/1.1", 0, plain.index(b"Deepweave-Aside: detail"))
    Path("cut.warc").write_bytes(plain[:start] + plain[plain.index(b"WARC/1.1", start + 1) :])
    first, *others = (each.fields for each in deepweave.extract("cut.warc", "books"))
    assert (first["title"], "publisher" in first, others) == (wanted[0]["title"], False, wanted[1:])


def test_a_harvests_warc_gives_no_records_from_its_front_page(source, rewriting, workspace):
    picks = "".join(
        f"<li><a href=/item/{n}>Staff Pick {n}</a> by Ann Lee <b>$1{n}.50</b></li>" for n in range(5)
    )
    rewriting(source(), lambda html: html.replace("<p>Free shipping", f"<ul>{picks}</ul><p>Free shipping"))
    report = workspace.harvest("books", "author=austen", warc="week.warc.gz")
    archived = deepweave.extract("week.warc.gz", "books")
    assert [each.fields for each in archived] == [each.fields for each in report.records] != []
