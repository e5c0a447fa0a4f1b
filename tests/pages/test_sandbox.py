import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from deepweave.errors import DeepweaveError
from deepweave.pages.browser import Chromium
from deepweave.pages.rendering import Renderer
from deepweave.settings import load_settings

playwright = pytest.importorskip("playwright.sync_api")


@pytest.fixture(autouse=True)
def container(monkeypatch):
    """A user who is not root, where the sandbox cannot start."""

    def launch(chromium_sandbox, **_):
        if chromium_sandbox:
            raise playwright.Error("No usable sandbox")
        return "started"

    driver = SimpleNamespace(chromium=SimpleNamespace(launch=launch))
    monkeypatch.setattr(playwright, "sync_playwright", lambda: nullcontext(driver))
    monkeypatch.setattr("os.geteuid", lambda: 1000)


def test_scripts_do_not_run_without_the_sandbox():
    with (
        pytest.raises(DeepweaveError, match="browser_sandbox = false"),
        Chromium(load_settings(browser=sys.executable)),
    ):
        pass


@pytest.mark.parametrize(("kind", "sandbox"), [(Chromium, False), (Renderer, True)])
def test_it_starts_without_if_told_so_or_no_script_runs(kind, sandbox):
    with kind(load_settings(browser=sys.executable, browser_sandbox=sandbox)) as browser:
        assert browser._browser == "started"
