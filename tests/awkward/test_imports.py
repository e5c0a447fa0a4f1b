"""What is imported fetches nothing and reads no local file, whatever it points to."""

import io
import json
import os
import socket
from contextlib import suppress
from email.message import EmailMessage
from zipfile import ZipFile

import pytest
from tests.awkward.texts import shop

import deepweave
from deepweave.errors import DeepweaveError
from deepweave.ontology import load_ontology
from deepweave.pages.browser import find_browser

SECRET = "canary-5821"
TURTLE = """@prefix : <urn:boats:> . @prefix dw: <urn:deepweave:vocab:> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<urn:boats> a owl:Ontology ; dw:prefix "boats" ; owl:imports <{0}> ; rdfs:seeAlso <{0}> .
:Boat a owl:Class ; rdfs:subClassOf <{0}#Boat> .
:name a owl:DatatypeProperty ; dw:kind "name" ; dw:mapsTo <{0}> ."""
RDF_XML = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dw="urn:deepweave:vocab:"
xmlns:owl="http://www.w3.org/2002/07/owl#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
<owl:Ontology rdf:about="urn:boats" dw:prefix="boats"><owl:imports rdf:resource="{0}"/></owl:Ontology>
<owl:Class rdf:about="urn:boats:Boat"/><owl:DatatypeProperty rdf:about="urn:boats:name" dw:kind="name">
<rdfs:comment>COMMENT</rdfs:comment></owl:DatatypeProperty></rdf:RDF>"""
REFUSED_OR_READ = [
    '<!DOCTYPE r [<!ENTITY a SYSTEM "{0}">]>' + RDF_XML.replace("COMMENT", "&a;"),
    '<!DOCTYPE r [<!ENTITY % a SYSTEM "{0}"> %a;]>' + RDF_XML,
    '<!DOCTYPE r SYSTEM "{0}"><?xml-stylesheet href="{0}"?>' + RDF_XML,
    RDF_XML.replace("COMMENT", '<include xmlns="http://www.w3.org/2001/XInclude" href="{0}" parse="text"/>'),
    '{{"@context": "{0}", "@id": "urn:boats", "@type": "owl:Ontology"}}',
    TURTLE + " :name dw:includes <{0}> .",
]
POINTERS = """<link rel=stylesheet href="{0}"><style>@import "{0}"; p {{background: url("{0}")}}</style>
<img src="{0}"><iframe src="{0}"></iframe><object data="{0}"></object><svg><use href="{0}#a"/></svg>
<script src="{0}"></script><script type="application/ld+json">{{"@context": ["{0}", {{"@import": "{0}"}}],
"@type": "Book", "@id": "{0}", "name": "Dune"}}</script>
<p vocab="{0}" typeof=Book itemscope itemtype="{0}">"""


@pytest.fixture
def outside(tmp_path, monkeypatch):
    """The addresses of a listener and of a file beyond the working folder. Neither may be touched."""
    canary = tmp_path / "canary.css"
    canary.write_text(f'p::after {{content: "{SECRET}"}} li {{display: none}}')
    os.utime(canary, (0, 1))  # reading it, in any process, moves the first of these times
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield [
            f"http://127.0.0.1:{listener.getsockname()[1]}/a",
            canary.as_uri(),
            str(canary),
            "../canary.css",
        ]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert canary.stat().st_atime == 0


@pytest.fixture
def workspace(outside, tmp_path):
    with deepweave.Workspace(tmp_path / "store") as opened:
        opened.create()
        yield opened


def written(name, text):
    with open(name, "w") as file:  # noqa: PTH123
        file.write(text)
    return name


def test_an_ontology(outside, workspace):
    for address in outside[:2]:
        for text in REFUSED_OR_READ:
            with suppress(deepweave.OntologyError):
                assert SECRET not in repr(load_ontology(written("a.owl", text.format(address))))
    for text in (TURTLE.format(outside[1]), RDF_XML.format(outside[0])):
        workspace.edits.import_file(written("a.owl", text))
    assert workspace.ontology("boats").by_name["name"].description == "COMMENT"


@pytest.mark.parametrize("render", [False, True])
def test_a_page_and_an_archive(outside, workspace, render):
    if render:
        try:
            find_browser("")
        except DeepweaveError as error:
            pytest.skip(str(error))
    html = f'<!DOCTYPE html SYSTEM "{outside[0]}">' + shop(["Emma", "Dune", "Ulysses"]).replace(
        "<base", "<meta"
    )
    html += "".join(map(POINTERS.format, outside))
    archive = EmailMessage()
    archive.add_related(html, subtype="html", headers=["Content-Location: file:///work/a.html"])
    for address in outside:
        part = EmailMessage()
        part["Content-Type"] = f'message/external-body; access-type=URL; URL="{address}"'
        part["Content-Location"] = address
        part.set_payload("")
        archive.attach(part)
    archive["MIME-Version"] = "1.0"
    pages = [written("a.html", html), written("b.mhtml", archive.as_string())]
    for inspection in deepweave.inspect_pages(pages, "books", render=render):
        assert "Ulysses" in inspection.html() and SECRET not in inspection.html()
    if not render:
        assert workspace.ingest(pages, "books").records >= 3
        assert SECRET not in workspace.evidence(workspace.table("books").page().rows[0].id).html()


def test_a_wrapper_and_a_backup(outside, workspace, tmp_path):
    page = written("a.html", shop(["Emma", "Dune", "Ulysses"]))
    example = {"page": page, "fields": {"title": "Emma Volume 0", "price": "$10.50"}}
    deepweave.learn(written("a.jsonl", json.dumps(example)), "books", styles=False).save("a.wrapper")
    with open("a.wrapper") as file:  # noqa: PTH123
        wrapper = json.load(file)
    assert "domain" in wrapper
    workspace.ingest(page, wrapper="a.wrapper")
    for number, address in enumerate(outside):
        xpaths = dict.fromkeys(wrapper["xpaths"], f"document('{address}')")
        written("b.wrapper", json.dumps(wrapper | {"domain": address, "xpaths": xpaths}))
        with suppress(DeepweaveError):
            deepweave.extract(page, wrapper="b.wrapper")
        with suppress(DeepweaveError):
            workspace.ingest(page, wrapper="b.wrapper", source=f"shop{number}")

    workspace.backup(backup := io.BytesIO())
    with ZipFile(backup) as whole, ZipFile("b.zip", "w") as changed:
        for name in whole.namelist():
            data = whole.read(name)
            if name == "quads.nq":
                data = data.replace(b'a.html"', f'{outside[2]}"'.encode())
                data += f"<urn:a> <http://www.w3.org/2002/07/owl#imports> <{outside[0]}> .\n".encode()
            changed.writestr(name, data)
    with deepweave.Workspace(tmp_path / "restored") as restored:
        restored.restore("b.zip")
        restored.edits.retire("books", "price")  # which reads the stored pages again
        assert "Emma" in restored.evidence(restored.table("books").page().rows[0].id).html()
