from pyoxigraph import DefaultGraph

from deepweave.store import prov


def test_a_store_passes_until_it_is_damaged(settings, open_workspace, shop):
    workspace = open_workspace(settings)
    workspace.ingest(shop(), "books", captured="2025-03-01")
    workspace.ingest(shop(prices=("20.00", "9.90", "14.00", "30.25")), "books", captured="2025-04-01")
    workspace.edits.add_aliases("books", "price", ["yours for"])
    report = workspace.check()
    assert (report.faults, report.pages, report.records, report.versions) == ([], 2, 8, 2)
    with workspace.store.writing() as writer:
        lost, *_ = writer.match(None, prov("wasDerivedFrom"), None, DefaultGraph())
        writer.replace([lost], ())
    faults = workspace.check().faults
    assert [(each.part, each.subject) for each in faults] == [
        ("provenance", lost.subject.value),
        ("shapes", lost.subject.value),
    ]
