"""Brings offers and entities up to date. Only the offers that share a block with a changed one are read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from pyoxigraph import Literal, Quad

from deepweave.integration.entities.clustering import clusters_of
from deepweave.integration.entities.keys import Keys
from deepweave.integration.entities.naming import name_entities
from deepweave.integration.entities.offers import Offer, Sighting, id_of, stored_offer
from deepweave.integration.ledger import Entry, Ledger
from deepweave.integration.likeness import short_hash
from deepweave.integration.stored import valid_records
from deepweave.store import Version, Writer, dw, lexical, read_version


def link_pages(writer: Writer, version: Version | None = None) -> None:
    """Link the pages that were written or removed since the last call. A version at hand saves reading it."""
    if marks := writer.match(None, dw("unlinked"), None, writer.names.details):
        linking = Linking(writer, version)
        linking.read_pages({id_of(mark.subject): id_of(mark.object) for mark in marks})
        linking.write()
        writer.replace(marks, ())


class Linking:
    """One change to offers, and all that follows from it, in one transaction."""

    def __init__(self, writer: Writer, version: Version | None = None) -> None:
        self._writer, self._names, self._ledger = writer, writer.names, Ledger(writer)
        self._keys = {(version.ontology.name, version.number): Keys(version.ontology)} if version else {}
        self._stored: dict[str, Offer] = {}
        self._changed: dict[str, Offer] = {}
        self._pages: dict[str, str] = {}
        self._old: list[Quad] = []
        self._new: list[Quad] = []

    def offer(self, offer: str) -> Offer:
        if offer not in self._stored:
            self._stored[offer] = stored_offer(offer, self._writer)
        return self._changed.get(offer) or self._stored[offer]

    def change(self, offer: Offer) -> None:
        self._changed[offer.id] = offer

    def read_pages(self, pages: dict[str, str]) -> None:
        """Each page comes with the key that it had before, which differs if it moved to another source."""
        self._pages = pages
        before = self._take_out({*pages, *pages.values()})
        seen = defaultdict[tuple[str, str], list[Sighting]](list)
        for entry in filter(None, map(self._ledger.with_key, sorted(pages))):
            found = dict(self._sightings(entry))
            page = self._names.iri("page", entry.key)
            self._new.append(Quad(page, dw("offers"), Literal(" ".join(found)), self._names.details))
            for offer_id, sighting in found.items():
                seen[offer_id, entry.domain].append(sighting)
        for (offer_id, domain), sightings in seen.items():
            offer = self.offer(offer_id)
            # A record that now reads as another offer takes its entity and its user's decisions along.
            for earlier in filter(None, (before.get((pages[each.page], each.record)) for each in sightings)):
                offer = offer._replace(entity=offer.entity or earlier.entity)
                offer = offer._replace(decisions=offer.decisions | earlier.decisions)
                if (earlier.id, domain) not in seen and not self.offer(earlier.id).sightings:
                    self.change(Offer(earlier.id))
            self.change(
                offer._replace(domain=domain, sightings=tuple(sorted((*offer.sightings, *sightings))))
            )

    def write(self) -> None:
        offers = {offer.id: offer for offer in self._neighbourhood() if offer.sightings}
        found = clusters_of(
            {offer.id: offer.profile for offer in offers.values()},
            {offer.id: offer.decisions for offer in offers.values()},
        )
        former = {offer.entity for offer in self._stored.values() if offer.entity}
        clusters = [[offers[each] for each in cluster] for cluster in found]
        entities, old, new = name_entities(clusters, former, self._writer)
        for entity, reasons in zip(entities, found, strict=True):
            for offer in map(self.offer, reasons):
                if (offer.entity, offer.reason) != (entity, reasons[offer.id]):
                    self.change(offer._replace(entity=entity, reason=reasons[offer.id]))
        for offer in self._changed.values():
            before = set(self._stored[offer.id].quads(self._ledger, self._names))
            after = set(offer.quads(self._ledger, self._names))
            old += before - after
            # A page that was annotated again has lost its records' quads.
            new += after if any(each.page in self._pages for each in offer.sightings) else after - before
        self._writer.replace([*self._old, *old], [*self._new, *new])

    def _take_out(self, pages: set[str]) -> dict[tuple[str, str], Offer]:
        """Forget what these pages showed. The result is the offer that each of their records had."""
        for page in pages:
            self._old += self._writer.match(
                self._names.iri("page", page), dw("offers"), None, self._names.details
            )
        before = {}
        for offer in map(self.offer, {each for quad in self._old for each in lexical(quad.object).split()}):
            before |= {(each.page, each.record): offer for each in offer.sightings if each.page in pages}
            self.change(offer._replace(sightings=tuple(s for s in offer.sightings if s.page not in pages)))
        return before

    def _sightings(self, entry: Entry) -> Iterator[tuple[str, Sighting]]:
        if (entry.domain, entry.version) not in self._keys:
            version = read_version(self._writer, entry.domain, entry.version)
            assert version
            self._keys[entry.domain, entry.version] = Keys(version.ontology)
        keys, records = self._keys[entry.domain, entry.version], []
        for record in valid_records(entry, self._writer):
            values = defaultdict[str, list[str]](list)
            for attribute, value in record.statements:
                if name := keys.attribute_names.get(attribute.value):
                    values[name].append(value.value)
            records.append(values)
        first, last = entry.captures[0].time.isoformat(), entry.latest.time.isoformat()
        found = zip(entry.records, keys.listings(records), keys.profiles(records), strict=True)
        for record_id, listing, profile in found:
            # A fare that shows no date is another offer in the search for another day.
            question = "" if profile.identifiers or profile.blocks else entry.likeness.question
            offer = short_hash(entry.source, entry.domain, listing, question)
            yield offer, Sighting(last, first, entry.key, record_id, profile)

    def _neighbourhood(self) -> list[Offer]:
        """The changed offers, and all that a chain of blocks or decisions ties, or tied, to them."""
        searched: set[str] = set()
        found, waiting = set(self._changed), list(self._changed)
        while waiting:
            now = self.offer(waiting.pop())
            then = self._stored[now.id]
            for predicate, keys, graph in (
                (dw("block"), now.blocks | then.blocks, self._names.details),
                (dw("linkDecision"), now.decisions | then.decisions, self._names.confirmed),
            ):
                for key in keys - searched:
                    searched.add(key)
                    quads = self._writer.match(None, predicate, Literal(key), graph)
                    others = {id_of(quad.subject) for quad in quads} - found
                    found |= others
                    waiting += others
        return [self.offer(each) for each in found]
