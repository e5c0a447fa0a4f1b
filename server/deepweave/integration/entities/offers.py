"""An offer as the store keeps it: the records that show it, its entity, and what users said of it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode, Quad

from deepweave.integration.entities.profiles import Profile, Trait
from deepweave.integration.ledger import Ledger
from deepweave.integration.quads import CURRENT, record_iri
from deepweave.store import Names, Reader, dw, lexical, term


class Sighting(NamedTuple):
    """One record of an offer. Sightings sort by time."""

    last: str  # the times of its page's captures, in ISO 8601
    first: str
    page: str
    record: str
    profile: Profile


class Offer(NamedTuple):
    """It holds no IRI, so the base IRI can change. Without sightings, only its decisions are stored."""

    id: str
    domain: str = ""
    sightings: tuple[Sighting, ...] = ()  # oldest first
    entity: str = ""
    reason: str = ""
    decisions: frozenset[str] = frozenset()

    @property
    def profile(self) -> Profile:
        """The newest, with the identifiers that were last shown."""
        newest = self.sightings[-1].profile
        for earlier in () if newest.identifiers else self.sightings[-2::-1]:
            if earlier.profile.identifiers:
                return newest._replace(identifiers=earlier.profile.identifiers)
        return newest

    @property
    def blocks(self) -> set[str]:
        if not self.sightings:
            return set()
        identifiers, blocks, *_ = self.profile
        return {f"{self.domain} {key}" for key in (*map(" ".join, identifiers), *blocks)}

    def quads(self, ledger: Ledger, names: Names) -> Iterator[Quad]:
        iri = NamedNode(f"{names.base}offer/{self.id}")
        yield from (Quad(iri, dw("linkDecision"), Literal(each), names.confirmed) for each in self.decisions)
        if not self.sightings:
            return
        state = json.dumps([self.domain, self.sightings, self.entity, self.reason], separators=(",", ":"))
        first, last = min(each.first for each in self.sightings), self.sightings[-1].last
        yield Quad(iri, dw("sightings"), Literal(state), names.details)
        yield from (Quad(iri, dw("block"), Literal(block), names.details) for block in self.blocks)
        yield Quad(iri, term("rdf", "type"), dw("Offer"))
        yield Quad(iri, dw("firstSeen"), Literal(first, datatype=term("xsd", "dateTime")))
        yield Quad(iri, dw("lastSeen"), Literal(last, datatype=term("xsd", "dateTime")))
        for sighting in self.sightings:
            entry = ledger.with_key(sighting.page)
            if entry and sighting.record in entry.records:
                record = record_iri(sighting.page, sighting.record, names)
                is_history = entry.superseded and entry.records.index(sighting.record) in entry.superseded
                graph = names.history if is_history else CURRENT
                yield Quad(record, dw("offer"), iri, graph)
                yield Quad(record, dw("entity"), entity_iri(self.entity, names), graph)
                if self.reason:
                    yield Quad(record, dw("linkReason"), Literal(self.reason), graph)
                if sighting.last < last:
                    yield Quad(record, dw("mark"), Literal("outdated"), graph)


def entity_iri(entity: str, names: Names) -> NamedNode:
    return NamedNode(f"{names.base}entity/{entity}")


def id_of(iri: NamedNode | object) -> str:
    assert isinstance(iri, NamedNode)
    return iri.value.rpartition("/")[2]


def stored_offer(offer: str, reader: Reader) -> Offer:
    names = reader.names
    iri = NamedNode(f"{names.base}offer/{offer}")
    decisions = frozenset(lexical(q.object) for q in reader.match(iri, None, None, names.confirmed))
    for quad in reader.match(iri, dw("sightings"), None, names.details):
        domain, sightings, entity, reason = json.loads(lexical(quad.object))
        return Offer(offer, domain, tuple(map(_sighting, sightings)), entity, reason, decisions)
    return Offer(offer, decisions=decisions)


def _sighting(data: list[Any]) -> Sighting:
    last, first, page, record, (identifiers, blocks, traits, has_twin) = data
    traits = tuple(Trait(name, kind, tuple(values), *rest) for name, kind, values, *rest in traits)
    profile = Profile(tuple(map(tuple, identifiers)), tuple(blocks), traits, has_twin)
    return Sighting(last, first, page, record, profile)
