"""An offer as the store keeps it: the records that show it, its entity, and what users said of it."""

from __future__ import annotations

import json
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode, Quad

from deepweave.integration.details import compact_json
from deepweave.integration.entities.profiles import Profile, Trait
from deepweave.integration.ledger import Ledger
from deepweave.integration.probes import Statement
from deepweave.integration.quads import CURRENT, quads_about, record_iri
from deepweave.store import TYPE, Names, Reader, date_time, dw, lexical


class Sighting(NamedTuple):
    """One record of an offer. Sightings sort by time."""

    last: str  # the times of its page's captures, in ISO 8601
    first: str
    page: str
    record: str
    variant: str  # see `Keys.listings`
    profile: Profile


class Offer(NamedTuple):
    """It holds no IRI, so the base IRI can change. Without sightings, only its decisions are stored."""

    id: str
    domain: str = ""
    sightings: tuple[Sighting, ...] = ()  # oldest first
    entity: str = ""
    reason: str = ""
    decisions: frozenset[str] = frozenset()
    inherited: frozenset[str] = frozenset()  # its records' entities as other offers; not stored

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

    @property
    def likeness_blocks(self) -> set[str]:
        """Those that are no identifier."""
        return {f"{self.domain} {block}" for block in self.profile.blocks}

    def quads(self, pages: Container[str], ledger: Ledger, names: Names) -> Iterator[Quad]:
        """Its own, and those of its records on these pages."""
        iri = offer_iri(self.id, names)
        yield from (Quad(iri, dw("linkDecision"), Literal(each), names.confirmed) for each in self.decisions)
        if not self.sightings:
            return
        # A profile is written only where it changes.
        rows = [
            each[:-1] if earlier and earlier.profile == each.profile else each
            for earlier, each in pairwise((None, *self.sightings))
            if each
        ]
        state = compact_json([self.domain, rows, self.entity, self.reason])
        first, last = min(each.first for each in self.sightings), self.sightings[-1].last
        yield Quad(iri, dw("sightings"), Literal(state), names.details)
        yield from (Quad(iri, dw("block"), Literal(block), names.details) for block in self.blocks)
        yield Quad(iri, TYPE, dw("Offer"))
        yield Quad(iri, dw("firstSeen"), date_time(first))
        yield Quad(iri, dw("lastSeen"), date_time(last))
        for sighting in self.sightings:
            entry = ledger.with_key(sighting.page) if sighting.page in pages else None
            if entry and sighting.record in entry.records:
                record = record_iri(sighting.page, sighting.record, names)
                is_history = entry.superseded and entry.records.index(sighting.record) in entry.superseded
                graph = names.history if is_history else CURRENT
                links: list[Statement] = [(dw("offer"), iri), (dw("entity"), entity_iri(self.entity, names))]
                if self.reason:
                    links.append((dw("linkReason"), Literal(self.reason)))
                if sighting.last < last:
                    links.append((dw("mark"), Literal("outdated")))
                yield from quads_about(record, links, graph)


class Offers:
    """The stored offers, each read once, and the changes to them."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._stored: dict[str, Offer] = {}
        self.decisions = decisions_of(reader)
        self.changed: dict[str, Offer] = {}

    def expect(self, offers: Iterable[str]) -> None:
        self._reader.expect(offer_iri(offer, self._reader.names) for offer in offers)

    def stored(self, offer: str) -> Offer:
        if offer not in self._stored:
            self._stored[offer] = stored_offer(offer, self._reader, self.decisions)
        return self._stored[offer]

    def now(self, offer: str) -> Offer:
        return self.changed.get(offer) or self.stored(offer)

    def change(self, offer: Offer) -> None:
        self.changed[offer.id] = offer


def changed_quads(
    then: Offer, now: Offer, written: Container[str], ledger: Ledger, names: Names
) -> tuple[Collection[Quad], Collection[Quad]]:
    """The quads to remove and to add. The records of pages that were just written may have lost theirs."""
    if not (then.sightings or then.decisions):
        return (), list(now.quads({each.page for each in now.sightings}, ledger, names))
    is_linked_alike = now.sightings and (then.entity, then.reason) == (now.entity, now.reason)
    # Older sightings stay outdated.
    since = min(then.sightings[-1].last, now.sightings[-1].last) if is_linked_alike and then.sightings else ""
    pages = {s.page for s in (*then.sightings, *now.sightings) if s.last >= since or s.page in written}
    before, after = (set(offer.quads(pages, ledger, names)) for offer in (then, now))
    return before - after, after if any(page in written for page in pages) else after - before


def offer_iri(offer: str, names: Names) -> NamedNode:
    return NamedNode(f"{names.base}offer/{offer}")


def entity_iri(entity: str, names: Names) -> NamedNode:
    return NamedNode(f"{names.base}entity/{entity}")


def id_of(iri: NamedNode | object) -> str:
    assert isinstance(iri, NamedNode)
    return iri.value.rpartition("/")[2]


def decisions_of(reader: Reader) -> dict[str, frozenset[str]]:
    """By offer. They are few, since users make each one."""
    found: dict[str, frozenset[str]] = {}
    for quad in reader.match(None, dw("linkDecision"), None, reader.names.confirmed):
        offer = id_of(quad.subject)
        found[offer] = found.get(offer, frozenset()) | {lexical(quad.object)}
    return found


def stored_offer(offer: str, reader: Reader, decided: Mapping[str, frozenset[str]] | None = None) -> Offer:
    names = reader.names
    iri = offer_iri(offer, names)
    decisions = (decisions_of(reader) if decided is None else decided).get(offer, frozenset())
    for quad in reader.match(iri, dw("sightings"), None, names.details):
        domain, sightings, entity, reason = json.loads(lexical(quad.object))
        return Offer(offer, domain, tuple(_sightings(sightings)), entity, reason, decisions)
    return Offer(offer, decisions=decisions)


def _sightings(rows: list[list[Any]]) -> Iterator[Sighting]:
    for last, first, page, record, variant, *changed in rows:
        for identifiers, blocks, traits, has_twin in changed:
            own = tuple(Trait(name, kind, tuple(values), *rest) for name, kind, values, *rest in traits)
            profile = Profile(tuple(map(tuple, identifiers)), tuple(blocks), own, has_twin)
        yield Sighting(last, first, page, record, variant, profile)
