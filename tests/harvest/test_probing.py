"""Query Reset and coverage, on the live example sites."""

import pytest
from examples.live.site import has_words
from flask import request

from deepweave.harvest.coverage import Frontier, Term
from deepweave.ontology import load_ontology


def searches(site):
    return [path for _, path, _ in site.requests if path.startswith(site.results_at)]


def first_row(workspace, query="author=austen"):
    return workspace.harvest("books", query).matches[0]


def findings(workspace):
    return {each.to: each for each in workspace.columns.corrections()}


def test_query_reset_names_columns_once_and_tells_evolution(live_store):
    workspace, site = live_store("marginalia")
    report = workspace.harvest("books", "contributor=Pell")
    wanted = [(row["title"], row["series"]) for row in site.rows if row["contributor"] == "Nora Pell"]
    assert [(each.fields["title"], each.fields["series"]) for each in report.records] == wanted
    assert "Query Reset named" in report.searches[0].notes[0]
    assert set(findings(workspace)) == {"series", "contributor", "author"}
    assert workspace.counts()[0]["records"] == len(wanted)  # what the probes found is not stored
    proposed = {
        change.instance.value
        for proposal in workspace.proposals.waiting("books")
        for change in proposal.changes
        if proposal.doubt == "from Query Reset" and change.attribute == "series"
    }
    assert {series for _, series in wanted} <= proposed <= {row["series"] for row in site.rows}

    site.requests.clear()
    assert first_row(workspace).record.fields["author"] == ["Jane Austen"]
    assert len(searches(site)) == 1


def test_a_budget_is_kept_and_the_next_harvest_goes_on(live_store):
    workspace, site = live_store("marginalia", reset_requests=9)
    assert "reset_requests" in workspace.harvest("books", "author=austen").searches[0].notes[-1]
    assert len(searches(site)) == 1 + 9
    assert len(findings(workspace)) == 2
    workspace.harvest("books", "title=island")
    assert len(findings(workspace)) == 3


def test_without_query_reset_the_columns_stay_misread(live_store):
    workspace, site = live_store("marginalia", reset_requests=0)
    assert "series" not in first_row(workspace).record.fields
    assert len(searches(site)) == 1


def test_a_users_word_outranks_a_probes(live_store):
    workspace, _ = live_store("marginalia")
    row = first_row(workspace)
    workspace.columns.correct(row.iri, "series", "category")
    workspace.columns.undo(findings(workspace)["contributor"].id)
    fields = first_row(workspace, "author=dickens").record.fields
    assert (fields["category"], "series" in fields, "contributor" in fields) == ("London Lives", False, False)
    assert {to: each.is_probed for to, each in findings(workspace).items()} == {
        "author": True,
        "category": False,
    }


@pytest.mark.parametrize(
    ("searched", "named"), [(["author"], {"author"}), (["author", "contributor", "series"], set())]
)
def test_fields_that_are_ignored_or_search_everything_name_nothing(searched, named, live_store):
    workspace, site = live_store("marginalia")

    def results():
        found = [row for row in site.rows if has_words(row, request.args["f2"], *searched)]
        return site.render(**site.paged(found, request.args.get("p", 1, int)))

    site.app.view_functions[site.results_at] = results
    workspace.harvest("books", "author=austen")
    assert len(searches(site)) > 6
    assert set(findings(workspace)) == named


def test_a_block_during_the_probes_is_reported_and_leaves_them_to_do(live_store):
    workspace, site = live_store("marginalia")
    is_open = False
    site.app.before_request(lambda: None if is_open or len(searches(site)) < 2 else ("Forbidden", 403))
    (search,) = workspace.harvest("books", "author=austen").searches
    assert (search.status, len(searches(site)), findings(workspace)) == ("blocked", 3, {})
    is_open = True
    assert first_row(workspace).record.fields["series"] == "Country Matters"


def test_columns_that_only_their_order_tells_apart(live_store):
    workspace, site = live_store("marginalia")

    @site.app.after_request
    def as_a_list(response):
        for old, new in {"table>": "ul>", "tr>": "li>", "<td>": "<div>", "</td>": "</div>"}.items():
            response.data = response.data.replace(old.encode(), new.encode())
        return response

    fields = first_row(workspace).record.fields
    (row,) = (row for row in site.rows if row["title"] == fields["title"])
    assert (fields["series"], *fields["contributor"], *fields["author"]) == (
        row["series"],
        row["contributor"],
        "Jane Austen",
    )


def test_a_list_of_one_is_read_by_the_shape_of_a_longer_list(live_store):
    workspace, site = live_store("marginalia")
    for title, author in [("Dracula", "Bram Stoker"), ("Frankenstein", "Mary Shelley")]:
        site.requests.clear()
        report = workspace.harvest("books", {"title": title})
        assert any("empty search" in note for note in report.searches[0].notes) == (title == "Dracula")
        (record,) = report.records
        assert [record.fields[name] for name in ("title", "author", "series")] == [
            title,
            [author],
            "After Dark",
        ]
    assert (len(searches(site)), workspace.counts()[0]["records"]) == (1, 2)


@pytest.mark.parametrize(
    ("name", "seed", "pages"), [("dustyshelf", "author=austen", 18), ("forecourt", "make=Renault", 14)]
)
def test_a_source_is_covered_within_the_budget(name, seed, pages, live_store):
    workspace, site = live_store(name)
    report = workspace.harvest(site.domain, seed, cover=pages)
    assert sum(search.new for search in report.searches) == len(report.matches) == len(site.rows)
    assert sum(search.pages for search in report.searches[1:]) <= pages
    assert len({search.query for search in report.searches}) == len(report.searches)


def test_the_next_term_is_common_but_not_the_echo_of_a_query():
    frontier = Frontier(load_ontology("books"), [], has_keywords=True)
    titles = ["The Sea", "Sea Charts", "Harbours", "Knots"]
    records = [{"title": [title], "author": ["Helen Marsh"], "price": ["$100"]} for title in titles]
    frontier.add(records, records)
    terms = list(iter(frontier.take, None))
    assert terms[0] == Term("title", "sea", is_keyword=True)
    assert {term.text for term in terms} == {"the", "sea", "charts", "harbours", "knots", "helen", "marsh"}
