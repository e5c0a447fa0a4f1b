"""What a user installs does the main job, far from the checkout and without the development tools."""

import csv
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHOP = ROOT / "examples/books/inkwell/results.html"
QUERY = "SELECT ?title ?price { ?r a dw:Record ; books:title ?title ; books:price ?price } ORDER BY ?price"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """`build` makes the sdist first and the wheel from that, so a file that either lacks is missed here."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_package_its_data_and_its_licences(wheel):
    places = {ROOT / "server/deepweave": "deepweave"}
    data = ("config", "examples", "ontology", "shapes", "sparql")
    places |= {ROOT / name: f"deepweave/data/{name}" for name in data}
    expected = {
        f"{place}/{file.relative_to(folder).as_posix()}"
        for folder, place in places.items()
        for file in folder.rglob("[!.]*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    assert {name for name in names if ".dist-info/" not in name} == expected
    assert {Path(name).name for name in names if "/licenses/" in name} == {"LICENSE", "cldr-license.txt"}


@pytest.mark.installs
def test_the_wheel_does_the_main_job(wheel, shell, tmp_path):
    check_main_job(shell, install(shell, wheel, tmp_path / "environment"))


@pytest.mark.installs
@pytest.mark.skipif(not (shutil.which("git") and (ROOT / ".git").exists()), reason="needs a git checkout")
def test_a_git_url_does_the_main_job(shell, tmp_path):
    """This one installs the last commit, not the working tree."""
    check_main_job(shell, install(shell, f"git+{ROOT.as_uri()}", tmp_path / "environment"))


def install(shell, distribution, environment):
    shell.run(sys.executable, "-m", "venv", "--without-pip", environment)
    pip = (sys.executable, "-m", "pip", "--python", environment)
    shell.run(*pip, "install", "--no-compile", "--constraint", ROOT / "requirements.lock", distribution)
    return environment


def check_main_job(shell, environment):
    deepweave = environment / "bin/deepweave"
    data = shell.run(environment / "bin/python", "-c", "import deepweave.resources as r; print(r.SHAPES)")
    assert Path(data.strip()).is_relative_to(environment)

    shell.run(deepweave, "examples")
    (shell.folder / "pages").mkdir()
    shutil.copy(shell.folder / SHOP.relative_to(ROOT), shell.folder / "pages")
    expected = offers(fields(SHOP.with_suffix(".expected.jsonl").read_text("utf-8")))
    assert expected

    extracted = shell.run(deepweave, "extract", "pages", "--domain", "books", "--format", "jsonl")
    assert offers(fields(extracted)) == expected
    shell.run(deepweave, "ingest", "pages", "--domain", "books")
    answer = shell.run(deepweave, "query", QUERY, "--format", "csv")
    assert offers(csv.DictReader(answer.splitlines())) == expected
    with shell.serving(deepweave, "serve", "--port", "0") as select:
        assert offers(select(QUERY)) == expected


def fields(jsonl):
    return [json.loads(line)["fields"] for line in jsonl.splitlines()]


def offers(rows):
    return sorted((row["title"], float(row["price"])) for row in rows if "price" in row)
