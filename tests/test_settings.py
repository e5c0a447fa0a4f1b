import dataclasses
import os
import re
import tomllib
from pathlib import Path

import pytest

from deepweave.errors import SettingsError
from deepweave.resources import CONFIG
from deepweave.settings import Settings, default_settings, load_settings

NAMES = [field.name for field in dataclasses.fields(Settings)]


@pytest.fixture(autouse=True)
def nothing_configured(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in [name for name in os.environ if name.startswith("DEEPWEAVE_")]:
        monkeypatch.delenv(variable)


def test_defaults_are_local_and_frozen():
    settings = load_settings()
    assert (settings.store, settings.host, settings.port) == (Path(".deepweave"), "127.0.0.1", 8000)
    with pytest.raises(dataclasses.FrozenInstanceError):
        settings.port = 1


@pytest.mark.parametrize("name", NAMES)
def test_setting_has_help_and_is_documented_with_its_default(name):
    defaults = (CONFIG / "defaults.toml").read_text("utf-8")
    assert re.search(rf"^# .+\n{name} = ", defaults, re.MULTILINE)
    manual = (Path(__file__).parent.parent / "docs" / "settings.md").read_text("utf-8")
    row = re.search(rf"^\| `{name}` \| `(.*?)` \|", manual, re.MULTILINE)
    assert row, f"docs/settings.md has no row for {name}"
    assert tomllib.loads(f"{name} = {row[1]}")[name] == tomllib.loads(defaults)[name]


def test_each_layer_overrides_the_one_before(monkeypatch):
    Path("deepweave.toml").write_text("port = 1\nmin_confidence = 0.7\nmax_page_depth = 9")
    monkeypatch.setenv("DEEPWEAVE_PORT", "2")
    monkeypatch.setenv("DEEPWEAVE_MIN_CONFIDENCE", "0.8")
    settings = load_settings(port=3, min_confidence=None)
    assert (settings.port, settings.min_confidence, settings.max_page_depth) == (3, 0.8, 9)
    assert default_settings().port == 8000


def test_given_file_wins_over_the_variable_which_wins_over_the_local_file(monkeypatch):
    for port, name in enumerate(["deepweave.toml", "variable.toml", "given.toml"], 1):
        Path(name).write_text(f"port = {port}")
    assert load_settings().port == 1
    monkeypatch.setenv("DEEPWEAVE_CONFIG", "variable.toml")
    assert load_settings().port == 2
    assert load_settings(Path("given.toml")).port == 3


def test_store_in_a_file_is_relative_to_that_file(tmp_path):
    (tmp_path / "project").mkdir()
    (file := tmp_path / "project" / "s.toml").write_text('store = "data"')
    assert load_settings(file).store == tmp_path / "project" / "data"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_file_as_windows_saves_it(encoding):
    Path("deepweave.toml").write_bytes('port = 9\r\nstore = "Bücher"\r\n'.encode(encoding))
    assert (load_settings().port, load_settings().store) == (9, Path("Bücher"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("prot = 1", "did you mean port"),
        ("[deepweave]\nport = 1", "top of the file"),
        ("port = 70000", "port must be a whole number from 0 to 65535"),
        ("port = true", "port must be"),
        ("max_page_nodes = 1.5", "whole number"),
        ("query_timeout_seconds = nan", "above 0"),
        ("query_timeout_seconds = 0", "above 0"),
        ("min_confidence = 50", "from 0 to 1"),
        ('base_iri = "example.org/data"', "absolute IRI"),
        ('host = ""', "host name"),
        ("browser = 3", "text"),
        ('render = "maybe"', "true or false"),
        ("port: 1", "not valid TOML.*line 1"),
    ],
)
def test_bad_file_is_named_with_the_cause(text, cause):
    Path("deepweave.toml").write_text(text)
    with pytest.raises(SettingsError, match=f"^deepweave.toml: .*{cause}"):
        load_settings()


@pytest.mark.parametrize("store", ["localhost:7878/query", "192.0.2.1:7878"])
def test_an_address_without_its_scheme_is_not_taken_for_a_folder(store):
    with pytest.raises(SettingsError, match="http://"):
        load_settings(store=store)


def test_missing_file_is_an_error():
    with pytest.raises(SettingsError, match=r"gone\.toml: No such file"):
        load_settings(Path("gone.toml"))


@pytest.mark.parametrize(("variable", "cause"), [("PORT", "whole number"), ("STROE", "did you mean store")])
def test_bad_variable_is_named(monkeypatch, variable, cause):
    monkeypatch.setenv(f"DEEPWEAVE_{variable}", "x")
    with pytest.raises(SettingsError, match=f"DEEPWEAVE_{variable}: .*{cause}"):
        load_settings()


@pytest.mark.parametrize(("text", "flag"), [("1", True), ("True", True), ("0", False), ("off", False)])
def test_a_flag_as_shells_spell_it(monkeypatch, text, flag):
    monkeypatch.setenv("DEEPWEAVE_RENDER", text)
    assert load_settings().render is flag


def test_empty_and_unrelated_variables_are_ignored(monkeypatch):
    monkeypatch.setenv("DEEPWEAVE_PORT", "")
    monkeypatch.setenv("DEEPWEAVE_SERVICE_HOST", "elsewhere")
    assert load_settings() == default_settings()
