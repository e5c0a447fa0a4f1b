import json
from pathlib import Path

import pytest

import deepweave

SHOP = Path(__file__).with_name("shop.html")


def test_the_page_and_its_readings_are_described():
    found = deepweave.inspect(SHOP, "books")
    assert (found.source, found.language, found.query, found.records) == ("lantern.example", "en", ["sea"], 3)
    chosen, *others = found.readings
    assert (chosen.form, chosen.records, chosen.path) == ("list", 3, "ul.results > li.book")
    assert chosen.first_record.startswith("The Salt Road to the Sea Author: Maria Okafor")
    assert chosen.corr > 0
    assert not chosen.differences
    assert "empty" in {other.form for other in others}
    assert all(min(difference.weight for difference in other.differences) < 0 for other in others)
    assert json.loads(json.dumps(found.as_dict()))["readings"][0]["path"] == chosen.path


def test_the_columns_are_those_of_the_result_with_their_reasons():
    columns = {column.attribute: column for column in deepweave.inspect(SHOP, "books").columns}
    records = deepweave.extract(SHOP, "books")
    assert columns.keys() - {None} == records[0].fields.keys()
    publisher = columns["publisher"]
    assert publisher.samples == [record.shown["publisher"] for record in records]
    assert (publisher.label, publisher.share) == ("Publisher", 1)
    assert any("label" in reason.feature and reason.weight > 0 for reason in publisher.reasons)
    assert publisher.runner_up.log_odds < publisher.log_odds
    assert (columns["url"].origin, columns["currency"].origin) == ("link", "unit")


def test_an_unnamed_column_shows_the_attribute_that_it_did_not_get():
    html = SHOP.read_text("utf-8")
    for shelf in ("upper gallery", "back room", "cellar stairs"):
        html = html.replace("</p>\n  </li>", f"</p><p>Shelf: {shelf}</p></li>", 1)
    columns = deepweave.inspect(deepweave.make_document(html), "books").columns
    (shelves,) = [column for column in columns if column.attribute is None]
    assert (shelves.label, shelves.samples[1], shelves.confidence) == ("Shelf", "Shelf: back room", None)
    assert shelves.runner_up.attribute


def test_without_a_domain_columns_have_the_pages_names():
    found = deepweave.inspect(SHOP)
    assert [column.attribute for column in found.columns] == list(deepweave.extract(SHOP)[0].fields)
    assert found.readings[0].corr is None


def test_an_empty_page_says_why():
    found = deepweave.inspect(deepweave.make_document("<p>No results found.</p>"), "books")
    assert (found.records, found.columns, found.readings[0].form) == (0, [], "empty")
    assert "No results found" in found.why_empty
    assert "0 records: the page says" in found.html()


def test_inspect_takes_one_readable_page(tmp_path):
    with pytest.raises(deepweave.PageError, match="no such file"):
        deepweave.inspect(tmp_path / "gone.html")
    with pytest.raises(deepweave.DeepweaveError, match="inspect_pages"):
        deepweave.inspect([SHOP, deepweave.make_document("<p>a")])
