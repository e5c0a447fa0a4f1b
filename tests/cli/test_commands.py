import csv
import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import rdflib

from deepweave.resources import ONTOLOGY

SHOP = Path(__file__).parents[1] / "workspace" / "shop.html"
COMMAND = [sys.executable, "-m", "deepweave"]
PRICES = "SELECT ?title ?price { ?r a dw:Record ; books:title ?title ; books:price ?price } ORDER BY ?price"


def run(*arguments, cwd, stdin=b"", **environment):
    done = subprocess.run(
        [*COMMAND, *arguments], cwd=cwd, input=stdin, capture_output=True, env=os.environ | environment
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr
    return done


def on_terminal(*arguments, cwd):
    ours, theirs = pty.openpty()
    subprocess.run(
        [*COMMAND, *arguments], cwd=cwd, stdout=theirs, env=os.environ | {"COLUMNS": "80"}, check=True
    )
    lines = os.read(ours, 1 << 16).decode().splitlines()
    os.close(ours)
    os.close(theirs)
    return lines


@pytest.fixture(scope="module")
def ingested(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ingested")
    (folder / "empty.html").touch()
    (folder / "none.html").write_text("<p>No results found.</p>")
    done = run("ingest", "empty.html", SHOP, "none.html", "--domain", "books", cwd=folder)
    assert (done.returncode, done.stdout) == (1, "")
    failure, reason, summary = done.stderr.splitlines()
    assert failure == "error: empty.html: is empty"
    assert reason.startswith("none.html: no records: ")
    assert summary == "2 pages, 3 records, 0 set aside, 1 failed"
    return folder


def test_extract_jsonl_goes_on_after_a_bad_file(tmp_path):
    done = run(
        "extract",
        "gone.html",
        "-",
        "-d",
        "books",
        "-f",
        "JSONL",
        cwd=tmp_path,
        stdin=SHOP.read_bytes(),
        PYTHONIOENCODING="ascii",
    )
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert list(records[1]) == ["page", "source", "text", "fields", "shown", "confidence"]
    assert (records[1]["fields"]["title"], records[1]["fields"]["price"]) == (
        "A Café by the Northern Sea",
        8.99,
    )
    assert done.stderr.splitlines() == [
        "error: gone.html: no such file or folder",
        "1 page, 3 records, 1 failed",
    ]
    assert done.returncode == 1
    assert not list(tmp_path.iterdir())


def test_without_a_domain_each_pages_columns_stay_its_own(tmp_path):
    other = SHOP.read_text("utf-8").replace("Publisher:", "Seller:").replace("lantern.", "other.")
    (tmp_path / "other.html").write_text(other, "utf-8")
    pages = ("extract", SHOP, "other.html", "--format")
    rows = list(csv.DictReader(run(*pages, "csv", cwd=tmp_path).stdout.lower().splitlines()))
    assert [(row["publisher"], row["seller"]) for row in rows[::3]] == [
        ("tidewater press", ""),
        ("", "tidewater press"),
    ]
    graph = rdflib.Graph().parse(data=run(*pages, "turtle", cwd=tmp_path).stdout)
    assert len(set(graph.predicates(None, rdflib.Literal("Tidewater Press")))) == 2
    assert run(*pages, "table", cwd=tmp_path).stdout.count("Tidewater Press") == 2


@pytest.mark.parametrize("output", ["table", "jsonl", "csv", "turtle"])
def test_extract_prints_page_text_inertly_and_imports_nothing_heavy(tmp_path, output):
    page = SHOP.read_text("utf-8").replace("Sea Charts", "[red]Sea\x1b[2J\x9b Charts")
    done = run(
        "extract",
        "-",
        "-d",
        "books",
        "-f",
        output,
        cwd=tmp_path,
        stdin=page.encode(),
        PYTHONPROFILEIMPORTTIME="1",
    )
    assert "[red]Sea" in done.stdout
    assert not {"\x1b", "\x9b"} & set(done.stdout)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "selectolax" in imported
    assert not {"rdflib", "pyshacl", "flask"} & imported


def test_help_imports_no_stage(tmp_path):
    done = run("--help", cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    assert "set-aside" in done.stdout
    assert "deepweave.workspace" not in done.stderr
    assert run("--version", cwd=tmp_path).stdout.startswith("deepweave 0.")


def test_tables_fit_a_terminal_and_are_whole_in_a_pipe(ingested):
    preview = on_terminal("extract", SHOP, "-d", "books", cwd=ingested)
    assert len(preview) == 5
    assert {"title", "author", "price"} <= set(preview[0].split())
    wrapped = on_terminal(
        "query", f"SELECT ('{'long ' * 30}end' AS ?a) ('{'本' * 50}' AS ?b) {{}}", cwd=ingested
    )
    assert ("".join(wrapped).count("long"), "".join(wrapped).count("本")) == (30, 50)
    assert max(len(line) + line.count("本") for line in preview + wrapped) <= 80
    assert "https://lantern.example/book/3" in run("extract", SHOP, "-d", "books", cwd=ingested).stdout


def test_a_query_comes_from_an_argument_a_file_or_standard_input(ingested):
    (ingested / "prices.rq").write_text(f"# café\n{PRICES}\n", "utf-16", newline="\r\n")
    for arguments, stdin in (([PRICES], b""), (["prices.rq"], b""), ([], PRICES.encode("utf-8-sig"))):
        lines = run("query", *arguments, "--format", "csv", cwd=ingested, stdin=stdin).stdout.splitlines()
        assert lines[:2] == ["title,price", "A Café by the Northern Sea,8.99"]


@pytest.mark.parametrize(
    "arguments, expected",
    [
        ([PRICES], "A Café by the Northern Sea   8.99"),
        ([PRICES, "-f", "jsonl"], '{"title": "A Café by the Northern Sea", "price": 8.99}'),
        ([PRICES, "-f", "xml"], "<sparql"),
        (["ASK {}"], "true"),
        (["CONSTRUCT WHERE { ?r books:price 8.99 }"], "books:price 8.99"),
    ],
)
def test_query_formats(ingested, arguments, expected):
    assert expected in run("query", *arguments, cwd=ingested).stdout


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["query", PRICES, "-f", "turtle"], "turtle cannot hold the answer to SELECT"),
        (["query", "CLEAR ALL"], "read-only"),
        (["query", "gone.rq"], "gone.rq: neither a query nor a readable file"),
        (["query", PRICES, "--store", "nowhere"], "nowhere: there is no store"),
        (["ingest", SHOP], "needs a domain: these pages look like books"),
        (["--config", "gone.toml", "set-aside"], "gone.toml"),
        (["set-aside", "--config", "gone.toml"], "gone.toml"),
    ],
)
def test_an_error_is_one_line(ingested, arguments, message):
    done = run(*arguments, cwd=ingested)
    assert (done.returncode, done.stdout) == (1, "")
    (line,) = done.stderr.splitlines()
    assert message in line


def test_set_aside_lists_what_ingest_counted(tmp_path):
    strict = (ONTOLOGY / "books.ttl").read_text("utf-8") + "<urn:deepweave:books:isbn> dw:required true ."
    (tmp_path / "strict.ttl").write_text(strict, "utf-8")
    assert (
        "1 page, 0 records, 3 set aside, 0 failed"
        in run("ingest", SHOP, "-d", "strict.ttl", cwd=tmp_path).stderr
    )
    assert run("set-aside", cwd=tmp_path).stdout.count("isbn is required and missing") == 3


@pytest.mark.parametrize("output", ["jsonl", "turtle", "table"])
def test_a_closed_pipe_is_quiet(tmp_path, output):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [*COMMAND, "extract", SHOP, "-f", output], cwd=tmp_path, stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert done.stderr == b""


def test_ctrl_c_is_quiet(tmp_path):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "extract", SHOP, "-", "-f", "jsonl"], cwd=tmp_path, **pipes) as process:
        assert process.stdout.readline()  # the first page is out while the second is awaited
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert not process.stderr.read().strip()


@pytest.mark.parametrize("command", [["extract", "-f", "csv"], ["ingest"], ["inspect"]])
def test_a_missing_browser_is_one_error_before_any_work(tmp_path, command):
    done = run(*command, SHOP, "gone.html", "-d", "books", "--render", cwd=tmp_path, PATH=str(tmp_path))
    (line,) = done.stderr.splitlines()
    assert line.startswith("error: rendering needs ")
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (1, "", [])


@pytest.mark.parametrize("command", ["extract", "inspect"])
def test_a_fitting_domain_is_suggested_beside_the_data(tmp_path, command):
    done = run(command, SHOP, "-f", "jsonl", cwd=tmp_path)
    assert done.stderr.count("These pages look like books: add --domain books") == 1
    assert {json.loads(line)["page"] for line in done.stdout.splitlines()} == {str(SHOP)}


def test_inspect_prints_a_line_a_page_and_goes_on_after_a_bad_file(tmp_path):
    (tmp_path / "none.html").write_text("<p>No results found.</p>")
    done = run("inspect", "./none.html", "gone.html", SHOP, "-d", "books", "-f", "jsonl", cwd=tmp_path)
    lines = map(json.loads, done.stdout.splitlines())
    assert [(line["page"], line["records"]) for line in lines] == [("./none.html", 0), (str(SHOP), 3)]
    assert (done.returncode, done.stderr) == (1, "error: gone.html: no such file or folder\n")


def test_inspects_report_fits_80_columns_and_is_inert(tmp_path):
    page = SHOP.read_text("utf-8").replace("The Salt Road", f"Salt\x1b[2J {'本' * 60}")
    report = run("inspect", "-", "-d", "books", cwd=tmp_path, stdin=page.encode()).stdout
    assert max(len(line) + line.count("本") for line in report.splitlines()) <= 80
    assert "\x1b" not in report
    for part in ("3 records", "list of 3", "ul.results > li.book", "[Author] Maria Okafor", "its label +"):
        assert part in report


def test_html_is_written_and_replaces_only_an_earlier_copy(tmp_path):
    for name in ("a.html", "b.html"):
        (tmp_path / name).write_bytes(SHOP.read_bytes())
    for domain in ("products", "books"):
        assert run("inspect", "a.html", "-d", domain, "--html", "out.html", cwd=tmp_path).returncode == 0
    assert 'title="author">Maria Okafor</dw-mark>' in (tmp_path / "out.html").read_text("utf-8")
    (tmp_path / "link.html").hardlink_to(tmp_path / "out.html")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for arguments, message in (
        (["a.html", "--html", "./a.html"], "is the page itself"),
        (["out.html", "--html", "link.html"], "is the page itself"),
        (["--html", "a.html", "b.html"], "replaces only a file that it wrote"),
        (["a.html", "b.html", "--html", "new.html"], "writes one page"),
        (["a.html", "--html", "gone/new.html"], "gone/new.html: cannot be written"),
    ):
        done = run("inspect", *arguments, cwd=tmp_path)
        assert (done.returncode, done.stdout) == (1, "")
        assert message in done.stderr
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
