from functools import cache
from types import SimpleNamespace

import pytest

from deepweave.ontology import load_ontology
from deepweave.pages import make_document, parse_page


@pytest.fixture(scope="session")
def page():
    def parsed(body, address="https://shop.example/shelf/index.html", language="", head=""):
        html = f'<html lang="{language}"><head>{head}</head><body>{body}</body></html>'
        return parse_page(make_document(html, "page.html", address=address))

    return parsed


@pytest.fixture(scope="session")
def domain():
    return cache(load_ontology)


@pytest.fixture(scope="session")
def record():
    def made(text="", **values):
        listed = {name: value if isinstance(value, list) else [value] for name, value in values.items()}
        shown = {
            name: [SimpleNamespace(typed=v, shown=str(v)) for v in each] for name, each in listed.items()
        }
        return SimpleNamespace(text=text, values=shown)

    return made
