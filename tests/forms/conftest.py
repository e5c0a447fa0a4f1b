import pytest

from deepweave.pages import make_document, parse_page


@pytest.fixture
def page():
    def parsed(body, address="https://shop.example/shelf/index.html"):
        return parse_page(make_document(f"<html><body>{body}</body></html>", "page.html", address=address))

    return parsed
