import pytest

from deepweave.errors import DeepweaveError
from deepweave.pages import Renderer


@pytest.fixture(scope="module")
def renderer():
    try:
        with Renderer() as started:
            yield started
    except DeepweaveError as error:
        if "rendering needs" not in str(error):
            raise
        pytest.skip(str(error))
