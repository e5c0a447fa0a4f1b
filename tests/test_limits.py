"""docs/limits.md against the code, and the limits that no package's own tests cover."""

import gzip
import pkgutil
import re
import zipfile
from pathlib import Path

import pytest

import deepweave
from deepweave.errors import HarvestError, OntologyError, PageError, SettingsError, StoreError
from deepweave.harvest.watchlist import read_watchlist
from deepweave.ontology import load_ontology
from deepweave.ontology.terms import DW, OWL
from deepweave.pages import find_inputs, make_document
from deepweave.settings import default_settings, load_settings
from deepweave.store.backups import restore

MANUAL = (Path(__file__).parents[1] / "docs/limits.md").read_text("utf-8")
DOMAIN = f"@prefix : <urn:x:> . @prefix dw: <{DW}> . @prefix owl: <{OWL}> . :Job a owl:Class ."


def test_every_setting_that_limits_is_stated_with_its_default():
    stated = dict(re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", MANUAL, re.MULTILINE))
    limits = {n: v for n, v in vars(default_settings()).items() if re.search("^max_|timeout|memory", n)}
    assert stated == {name: f"{value:,.0f}" for name, value in limits.items()}


def test_every_fixed_limit_is_stated_with_its_value():
    stated = {
        name: value for value, name in re.findall(r"\| ([\d,]+) \| `([\w.]+)` \|$", MANUAL, re.MULTILINE)
    }
    assert stated == {name: f"{pkgutil.resolve_name(f'deepweave.{name}'):,}" for name in stated}
    package = Path(deepweave.__file__).parent
    defined = {
        ".".join([*file.relative_to(package).with_suffix("").parts, name])
        for file in package.rglob("*.py")
        for name in re.findall(r"^(MAX_\w+) = ", file.read_text("utf-8"), re.MULTILINE)
    }
    assert defined <= set(stated)


@pytest.mark.parametrize(
    "statements",
    [
        "".join(f":a{number} a owl:DatatypeProperty . " for number in range(501)),
        ':code a owl:DatatypeProperty ; dw:pattern "((a{999}){999}){999}" .',
    ],
    ids=["attributes", "repeats"],
)
def test_a_domain_past_a_limit_is_refused(tmp_path, statements):
    (tmp_path / "jobs.ttl").write_text(DOMAIN + " " + statements)
    with pytest.raises(OntologyError, match="more than the limit of"):
        load_ontology(tmp_path / "jobs.ttl")


def test_a_warc_file_that_unpacks_too_far_is_refused(tmp_path):
    record = b"WARC/1.0\r\nWARC-Type: resource\r\nContent-Length: 1\r\n\r\nx\r\n\r\n"
    (tmp_path / "a.warc.gz").write_bytes(gzip.compress(record * 2) + gzip.compress(b" " * 10**6) * 100)
    (error,) = find_inputs([tmp_path / "a.warc.gz"])
    assert "unpacks to over 200 times its size" in str(error)


def test_a_backup_that_unpacks_too_far_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "deepweave-backup.json", '{"backup":1,"format":1,"base":"urn:x:","time":"","files":0}'
        )
        archive.writestr("quads.nq", b" " * 65_000_000)
    with pytest.raises(StoreError, match="unpacks to over"):
        restore(tmp_path / "a.zip", load_settings(store=tmp_path / "store"))
    assert not (tmp_path / "store").exists()


def test_mhtml_of_endless_lines_is_refused():
    with pytest.raises(PageError, match="limit of 4,000,000 lines"):
        make_document(b"MIME-Version: 1.0" + b"\n" * 4_000_001)


@pytest.mark.parametrize(
    ("text", "cause"), [("#" * 100_001, "limit of"), ("a." * 2000 + "a=1", "dotted")], ids=["long", "dotted"]
)
def test_settings_past_a_limit_are_refused(tmp_path, text, cause):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(SettingsError, match=rf"a\.toml: .*{cause}"):
        load_settings(tmp_path / "a.toml")


def test_a_failed_formula_in_a_watchlist_is_no_price(tmp_path):
    (tmp_path / "a.csv").write_text("title,max price\nDune,#DIV/0!\n")
    with pytest.raises(HarvestError, match="line 2: #DIV/0! is a spreadsheet's error"):
        read_watchlist(tmp_path / "a.csv", {"title", "price"}.__contains__)
