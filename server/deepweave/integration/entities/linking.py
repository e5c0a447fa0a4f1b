"""Brings offers and entities up to date. Only the offers that share a block with a changed one are read."""

from __future__ import annotations

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from pyoxigraph import Literal, NamedNode, Quad

from deepweave.integration.entities.clustering import clusters_of
from deepweave.integration.entities.keys import Keys
from deepweave.integration.entities.naming import name_entities
from deepweave.integration.entities.offers import (
    Offer,
    Sighting,
    changed_quads,
    decisions_of,
    id_of,
    offer_iri,
    stored_offer,
)
from deepweave.integration.entities.repeats import hide_repeats
from deepweave.integration.ledger import Entry, Ledger
from deepweave.integration.likeness import short_hash
from deepweave.integration.literals import as_stored
from deepweave.integration.probes import Statement
from deepweave.integration.stored import Written, valid_records
from deepweave.store import Version, Writer, dw, lexical, read_version, unlinked

_SAMPLE = 16  # offers of a block, among which a new offer looks for its like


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
        self._decisions = decisions_of(writer)
        self._stored: dict[str, Offer] = {}
        self._changed: dict[str, Offer] = {}
        self._shared: dict[str, list[str]] = {}
        self._pages: dict[str, str] = {}
        self._old: list[Quad] = []
        self._new: list[Quad] = []

    def offer(self, offer: str) -> Offer:
        if offer not in self._stored:
            self._stored[offer] = stored_offer(offer, self._writer, self._decisions)
        return self._changed.get(offer) or self._stored[offer]

    def change(self, offer: Offer) -> None:
        self._changed[offer.id] = offer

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
        self._expect(offer_id for offer_id, _ in seen)
        for (offer_id, domain), sightings in seen.items():
            offer = self.offer(offer_id)
            # A record that now reads as another offer takes its entity and its user's decisions along.
            for earlier in filter(None, (before.get((pages[each.page], each.record)) for each in sightings)):
                offer = offer._replace(inherited=offer.inherited | {earlier.entity} - {offer.entity})
                offer = offer._replace(decisions=offer.decisions | earlier.decisions)
                if (earlier.id, domain) not in seen and not self.offer(earlier.id).sightings:
                    self.change(Offer(earlier.id))
            self.change(
                offer._replace(domain=domain, sightings=tuple(sorted((*offer.sightings, *sightings))))
            )
        # Before the links, so that after a kill between the two the same offers are seen to change.
        offers = ((self._stored[offer.id], offer) for offer in self._changed.values())
        if hide_repeats(self._writer, offers, pages, self._ledger):
            self._ledger = Ledger(self._writer)

    def write(self) -> None:
        ids, models = self._reach()
        offers = {offer.id: offer for offer in map(self.offer, ids) if offer.sightings}
        found = clusters_of(
            {offer.id: offer.profile for offer in offers.values()},
            {offer.id: offer.decisions for offer in offers.values()},
        )
        for offer_id, model in models.items():
            if model.reason:
                self.change(self.offer(offer_id)._replace(entity=model.entity, reason=model.reason))
            else:
                found.append({offer_id: ""})
        former = {self._stored[each].entity for each in ids} - {""}
        clusters = [list(map(self.offer, cluster)) for cluster in found]
        entities, old, new = name_entities(clusters, former, self._writer)
        for entity, reasons in zip(entities, found, strict=True):
            for offer in map(self.offer, reasons):
                if (offer.entity, offer.reason) != (entity, reasons[offer.id]):
                    self.change(offer._replace(entity=entity, reason=reasons[offer.id]))
        for offer in self._changed.values():
            gone, fresh = changed_quads(self._stored[offer.id], offer, self._pages, self._ledger, self._names)
            old += gone
            new += fresh
        self._writer.replace([*self._old, *old], [*self._new, *new])

    def _expect(self, offers: Iterable[str]) -> None:
        self._writer.expect(offer_iri(offer, self._names) for offer in offers)

    def _expect_blocks(self, offers: Iterable[Offer]) -> None:
        blocks = (Literal(block) for offer in offers for block in offer.blocks)
        self._writer.expect_values(dw("block"), blocks, self._names.details)

    def _take_out(self, pages: set[str]) -> dict[tuple[str, str], Offer]:
        """Forget what these pages showed. The result is the offer that each of their records had."""
        self._writer.expect(self._names.iri("page", page) for page in pages)
        for page in pages:
            self._old += self._writer.match(
                self._names.iri("page", page), dw("offers"), None, self._names.details
            )
        before: dict[tuple[str, str], Offer] = {}
        shown = {each for quad in self._old for each in lexical(quad.object).split()}
        self._expect(shown)
        for offer in map(self.offer, shown):
            before |= {(each.page, each.record): offer for each in offer.sightings if each.page in pages}
            self.change(offer._replace(sightings=tuple(s for s in offer.sightings if s.page not in pages)))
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

    def _reach(self) -> tuple[set[str], dict[str, Offer]]:
        """The offers to group anew, and the new ones that only follow a stored one of their profile."""
        seeds, models = set(), {}
        self._expect_blocks(self._changed.values())
        self._expect(each for offer in self._changed.values() for each in self._sample(offer))
        inherited = {entity for now in self._changed.values() for entity in now.inherited}
        for now in self._changed.values():
            then = self._stored[now.id]
            is_known = now.sightings and then.sightings and not now.inherited and now.entity not in inherited
            if is_known and (now.profile, now.decisions) == (then.profile, then.decisions):
                continue
            is_new = not (now.entity or now.inherited or now.decisions)
            if is_new and (model := self._model_for(now)):
                models[now.id] = model
            else:
                seeds.add(now.id)
        ids = self._neighbourhood(seeds)
        ids |= {offer for offer, model in models.items() if model.id in ids}
        return ids, {offer: model for offer, model in models.items() if offer not in ids}

    def _model_for(self, offer: Offer) -> Offer | None:
        """A third offer of one profile changes nothing for the others, so the rest of them stay unread."""
        block = self._sample(offer)
        if len(block) < 2:
            return None
        sample = (self._stored[self.offer(each).id] for each in block)
        same = (each for each in sample if not each.decisions and each.profile == offer.profile)
        return next(islice(same, 1, None), None)

    def _sample(self, offer: Offer) -> list[str]:
        blocks = offer.blocks
        return self._sharing(dw("block"), min(blocks))[:_SAMPLE] if blocks else []

    def _neighbourhood(self, offers: set[str]) -> set[str]:
        """With all the offers that a chain of blocks or decisions ties, or tied, to them."""
        searched: set[str] = set()
        found, waiting = set(offers), set(offers)
        while waiting:  # in waves, so that a server is asked for many at once
            self._expect(waiting)
            wave = [
                *map(self.offer, waiting),
                *(self._stored[each] for each in waiting & self._changed.keys()),
            ]
            self._expect_blocks(wave)
            ties = {
                dw("block"): {key for offer in wave for key in offer.blocks} - searched,
                dw("linkDecision"): {key for offer in wave for key in offer.decisions} - searched,
            }
            searched.update(*ties.values())
            waiting = {each for tie, keys in ties.items() for key in keys for each in self._sharing(tie, key)}
            waiting -= found
            found |= waiting
        return found

    def _sharing(self, predicate: NamedNode, key: str) -> list[str]:
        if key not in self._shared:
            graph = self._names.details if predicate == dw("block") else self._names.confirmed
            self._shared[key] = [
                id_of(q.subject) for q in self._writer.match(None, predicate, Literal(key), graph)
            ]
        return self._shared[key]
