import re
from dataclasses import replace
from pathlib import Path

import pytest

import deepweave
from deepweave import ExamplesError, NotFoundError, OntologyError, RedesignError, WrapperError
from deepweave.wrappers import load_wrapper


def values(workspace, attribute, domain="books"):
    return sorted(row["v"] for row in workspace.query(f"SELECT ?v {{ [] {domain}:{attribute} ?v }}"))


def wrapped(workspace):
    return len(workspace.query("SELECT * { ?record dw:extractedWith [ a dw:Wrapper ] }"))


@pytest.fixture
def odd(shop):
    """A wrapper that no annotation would agree with: its publisher is the shelf."""
    fields = {"title": "Knots and Ropes", "publisher": "A9"}
    return deepweave.learn([{"page": "one.html", "fields": fields}], styles=False).wrapper


def test_without_a_domain_one_is_made_of_the_wrappers_fields(workspace):
    report = workspace.ingest("one.html", wrapper="shop.wrapper")
    assert (report.domain, report.records, report.values_set_aside) == ("shop", 4, 0)
    assert values(workspace, "price", "shop") == [9, 14.25, 21.5, 30.1]
    assert set(values(workspace, "currency", "shop")) == {"USD"}
    assert wrapped(workspace) == 4
    assert workspace.ingest("one.html", wrapper="shop.wrapper").pages[0].outcome == "unchanged"


def test_a_wrappers_domain_is_never_a_file(workspace):
    with pytest.raises(OntologyError, match="cannot name a domain"):
        workspace.ingest("one.html", wrapper=replace(load_wrapper("shop.wrapper"), domain="./one.html"))


def test_a_field_that_the_domain_lacks_is_reported_and_comes_with_its_attribute(workspace, caplog):
    workspace.ingest("one.html", "books", wrapper="shop.wrapper")
    assert "ontology add books shelf" in caplog.text
    workspace.edits.add("books", "shelf", kind="code")
    assert values(workspace, "shelf") == ["A9", "B7", "C2", "D4"]


def test_records_outlast_changes_of_the_ontology_and_a_plain_ingest(workspace, odd):
    workspace.ingest("one.html", "books", wrapper=odd, source="shop")
    workspace.edits.rename("books", "publisher", "imprint")
    assert workspace.ingest("one.html", "books").pages[0].outcome == "unchanged"
    assert (values(workspace, "imprint"), values(workspace, "price")) == (["A9", "B7", "C2", "D4"], [])
    assert wrapped(workspace) == 4


def test_a_source_keeps_its_wrapper_until_it_is_forgotten(workspace, odd):
    workspace.ingest("one.html", "books")
    assert workspace.wrappers.use("shop.example", odd).records == 4
    workspace.ingest("two.html", "books")
    assert (len(values(workspace, "publisher")), wrapped(workspace)) == (7, 7)
    workspace.wrappers.forget("shop.example")
    workspace.ingest("two.html", "books")
    assert (values(workspace, "price"), wrapped(workspace)) == ([7.95, 12.75, 18.4], 4)
    with pytest.raises(NotFoundError, match="has no wrapper"):
        workspace.wrappers.get("shop.example")


def test_using_a_wrapper_can_be_undone(workspace, odd):
    workspace.ingest("one.html", "books", wrapper=odd)
    workspace.wrappers.forget("shop.example", annotate=True)
    assert (values(workspace, "price"), wrapped(workspace)) == ([9, 14.25, 21.5, 30.1], 0)


def test_a_wrapper_without_a_required_attribute_is_refused(workspace):
    wrapper = deepweave.learn([{"page": "one.html", "fields": {"price": "$9.00"}}], styles=False).wrapper
    with pytest.raises(WrapperError, match="needs title"):
        workspace.ingest("one.html", "books", wrapper=wrapper)


def test_a_wrapper_that_fits_no_stored_page_is_not_used(shop, workspace):
    workspace.ingest(shop.page("new.html", shop.books, redesigned=True), "books")
    with pytest.raises(WrapperError, match="finds no records"):
        workspace.wrappers.use("shop.example", "shop.wrapper")
    assert workspace.wrappers.list() == []


def test_removing_a_source_removes_its_wrapper(workspace):
    workspace.ingest("one.html", "books", wrapper="shop.wrapper")
    workspace.sources.remove("shop.example")
    with workspace.store.reading() as reader:
        assert not [quad for quad in reader.scan() if "wrapper" in str(quad).lower()]


def test_a_redesign_leaves_the_store_alone_and_is_relearned_from_it(shop, workspace):
    workspace.ingest(["one.html", "two.html"], "books", wrapper="shop.wrapper")
    before = values(workspace, "price")
    dearer = (*shop.books[0][:2], "23.00", "B7")
    shop.page(
        "one.html", [dearer, *shop.books[1:3], ("Entirely New", "Kim Vale", "5.00", "H8")], redesigned=True
    )
    with pytest.raises(RedesignError):
        workspace.ingest("one.html", "books")
    assert values(workspace, "price") == before
    for former in ("shop.wrapper", "shop.example"):
        relearned = workspace.wrappers.relearn(former, "one.html", styles=False).wrapper
        shown = [record.shown for record in deepweave.extract("one.html", wrapper=relearned)]
        assert [(each["price"], each["shelf"]) for each in shown] == [
            ("$23.00", "B7"),
            ("$9.00", "C2"),
            ("$14.25", "A9"),
            ("$5.00", "H8"),
        ]
    assert workspace.ingest("one.html", wrapper=relearned).domain == "books"


def test_relearning_names_the_fields_that_it_lost_or_doubts(shop, workspace):
    workspace.ingest("one.html", "books", wrapper="shop.wrapper")
    changed = [
        (title, author, f"1{price}" if n else price, "Z0")
        for n, (title, author, price, _) in enumerate(shop.books[:4])
    ]
    notes = " ".join(
        workspace.wrappers.relearn(
            "shop.example", shop.page("new.html", changed, redesigned=True), styles=False
        ).notes
    )
    assert "lacks shelf" in notes
    assert "check price: only 1 of 4" in notes


def test_a_field_that_a_whole_batch_lacks_is_named(shop, caplog):
    wrapper = load_wrapper("shop.wrapper")
    wrapper = replace(
        wrapper, fields=tuple(replace(each, required=each.name != "price") for each in wrapper.fields)
    )
    html = Path(shop.page("many.html", shop.books * 15)).read_text()
    deepweave.extract(deepweave.make_document(re.sub("<span.*?</span>", "", html)), wrapper=wrapper)
    assert "none of 105 records has price" in caplog.text


def test_a_wrapper_that_serves_two_domains_is_relearned_in_the_one_named_or_the_newest(shop, workspace):
    workspace.ingest("one.html", wrapper="shop.wrapper", captured="2025-03-02")
    workspace.ingest("one.html", "books", wrapper="shop.wrapper", captured="2025-03-01")
    page = shop.page("new.html", shop.books[:4], redesigned=True)
    for given, wanted in ((None, "shop"), ("books", "books")):
        assert workspace.wrappers.relearn("shop.wrapper", page, given, styles=False).wrapper.domain == wanted


def test_relearning_needs_a_page_with_a_stored_record(shop, workspace):
    workspace.ingest("two.html", "books", wrapper="shop.wrapper")
    with pytest.raises(ExamplesError, match="no new page shows one of the 3 stored records"):
        workspace.wrappers.relearn("shop.wrapper", shop.page("new.html", shop.books[:4], redesigned=True))


def test_extract_names_and_types_fields_by_a_domain(shop):
    wrapper = deepweave.learn(
        [{"page": "one.html", "fields": {"Title": "Knots and Ropes", "Our price": "$14.25"}}], styles=False
    ).wrapper
    (record, *_) = deepweave.extract("two.html", "books", wrapper=wrapper)
    assert record.fields == {"title": "Salt and Cedar", "price": 12.75, "currency": "USD"}


def test_relearning_knows_values_that_markup_runs_together(shop, workspace):
    workspace.ingest("one.html", "books", wrapper="shop.wrapper")
    record = "<li><span class=t>{0}</span><span class=a>{1}</span><span class=p>${2}</span>"
    Path("new.html").write_text("".join(record.format(*book) for book in shop.books))
    wrapper = workspace.wrappers.relearn("shop.wrapper", "new.html", styles=False).wrapper
    assert [each["title"] for each in deepweave.extract("new.html", wrapper=wrapper).rows()] == [
        title for title, *_ in shop.books
    ]
