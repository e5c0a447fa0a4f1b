from dataclasses import replace
from decimal import Decimal

import pytest
from click.testing import CliRunner

from deepweave import OntologyError, Workspace, make_document
from deepweave.cli.app import app
from deepweave.settings import default_settings
from deepweave.workspace.table import SOURCE, Selection

_BOOK = """<li class="book {5}"><h2 class="title"><a href="/book/{0}">{0}</a></h2>
<p class="by">by <a href="/who/{1}">{1}</a></p><p><b>Publisher:</b> <span class="firm">{2}</span></p>
<p class="price">{3}</p><p>Shipping: <span class="extraFee">{4}</span></p></li>"""
FIRST = [
    ("The Salt Road", "Maria Okafor", "Tidewater Press", "€12.50", "€30.00", "odd"),
    ("A Northern Sea", "Peter Lindqvist", "Fulmar Books", "€8.99", "€20.00", "even"),
    ("Sea Charts", "Helen Marsh", "Quayside Publishing", "€21.00", "€25.00", "odd"),
]
LATER = [("Spring Tides", "Omar Haddad", "Ebb Press", "€5.00", "€9.00", "even"), *FIRST[:1]]
FIRMS = [book[2] for book in FIRST]


def shop(host, books, query="sea"):
    items = "".join(_BOOK.format(*book) for book in books)
    html = f'<html lang="en"><title>{host}</title><h1>Results for {query}</h1><ul>{items}</ul></html>'
    return make_document(html, address=f"https://{host}/search?q={query}")


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(settings=replace(default_settings(), store=tmp_path, learn=False))
    workspace.ingest([shop("a.example", FIRST), shop("b.example", FIRST)], "books")
    return workspace


def rows(workspace, source="a.example"):
    return list(workspace.table("books").rows(Selection(filters={SOURCE: source})))


def column(workspace, name, source="a.example"):
    return [row.fields.get(name) for row in rows(workspace, source)]


def correct(workspace, attribute, to, **options):
    return workspace.columns.correct(rows(workspace)[0].record, attribute, to, **options)


def test_a_correction_mends_one_source_holds_for_later_pages_and_can_be_undone(workspace):
    mended = correct(workspace, "publisher", "seller")
    assert (mended.records, column(workspace, "seller")) == (3, FIRMS)
    assert column(workspace, "publisher") == [None] * 3
    assert column(workspace, "publisher", "b.example") == FIRMS
    assert correct(workspace, "publisher", "seller").records == 0
    workspace.ingest(shop("a.example", LATER, "tides"), "books")
    assert column(workspace, "seller") == [*FIRMS[1:], "Ebb Press", FIRMS[0]]  # a repeat shows once
    assert workspace.columns.undo(mended.correction.id).records == 5
    assert column(workspace, "publisher") == [*FIRMS[1:], "Ebb Press", FIRMS[0]]
    assert workspace.columns.corrections() == workspace.proposals.waiting("books") == []


def test_the_label_is_proposed_and_the_correction_outlasts_changes_to_the_ontology(workspace):
    (proposal,) = correct(workspace, "publisher", "seller").proposals
    assert proposal.summary.startswith('seller: add alias "Publisher"')
    assert (proposal.evidence.sources, workspace.proposals.waiting("books")) == (("a.example",), [proposal])
    workspace.edits.rename("books", "seller", "vendor")
    assert column(workspace, "vendor") == FIRMS
    workspace.edits.retire("books", "publisher")  # annotation no longer finds the column at all
    assert column(workspace, "vendor") == FIRMS


def test_a_column_without_a_label_has_its_values_proposed(workspace):
    (proposal,) = correct(workspace, "author", "contributor").proposals
    assert [change.instance.value for change in proposal.changes] == [book[1] for book in FIRST]


def test_a_corrected_column_can_be_corrected_again_or_left_out(workspace):
    correct(workspace, "publisher", "seller")
    correct(workspace, "seller", "series")
    assert column(workspace, "series") == FIRMS and len(workspace.columns.corrections()) == 1
    correct(workspace, "series", None)
    record = workspace.evidence(rows(workspace)[0].id).as_dict()
    assert FIRMS[0] in record["leftover"] and not {"publisher", "seller", "series"} & set(record["values"])


def test_the_page_of_a_record_that_is_all_a_users_word_says_so(workspace):
    row = rows(workspace)[0]
    workspace.edits.correct(row.record, dict.fromkeys(row.fields) | {"title": "Another Road"})
    assert "The record is from embedded markup or from a user" in workspace.evidence(row.id).html()


def test_two_columns_swap_and_keep_their_currency(workspace):
    mended = correct(workspace, "shipping", "price", swap=True)
    assert (column(workspace, "price"), column(workspace, "currency")) == ([30, 20, 25], ["EUR"] * 3)
    assert column(workspace, "shipping")[0] == Decimal("12.5")
    workspace.columns.undo(mended.correction.id)
    assert column(workspace, "shipping") == [30, 20, 25] and not workspace.columns.corrections()


def test_a_word_on_one_record_comes_before_that_on_its_column(workspace):
    workspace.edits.correct(rows(workspace)[1].id, {"seller": "The Author"})
    correct(workspace, "publisher", "seller")
    assert column(workspace, "seller") == [FIRMS[0], "The Author", FIRMS[2]]


def test_a_correction_that_makes_no_sense_changes_nothing(workspace):
    for attribute, to, cause in [
        ("publisher", "price", "'Tidewater Press' is not clearly one"),
        ("title", None, "would be invalid"),
        ("isbn", "series", "no column gives this record its isbn"),
        ("currency", "series", "comes with price"),
        ("publisher", "seler", "did you mean seller"),
    ]:
        with pytest.raises(OntologyError, match=cause):
            correct(workspace, attribute, to)
    assert not workspace.columns.corrections()


def test_a_label_that_follows_another_value_is_the_same_in_every_record(workspace):
    page = shop("c.example", FIRST).html
    for year in (1999, 2005, 2011):
        page = page.replace("<b>Publisher:</b>", f"<b>Published: {year} Publisher:</b>", 1)
    workspace.ingest(make_document(page), "books", source="c.example")
    workspace.columns.correct(rows(workspace, "c.example")[0].id, "publisher", "seller")
    assert column(workspace, "seller", "c.example") == FIRMS


def test_removing_a_source_removes_its_corrections(workspace):
    correct(workspace, "publisher", "seller")
    workspace.sources.remove("a.example")
    assert not workspace.columns.corrections()


def test_the_commands_correct_list_and_undo(workspace):
    def run(*arguments):
        result = CliRunner().invoke(app, ["column", *arguments, "--store", str(workspace.store.path)])
        assert result.exit_code == 0, result.output
        return result.output

    assert "3 records of a.example changed" in run("correct", rows(workspace)[0].id, "publisher", "-")
    listed = run("list")
    assert "publisher -> (none)  Tidewater Press" in listed
    run("undo", listed.split()[0])
    assert column(workspace, "publisher") == FIRMS
