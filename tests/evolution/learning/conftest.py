import re
from dataclasses import replace

import pytest

from deepweave import Workspace, make_document
from deepweave.ontology import load_ontology
from deepweave.settings import default_settings

_TEAS = """
@prefix : <https://example.org/teas#> .
@prefix dw: <urn:deepweave:vocab:> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
<https://example.org/teas> a owl:Ontology ; dw:prefix "teas" .
:Tea a owl:Class .
:name a owl:DatatypeProperty ; dw:kind "name" .
:price a owl:DatatypeProperty ; dw:kind "money" ; dw:probability 0.9 .
:listPrice a owl:DatatypeProperty ; dw:kind "money" ; dw:exceeds :price ; dw:probability 0.4 .
:packing a owl:DatatypeProperty ; dw:kind "choice" ; dw:instance "Tin", "Pouch" .
:grower a owl:DatatypeProperty ; dw:kind "organization" .
"""
_NAMES = ("Amber", "Misty", "Golden", "Silver", "Smoky", "Velvet", "Jade", "Copper", "Wild", "Quiet")


@pytest.fixture(scope="session")
def teas_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("domain") / "teas.ttl"
    path.write_text(_TEAS)
    return path


@pytest.fixture(scope="session")
def teas(teas_file):
    return load_ontology(teas_file)


@pytest.fixture(scope="session")
def shop():
    """A shop's results. Each column gives a line of each record, and starts over when it runs out."""

    def page(site, *columns, count=6, query="leaves"):
        items = "".join(
            f'<li class="hit"><h3><a href="/tea/{n}">{_NAMES[n % 10]} {query} no. {n} of {site}</a></h3>'
            + "".join(f"<p>{column[n % len(column)]}</p>" for column in columns)
            + f"<p>Price: ${10 + n}.50</p></li>"
            for n in range(count)
        )
        html = (
            f'<html lang="en"><title>Search results</title><nav><a href="/">Home</a></nav>'
            f'<form><input name="q" value="{query}"></form><main><ul>{items}</ul></main></html>'
        )
        address = f"https://{site}.example/search?q={query}"
        return make_document(html, re.sub(r"\W", "-", f"{site} {query}") + ".html", address=address)

    return page


@pytest.fixture
def workspace_with(tmp_path):
    return lambda **settings: Workspace(tmp_path / "store", settings=replace(default_settings(), **settings))


@pytest.fixture
def workspace(workspace_with):
    with workspace_with() as opened:
        yield opened
