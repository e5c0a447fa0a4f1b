from dataclasses import replace
from html import escape

from hypothesis import given, settings
from hypothesis import strategies as st

from deepweave import Workspace
from deepweave.integration import telling_words
from deepweave.integration.vocabulary import words_on
from deepweave.ontology import split_humps
from deepweave.pages import Document, parse_page
from deepweave.store import word_index


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("abAB1_-. éÉß²本—", max_size=30))
def test_a_page_holds_the_words_of_its_text_with_and_without_humps(text):
    page = parse_page(Document("page.html", f"<p>{escape(text)} number</p>"))
    assert words_on(page) == telling_words(f"{text} {split_humps(text)}")


def test_removing_a_source_leaves_none_of_its_words(workspace, save):
    for source, title in (("gone", "Zanzibar Quokka"), ("kept", "Baltic Quokka")):
        workspace.ingest([save(f"{source}.html", [(title, 5)])], "books", source=source)
    file = workspace.store.path / "words.sqlite"
    ending = b"nzibar".hex().encode()  # the index leaves out a start that neighbours share
    assert ending in file.read_bytes()
    workspace.sources.remove("gone")
    assert ending not in file.read_bytes()
    workspace.ingest([save("new.html", [("Alps", 5)])], "books", source="new")
    with word_index(workspace.store) as index:
        assert [len(index.holding([word])) for word in ("zanzibar", "quokka", "alps")] == [0, 1, 1]


def test_a_failure_to_learn_is_told_once_and_costs_no_record(workspace, save, monkeypatch, caplog):
    monkeypatch.setattr("deepweave.evolution.proposals.Observer.observe", lambda *_: 1 / 0)
    pages = [save(f"{title}.html", [(title, 5)]) for title in ("Alps", "Baltic")]
    with Workspace(settings=replace(workspace.settings, learn=True)) as learning:
        assert learning.ingest(pages, "books").records == 2
    (message,) = caplog.messages
    assert "Alps.html: deepweave failed to learn" in message and "ZeroDivisionError" in message
