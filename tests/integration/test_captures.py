import os
import shutil
from itertools import permutations

import pytest

from deepweave import Workspace, make_document
from deepweave.pages import Origin
from deepweave.pages.templates import Signature
from deepweave.store import known_templates
from deepweave.workspace.source_names import StoredNamer

MONDAY = [("Dune", 9), ("Dune Messiah", 8), ("Dune Road", 7)]
FRIDAY = [("Dune", 5), ("Dune Messiah", 4)]
BOTH = sorted(MONDAY + FRIDAY)
OFFERS = "?r a dw:Record ; books:title ?title ; books:price ?price"


def canonical(path):
    return f'<link rel="canonical" href="https://shop.example{path}">'


def saved_from(path):
    return f"<!-- saved from url=(0040)https://shop.example{path} -->"


def offers(workspace, pattern=OFFERS):
    return sorted((row["title"], row["price"]) for row in workspace.query(f"SELECT * {{ {pattern} }}"))


def history(workspace):
    return offers(workspace, f"GRAPH dwg:history {{ {OFFERS} }}")


def ingest_in_turn(workspace, *pages, **options):
    for day, page in enumerate(pages, 1):
        workspace.ingest(page, "books", captured=f"2025-03-{day:02}", **options)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_newest_capture_wins_in_any_order(workspace, save, order):
    days = [MONDAY, FRIDAY, [("Dune", 3), ("Dune Messiah", 2), ("Dune Sea", 1)]]
    for day in order:
        page = save(f"{day}.html", days[day], canonical("/search?q=dune"))
        workspace.ingest(page, "books", captured=f"2025-03-0{day + 1}")
    assert offers(workspace) == days[2]
    assert history(workspace) == BOTH
    captures = workspace.query("SELECT ?time { [] a dw:Capture ; prov:generatedAtTime ?time }")
    assert [row["time"].day for row in captures] == [3]


def test_an_older_capture_is_reported_as_outdated(workspace, save):
    workspace.ingest(save("new.html", FRIDAY, canonical("/s?q=dune")), "books", captured="2025-03-05")
    report = workspace.ingest(
        save("old.html", MONDAY, canonical("/s?q=dune")), "books", captured="2025-03-01"
    )
    assert [page.outcome for page in report.pages] == ["outdated"]


def test_a_changed_count_is_still_the_same_page(workspace, save):
    old = save("a.html", MONDAY, canonical("/search"), "<h1>3 results</h1>")
    new = save("b.html", FRIDAY, canonical("/search"), "<h1>2 results</h1>")
    ingest_in_turn(workspace, old, new)
    assert offers(workspace) == FRIDAY


def test_a_fetched_address_that_names_the_query_outweighs_a_changed_frame(workspace, save):
    old = save("a.html", MONDAY, saved_from("/s?q=dune"), "<p>Spring sale</p>")
    new = save("b.html", FRIDAY, saved_from("/s?q=dune"), "<p>Free delivery</p>")
    ingest_in_turn(workspace, old, new)
    assert offers(workspace) == FRIDAY


def test_under_a_canonical_address_a_filtered_view_replaces_only_what_it_lists(workspace, save):
    whole = save("a.html", MONDAY, canonical("/s?q=dune"))
    filtered = save("b.html", FRIDAY, canonical("/s?q=dune"), "<p>Only paperbacks</p>")
    ingest_in_turn(workspace, whole, filtered)
    assert offers(workspace) == [*FRIDAY, ("Dune Road", 7)]


def test_links_that_track_the_visit_do_not_make_another_page(workspace, save):
    def books(visit, price):
        return [{"title": t, "price": price, "url": f"https://shop.example/{t}?visit={visit}"} for t in "AB"]

    head = canonical("/search")
    ingest_in_turn(workspace, save("a.html", books(1, 9), head), save("b.html", books(2, 5), head))
    assert offers(workspace) == [("A", 5), ("B", 5)]


@pytest.mark.parametrize(
    "head", [canonical("/search"), saved_from("/search?lang=eng"), '<base href="https://shop.example/">']
)
@pytest.mark.parametrize(
    "echoes",
    [
        ("<h1>Dune</h1>", "<h1>Herbert</h1>"),
        ('<input name=q value="dune">', '<input name=q value="herbert">'),
        ("<p>You searched for dune</p>", "<p>You searched for herbert</p>"),
        ("<p>Leaving on 10.05.2025</p>", "<p>Leaving on 11.05.2025</p>"),
        ("<select><option selected>New</select>", "<select><option selected>Used</select>"),
        ("<b>1</b><a href=#>2</a>", "<a href=#>1</a><b>2</b>"),
    ],
)
def test_other_queries_at_one_address_stay_although_their_results_overlap(workspace, save, head, echoes):
    ingest_in_turn(
        workspace, save("a.html", MONDAY, head, echoes[0]), save("b.html", FRIDAY, head, echoes[1])
    )
    assert offers(workspace) == BOTH


def test_another_date_in_the_heading_is_another_query(workspace, save):
    pages = [
        save(f"{day}.html", records, saved_from("/s?q=dune"), f"<h1>Delivery on {day} May 2025</h1>")
        for day, records in ((10, MONDAY), (11, FRIDAY))
    ]
    ingest_in_turn(workspace, *pages)
    assert offers(workspace) == BOTH


@pytest.mark.parametrize("head", [canonical("/s?q=dune"), saved_from("/s?q=dune"), ""])
@pytest.mark.parametrize(
    "first, second",
    [
        (MONDAY, [("Dune", 9), ("Dune IV", 1), ("Dune V", 2)]),  # one advert on both
        ([("Dune", 1), ("Dune", 2), ("Dune", 3)], [("Dune", 4), ("Dune", 5), ("Dune", 6)]),  # many sellers
    ],
)
def test_the_second_page_of_results_keeps_the_first(workspace, save, head, first, second):
    workspace.ingest(save("page.html", first, head), "books", captured="2025-03-01")
    workspace.ingest(save("page.html", second, head), "books", captured="2025-03-02")
    assert offers(workspace) == sorted({*first, *second})


def test_pages_that_share_only_a_file_name_or_standard_input_stay(workspace, save):
    files = [save("one/page.html", MONDAY), save("two/page.html", FRIDAY)]
    ingest_in_turn(workspace, *files, source="files")
    piped = [
        make_document(save("x.html", records, below="<p>Bye</p>").read_text()) for records in (MONDAY, FRIDAY)
    ]
    ingest_in_turn(workspace, *piped, source="pipe")
    assert offers(workspace) == sorted(BOTH * 2)


def test_captures_of_one_moment_both_stay(workspace, save):
    pages = [save("a.html", MONDAY, canonical("/s")), save("b.html", FRIDAY, canonical("/s"))]
    workspace.ingest(pages, "books", captured="2025-03-01")
    assert offers(workspace) == BOTH


@pytest.mark.parametrize("records", [[], [{"price": 1}], [("Are you a robot?", 0)]])
def test_an_empty_or_block_page_replaces_nothing(workspace, save, records):
    head = saved_from("/s?q=dune")
    ingest_in_turn(workspace, save("a.html", MONDAY, head), save("b.html", records, head))
    assert set(offers(workspace)) >= set(MONDAY)


def test_a_file_saved_over_follows_the_site_even_back_to_an_earlier_text(workspace, save):
    for moment, records in enumerate((MONDAY, FRIDAY, MONDAY)):
        page = save("shop/dune.html", records)
        os.utime(page, (0, 1_700_000_000 + moment / 10))
        assert workspace.ingest(page, "books").records == len(records)
        assert offers(workspace) == records
    assert len(workspace.query("SELECT * { ?r prov:wasDerivedFrom/prov:generatedAtTime ?time }")) == 3


def test_ingesting_again_touched_copied_or_from_elsewhere_adds_nothing(
    workspace, save, tmp_path, monkeypatch
):
    page = save("shop/dune.html", [*MONDAY, MONDAY[0]])
    os.utime(page, (0, 1_700_000_000))
    workspace.ingest("shop", "books")
    everything = "SELECT * { ?s ?p ?o } ORDER BY ?s ?p ?o"
    before = workspace.query(everything)
    page.touch()
    shutil.copytree(page.parent, tmp_path / "backup")
    monkeypatch.chdir(page.parent)
    report = workspace.ingest(["dune.html", "../backup", make_document(page.read_bytes())], "books")
    assert [each.outcome for each in report.pages] == ["unchanged"] * 3
    assert workspace.query(everything) == before
    assert len(offers(workspace)) == 4


def test_touching_an_old_capture_does_not_bring_it_back(workspace, save):
    old, new = save("a.html", MONDAY, canonical("/s")), save("b.html", FRIDAY, canonical("/s"))
    os.utime(old, (0, 1_700_000_000))
    os.utime(new, (0, 1_700_000_100))
    workspace.ingest([old, new], "books")
    old.touch()
    workspace.ingest(old, "books")
    assert offers(workspace) == FRIDAY


def test_a_stated_time_corrects_a_file_date(workspace, save):
    old, new = save("a.html", MONDAY, canonical("/s")), save("b.html", FRIDAY, canonical("/s"))
    workspace.ingest(new, "books", captured="2025-03-05")
    workspace.ingest(old, "books")
    assert offers(workspace) == MONDAY
    workspace.ingest(old, "books", captured="2025-03-01")
    assert (offers(workspace), history(workspace)) == (FRIDAY, MONDAY)


def test_a_given_source_replaces_a_guessed_one_but_not_another_given_one(workspace, save):
    page = save("downloads/a.html", [*FRIDAY, {"price": 1}])
    for source, expected in (
        (None, ["downloads/a"]),
        ("north", ["north"]),
        (None, ["north"]),
        ("south", ["north", "south"]),
    ):
        workspace.ingest(page, "books", source=source)
        assert [(row["source"], row["records"]) for row in workspace.counts()] == [(s, 2) for s in expected]
        assert len(workspace.query("SELECT * { ?s a dw:Source }")) == len(expected)
        assert sorted(row["source"] for row in workspace.set_aside()) == expected


def test_a_later_run_knows_the_templates_of_an_earlier_one(workspace, save):
    workspace.ingest(save("shops/north.html", MONDAY), "books")
    Workspace(settings=workspace.settings).ingest(
        save("shops/later.html", [("Emma", 1), ("Ulysses", 2)]), "books"
    )
    assert workspace.counts() == [{"domain": "books", "source": "shops/north", "records": 5}]


def test_another_domain_keeps_the_first_ones_records(workspace, save, tmp_path):
    (tmp_path / "lots.ttl").write_text(
        "@prefix : <https://lots.example/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
        ":Lot a owl:Class . :title a owl:DatatypeProperty . :price a owl:DatatypeProperty ."
    )
    page = save("a.html", FRIDAY)
    workspace.ingest(page, "books")
    workspace.ingest(page, tmp_path / "lots.ttl")
    assert [(row["domain"], row["records"]) for row in workspace.counts()] == [("books", 2), ("lot", 2)]


def test_correcting_one_time_leaves_what_a_third_capture_supersedes(workspace, save):
    days = [[(title, price + day) for title, price in MONDAY] for day in range(3)]
    first, second, third = (save(f"{day}.html", each, canonical("/s")) for day, each in enumerate(days))
    ingest_in_turn(workspace, first, second)
    workspace.ingest(third, "books")
    workspace.ingest(third, "books", captured="2020-01-01")
    assert offers(workspace) == days[1]


def test_sources_are_named_by_the_templates_that_another_command_adds_meanwhile(workspace):
    def origin(shape):
        return Origin(None, "saved", Signature(frozenset([shape]), (), ()))

    workspace.create()
    one, other = StoredNamer(), StoredNamer()
    with workspace.store.writing() as writer:
        assert one.names([origin(1)], writer) == ["saved"]
        assert other.names([origin(2)], writer) == ["saved~2"]
        assert one.names([origin(3), origin(2), origin(1)], writer) == ["saved~3", "saved~2", "saved"]
        assert len(known_templates(writer)) == 3
