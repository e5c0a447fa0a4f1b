"""Input past each limit, and odd input within them: is the answer quick, and does it name the cause?"""

from __future__ import annotations

import gzip
import json
import shutil
import socket
import zipfile
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from deepweave.ontology.terms import DW, OWL
from trials.capped import run
from trials.shapes import many, page

QUICK_SECONDS = 5
_DOMAIN = f"""@prefix : <https://example.org/x#> . @prefix dw: <{DW}> . @prefix owl: <{OWL}> .
:Thing a owl:Class . :title a owl:DatatypeProperty ; dw:kind "name" . """
_RECORD = (
    b"WARC/1.0\r\nWARC-Type: resource\r\nWARC-Target-URI: https://shop.example/\r\n"
    b"Content-Type: text/html\r\n"
)
_MHTML = "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=B\n\n"
_PAGE = "extract in --domain books"
_ONTOLOGY = "extract page.html --domain ./in"
_EXAMPLES = "learn in --no-styles --output out"
_WRAPPER = "extract page.html --wrapper in"
_SETTINGS = "extract page.html --config in"
_SOURCES = "source list --sources in"
_WATCHLIST = "harvest --queries in"


class Trial(NamedTuple):
    command: str
    content: Callable[[], str | bytes] | None  # None: a file of 20 GB
    message: str | None  # None: it may be read or refused


def _packed(megabytes: int, start: bytes = b"") -> bytes:
    return gzip.compress(start) + gzip.compress(b" " * 10**6) * megabytes


def _warc(body: bytes, length: int = 0) -> bytes:
    return _RECORD + b"Content-Length: %d\r\n\r\n%s\r\n\r\n" % (length or len(body), body)


def _backup(member: str) -> bytes:
    manifest = {"backup": 1, "format": 1, "base": "urn:x:", "time": "", "files": int(member != "quads.nq")}
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("deepweave-backup.json", json.dumps(manifest))
        with archive.open(member, "w") as packed:
            for _ in range(150):
                packed.write(b" " * 10**6)
    return file.getvalue()


TRIALS = {
    "huge page": Trial(_PAGE, None, "max_page_bytes"),
    "page that unpacks to 20 GB": Trial(_PAGE, lambda: _packed(20_000), "max_page_bytes"),
    "many elements": Trial(_PAGE, lambda: "<p>" * 20_000_000, "max_page_nodes"),
    "many comments": Trial(_PAGE, lambda: "<p>" + "x<!---->" * 7_000_000, "max_page_nodes"),
    "many end tags": Trial(_PAGE, lambda: "<p>" + "x</p>" * 12_000_000, "max_page_nodes"),
    "deep page": Trial(_PAGE, lambda: "<div>" * 900_000, "max_page_depth"),
    "deep tables": Trial(_PAGE, lambda: "<table><tr><td>" * 300_000, "max_page_depth"),
    "deep templates": Trial(_PAGE, lambda: "<template><div>" * 300_000, None),
    "unclosed formatting": Trial(
        _PAGE, lambda: "<p>" + many("<b id=#>", 400) + "<p>x" * 400_000, "max_page_"
    ),
    "many attributes": Trial(_PAGE, lambda: f"<p {many(' a#', 1_000_000)}>x", "attributes"),
    "one long text": Trial(_PAGE, lambda: "<p>" + "lorem $5 " * 2_000_000, None),
    "deep JSON-LD": Trial(
        _PAGE, lambda: page(head=f"<script type=application/ld+json>{'[' * 10**6}</script>"), None
    ),
    "MHTML of many parts": Trial(
        _PAGE, lambda: _MHTML + "--B\nContent-Type: text/html\n\n<p>x\n--B\n\ny\n" * 30_000, None
    ),
    "MHTML of many lines": Trial(
        _PAGE, lambda: _MHTML + "--B\nContent-Type: text/html\n\n<p>x" + "\n" * 60_000_000, "limit of"
    ),
    "WARC with a huge page": Trial(_PAGE, lambda: _warc(_packed(20_000)), "max_page_bytes"),
    "WARC that unpacks to 20 GB": Trial(_PAGE, lambda: _packed(20_000, _warc(b"<p>x") * 2), "unpacks to"),
    "backup with huge quads": Trial("restore in", lambda: _backup("quads.nq"), "unpacks to"),
    "backup with a huge page": Trial("restore in", lambda: _backup("files/pages/ab/c"), "unpacks to"),
    "huge ontology": Trial(_ONTOLOGY, None, "limit of"),
    "deep Turtle": Trial(
        _ONTOLOGY, lambda: _DOMAIN + ":a :b " + "[ :b " * 10**5 + "1" + "]" * 10**5 + ".", None
    ),
    "deep Turtle lists": Trial(_ONTOLOGY, lambda: _DOMAIN + ":a :b " + "(" * 10**5 + ")" * 10**5 + ".", None),
    "deep RDF/XML": Trial(_ONTOLOGY, lambda: "<?xml version='1.0'?><rdf:RDF>" + "<a>" * 10**6, "nest"),
    "many attributes of a domain": Trial(
        _ONTOLOGY, lambda: _DOMAIN + many(":a# a owl:DatatypeProperty . ", 20_000), "limit of"
    ),
    "endless dw:pattern": Trial(
        _ONTOLOGY, lambda: _DOMAIN + r':title dw:pattern "(.|.|..)+\\d{9}" .', "dw:pattern"
    ),
    "huge dw:pattern": Trial(
        _ONTOLOGY, lambda: _DOMAIN + ':title dw:pattern "((a{999}){999}){999}" .', "limit of"
    ),
    "huge examples": Trial(_EXAMPLES, None, "limit of"),
    "many examples": Trial(_EXAMPLES, lambda: "page,title\n" + "page.html,x\n" * 400_000, "limit of"),
    "wide examples": Trial(
        _EXAMPLES, lambda: "page" + many(",f#", 400_000) + "\npage.html" + ",x" * 400_000, "limit of"
    ),
    "deep examples": Trial(_EXAMPLES, lambda: "[" * 10**6, "nested"),
    "huge wrapper": Trial(_WRAPPER, None, "limit of"),
    "deep wrapper": Trial(_WRAPPER, lambda: "[" * 10**6, "not a wrapper"),
    "huge settings": Trial(_SETTINGS, None, "limit of"),
    "deep settings": Trial(_SETTINGS, lambda: "a=" + "[" * 15_000, "TOML"),
    "dotted settings": Trial(_SETTINGS, lambda: "a." * 49_000 + "a=1", ""),
    "huge sources": Trial(_SOURCES, None, "limit of"),
    "deep sources": Trial(_SOURCES, lambda: "a=" + "[" * 10**5, "TOML"),
    "dotted sources": Trial(_SOURCES, lambda: "a." * 10**5 + "a=1", ""),
    "huge watchlist": Trial(_WATCHLIST, None, "limit of"),
    "long watchlist": Trial(_WATCHLIST, lambda: "title\n" + "x\n" * 900_000, "limit of"),
    "wide watchlist": Trial(_WATCHLIST, lambda: many("c#,", 200_000), ""),
    "huge query": Trial("query in", None, None),
    "long query": Trial("query in", lambda: "ASK {}" + " " * 10**6 + "#", "max_query_bytes"),
    "deep query": Trial("query in", lambda: "ASK { FILTER " + "(" * 40_000 + "1" + ")" * 40_000 + "}", ""),
    "huge result": Trial(
        "query in --config tight.toml",
        lambda: f"SELECT * {{ {many('?s# ?p# ?o# .', 9)} }}",
        "max_result_bytes",
    ),
    "endless query": Trial(
        "query in --config tight.toml",
        lambda: f"SELECT (COUNT(*) AS ?n) {{ {many('?s# ?p# ?o# .', 9)} }}",
        "query_timeout_seconds",
    ),
}


def main(folder: Path, only: list[str]) -> int:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "page.html").write_text(page(title=" and a good many more words than a title needs"))
    (folder / "tight.toml").write_text("max_result_bytes = 1_000_000\nquery_timeout_seconds = 3")
    site = socket.create_server(("127.0.0.1", 0))  # a harvest needs a source, though none gets this far
    address = f"http://127.0.0.1:{site.getsockname()[1]}/"
    (folder / "sources.toml").write_text(f'[sources.shop]\nurl = "{address}"\ndomain = "books"')
    run(folder, "ingest", "page.html", "--domain", "books")
    print("| Input | CPU seconds | Peak MB | Answer |\n|---|---|---|---|")
    names, faults = [name for name in TRIALS if name in only] or list(TRIALS), 0
    for name in names:
        command, content, message = TRIALS[name]
        with (folder / "in").open("wb") as file:
            data = content() if content else b""
            file.write(data.encode() if isinstance(data, str) else data)
            file.truncate(None if content else 20 * 10**9)  # which takes no room on the disk
        del data
        outcome = run(folder, *command.split(), *["--store", "new"] * command.startswith("restore"))
        is_clear = message is None or (outcome.status == 1 and message in outcome.messages)
        is_fault = outcome.crashed or outcome.seconds > QUICK_SECONDS or not is_clear
        faults += is_fault
        answer = outcome.messages.strip().partition("\n")[0][:110] if outcome.status else "read"
        print(f"| {name} | {outcome.seconds:.1f} | {outcome.megabytes} | {'FAULT: ' * is_fault}{answer} |")
    site.close()
    print(f"{len(names)} trials of limits; {faults} were slow, crashed or did not name the cause")
    return faults
