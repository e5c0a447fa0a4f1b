import pytest
from tests.awkward.served import TOKEN, awkward_store

from deepweave.web import create_app


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with awkward_store(tmp_path_factory.mktemp("awkward")) as opened:
        yield opened


@pytest.fixture(scope="module")
def client(workspace):
    client = create_app(workspace).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {TOKEN}"
    return client
