from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from deepweave import HarvestError
from deepweave.harvest.sources_file import read_sources

SHOP = '[sources.shop]\nurl = "https://shop.example/"\ndomain = "books"\n'


def test_edits_keep_comments_and_permissions(workspace):
    file = Path("sources.toml")
    text = f"# Ask before adding\nversion = 1\n\n{SHOP}currency = 'cad'  # not US dollars\n"
    file.write_text(text)
    file.chmod(0o600)
    workspace.sources.add("other.example", "https://other.example/", "Books", headers={"X-Key": "${KEY}"})
    shop, other = workspace.sources.live("books")
    assert (shop.currency, other.name, other.headers) == ("CAD", "other.example", {"X-Key": "${KEY}"})
    workspace.sources.drop("OTHER.example")
    assert file.read_text().strip() == text.strip()
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_name_is_replaced_only_on_request(workspace):
    workspace.sources.add("shop", "https://a.example/", "books", language="de")
    with pytest.raises(HarvestError, match="--replace"):
        workspace.sources.add("Shop", "https://b.example/", "books")
    workspace.sources.add("shop", "https://b.example/", "books", replace=True)
    assert [(each.url, each.language) for each in workspace.sources.live()] == [("https://b.example/", None)]


def test_additions_at_once_all_arrive(workspace):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: workspace.sources.add(f"s{n}", "https://a.example/", "books"), range(8)))
    assert len(workspace.sources.live()) == 8


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(tmp_path, encoding):
    file = tmp_path / "sources.toml"
    file.write_text(f'{SHOP}wrapper = "wrappers/shop.json"\n', encoding, newline="\r\n")
    assert read_sources(file)[0].wrapper == tmp_path / "wrappers/shop.json"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2", "reads version 1"),
        (SHOP + 'curency = "EUR"', "source shop: unknown key 'curency'; did you mean currency"),
        (SHOP + 'currency = "XYZ"', "currency must be"),
        (SHOP + "delay = -1", "delay must be"),
        (SHOP + 'proxy = "socks5://127.0.0.1:1"', "proxy must be an address such as http"),
        (SHOP + 'headers = {A = "x\\nB: y"}', "headers must be"),
        (SHOP.replace("https://", "file:///"), "url must be an address"),
        (SHOP.replace("shop]", "shop.example]"), "needs quotes"),
        ('[sources.shop]\nurl = "https://shop.example/"', "no domain"),
        ('[[sources]]\nname = "shop"', r"a table \[sources.NAME\]"),
        (SHOP + "url = 3", "not valid TOML"),
    ],
)
def test_faults_name_the_file_and_the_cause(tmp_path, text, message):
    (file := tmp_path / "sources.toml").write_text(text)
    with pytest.raises(HarvestError, match=f"sources.toml: .*{message}"):
        read_sources(file)


def test_the_list_shows_no_secret(command):
    header = "Authorization: Bearer hunter2hunter2"
    command("source", "add", "shop", "https://me:hunter2@shop.example/", "-d", "books", "--header", header)
    listed = command("source", "list").stdout
    assert "https://shop.example/" in listed
    assert "hunter2" not in listed
    command("source", "remove", "shop")
    assert "shop" not in command("source", "list").stdout


def test_editing_leaves_no_other_file(workspace):
    before = set(Path().iterdir())
    workspace.sources.add("shop", "https://shop.example/", "books")
    assert set(Path().iterdir()) - before == {Path("sources.toml")}


def test_a_lock_that_another_machine_left_is_named(workspace, monkeypatch):
    monkeypatch.setattr("deepweave.harvest.sources_file._LOCK_SECONDS", 0)
    file = workspace.settings.sources_file
    file.with_name(f".{file.name}.lock").write_text("1\nelsewhere\n")
    with pytest.raises(HarvestError, match=r"if none is, delete .*\.lock"):
        workspace.sources.add("shop", "https://shop.example/", "books")
