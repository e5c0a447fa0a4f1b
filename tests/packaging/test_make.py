"""The Makefile, on a copy of the checkout."""

import shutil
import sys
from pathlib import Path

import pytest
from examples.live import SITES

ROOT = Path(__file__).parents[2]
COUNTS = "SELECT ?class (COUNT(*) AS ?records) { ?r a dw:Record, ?class } GROUP BY ?class ORDER BY ?class"
SOURCES = "SELECT DISTINCT ?name { [] a dw:Record; dw:source/rdfs:label ?name }"

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="needs make")


@pytest.fixture
def checkout(shell):
    shutil.copytree(
        ROOT, shell.folder, ignore=shutil.ignore_patterns(".*", "__pycache__"), dirs_exist_ok=True
    )
    return shell


@pytest.mark.installs
def test_the_demo_serves_every_example_domain_and_runs_again(checkout):
    demo = ("make", "demo", "PORT=0", "SITES_PORT=0", f"PYTHON={sys.executable}")
    with checkout.serving(*demo) as select:
        counts, sources = select(COUNTS), {row["name"] for row in select(SOURCES)}
    assert sources >= {name for name, site in SITES.items() if not site.needs_browser}
    served = {row["class"].split(":")[2] for row in counts if row["class"].startswith("urn:deepweave:")}
    assert served >= {folder.name for folder in (ROOT / "examples").iterdir() if folder.is_dir()} - {"live"}
    assert not (checkout.folder / ".deepweave").exists()
    assert not (checkout.folder / ".venv/bin/pytest").exists()

    assert checkout.run("make", "install") == ""
    with checkout.serving(*demo) as select:
        assert select(COUNTS) == counts


def test_an_old_python_is_named(checkout):
    old = checkout.folder / "old-python"
    old.write_text('#!/bin/sh\n[ "$1" = -V ] && echo Python 3.9.18\n')
    old.chmod(0o755)
    done = checkout.attempt("make", "demo", "PYTHON=./old-python")
    assert done.returncode
    assert "needs Python 3.11 or newer, and ./old-python is Python 3.9.18" in done.stderr
    assert not (checkout.folder / ".venv").exists()
