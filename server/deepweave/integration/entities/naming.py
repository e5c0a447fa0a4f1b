"""Gives each cluster of offers a lasting IRI. One that is given up redirects to its successor."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import count

from pyoxigraph import Quad

from deepweave.integration.entities.clustering import is_split
from deepweave.integration.entities.offers import Offer, entity_iri
from deepweave.integration.likeness import short_hash
from deepweave.integration.quads import CURRENT
from deepweave.store import TYPE, Reader, dw, term

REPLACED_BY = term("dcterms", "isReplacedBy")


def name_entities(
    clusters: Sequence[Sequence[Offer]], former: Collection[str], reader: Reader
) -> tuple[list[str], list[Quad], list[Quad]]:
    """The clusters' ids, the quads to remove and those to add. They replace the `former` entities."""
    names = reader.names
    heirs = _heirs(clusters)
    ids: dict[int, str] = {}
    for entity, place in heirs.items():
        ids.setdefault(place, entity)
    old: list[Quad] = []
    new: list[Quad] = []
    reader.expect(entity_iri(_id(each, 0), names) for place, each in enumerate(clusters) if place not in ids)
    for place, offers in enumerate(clusters):
        if place not in ids:
            for attempt in count():
                ids[place] = _id(offers, attempt)
                iri = entity_iri(ids[place], names)
                said = reader.match(iri, None, None, CURRENT)
                if all(quad.predicate != TYPE for quad in said):
                    break
            old += said
            new.append(Quad(iri, TYPE, dw("Entity")))
            earlier = {entity for each in offers for entity in (each.entity, *each.inherited) if entity}
            origins = {entity_iri(ids[heirs[entity]], names) for entity in earlier}
            new += [Quad(iri, dw("splitFrom"), origin, CURRENT) for origin in origins]
    revived = set(old)
    for entity in set(former).difference(ids.values()):
        iri = entity_iri(entity, names)
        redirects = [quad for quad in reader.match(None, REPLACED_BY, iri, CURRENT) if quad not in revived]
        old += [*redirects, *reader.match(iri, None, None, CURRENT)]
        old += reader.match(None, dw("splitFrom"), iri, CURRENT)
        if entity in heirs:
            heir = entity_iri(ids[heirs[entity]], names)
            new += [Quad(each, REPLACED_BY, heir, CURRENT) for each in (iri, *(q.subject for q in redirects))]
    return [ids[place] for place in range(len(clusters))], old, new


def _id(offers: Sequence[Offer], attempt: int) -> str:
    """After its oldest record, so that one that was joined or set aside gets its IRI back."""
    oldest = min(offer.sightings[0] for offer in offers)
    return short_hash(oldest.page, oldest.record, attempt)


def _heirs(clusters: Sequence[Sequence[Offer]]) -> dict[str, int]:
    """For each former entity the cluster with most of its offers, the strongest claim first."""
    claims = defaultdict[str, Counter[int]](Counter)
    for place, offers in enumerate(clusters):
        for offer in offers:
            # What a user splits off, and what now reads as another offer, leave the IRI to those that stay.
            if offer.entity:
                claims[offer.entity][place] += 1 if is_split(offer.decisions) else 2
            for entity in offer.inherited:
                claims[entity][place] += 1
    ranked = sorted(claims.items(), key=lambda claim: (-max(claim[1].values()), claim[0]))
    return {entity: places.most_common(1)[0][0] for entity, places in ranked}
