"""Brings offers and entities up to date. Only the offers that share a block with a changed one are read."""

from __future__ import annotations

from bisect import insort
from collections import defaultdict
from collections.abc import Iterator

from pyoxigraph import Literal, Quad

from deepweave.integration.entities.clustering import clusters_of, reason_of
from deepweave.integration.entities.keys import Keys
from deepweave.integration.entities.naming import name_entities
from deepweave.integration.entities.offers import (
    Offer,
    Offers,
    Sighting,
    changed_quads,
    id_of,
)
from deepweave.integration.entities.reach import Reach
from deepweave.integration.entities.repeats import hide_repeats
from deepweave.integration.ledger import Entry, Ledger
from deepweave.integration.likeness import short_hash
from deepweave.integration.literals import as_stored
from deepweave.integration.probes import Statement
from deepweave.integration.stored import Written, valid_records
from deepweave.store import Version, Writer, dw, lexical, read_version, unlinked


def link_pages(writer: Writer, version: Version | None = None, written: Written | None = None) -> None:
    """Link the pages that were written or removed since the last call. What is at hand need not be read."""
    if marks := unlinked(writer):
        marks.sort(key=lambda mark: mark.subject != mark.object)  # of a page's two marks, the move counts
        linking = Linking(writer, version)
        linking.read_pages({id_of(mark.subject): id_of(mark.object) for mark in marks}, written or {})
        linking.write()
        writer.replace(marks, ())


class Linking:
    """One change to offers, and all that follows from it, in one transaction."""

    def __init__(self, writer: Writer, version: Version | None = None) -> None:
        self._writer, self._names, self._ledger = writer, writer.names, Ledger(writer)
        self._keys = {(version.ontology.name, version.number): Keys(version.ontology)} if version else {}
        self.offers = Offers(writer)
        self._pages: dict[str, str] = {}
        self._old: list[Quad] = []
        self._new: list[Quad] = []

    def read_pages(self, pages: dict[str, str], written: Written) -> None:
        """Each page comes with the key that it had before, which differs if it moved to another source."""
        self._pages = pages
        before = self._take_out({*pages, *pages.values()})
        seen = defaultdict[tuple[str, str], list[Sighting]](list)
        for entry in filter(None, map(self._ledger.with_key, sorted(pages))):
            found = dict(self._sightings(entry, written.get(entry.key)))
            page = self._names.iri("page", entry.key)
            self._new.append(Quad(page, dw("offers"), Literal(" ".join(found)), self._names.details))
            for offer_id, sighting in found.items():
                seen[offer_id, entry.domain].append(sighting)
        self.offers.expect(offer_id for offer_id, _ in seen)
        for (offer_id, domain), sightings in seen.items():
            offer = self.offers.now(offer_id)
            # A record that now reads as another offer takes its entity and its user's decisions along.
            for earlier in filter(None, (before.get((pages[each.page], each.record)) for each in sightings)):
                offer = offer._replace(inherited=offer.inherited | {earlier.entity} - {offer.entity})
                offer = offer._replace(decisions=offer.decisions | earlier.decisions)
                if (earlier.id, domain) not in seen and not self.offers.now(earlier.id).sightings:
                    self.offers.change(Offer(earlier.id))
            self.offers.change(
                offer._replace(domain=domain, sightings=tuple(sorted((*offer.sightings, *sightings))))
            )
        # Before the links, so that after a kill between the two the same offers are seen to change.
        offers = ((self.offers.stored(offer.id), offer) for offer in self.offers.changed.values())
        if hide_repeats(self._writer, offers, pages, self._ledger):
            self._ledger = Ledger(self._writer)

    def write(self) -> None:
        offers = self.offers
        reach = Reach(offers, self._writer)
        found = list(self._clusters(reach))
        for offer_id, model in reach.models.items():
            identifiers = model.profile.identifiers
            if reason := reason_of(min(identifiers)) if identifiers else model.reason:
                offers.change(offers.now(offer_id)._replace(entity=model.entity, reason=reason))
                if reason != model.reason:
                    offers.change(offers.now(model.id)._replace(reason=reason))
            else:
                found.append({offer_id: ""})
        former = {offers.stored(each).entity for each in reach.regrouped} - {""}
        clusters = [list(map(offers.now, cluster)) for cluster in found]
        entities, old, new = name_entities(clusters, former, self._writer)
        for entity, reasons in zip(entities, found, strict=True):
            for offer in map(offers.now, reasons):
                if (offer.entity, offer.reason) != (entity, reasons[offer.id]):
                    offers.change(offer._replace(entity=entity, reason=reasons[offer.id]))
        for offer in offers.changed.values():
            gone, fresh = changed_quads(
                offers.stored(offer.id), offer, self._pages, self._ledger, self._names
            )
            old += gone
            new += fresh
        self._writer.replace([*self._old, *old], [*self._new, *new])

    def _clusters(self, reach: Reach) -> Iterator[dict[str, str]]:
        """An entity lies within one domain."""
        domains = defaultdict[str, list[Offer]](list)
        for offer in map(self.offers.now, reach.regrouped):
            if offer.sightings:
                domains[offer.domain].append(offer)
        for domain, offers in sorted(domains.items()):
            yield from clusters_of(
                {offer.id: offer.profile for offer in offers},
                {offer.id: offer.decisions for offer in offers},
                {block.removeprefix(f"{domain} ") for block in reach.crowded},
            )

    def _take_out(self, pages: set[str]) -> dict[tuple[str, str], Offer]:
        """Forget what these pages showed. The result is the offer that each of their records had."""
        self._writer.expect(self._names.iri("page", page) for page in pages)
        for page in pages:
            self._old += self._writer.match(
                self._names.iri("page", page), dw("offers"), None, self._names.details
            )
        before: dict[tuple[str, str], Offer] = {}
        shown = {each for quad in self._old for each in lexical(quad.object).split()}
        self.offers.expect(shown)
        for offer in map(self.offers.now, shown):
            before |= {(each.page, each.record): offer for each in offer.sightings if each.page in pages}
            self.offers.change(
                offer._replace(sightings=tuple(s for s in offer.sightings if s.page not in pages))
            )
        return before

    def _sightings(self, entry: Entry, said: list[list[Statement]] | None) -> Iterator[tuple[str, Sighting]]:
        if (entry.domain, entry.version) not in self._keys:
            version = read_version(self._writer, entry.domain, entry.version)
            assert version
            self._keys[entry.domain, entry.version] = Keys(version.ontology)
        keys, records = self._keys[entry.domain, entry.version], []
        for statements in said or (record.statements for record in valid_records(entry, self._writer)):
            values: dict[str, list[str]] = {}
            for attribute, value in statements:
                if name := keys.attribute_names.get(attribute):
                    insort(values.setdefault(name, []), as_stored(value))
            records.append(values)
        first, last = entry.captures[0].time.isoformat(), entry.latest.time.isoformat()
        found = zip(entry.records, keys.listings(records), keys.profiles(records), strict=True)
        for record_id, (listing, variant), profile in found:
            # A fare that shows no date is another offer in the search for another day.
            question = "" if profile.identifiers or profile.blocks else entry.likeness.question
            offer = short_hash(entry.source, entry.domain, listing, question)
            yield offer, Sighting(last, first, entry.key, record_id, variant, profile)
