"""Start-up time is mostly imports, so these tests name what a quick command must not import."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import deepweave

SHOP = Path(__file__).parents[1] / "workspace" / "shop.html"
LISTING_MODULES = """
import atexit, sys
atexit.register(lambda: print(*sys.modules))
from deepweave.cli import main
main()
"""
NOT_FOR_ONE_PAGE = {
    *("asyncio", "concurrent.futures", "multiprocessing"),
    *("distributed", "filelock", "flask", "fsspec", "httpx", "lxml", "numpy", "playwright", "psutil"),
    *("pyshacl", "rdflib", "rich", "sklearn", "tomlkit", "warcio"),
    *("deepweave.evolution", "deepweave.harvest", "deepweave.integration", "deepweave.store"),
    *("deepweave.annotation.explanation", "deepweave.pages.highlighting"),
}


def imported_by(folder, *arguments):
    command = [sys.executable, "-c", LISTING_MODULES, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=True)
    return set(done.stdout.splitlines()[-1].split())


def test_help_imports_only_the_command_line(tmp_path):
    own = {name for name in imported_by(tmp_path, "--help") if name.startswith("deepweave.")}
    assert {name.split(".")[1] for name in own} == {"cli", "errors"}


@pytest.mark.parametrize("options", [[], ["--domain", "books"]])
def test_extracting_imports_nothing_of_other_stages(tmp_path, options):
    modules = imported_by(tmp_path, "extract", SHOP, "--format", "jsonl", *options)
    assert "deepweave.records" in modules
    assert not modules & {*NOT_FOR_ONE_PAGE, "deepweave.wrappers"}


def test_a_wrapper_imports_no_learner_s_library(tmp_path):
    title = deepweave.extract(SHOP, "books")[0].fields["title"]
    (tmp_path / "examples.jsonl").write_text(json.dumps({"page": str(SHOP), "fields": {"title": title}}))
    deepweave.learn(tmp_path / "examples.jsonl", "books", styles=False).save(tmp_path / "shop.wrapper")
    modules = imported_by(tmp_path, "extract", SHOP, "--format", "jsonl", "--wrapper", "shop.wrapper")
    assert "deepweave.wrappers" in modules
    assert not modules & NOT_FOR_ONE_PAGE
