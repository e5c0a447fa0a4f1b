from contextlib import ExitStack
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
def client_of():
    """Makes a client of a workspace's store, served under other settings if any are given."""
    with ExitStack() as stack:

        def make(workspace, token=True, **settings):
            if settings:
                workspace = stack.enter_context(Workspace(settings=replace(workspace.settings, **settings)))
            app = create_app(workspace)
            client = app.test_client()
            if token:
                client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {app.config['TOKEN']}"
            return client

        yield make


@pytest.fixture
def client(shop_store, client_of):
    return client_of(shop_store)


@pytest.fixture
def anonymous(shop_store, client_of):
    """On this machine, without the token."""
    return client_of(shop_store, token=False)


@pytest.fixture
def visitor(shop_store, client_of):
    return client_of(shop_store, token=False, public=True)
