import json
import shutil
import subprocess
import sys

import pytest

from deepweave import OntologyError, Workspace
from deepweave.evolution.checks import check
from deepweave.workspace.sampling import PAGES_A_SOURCE

WINES = ["Old Vines Reserve", "Red Slate Selection", "Sunny Hill Estate", "Chalk Bank Cuvée", "Monks Garden"]
GRAPES = ["Riesling", "Merlot", "Riesling", "Syrah", "Merlot"]
FORM = """<form action="/search" role="search"><label>Keywords <input name="q"></label>
<label>{} <select name="f"><option>{}<option>{}</select></label><button>Search</button></form>"""


def page(host, label, start=10):
    records = "".join(
        f"<div class='hit'><h3><a href='/wine/{n}'>{wine}</a></h3>"
        f"<p>{label}: {grape}</p><p>${start + n}.50</p></div>"
        for n, (wine, grape) in enumerate(zip(WINES, GRAPES, strict=True))
    )
    return (
        f"<meta charset='utf-8'><link rel='canonical' href='https://{host}.example/s'><main>{records}</main>"
    )


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.html").write_text(page("a", "Grape"), "utf-8")
    (tmp_path / "b.html").write_text(page("b", "Variety"), "utf-8")
    (tmp_path / "wines.csv").write_text("page;wine;vine;cost\na.html;Monks Garden;Merlot;$41.50\n")
    return tmp_path


def run(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "deepweave", *arguments], capture_output=True, encoding="utf-8"
    )
    assert "Traceback" not in done.stderr and "unexpected" not in done.stderr
    return done


def test_a_built_domain_is_summarised_and_then_works_by_name(folder):
    done = run("ontology", "build", "wines", "b.html", "gone.html", "--examples", "wines.csv")
    assert done.returncode == 1
    assert "error: gone.html" in done.stderr
    assert (
        """a.html: cost "$41.50" is not in the example's record; the nearest text is "$14.50\""""
        in done.stderr
    )
    assert "Stored wines as version 1, from 10 records on 2 pages of 2 sources." in done.stderr
    assert ["vine", "choice", "examples", "2"] in [line.split()[:4] for line in done.stdout.splitlines()]
    first = json.loads(run("extract", "b.html", "--domain", "wines", "-f", "jsonl").stdout.splitlines()[0])
    assert first["fields"].items() >= {"wine": WINES[0], "vine": "Riesling", "cost": 10.5}.items()


def test_forms_takes_every_page_that_follows(folder):
    (folder / "f1.html").write_text(FORM.format("Grape", "Merlot", "Malbec"))
    (folder / "f2.html").write_text(FORM.format("Sweetness", "Dry", "Sweet"))
    assert run("ontology", "build", "wines", "a.html", "--forms", "f1.html", "f2.html").returncode == 0
    attributes = Workspace().ontology("wines").by_name
    assert {"Malbec", "Syrah"} <= {instance.value for instance in attributes["grape"].instances}
    assert "sweetness" in attributes


def test_a_built_domain_passes_the_checks_and_lives_under_the_stores_base(folder):
    workspace = Workspace()
    ontology = workspace.build("wines", "*.html").ontology
    assert check(None, None, ontology, reasoner=False).passed
    assert ontology.namespace.startswith(workspace.store.names.base)
    assert workspace.ontology("wines") == ontology


def test_building_again_loses_nothing(folder):
    workspace = Workspace()
    first = workspace.build("wines", ["a.html", "b.html"])
    assert not workspace.build("wines", ["b.html", "a.html"]).is_new_version
    with pytest.raises(OntologyError, match="--replace"):
        workspace.build("Wines", "b.html")
    second = workspace.build("wines", "b.html", replace=True)
    assert (second.version, [term.name for term in second.ontology.retired]) == (2, ["grape"])
    assert workspace.ontology("wines", 1) == first.ontology


@pytest.mark.parametrize(
    ("name", "cause"), [("Books", "built in"), ("a.html", "cannot name"), ("rdf", "cannot")]
)
def test_a_name_that_cannot_be_had_is_refused_before_anything_is_stored(folder, name, cause):
    with pytest.raises(OntologyError, match=cause):
        Workspace().build(name, "a.html")
    assert not (folder / ".deepweave").exists()


def test_a_few_pages_of_a_source_are_enough(folder):
    for number in range(PAGES_A_SOURCE + 1):
        (folder / f"a{number}.html").write_text(page("a", "Grape", 20 + number), "utf-8")
    shutil.copy("b.html", "b-again.html")
    report = Workspace().build("wines", folder)
    assert (report.pages, report.sources, report.pages_left_out) == (PAGES_A_SOURCE + 1, 2, 2)
