from dataclasses import replace

import pytest
from pyoxigraph import Literal, NamedNode, Quad

from deepweave.settings import default_settings
from deepweave.store import Store


@pytest.fixture
def settings(tmp_path):
    return replace(default_settings(), store=tmp_path / "store")


@pytest.fixture
def store(settings):
    """It holds the numbers below 100."""
    store = Store.create(settings)
    with store.writing() as writer:
        writer.replace(
            (), [Quad(NamedNode(f"urn:n:{n}"), NamedNode("urn:is"), Literal(n)) for n in range(100)]
        )
    return store
