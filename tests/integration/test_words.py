from html import escape

from hypothesis import given, settings
from hypothesis import strategies as st

from deepweave.integration import telling_words
from deepweave.integration.vocabulary import words_on
from deepweave.ontology import split_humps
from deepweave.pages import Document, parse_page


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("abAB1_-. éÉß²本—", max_size=30))
def test_a_page_holds_the_words_of_its_text_with_and_without_humps(text):
    page = parse_page(Document("page.html", f"<p>{escape(text)} number</p>"))
    assert words_on(page) == telling_words(f"{text} {split_humps(text)}")
