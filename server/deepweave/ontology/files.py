"""Finds and loads ontology files: the built-in domains, the cues, and users' own domains."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple
from urllib.parse import quote

from pyoxigraph import Triple

from deepweave.errors import OntologyError
from deepweave.ontology.graph import Graph, shipped_graph
from deepweave.ontology.lexicon import Phrases
from deepweave.ontology.model import Ontology, Rule
from deepweave.ontology.reading import read_ontology
from deepweave.ontology.rules import rules_in
from deepweave.ontology.syntaxes import parse_graph
from deepweave.ontology.terms import DW, SKOS, short
from deepweave.ontology.trees import Description, describe, roots_of
from deepweave.ontology.writing import ontology_triples
from deepweave.resources import ONTOLOGY
from deepweave.texts import TextError, read_text

MAX_FILE_BYTES = 20_000_000

_NOT_DOMAINS = frozenset({"common", "cues", "dw", "records"})


class OntologyFile(NamedTuple):
    ontology: Ontology
    graph: Graph | None = None  # as the file has it; None for the one that deepweave would write

    @property
    def states_order(self) -> bool:
        return not self.graph or any(DW + "position" in said for said in self.graph.statements.values())

    def descriptions(self) -> list[Description]:
        graph = self.graph or Graph(ontology_triples(self.ontology))
        return describe(graph, roots_of(graph))


@cache
def builtin_domains() -> tuple[str, ...]:
    return tuple(sorted({path.stem for path in ONTOLOGY.glob("*.ttl")} - _NOT_DOMAINS))


def load_ontology(domain: str | Path) -> Ontology:
    """A built-in domain by its name, in any letter case, or the domain in a Turtle or RDF/XML file."""
    if isinstance(domain, str) and (name := domain.strip().lower()) in builtin_domains():
        return _builtin(name)
    with _naming(domain):
        try:
            return read_ontology(*_read(Path(domain)))
        except FileNotFoundError:
            raise OntologyError(no_such_domain(builtin_domains())) from None


def no_such_domain(choices: Iterable[str]) -> str:
    return (
        f"no such domain or file; use one of {', '.join(sorted(choices))}, or an ontology file, "
        "or make a new domain with `deepweave ontology build NAME PAGE...`"
    )


def read_file(file: str | Path) -> OntologyFile:
    with _naming(file):
        graph, prefixes = _read(Path(file))
        return OntologyFile(read_ontology(graph, prefixes), graph)


def file_triples(file: str | Path) -> list[Triple]:
    """All that a file says, with the axioms that an `Ontology` does not keep."""
    with _naming(file):
        return list(_read(Path(file))[0].triples())


def load_rules(file: str | Path, ontology: Ontology) -> tuple[Rule, ...]:
    """The SHACL shapes in a file, as rules of the ontology."""
    with _naming(file):
        if rules := rules_in(_read(Path(file))[0], ontology.namespace):
            return rules
        raise OntologyError("there is no SHACL shape; write one, as in `:Rule a sh:NodeShape ; ...`")


@cache
def load_cues(stem: str = "cues") -> Mapping[str, tuple[str, ...]]:
    """Phrases that mean the same on any site, by what they signal."""
    cues = {short(node.iri): node.texts(SKOS + "altLabel") for node in shipped_graph(stem).named_nodes()}
    return MappingProxyType({name: tuple(sorted(phrases)) for name, phrases in cues.items() if phrases})


@cache
def cue_phrases(stem: str = "cues") -> Phrases[str]:
    """The same, ready to be looked for."""
    return Phrases((phrase, cue) for cue, phrases in load_cues(stem).items() for phrase in phrases)


@cache
def _builtin(name: str) -> Ontology:
    return read_ontology(shipped_graph(name), {})


def _read(path: Path) -> tuple[Graph, Mapping[str, str]]:
    text = read_text(path, MAX_FILE_BYTES)
    # Relative IRIs must not depend on where the file lies: records keep them.
    return parse_graph(text, f"urn:deepweave:user:{quote(path.stem, errors='replace')}")


@contextmanager
def _naming(file: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OntologyError(
            f"{file}: {error.strerror}; give the path of a readable Turtle or RDF/XML file"
        ) from None
    except (OntologyError, TextError) as error:
        raise OntologyError(f"{file}: {error}") from None
