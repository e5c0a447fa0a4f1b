"""The graph with a store's header, the list of its graphs, its revision and its writers' claims."""

from __future__ import annotations

import json
from collections import defaultdict
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from pyoxigraph import Literal, NamedNode

from deepweave.errors import StoreError
from deepweave.settings import Settings
from deepweave.store.external.graphs import rows_of
from deepweave.store.external.server import server_of

_TERMS = "urn:deepweave:control:"


class Step(NamedTuple):
    """One graph of staged triples, and what is to be done with them."""

    verb: str  # DELETE or INSERT
    graph: str
    stage: str


class Claim(NamedTuple):
    """A writer's wish for the lock, and how far its commit has come."""

    iri: NamedNode
    is_made: bool = False  # not so, if a late write has brought back part of one that was cleared
    beat: str = ""  # changes as long as the writer lives
    is_evicted: bool = False
    steps: tuple[Step, ...] = ()
    follows: str = ""  # once all is staged: the revision to which the steps apply
    has_begun: bool = False  # some of the steps may have been taken

    def is_due(self, revision: str) -> bool:
        """Whether its commit is decided on and not yet made."""
        return self.has_begun or self.follows == revision != ""


class State(NamedTuple):
    header: dict[str, Any]  # empty if there is no store
    revision: str
    graphs: frozenset[str]  # those that it has written to
    claims: dict[NamedNode, Claim]

    @property
    def is_torn(self) -> bool:
        """Whether a commit is half made. Only a server without transactions ever shows that."""
        return any(claim.has_begun for claim in self.claims.values())


class Control:
    def __init__(self, settings: Settings) -> None:
        self.server = server_of(settings)
        self.name = urlsplit(settings.store_url).fragment  # a server may hold several stores
        self.iri = NamedNode("urn:deepweave:store" + (f":{self.name}" if self.name else ""))

    def state(self) -> State:
        said = defaultdict[NamedNode, dict[str, list[str]]](lambda: defaultdict(list))
        rows = rows_of(self.server, "?s ?p ?o", f"GRAPH {self.iri} {{ ?s ?p ?o }}", [self.iri.value])
        for subject, predicate, value in rows:
            said[subject][predicate.value.removeprefix(_TERMS)].append(value.value)
        own = said.pop(self.iri, defaultdict(list))
        try:
            claims = {iri: _claim(iri, facts) for iri, facts in said.items()}
            header = json.loads(max(own["header"], default="{}"))
        except (ValueError, TypeError):
            raise StoreError(
                f"{self.server.name}: the graph {self.iri} is damaged; restore a backup"
            ) from None
        return State(header, max(own["revision"], default=""), frozenset(own["graph"]), claims)

    def says(self, subject: NamedNode, name: str, value: str | None = None) -> str:
        """A pattern that holds if the subject has this value or, without one, any."""
        known = f"?{name}" if value is None else Literal(value)
        return f"GRAPH {self.iri} {{ {subject} <{_TERMS}{name}> {known} }}"

    def adding(self, subject: NamedNode, name: str, value: str, where: str = "") -> str:
        fact = self.says(subject, name, value)
        return f"INSERT {{ {fact} }} WHERE {{ {where} }}" if where else f"INSERT DATA {{ {fact} }}"

    def setting(self, subject: NamedNode, name: str, value: str, where: str = "") -> str:
        """The new value comes before the old one goes, so the subject is never without."""
        old = self.says(subject, name)
        removal = f"DELETE {{ {old} }} WHERE {{ {where} {old} FILTER (STR(?{name}) != {Literal(value)}) }}"
        return f"{self.adding(subject, name, value, where)};\n{removal}"

    def removing(self, subject: NamedNode, name: str | None = None) -> str:
        pattern = self.says(subject, name) if name else f"GRAPH {self.iri} {{ {subject} ?p ?o }}"
        return f"DELETE WHERE {{ {pattern} }}"

    def run(self, *operations: str) -> None:
        """In one request."""
        self.server.update(";\n".join(operations))


def _claim(iri: NamedNode, facts: dict[str, list[str]]) -> Claim:
    steps = tuple(Step(*step) for plan in facts["steps"] for step in json.loads(plan))
    beat, follows = ("".join(sorted(facts[name])) for name in ("beat", "follows"))
    return Claim(iri, bool(facts["made"]), beat, bool(facts["evicted"]), steps, follows, bool(facts["begun"]))
