"""Finds and loads ontology files: the built-in domains, the cues, and users' own domains."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType
from urllib.parse import quote

from pyoxigraph import RdfFormat, parse

from deepweave.errors import OntologyError
from deepweave.ontology.graph import Graph, shipped_graph
from deepweave.ontology.model import Ontology
from deepweave.ontology.reading import read_ontology
from deepweave.ontology.terms import SKOS, short
from deepweave.resources import ONTOLOGY

MAX_FILE_BYTES = 20_000_000

_MAX_TRIPLE_TERMS = 100  # thousands of them, nested, overflow the parser's stack
_NOT_DOMAINS = frozenset({"common", "cues", "dw", "records"})


@cache
def builtin_domains() -> tuple[str, ...]:
    return tuple(sorted({path.stem for path in ONTOLOGY.glob("*.ttl")} - _NOT_DOMAINS))


def load_ontology(domain: str | Path) -> Ontology:
    """A built-in domain by its name, in any letter case, or the domain in a Turtle file."""
    if isinstance(domain, str) and (name := domain.strip().lower()) in builtin_domains():
        return _builtin(name)
    path = Path(domain)
    try:
        return _from_file(path)
    except FileNotFoundError:
        raise OntologyError(
            f"{domain}: no such domain or file; "
            f"use one of {', '.join(builtin_domains())}, or the path of a Turtle file"
        ) from None
    except OSError as error:
        raise OntologyError(f"{domain}: {error.strerror}; give the path of a readable Turtle file") from None
    except OntologyError as error:
        raise OntologyError(f"{domain}: {error}") from None


@cache
def load_cues() -> Mapping[str, tuple[str, ...]]:
    """Phrases that mean the same on any site, by what they signal."""
    cues = {short(node.iri): node.texts(SKOS + "altLabel") for node in shipped_graph("cues").named_nodes()}
    return MappingProxyType({name: tuple(sorted(phrases)) for name, phrases in cues.items() if phrases})


@cache
def _builtin(name: str) -> Ontology:
    return read_ontology(shipped_graph(name), {})


def _from_file(path: Path) -> Ontology:
    import chardet  # slow to import, and the built-in domains do without it

    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise OntologyError(f"larger than the limit of {MAX_FILE_BYTES // 10**6} MB; shorten its lists")
    encoding = chardet.detect(data, max_bytes=MAX_FILE_BYTES, prefer_superset=True)["encoding"]
    text = data.decode(encoding or "utf-8", errors="replace")
    if text.count("<<") > _MAX_TRIPLE_TERMS:
        raise OntologyError(f"more than {_MAX_TRIPLE_TERMS} triple terms (<< >>); a domain needs none")
    # Relative IRIs must not depend on where the file lies: records keep them.
    parser = parse(
        text, RdfFormat.TURTLE, base_iri=f"urn:deepweave:user:{quote(path.stem, errors='replace')}"
    )
    try:
        graph = Graph(parser)
    except SyntaxError as error:
        cause = re.sub(r"^Parser error [^:]*: ", "", error.msg)
        # The parser quotes the file, which may be anything.
        cause = "".join(letter if letter.isprintable() else "?" for letter in cause[:200])
        fix = "double each backslash" if "escape" in cause else "correct it, or save the file as Turtle"
        raise OntologyError(f"line {error.lineno}, column {error.offset}: {cause}; {fix}") from None
    return read_ontology(graph, parser.prefixes)
