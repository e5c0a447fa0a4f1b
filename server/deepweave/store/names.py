"""The IRIs of the vocabulary, and those that a store makes under its base IRI."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from deepweave.ontology import PREFIXES, builtin_domains


@cache
def term(prefix: str, name: str) -> NamedNode:
    return NamedNode(PREFIXES[prefix] + name)


@cache
def dw(name: str) -> NamedNode:
    return term("dw", name)


def prov(name: str) -> NamedNode:
    return term("prov", name)


@lru_cache(maxsize=1024)  # the offers of a page share their times
def date_time(iso: str) -> Literal:
    return Literal(iso, datatype=term("xsd", "dateTime"))


TYPE = term("rdf", "type")


@dataclass(frozen=True)
class Names:
    base: str

    def iri(self, *segments: str | int) -> NamedNode:
        path = "/".join([quote(str(segment), safe="", errors="replace") for segment in segments])
        return NamedNode(self.base + path)

    def source(self, name: str) -> NamedNode:
        return self.iri("source", name)

    def domain(self, name: str) -> NamedNode:
        return self.iri("ontology", name)

    def version(self, domain: str, number: int) -> NamedNode:
        return self.iri("ontology", domain, number)

    @cached_property
    def prefixes(self) -> dict[str, str]:
        return {**PREFIXES, "dwg": self.base + "graph/"}

    @cached_property
    def query_prefixes(self) -> dict[str, str]:
        """A query may name a built-in domain that the store does not have yet."""
        return {name: f"urn:deepweave:{name}:" for name in builtin_domains()} | self.prefixes

    @cached_property
    def catalog(self) -> NamedNode:
        """Domains and their versions."""
        return self.iri("graph", "catalog")

    @cached_property
    def history(self) -> NamedNode:
        """The records and captures that are not current."""
        return self.iri("graph", "history")

    @cached_property
    def set_aside(self) -> NamedNode:
        return self.iri("graph", "setAside")

    @cached_property
    def confirmed(self) -> NamedNode:
        """What users have said of records' values."""
        return self.iri("graph", "confirmed")

    @cached_property
    def details(self) -> NamedNode:
        """Pages' own text, file names and bookkeeping: what is not for the public."""
        return self.iri("graph", "details")
