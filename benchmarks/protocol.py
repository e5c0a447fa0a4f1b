"""Runs the query tests of the W3C's SPARQL 1.1 Protocol suite: python benchmarks/protocol.py FOLDER

FOLDER holds the suite's manifest.ttl and data. The requests go over HTTP to a server that this starts.
"""

from __future__ import annotations

import sys
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.parse import urlsplit
from urllib.request import url2pathname

from pyoxigraph import (
    NamedNode,
    Quad,
    QueryBoolean,
    QueryResultsFormat,
    RdfFormat,
    parse,
    parse_query_results,
)
from rdflib import RDFS, Graph, Namespace

from deepweave import Workspace
from deepweave.settings import default_settings
from deepweave.web import Server

MF = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
UT = Namespace("http://www.w3.org/2009/sparql/tests/test-update#")
HT = Namespace("http://www.w3.org/2011/http#")
CNT = Namespace("http://www.w3.org/2011/content#")


def load(manifest: Graph, workspace: Workspace) -> None:
    with workspace.store.writing() as writer:
        for data in manifest.objects(None, UT.graphData):
            name = NamedNode(str(manifest.value(data, RDFS.label)))
            quads = parse(path=url2pathname(urlsplit(manifest.value(data, UT.graph)).path))
            writer.replace((), [Quad(*quad.triple, name) for quad in quads])


def send(manifest: Graph, request, address: str) -> tuple[int, str, bytes]:
    value = manifest.value
    listed = value(request, HT.headers)
    headers = {
        str(value(header, HT.fieldName)): str(value(header, HT.fieldValue))
        for header in (manifest.items(listed) if listed else ())
    }
    content = value(request, HT.body)
    body = content and value(content, CNT.chars).encode(value(content, CNT.characterEncoding))
    connection = HTTPConnection(urlsplit(address).netloc)
    path = value(request, HT.absolutePath).replace("/sparql/", "/sparql", 1)
    connection.request(str(value(request, HT.methodName)), path, body, headers)
    response = connection.getresponse()
    return response.status, response.headers.get_content_type(), response.read()


def fault(manifest: Graph, request, address: str) -> str | None:
    status, media_type, body = send(manifest, request, address)
    expected = manifest.value(request, HT.resp)
    if not any(each.endswith(f"{status // 100}xx") for each in manifest.objects(expected, MF.expectedStatus)):
        return f"status {status}"
    if (form := manifest.value(expected, MF.expectedFormat)) is None:
        return None
    if str(form) == "RDF":
        list(parse(body, RdfFormat.from_media_type(media_type)))
        return None
    results = parse_query_results(body, QueryResultsFormat.from_media_type(media_type))
    if isinstance(results, QueryBoolean) != (str(form) == "boolean"):
        return f"not {form}"
    truth = manifest.value(expected, MF.expectedBoolean)
    return None if truth is None or bool(results) == truth.toPython() else f"not {truth}"


def main(folder: Path) -> int:
    manifest = Graph().parse(folder / "manifest.ttl")
    entries = manifest.items(next(manifest.objects(None, MF.entries)))
    tests = [test for test in entries if "update" not in test.fragment]
    with (
        TemporaryDirectory() as store,
        Workspace(store, settings=replace(default_settings(), port=0)) as workspace,
    ):
        workspace.create()
        load(manifest, workspace)
        server = Server(workspace)
        Thread(target=server.run, daemon=True).start()
        passed = 0
        for test in tests:
            requests = manifest.items(manifest.value(manifest.value(test, MF.action), HT.requests))
            faults = [found for request in requests if (found := fault(manifest, request, server.address))]
            passed += not faults
            print(f"{test.fragment}: {', '.join(faults) or 'passed'}")
    print(f"{passed} of {len(tests)} query tests passed")
    return passed < len(tests)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
