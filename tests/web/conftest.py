from dataclasses import replace
from pathlib import Path

import pytest

from deepweave import Workspace
from deepweave.settings import default_settings
from deepweave.web import create_app

SHOP = Path(__file__).parents[1] / "workspace" / "shop.html"


@pytest.fixture(scope="session")
def shop_store(tmp_path_factory):
    settings = replace(default_settings(), store=tmp_path_factory.mktemp("web"), max_result_bytes=100_000)
    with Workspace(settings=settings) as workspace:
        workspace.ingest(SHOP, "books", source="<b>lantern</b>")
        yield workspace


@pytest.fixture
def client(shop_store):
    return create_app(shop_store).test_client()
