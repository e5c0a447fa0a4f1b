import deepweave

AUSTEN = "author=austen"


def test_a_source_is_taught_and_harvested_from_week_to_week(
    url, new_settings, open_workspace, live, tmp_path
):
    site = live("inkwell")
    own = {"sources_file": tmp_path / "sources.toml", "fetch_delay_seconds": 0, "reset_requests": 0}
    workspace = open_workspace(new_settings(url), **own)
    books = [row for row in site.rows if "Austen" in row["author"]]
    (page := tmp_path / "page.html").write_bytes(site.app.test_client().get("/s?q=austen").data)
    fields = [{"title": row["title"], "author": row["author"]} for row in books[:2]]
    examples = [{"page": str(page), "fields": each} for each in fields]
    workspace.ingest(page, "books", source="shop", wrapper=deepweave.learn(examples, styles=False).wrapper)

    workspace.sources.add("shop", site.address, "books")
    records = workspace.harvest("books", AUSTEN).records
    assert [each.fields["title"] for each in records] == [row["title"] for row in books]
    assert not any("price" in each.fields for each in records)  # the stored wrapper has read them
    site.rows.remove(books[0])
    assert [row["change"] for row in workspace.harvest("books", AUSTEN).changes] == ["gone"]
