import json
import subprocess
import sys
from pathlib import Path

from lxml import html


def run(*arguments, status=0, python=()):
    done = subprocess.run(
        [sys.executable, *python, "-m", "deepweave", *arguments], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr and "unexpected error" not in done.stderr
    return done


def test_learning_reports_misses_and_compares_learners(shop):
    Path("books.csv").write_text(
        "page;title;price\none.html;Sea Charts for Beginners;$21.50\none.html;Knots and Cables;$14.25\n"
    )
    done = run("learn", "books.csv", "-o", "books.wrapper", "--compare", "--domain", "books", "--no-styles")
    (warning,) = [line for line in done.stderr.splitlines() if line.startswith("warning")]
    assert all(part in warning for part in ("title", "Knots and Cables", "one.html", "Knots and Ropes"))
    assert all(word in done.stdout for word in ("precision", "recall", "seconds to build", "zero-r", "svm"))


def test_extracting_imports_nothing_heavy(shop):
    done = run("extract", "two.html", "--wrapper", "shop.wrapper", "-f", "jsonl", python=["-X", "importtime"])
    assert [json.loads(line)["fields"]["price"] for line in done.stdout.splitlines()] == [12.75, 18.4, 7.95]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "deepweave.wrappers" in imported
    assert not imported & {"sklearn", "numpy", "rdflib", "lxml", "playwright", "httpx"}


def test_the_output_replaces_only_a_wrapper(shop):
    before = Path("examples.jsonl").read_text()
    assert "is not a wrapper" in run("learn", "examples.jsonl", "-o", "examples.jsonl", status=1).stderr
    assert Path("examples.jsonl").read_text() == before


def test_a_redesign_fails_the_command_and_costs_only_its_pages(shop):
    shop.page("new.html", shop.books[:4], redesigned=True)
    done = run("extract", "new.html", "two.html", "-w", "shop.wrapper", "-f", "jsonl", status=1)
    assert {json.loads(line)["page"] for line in done.stdout.splitlines()} == {"two.html"}
    assert "error: new.html" in done.stderr
    assert "wrapper relearn shop.wrapper" in done.stderr


def test_show_explains_and_exports_xpath_that_works_on_other_pages(shop):
    assert "price: money" in run("wrapper", "show", "shop.wrapper").stdout
    export = json.loads(run("wrapper", "show", "shop.wrapper", "--format", "xpath").stdout)
    records = html.parse("two.html").xpath(export["records"])
    found = [tuple(record.xpath(path) for path in export["fields"].values()) for record in records]
    assert found == [(title, author, f"${price}", shelf) for title, author, price, shelf in shop.books[4:]]
    compile(run("wrapper", "show", "shop.wrapper", "--format", "scrapy").stdout, "spider", "exec")
