from deepweave import Workspace
from deepweave.workspace.table.frame import Frame


def test_a_page_of_the_table_shows_a_commit_whole(oxigraph, new_settings, shop, monkeypatch):
    with Workspace(settings=new_settings(oxigraph)) as workspace:
        workspace.ingest(shop(), "books")
        row, later = Frame.row, [shop("quay.example")]

        def row_after_a_commit(*arguments):
            if later:
                workspace.ingest(later.pop(), "books")
            return row(*arguments)

        monkeypatch.setattr(Frame, "row", row_after_a_commit)
        page = workspace.table("books").page()
    assert page.total == len(page.rows) == 8
